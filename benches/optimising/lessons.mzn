% A school week, in which no class and no teacher has two lessons at once, and each teacher has hours to avoid.
include "all_different.mzn";
include "noise.mzn";
int: classes = 6;
int: subjects = 7;
int: teachers = 9;
int: hours = 25;
array [1..classes, 1..subjects, 1..3] of var 0..hours - 1: hour;
function int: teacher(int: c, int: s) = (c * 2 + s) mod teachers;
constraint forall(c in 1..classes)(all_different(s in 1..subjects, k in 1..3)(hour[c, s, k]));
constraint forall(t in 0..teachers - 1)(
  all_different(c in 1..classes, s in 1..subjects, k in 1..3 where teacher(c, s) = t)(hour[c, s, k]));
% A subject's lessons are on different days.
constraint forall(c in 1..classes, s in 1..subjects, k in 2..3)(hour[c, s, k - 1] div 5 < hour[c, s, k] div 5);
solve minimize sum(c in 1..classes, s in 1..subjects, k in 1..3)(
  [noise(26, teacher(c, s), h, 0, 6) + (if h mod 5 = 4 then 2 else 0 endif) | h in 0..hours - 1][hour[c, s, k] + 1]);
