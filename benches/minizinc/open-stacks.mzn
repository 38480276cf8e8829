% Orders products so that few customers wait at once. `min` and `max` of places, compared with each step.
include "all_different.mzn";
int: n = 9;
int: customers = 12;
array[1..n] of var 1..n: place;
array[1..customers] of set of int: orders = [{p | p in 1..n where (c * c + 5 * p * c + p * p) mod 11 < 3 \/ p = c mod n + 1} | c in 1..customers];
constraint all_different(place);
solve :: int_search(place, input_order, indomain_min)
  minimize sum(t in 1..n, c in 1..customers)(min(p in orders[c])(place[p]) <= t /\ max(p in orders[c])(place[p]) >= t);
