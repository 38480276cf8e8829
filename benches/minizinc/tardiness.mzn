% Orders jobs on one machine for the least weighted lateness. Either-or comparisons and `max`.
int: n = 8;
array[1..n] of int: length = [j * j * 7 mod 11 + 2 | j in 1..n];
array[1..n] of var 0..sum(length): start;
constraint forall(j, k in 1..n where j < k)(start[j] + length[j] <= start[k] \/ start[k] + length[k] <= start[j]);
solve :: int_search(start, smallest, indomain_min)
  minimize sum(j in 1..n)((j mod 4 + 1) * max(0, start[j] + length[j] - j * 13 mod 37));
