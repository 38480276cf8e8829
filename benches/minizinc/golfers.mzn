% Counts the rounds of golf in which no two meet twice. Sums of reified equalities.
int: groups = 3;
int: size = 3;
int: weeks = 4;
int: n = groups * size;
array[1..weeks, 1..n] of var 1..groups: group;
constraint forall(w in 1..weeks, g in 1..groups)(sum(p in 1..n)(group[w, p] = g) = size);
constraint forall(p, q in 1..n where p < q)(sum(w in 1..weeks)(group[w, p] = group[w, q]) <= 1);
constraint forall(p in 1..n)(group[1, p] = (p - 1) div size + 1);
solve :: int_search(array1d(group), input_order, indomain_min) satisfy;
