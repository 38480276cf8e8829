% Which depots to open, and which one serves each shop.
include "noise.mzn";
int: depots = 14;
int: shops = 45;
array [1..depots] of var bool: open;
array [1..shops] of var 1..depots: source;
constraint forall(s in 1..shops)(open[source[s]]);
constraint forall(d in 1..depots)(sum(s in 1..shops)(noise(13, s, 0, 5, 35) * (source[s] = d)) <= noise(14, d, 0, 120, 260));
function int: distance(int: s, int: d) = sum(axis in 1..2)(abs(noise(15, s, axis, 0, 99) - noise(16, d, axis, 0, 99)));
solve minimize sum(d in 1..depots)(noise(17, d, 0, 150, 400) * open[d])
  + sum(s in 1..shops)([distance(s, d) | d in 1..depots][source[s]]);
