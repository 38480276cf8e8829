% The most rewarding walk from the hotel and back in one day.
include "subcircuit.mzn";
include "noise.mzn";
int: sights = 32;
function int: minutes(int: a, int: b) = sum(axis in 1..2)(abs(noise(19, a, axis, 0, 60) - noise(19, b, axis, 0, 60)));
array [1..sights] of var 1..sights: next;
constraint subcircuit(next) /\ next[1] != 1;
constraint sum(a in 1..sights)([if a = b then 0 else minutes(a, b) + 10 endif | b in 1..sights][next[a]]) <= 330;
solve maximize sum(a in 2..sights)(noise(20, a, 0, 1, 30) * (next[a] != a));
