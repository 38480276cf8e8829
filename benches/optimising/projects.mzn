% Which projects to start in which year, if at all. Each year has a budget, and some projects build on others.
include "noise.mzn";
int: projects = 40;
int: years = 4;
array [1..projects] of var 1..years + 1: start;
constraint forall(p in 2..projects where noise(21, p, 0, 1, 3) = 1)(
  start[p] <= years -> start[noise(22, p, 0, 1, p - 1)] < start[p]);
constraint forall(y in 1..years)(
  sum(p in 1..projects)(noise(23, p, 1, 10, 60) * (start[p] = y) + noise(23, p, 2, 0, 30) * (start[p] = y - 1)) <= 260);
solve maximize sum(p in 1..projects, y in 1..years)(noise(24, p, 0, 10, 90) * (years + 3 - y) * (start[p] = y));
