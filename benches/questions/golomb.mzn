include "alldifferent.mzn";

int: n;
array [1..n] of var 0..n * n: mark;
constraint mark[1] = 0 /\ forall (at in 2..n)(mark[at - 1] < mark[at]);
constraint alldifferent(left, right in 1..n where left < right)(mark[right] - mark[left]);
constraint mark[2] - mark[1] < mark[n] - mark[n - 1];
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
