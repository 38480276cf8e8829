//! The global constraints that `library.mzn` and `additions.mzn` pass straight through.

use super::builtins::counted_from;
use super::parser::Value;
use crate::model::{Constraint, Expr, Model};
use crate::*;

/// Lists of one length.
fn parallel<'a, const N: usize>(
    lists: [&'a Value; N],
) -> Result<impl Iterator<Item = [&'a Expr; N]>, String> {
    let lists = lists.iter().map(|list| list.terms()).collect::<Result<Vec<_>, _>>()?;
    if lists.iter().any(|list| list.len() != lists[0].len()) {
        return Err("its arrays differ in length".into());
    }
    Ok((0..lists[0].len()).map(move |position| std::array::from_fn(|list| &lists[list][position])))
}

/// MiniZinc's automaton: states and symbols count from 1, and state 0 rejects.
fn automaton(symbols: &Value, next: &Value, start: &Value, accepting: &Value) -> Result<Automaton, String> {
    let symbols = symbols.number()?.max(1) as usize;
    let targets: Vec<Domain> = match next {
        Value::List(sets) => sets.iter().map(Value::set).collect::<Result<_, _>>()?,
        _ => next.numbers()?.into_iter().map(|target| Domain::from([target])).collect(),
    };
    let states = Domain::from(1..=targets.len().div_ceil(symbols));
    let start = Some(start.number()?)
        .filter(|&start| states.contains(start))
        .ok_or("its start state is not one of its states")?;
    let mut automaton = Automaton::new(start as usize);
    for (position, targets) in targets.iter().enumerate() {
        for target in targets.intersection(&states).values() {
            automaton.transition(position / symbols + 1, (position % symbols + 1) as i64, target as usize);
        }
    }
    for state in accepting.set()?.intersection(&states).values() {
        automaton.accept(state as usize);
    }
    Ok(automaton)
}

pub(super) fn global(name: &str, arguments: &[Value], model: &Model) -> Result<Constraint, String> {
    let positions = |list: &Value, first: &Value| -> Result<Vec<Expr>, String> {
        let first = first.number()?;
        Ok(list.terms()?.iter().map(|position| counted_from(position, first, model)).collect())
    };
    Ok(match (name.strip_prefix("fzn_").unwrap_or(name), arguments) {
        ("all_different_int", [terms]) => all_different(terms.terms()?.iter()),
        ("ferz_all_different_except", [terms, value]) => {
            all_different_except(terms.terms()?.iter(), value.number()?)
        }
        ("ferz_table", [terms, rows]) => {
            let (terms, rows) = (terms.terms()?, rows.numbers()?);
            table(terms.iter(), rows.chunks(terms.len().max(1)))
        }
        ("ferz_regular" | "ferz_regular_nfa", [terms, symbols, next, start, accepting]) => {
            regular(terms.terms()?.iter(), &automaton(symbols, next, start, accepting)?)
        }
        ("ferz_circuit", [successors, first]) => circuit(positions(successors, first)?),
        ("ferz_subcircuit", [successors, first]) => subcircuit(positions(successors, first)?),
        ("ferz_inverse", [forward, forward_first, backward, backward_first]) => {
            inverse(positions(forward, backward_first)?, positions(backward, forward_first)?)
        }
        ("count_eq", [terms, value, times]) => count(terms.terms()?.iter(), value.term()?, times.term()?),
        ("global_cardinality", [terms, values, counts]) => global_cardinality(
            terms.terms()?.iter(),
            values.numbers()?.into_iter().zip(parallel([values, counts])?.map(|pair| pair[1])),
        ),
        ("cumulative", [starts, durations, demands, capacity]) => {
            cumulative(parallel([starts, durations, demands])?.map(<(_, _, _)>::from), capacity.term()?)
        }
        ("disjunctive_strict", [starts, durations]) => {
            disjunctive(parallel([starts, durations])?.map(<(_, _)>::from))
        }
        ("ferz_diffn", [x, y, widths, heights]) => {
            diffn(parallel([x, y, widths, heights])?.map(<(_, _, _, _)>::from))
        }
        ("ferz_bin_packing", [capacities, first, bins, weights]) => {
            let (bins, weights) = (positions(bins, first)?, weights.numbers()?);
            if bins.len() != weights.len() {
                return Err(format!("there are {} weights for {} items", weights.len(), bins.len()));
            }
            bin_packing(bins.into_iter().zip(weights), capacities.terms()?.iter())
        }
        ("ferz_nvalue", [distinct, terms]) => nvalue(terms.terms()?.iter(), distinct.term()?),
        ("ferz_value_precede_chain", [values, terms]) => {
            value_precede_chain(terms.terms()?.iter(), values.numbers()?)
        }
        ("lex_less_int" | "lex_less_bool", [a, b]) => lex_less(a.terms()?.iter(), b.terms()?.iter()),
        ("lex_lesseq_int" | "lex_lesseq_bool", [a, b]) => lex_at_most(a.terms()?.iter(), b.terms()?.iter()),
        ("increasing_int" | "increasing_bool", [terms]) => increasing(terms.terms()?.iter()),
        ("strictly_increasing_int", [terms]) => strictly_increasing(terms.terms()?.iter()),
        _ if name.contains("float") => return Err("floats are not supported".into()),
        _ => return Err(format!("unknown constraint, or not one that takes {} arguments", arguments.len())),
    })
}
