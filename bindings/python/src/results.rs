//! Solutions, and the reports of searches.

use ferz::{Outcome, Stats, Stop};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

use crate::error::caught;
use crate::expression::Expr;
use crate::term::Term;

#[pyclass(frozen, module = "ferz._engine")]
pub struct Solution(pub ferz::Solution);

#[pymethods]
impl Solution {
    fn values(&self, terms: Vec<Term>) -> PyResult<Vec<i64>> {
        caught(|| terms.iter().map(|term| self.0.value(term.number())).collect())
    }

    /// The same for Python's own objects, unless one of them is not just of the class `kind`.
    fn values_of_each(&self, variables: &Bound<PyList>, kind: &Bound<PyType>) -> PyResult<Option<Vec<i64>>> {
        let mut handles = Vec::with_capacity(variables.len());
        for variable in variables {
            if !variable.is_exact_instance(kind) {
                return Ok(None);
            }
            handles.push(variable.cast::<Expr>()?.get().formula.term(kind.py())?.get().variable()?);
        }
        caught(|| Some(self.0.values(handles)))
    }
}

/// Why a search stopped, if it did; and its engine, solutions, nodes, failures, checks, bound and seconds.
pub type Report = (Option<String>, (&'static str, BigUint, u64, u64, Option<u64>, Option<i64>, f64));

pub fn report<T>(Outcome { stopped, stats, .. }: &Outcome<T>) -> Report {
    let Stats { engine, nodes, failures, checks, bound, time, .. } = *stats;
    let work = (engine, stats.solutions.clone().into(), nodes, failures, checks, bound, time.as_secs_f64());
    (stopped.as_ref().map(Stop::to_string), work)
}
