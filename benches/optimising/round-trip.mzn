% The shortest round trip through some towns.
include "circuit.mzn";
include "noise.mzn";
int: towns = 50;
function int: distance(int: a, int: b) =
  round(sqrt(sum(axis in 1..2)(pow(noise(5, a, axis, 0, 999) - noise(5, b, axis, 0, 999), 2))));
array [1..towns] of var 1..towns: next;
constraint circuit(next);
solve minimize sum(a in 1..towns)([distance(a, b) | b in 1..towns][next[a]]);
