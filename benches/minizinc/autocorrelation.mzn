% The binary sequence that is least like its own shifts. Sums of exclusive ors, squared.
int: n = 18;
array[1..n] of var bool: bit;
array[1..n - 1] of var -n..n: likeness;
constraint forall(k in 1..n - 1)(likeness[k] = n - k - 2 * sum(i in 1..n - k)(bit[i] != bit[i + k]));
solve :: bool_search(bit, input_order, indomain_min) minimize sum(k in 1..n - 1)(likeness[k] * likeness[k]);
