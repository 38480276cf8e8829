% Counts the series of n notes in which every interval occurs once. Mostly `abs`.
include "all_different.mzn";
int: n = 11;
array[1..n] of var 1..n: note;
constraint all_different(note);
constraint all_different([abs(note[i + 1] - note[i]) | i in 1..n - 1]);
constraint note[1] < note[n];
solve :: int_search(note, first_fail, indomain_min) satisfy;
