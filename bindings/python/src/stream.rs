//! Lazy searches.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

use ferz::study::Trace;
use ferz::{Hints, IntVar, Solutions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cancellation::Cancellation;
use crate::error::refused;
use crate::results::{Report, Solution, report};
use crate::term::Term;

pub enum Source {
    Solutions(Box<Solutions>),
    Hints(Box<Hints>),
    Steps(Box<Trace>),
}

#[pyclass(frozen, module = "ferz._engine")]
pub struct Stream {
    source: Mutex<Source>,
    cancellation: Cancellation,
    columns: OnceLock<Vec<Column>>,
}

/// A key of a dictionary, its variable, and what each of that variable's values stands for, if not for itself.
type Column = (Py<PyAny>, Term, Option<HashMap<i64, Py<PyAny>>>);

/// The deductions, the rules, all in words, the technique, the reason, the cost, and what it places and removes.
type Hint = (Vec<String>, Vec<String>, String, String, String, u32, Pairs, Pairs);
/// Variables by name, each with a value.
type Pairs = Vec<(String, i64)>;

impl Stream {
    pub fn new(source: Source, cancellation: Cancellation) -> Self {
        Self { source: source.into(), cancellation, columns: OnceLock::new() }
    }

    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut Source) -> T + Send) -> PyResult<T> {
        let try_work = || self.source.try_lock().ok().map(|mut source| work(&mut source));
        let done = self.cancellation.run_here(py, try_work)?;
        done.ok_or_else(|| refused("this iterator is already running, or has failed"))
    }

    fn solutions(&self, py: Python, most: usize) -> PyResult<Vec<ferz::Solution>> {
        self.with(py, |source| match source {
            Source::Solutions(solutions) => solutions.take(most).collect(),
            _ => Vec::new(),
        })
    }
}

#[pymethods]
impl Stream {
    fn next_solution(&self, py: Python) -> PyResult<Option<Solution>> {
        Ok(self.solutions(py, 1)?.pop().map(Solution))
    }

    /// Says, once, what goes into the dictionaries.
    fn set_columns(&self, columns: Vec<Column>) {
        _ = self.columns.set(columns);
    }

    /// Up to `most` further solutions as dictionaries. Each is a copy of the one before, with what differs put in.
    fn next_dictionaries<'py>(&self, py: Python<'py>, most: usize) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let columns = self.columns.get().map_or(&[][..], Vec::as_slice);
        let handles = columns.iter().map(|column| column.1.variable()).collect::<PyResult<Vec<_>>>()?;
        let mut dictionaries = Vec::<Bound<PyDict>>::new();
        let mut before = vec![None; columns.len()];
        for solution in self.solutions(py, most)? {
            let dictionary = dictionaries.last().map_or_else(|| Ok(PyDict::new(py)), PyDictMethods::copy)?;
            for (((key, _, meanings), &variable), before) in columns.iter().zip(&handles).zip(&mut before) {
                let value = solution.value(variable);
                if before.replace(value) != Some(value) {
                    match meanings {
                        Some(meanings) => dictionary.set_item(key, meanings.get(&value)),
                        None => dictionary.set_item(key, value),
                    }?;
                }
            }
            dictionaries.push(dictionary);
        }
        Ok(dictionaries)
    }

    fn next_hint(&self, py: Python) -> PyResult<Option<Hint>> {
        self.with(py, |source| {
            let Source::Hints(hints) = source else { return None };
            let hint = hints.next()?;
            let named = |pairs: Vec<(IntVar, i64)>| {
                pairs.into_iter().map(|(variable, value)| (hints.model().name(variable), value)).collect()
            };
            let text = hint.to_string();
            Some((
                hint.deductions,
                hint.rules,
                text,
                hint.technique,
                hint.reason,
                hint.cost,
                named(hint.values),
                named(hint.removes),
            ))
        })
    }

    fn next_step(&self, py: Python) -> PyResult<Option<String>> {
        self.with(py, |source| {
            if let Source::Steps(steps) = source { steps.next().map(|step| step.to_string()) } else { None }
        })
    }

    fn report(&self, py: Python) -> PyResult<Option<Report>> {
        self.with(py, |source| match source {
            Source::Solutions(solutions) => Some(report(&solutions.outcome())),
            Source::Hints(hints) => Some(report(&hints.outcome())),
            Source::Steps(steps) => steps.outcome().as_ref().map(report),
        })
    }
}
