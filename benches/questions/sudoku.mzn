include "alldifferent.mzn";

% Row by row, with 0 for a blank.
array [int] of int: clues;
% Of a box.
int: height;
int: width;
set of int: Digit = 1..height * width;
array [Digit, Digit] of var Digit: cell;
constraint forall (at in index_set(clues) where clues[at] > 0)(array1d(cell)[at] = clues[at]);
constraint forall (line in Digit)(alldifferent(cell[line, ..]) /\ alldifferent(cell[.., line]));
constraint forall (band in 0..width - 1, stack in 0..height - 1)(
  alldifferent(row in 1..height, column in 1..width)(cell[band * height + row, stack * width + column])
);
solve satisfy;
