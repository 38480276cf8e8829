% Counts the packings of squares of sides 2 to 6 in a rectangle. Disjunctions of comparisons.
int: n = 6;
int: width = 12;
int: height = 10;
array[2..n] of var 0..width: x;
array[2..n] of var 0..height: y;
constraint forall(s in 2..n)(x[s] + s <= width /\ y[s] + s <= height);
constraint forall(s, t in 2..n where s < t)(x[s] + s <= x[t] \/ x[t] + t <= x[s] \/ y[s] + s <= y[t] \/ y[t] + t <= y[s]);
solve :: int_search(array1d(x) ++ array1d(y), input_order, indomain_min) satisfy;
