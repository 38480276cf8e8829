% Parcels go into the cheapest crates that hold them, and some parcels must travel apart.
include "bin_packing_load.mzn";
include "noise.mzn";
int: parcels = 30;
int: crates = 14;
array [1..crates] of int: room = [60 + 20 * (c mod 3) | c in 1..crates];
array [1..parcels] of var 1..crates: crate;
array [1..crates] of var 0..100: load;
array [1..crates] of var bool: used;
constraint bin_packing_load(load, crate, [noise(6, p, 0, 12, 45) | p in 1..parcels]);
constraint forall(c in 1..crates)(load[c] <= room[c] * used[c]);
constraint forall(p, q in 1..parcels where p < q /\ noise(7, p, q, 1, 10) = 1)(crate[p] != crate[q]);
solve minimize sum(c in 1..crates)((room[c] + noise(8, c, 0, 0, 30)) * used[c]);
