% Lines people up so that as many friends as possible stand side by side. Reified `abs`, summed.
include "all_different.mzn";
int: n = 9;
array[1..n] of var 1..n: place;
constraint all_different(place);
solve :: int_search(place, first_fail, indomain_min)
  maximize sum(i, j in 1..n where i < j /\ (i * i + 3 * j + i * j) mod 7 < 3)(abs(place[i] - place[j]) = 1);
