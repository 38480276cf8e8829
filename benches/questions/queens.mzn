include "alldifferent.mzn";

int: n;
array [1..n] of var 1..n: queen;
constraint alldifferent(queen);
constraint alldifferent(row in 1..n)(queen[row] + row);
constraint alldifferent(row in 1..n)(queen[row] - row);
solve satisfy;
