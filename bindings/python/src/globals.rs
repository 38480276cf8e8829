//! The global constraints, and Python functions as constraints.

use ferz::Automaton;
use itertools::izip;
use pyo3::prelude::*;

use crate::cancellation::call_python;
use crate::error::refused;
use crate::term::Term;

fn index(number: i64) -> PyResult<usize> {
    number
        .try_into()
        .map_err(|_| refused(format_args!("a node or a state is numbered from 0, and {number} is not")))
}

fn edges(from: &[i64], to: &[i64]) -> PyResult<Vec<(usize, usize)>> {
    from.iter().zip(to).map(|(&from, &to)| Ok((index(from)?, index(to)?))).collect()
}

fn flagged<'a>(from: &[i64], to: &[i64], flags: &'a [Term]) -> PyResult<Vec<(usize, usize, &'a Term)>> {
    izip!(from, to, flags).map(|(&from, &to, flag)| Ok((index(from)?, index(to)?, flag))).collect()
}

/// A constraint by its name. A list of tuples comes as a list for each of their places.
#[pyfunction]
pub fn constrain(name: &str, terms: Vec<Vec<Term>>, constants: Vec<Vec<i64>>) -> PyResult<Term> {
    let lists = Vec::from_iter(terms.iter().map(Vec::as_slice));
    let rows = Vec::from_iter(constants.iter().map(Vec::as_slice));
    let made = match (name, &lists[..], &rows[..]) {
        ("all_different", [all], []) => ferz::all_different(*all),
        ("all_different_except", [all], [[value]]) => ferz::all_different_except(*all, *value),
        ("table", [all], rows) => ferz::table(*all, rows),
        ("forbidden_table", [all], rows) => ferz::forbidden_table(*all, rows),
        ("count", [all, [value, times]], []) => ferz::count(*all, value, times),
        ("global_cardinality", [all, counts], [values]) => {
            ferz::global_cardinality(*all, values.iter().copied().zip(*counts))
        }
        ("nvalue", [all, [distinct]], []) => ferz::nvalue(*all, distinct),
        ("inverse", [forward, backward], []) => ferz::inverse(*forward, *backward),
        ("lex_less", [left, right], []) => ferz::lex_less(*left, *right),
        ("lex_at_most", [left, right], []) => ferz::lex_at_most(*left, *right),
        ("increasing", [all], []) => ferz::increasing(*all),
        ("strictly_increasing", [all], []) => ferz::strictly_increasing(*all),
        ("value_precede_chain", [all], [values]) => ferz::value_precede_chain(*all, values.iter().copied()),
        ("circuit", [all], []) => ferz::circuit(*all),
        ("subcircuit", [all], []) => ferz::subcircuit(*all),
        ("disjunctive", [starts, durations], []) => ferz::disjunctive(starts.iter().zip(*durations)),
        ("cumulative", [starts, durations, demands, [capacity]], []) => {
            ferz::cumulative(izip!(*starts, *durations, *demands), capacity)
        }
        ("diffn", [x, y, widths, heights], []) => ferz::diffn(izip!(*x, *y, *widths, *heights)),
        ("bin_packing", [bins, capacities], [weights]) => {
            ferz::bin_packing(bins.iter().zip(weights.iter().copied()), *capacities)
        }
        ("bin_packing_load", [bins, loads], [weights]) => {
            ferz::bin_packing_load(bins.iter().zip(weights.iter().copied()), *loads)
        }
        ("regular", [all], [[start], accepting, from, values, to]) => {
            let mut automaton = Automaton::new(index(*start)?);
            for ((from, to), &value) in edges(from, to)?.into_iter().zip(*values) {
                automaton.transition(from, value, to);
            }
            for &state in *accepting {
                automaton.accept(index(state)?);
            }
            ferz::regular(*all, &automaton)
        }
        ("connected", [nodes], [from, to]) => ferz::connected(*nodes, edges(from, to)?),
        ("connected", [nodes, flags], [from, to]) => {
            let edges = flagged(from, to, flags)?.into_iter();
            ferz::connected_by(*nodes, edges.map(|(from, to, flag)| (from, to, flag.condition())))
        }
        ("region", [nodes, [size]], [from, to]) => ferz::region(*nodes, edges(from, to)?, size),
        ("regions", [sizes, flags], [from, to]) => ferz::regions(*sizes, flagged(from, to, flags)?),
        ("single_loop", [flags], [from, to]) => ferz::single_loop(flagged(from, to, flags)?),
        ("single_path", [flags], [from, to]) => ferz::single_path(flagged(from, to, flags)?),
        ("exact_cover", [_], [items, options @ ..]) => {
            let flags = terms[0].iter().map(Term::flag).collect::<PyResult<Vec<_>>>()?;
            ferz::exact_cover(*items, flags.into_iter().zip(options.iter().copied()))
        }
        _ => return Err(refused(format_args!("{name} is no constraint with these arguments"))),
    };
    Ok(Term::from_operands(made, terms.iter().flatten()))
}

/// `test` is given a list of the values of `terms`.
#[pyfunction]
pub fn call_back(terms: Vec<Term>, test: Py<PyAny>) -> Term {
    let holds = move |values: &[i64]| call_python(|py| test.bind(py).call1((values,))?.is_truthy());
    let mut made = Term::from(ferz::predicate(&terms, holds));
    made.calls_back = true;
    made
}
