% How many agents start each shift of a week, so that every hour has enough at the least pay.
include "noise.mzn";
set of int: Hour = 0..167;
array [1..3] of int: length = [4, 6, 9];
array [Hour, 1..3] of var 0..12: starting;
% A long shift has a break in its fifth hour.
constraint forall(h in Hour)(
  sum(k in 1..3, since in 0..length[k] - 1 where k < 3 \/ since != 4)(starting[(h - since + 168) mod 168, k])
    >= 3 + (if h mod 24 in 8..19 then 9 else 0 endif) + noise(9, h, 0, 0, 6));
solve minimize sum(h in Hour, k in 1..3)(([50, 69, 88][k] + (if h mod 24 < 6 then 11 else 0 endif)) * starting[h, k]);
