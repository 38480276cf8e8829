% The rest of the solver library, in the form of library.mzn. Shards and checkpoints are made without it.

%%% fzn_table_int_reif.mzn
predicate ferz_table_reif(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate fzn_table_int_reif(array[int] of var int: x, array[int, int] of int: t, var bool: b) =
  if length(x) = 0 then b else ferz_table_reif(x, array1d(t), b) endif;

%%% redefinitions.mzn
% This takes the place of the part in library.mzn.
include "nosets.mzn";
predicate array_bool_xor_reif(array[int] of var bool: x, var bool: b);
predicate array_int_maximum_reif(var int: m, array[int] of var int: x, var bool: b);
predicate array_int_minimum_reif(var int: m, array[int] of var int: x, var bool: b);

%%% fzn_table_bool_reif.mzn
include "fzn_table_int_reif.mzn";
predicate fzn_table_bool_reif(array[int] of var bool: x, array[int, int] of bool: t, var bool: b) =
  if length(x) = 0 then b else ferz_table_reif([bool2int(bit) | bit in x], [bool2int(bit) | bit in array1d(t)], b) endif;

%%% fzn_subcircuit.mzn
predicate ferz_subcircuit(array[int] of var int: x, int: first);
predicate fzn_subcircuit(array[int] of var int: x) =
  if length(x) = 0 then true else ferz_subcircuit(x, min(index_set(x))) endif;

%%% fzn_subcircuit_reif.mzn
predicate ferz_subcircuit_reif(array[int] of var int: x, int: first, var bool: b);
predicate fzn_subcircuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) = 0 then b else ferz_subcircuit_reif(x, min(index_set(x)), b) endif;

%%% fzn_diffn.mzn
predicate ferz_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy);
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy) =
  ferz_diffn(x, y, dx, dy);

%%% fzn_bin_packing_capa.mzn
predicate ferz_bin_packing(array[int] of int: capacities, int: first, array[int] of var int: bin, array[int] of int: w);
predicate fzn_bin_packing_capa(array[int] of int: c, array[int] of var int: bin, array[int] of int: w) =
  if length(c) = 0 then length(bin) = 0 else ferz_bin_packing(c, min(index_set(c)), bin, w) endif;

%%% fzn_bin_packing.mzn
include "fzn_bin_packing_capa.mzn";
predicate fzn_bin_packing(int: c, array[int] of var int: bin, array[int] of int: w) =
  if length(bin) = 0 then true
  else ferz_bin_packing([c | number in lb_array(bin)..ub_array(bin)], lb_array(bin), bin, w) endif;

%%% fzn_nvalue.mzn
predicate ferz_nvalue(var int: n, array[int] of var int: x);
predicate fzn_nvalue(var int: n, array[int] of var int: x) = ferz_nvalue(n, x);

%%% fzn_nvalue_reif.mzn
predicate ferz_nvalue_reif(var int: n, array[int] of var int: x, var bool: b);
predicate fzn_nvalue_reif(var int: n, array[int] of var int: x, var bool: b) = ferz_nvalue_reif(n, x, b);

%%% fzn_value_precede_chain_int_reif.mzn
predicate ferz_value_precede_chain_reif(array[int] of int: values, array[int] of var int: x, var bool: b);
predicate fzn_value_precede_chain_int_reif(array[int] of int: values, array[int] of var int: x, var bool: b) =
  ferz_value_precede_chain_reif(values, x, b);

%%% fzn_value_precede_int_reif.mzn
include "fzn_value_precede_chain_int_reif.mzn";
predicate fzn_value_precede_int_reif(int: s, int: t, array[int] of var int: x, var bool: b) =
  ferz_value_precede_chain_reif([s, t], x, b);

%%% fzn_seq_precede_chain_int_reif.mzn
include "fzn_value_precede_chain_int_reif.mzn";
% A value above the length would need more predecessors than there are places.
predicate fzn_seq_precede_chain_int_reif(array[int] of var int: x, var bool: b) =
  let { var bool: ordered } in
  ferz_value_precede_chain_reif([value | value in 1..length(x)], x, ordered) /\
  (b <-> ordered /\ forall(term in x)(term <= length(x)));
