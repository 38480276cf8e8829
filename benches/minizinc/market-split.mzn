% Counts the ways to share out retailers so that each product's demand is halved. Equations over Booleans.
int: n = 24;
array[1..3, 1..n] of int: demand = array2d(1..3, 1..n, [(p * 7919 + r * r * 613 + p * p * r * 271) mod 97 | p in 1..3, r in 1..n]);
array[1..n] of var bool: first;
constraint forall(p in 1..3)(sum(r in 1..n)(demand[p, r] * first[r]) = sum(row(demand, p)) div 2);
solve :: bool_search(first, input_order, indomain_min) satisfy;
