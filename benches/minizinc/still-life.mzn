% The fullest pattern that the Game of Life leaves as it is. Reified sums of cells.
int: n = 7;
array[-1..n + 2, -1..n + 2] of var bool: alive;
constraint forall(r, c in -1..n + 2 where not (r in 1..n /\ c in 1..n))(not alive[r, c]);
constraint forall(r, c in 0..n + 1)(
  let { var int: around = sum(i, j in -1..1 where i != 0 \/ j != 0)(alive[r + i, c + j]) } in
  (around = 3 -> alive[r, c]) /\ (alive[r, c] -> around >= 2 /\ around <= 3));
solve :: bool_search([alive[r, c] | r, c in 1..n], input_order, indomain_max) maximize sum(alive);
