% Exams that share students are in different periods, the hall holds each period's candidates, and teachers have wishes.
include "noise.mzn";
int: exams = 45;
int: periods = 9;
array [1..exams] of var 1..periods: period;
constraint forall(a, b in 1..exams where a < b /\ noise(10, a, b, 1, 100) <= 22)(period[a] != period[b]);
constraint forall(p in 1..periods)(sum(e in 1..exams)(noise(11, e, 0, 20, 90) * (period[e] = p)) <= 320);
solve minimize sum(e in 1..exams, p in 1..periods)(noise(12, e, p, 0, 9) * (period[e] = p));
