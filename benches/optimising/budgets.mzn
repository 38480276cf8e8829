% The most valuable purchases that stay within five budgets.
include "noise.mzn";
int: items = 60;
array [1..items] of var bool: bought;
function int: price(int: i, int: b) = noise(3, i, b, 1, 100);
constraint forall(b in 1..5)(sum(i in 1..items)(price(i, b) * bought[i]) <= sum(i in 1..items)(price(i, b)) div 3);
solve maximize sum(i in 1..items)((sum(b in 1..5)(price(i, b)) div 5 + noise(4, i, 0, 1, 50)) * bought[i]);
