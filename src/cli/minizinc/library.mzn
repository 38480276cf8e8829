% Ferz's solver library. Stored counts are fingerprints of what it flattens to, so new parts go in additions.mzn.
% Each part becomes the file that its heading names, and replaces MiniZinc's own.
% A predicate without a body goes straight to a propagator. FlatZinc arrays start at 1, so index offsets are passed on.

%%% redefinitions.mzn
include "nosets.mzn";

%%% redefinitions-2.0.mzn
predicate bool_clause_reif(array[int] of var bool: positive, array[int] of var bool: negative, var bool: flag);
predicate array_int_maximum(var int: m, array[int] of var int: x);
predicate array_int_minimum(var int: m, array[int] of var int: x);
predicate array_float_maximum(var float: m, array[int] of var float: x);
predicate array_float_minimum(var float: m, array[int] of var float: x);

%%% redefinitions-2.2.1.mzn
predicate int_pow_fixed(var int: x, int: y, var int: z);

%%% fzn_all_different_int.mzn
predicate fzn_all_different_int(array[int] of var int: x);

%%% fzn_alldifferent_except_0.mzn
predicate ferz_all_different_except(array[int] of var int: x, int: value);
predicate fzn_alldifferent_except_0(array[int] of var int: vs) = ferz_all_different_except(vs, 0);

%%% fzn_alldifferent_except.mzn
include "fzn_alldifferent_except_0.mzn";
predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) =
  if card(S) = 1 then ferz_all_different_except(vs, min(S))
  else forall(i, j in index_set(vs) where i < j)(vs[i] != vs[j] \/ vs[i] in S) endif;

%%% fzn_table_int.mzn
predicate ferz_table(array[int] of var int: x, array[int] of int: rows);
predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
  if length(x) = 0 then true else ferz_table(x, array1d(t)) endif;

%%% fzn_table_bool.mzn
include "fzn_table_int.mzn";
predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then true else ferz_table([bool2int(b) | b in x], [bool2int(b) | b in array1d(t)]) endif;

%%% fzn_regular.mzn
predicate ferz_regular(array[int] of var int: x, int: symbols, array[int] of int: next, int: start, set of int: accepting);
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  ferz_regular(x, S, array1d(d), q0, F);

%%% fzn_regular_reif.mzn
predicate ferz_regular_reif(array[int] of var int: x, int: symbols, array[int] of int: next, int: start, set of int: accepting, var bool: b);
predicate fzn_regular_reif(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  ferz_regular_reif(x, S, array1d(d), q0, F, b);

%%% fzn_regular_set_reif.mzn
include "fzn_regular_reif.mzn";
predicate fzn_regular_set_reif(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  ferz_regular_reif([symbol - min(S) + 1 | symbol in x], card(S), array1d(d), q0, F, b);

%%% fzn_regular_nfa_reif.mzn
predicate ferz_regular_nfa_reif(array[int] of var int: x, int: symbols, array[int] of set of int: next, int: start, set of int: accepting, var bool: b);
predicate fzn_regular_nfa_reif(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F, var bool: b) =
  ferz_regular_nfa_reif(x, S, array1d(d), q0, F, b);

%%% fzn_regular_nfa_set_reif.mzn
include "fzn_regular_nfa_reif.mzn";
predicate fzn_regular_nfa_set_reif(array[int] of var int: x, int: Q, set of int: S, array[int, int] of set of int: d, int: q0, set of int: F, var bool: b) =
  ferz_regular_nfa_reif([symbol - min(S) + 1 | symbol in x], card(S), array1d(d), q0, F, b);

%%% fzn_regular_nfa.mzn
predicate ferz_regular_nfa(array[int] of var int: x, int: symbols, array[int] of set of int: next, int: start, set of int: accepting);
predicate fzn_regular_nfa(array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
  ferz_regular_nfa(x, S, array1d(d), q0, F);

%%% fzn_circuit.mzn
predicate ferz_circuit(array[int] of var int: x, int: first);
% In MiniZinc no node follows itself, even a lone one.
predicate fzn_circuit(array[int] of var int: x) =
  if length(x) <= 1 then length(x) = 0 else ferz_circuit(x, min(index_set(x))) endif;

%%% fzn_circuit_reif.mzn
predicate ferz_circuit_reif(array[int] of var int: x, int: first, var bool: b);
predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) =
  if length(x) <= 1 then b = (length(x) = 0) else ferz_circuit_reif(x, min(index_set(x)), b) endif;

%%% fzn_inverse.mzn
predicate ferz_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) != length(invf) then false
  elseif length(f) = 0 then true
  else ferz_inverse(f, min(index_set(f)), invf, min(index_set(invf))) endif;

%%% fzn_count_eq.mzn
predicate fzn_count_eq(array[int] of var int: x, var int: y, var int: c);

%%% fzn_global_cardinality.mzn
predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts);

%%% fzn_global_cardinality_closed.mzn
include "fzn_global_cardinality.mzn";
predicate fzn_global_cardinality_closed(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts) =
  forall(term in x)(term in array2set(cover)) /\ fzn_global_cardinality(x, cover, counts);

%%% fzn_global_cardinality_low_up.mzn
include "fzn_global_cardinality.mzn";
predicate fzn_global_cardinality_low_up(array[int] of var int: x, array[int] of int: cover, array[int] of int: lbound, array[int] of int: ubound) =
  fzn_global_cardinality(x, cover, [let { var lbound[i]..ubound[i]: times } in times | i in index_set(cover)]);

%%% fzn_global_cardinality_low_up_closed.mzn
include "fzn_global_cardinality_low_up.mzn";
predicate fzn_global_cardinality_low_up_closed(array[int] of var int: x, array[int] of int: cover, array[int] of int: lbound, array[int] of int: ubound) =
  forall(term in x)(term in array2set(cover)) /\ fzn_global_cardinality_low_up(x, cover, lbound, ubound);

%%% fzn_cumulative.mzn
predicate fzn_cumulative(array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: b);

%%% fzn_disjunctive_strict.mzn
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d);

%%% fzn_disjunctive.mzn
include "fzn_cumulative.mzn";
% Here a task of no duration may lie inside another, as it may in a cumulative.
predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d) = fzn_cumulative(s, d, [1 | i in index_set(s)], 1);

%%% fzn_lex_less_int.mzn
predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y);

%%% fzn_lex_less_bool.mzn
predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y);

%%% fzn_lex_lesseq_int.mzn
predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y);

%%% fzn_lex_lesseq_bool.mzn
predicate fzn_lex_lesseq_bool(array[int] of var bool: x, array[int] of var bool: y);

%%% fzn_increasing_int.mzn
predicate fzn_increasing_int(array[int] of var int: x);

%%% fzn_increasing_bool.mzn
predicate fzn_increasing_bool(array[int] of var bool: x);

%%% fzn_strictly_increasing_int.mzn
predicate fzn_strictly_increasing_int(array[int] of var int: x);

%%% fzn_decreasing_int.mzn
include "fzn_increasing_int.mzn";
predicate fzn_decreasing_int(array[int] of var int: x) = fzn_increasing_int(reverse(x));

%%% fzn_decreasing_bool.mzn
include "fzn_increasing_bool.mzn";
predicate fzn_decreasing_bool(array[int] of var bool: x) = fzn_increasing_bool(reverse(x));

%%% fzn_strictly_decreasing_int.mzn
include "fzn_strictly_increasing_int.mzn";
predicate fzn_strictly_decreasing_int(array[int] of var int: x) = fzn_strictly_increasing_int(reverse(x));
