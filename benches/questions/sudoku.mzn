include "alldifferent.mzn";

% Row by row, with 0 for a blank.
array [int] of int: clues;
int: box = round(sqrt(sqrt(length(clues))));
set of int: Digit = 1..box * box;
array [Digit, Digit] of var Digit: cell;
constraint forall (at in index_set(clues) where clues[at] > 0)(array1d(cell)[at] = clues[at]);
constraint forall (line in Digit)(alldifferent(cell[line, ..]) /\ alldifferent(cell[.., line]));
constraint forall (band, stack in 0..box - 1)(
  alldifferent(row, column in 1..box)(cell[band * box + row, stack * box + column])
);
solve satisfy;
