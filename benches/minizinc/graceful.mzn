% Counts the labellings of a wheel in which the edges' differences all differ.
include "all_different.mzn";
int: n = 7;
array[0..n] of var 0..2 * n: label;
constraint all_different(label);
constraint all_different([abs(label[0] - label[v]) | v in 1..n] ++ [abs(label[v] - label[v mod n + 1]) | v in 1..n]);
constraint forall(v in 2..n)(label[1] < label[v]);
solve :: int_search(label, input_order, indomain_min) satisfy;
