% The rest of the solver library, in the form of library.mzn. Shards and checkpoints are made without it.

%%% fzn_table_int_reif.mzn
predicate ferz_table_reif(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate fzn_table_int_reif(array[int] of var int: x, array[int, int] of int: t, var bool: b) =
  if length(x) = 0 then b else ferz_table_reif(x, array1d(t), b) endif;
