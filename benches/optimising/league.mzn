% Each team meets each other once, with one match in every round, and each match has rounds that suit it better.
include "all_different.mzn";
include "noise.mzn";
int: teams = 10;
set of int: Round = 1..teams - 1;
array [1..teams, Round] of var 1..teams: opponent;
constraint forall(t in 1..teams)(all_different(r in Round)(opponent[t, r]));
constraint forall(t in 1..teams, r in Round)(opponent[t, r] != t);
constraint forall(a, b in 1..teams, r in Round where a < b)(opponent[a, r] = b <-> opponent[b, r] = a);
solve minimize sum(a, b in 1..teams, r in Round where a < b)(noise(18, a * teams + b, r, 0, 20) * (opponent[a, r] = b));
