% Counts the digits that solve four dense equations.
int: n = 11;
array[1..4, 1..n] of int: weight = array2d(1..4, 1..n, [(e * 3571 + d * d * 389 + e * e * d * 157) mod 199 - 99 | e in 1..4, d in 1..n]);
array[1..n] of var 0..7: digit;
constraint forall(e in 1..4)(sum(d in 1..n)(weight[e, d] * digit[d]) = sum(d in 1..n)(weight[e, d] * (d * 5 mod 8)));
solve :: int_search(digit, first_fail, indomain_min) satisfy;
