% Puts depots on a grid so that the towns are near one. `min` of distances, which are sums of `abs`.
int: towns = 14;
int: depots = 3;
array[1..depots] of var 0..15: x;
array[1..depots] of var 0..15: y;
constraint forall(d in 1..depots - 1)(x[d] <= x[d + 1]);
solve :: int_search(x ++ y, input_order, indomain_min)
  minimize sum(t in 1..towns)(min(d in 1..depots)(abs(x[d] - t * t * 7 mod 17) + abs(y[d] - t * t * t * 3 mod 19)));
