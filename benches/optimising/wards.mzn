% Four weeks of a ward's shifts, with limits on runs of work, and as few wishes broken as can be.
include "global_cardinality.mzn";
include "noise.mzn";
int: nurses = 14;
int: days = 28;
int: Off = 0;
int: Early = 1;
int: Late = 2;
int: Night = 3;
array [1..nurses, 1..days] of var Off..Night: shift;
constraint forall(d in 1..days)(global_cardinality(col(shift, d), [Early, Late, Night], [4, 3, 2]));
constraint forall(n in 1..nurses)(
  count(row(shift, n), Off) in 9..11 /\ count(row(shift, n), Night) <= 5 /\
  forall(d in 2..days)(shift[n, d] = Off \/ shift[n, d] >= shift[n, d - 1]) /\
  forall(d in 6..days)(exists(e in d - 5..d)(shift[n, e] = Off)));
solve minimize sum(n in 1..nurses, d in 1..days, s in Early..Night)(max(0, noise(25, n * days + d, s, -4, 5)) * (shift[n, d] = s));
