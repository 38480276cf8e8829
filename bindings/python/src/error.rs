//! Mistakes and panics as Python's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ferz::Printable;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    ferz,
    ModelError,
    PyValueError,
    "A mistake in a model, or a request that cannot be met."
);

/// The text with its control characters made visible.
#[pyfunction]
pub fn printable(text: &str) -> String {
    Printable(text).to_string()
}

pub fn refused(error: impl ToString) -> PyErr {
    ModelError::new_err(printable(&error.to_string()))
}

/// Raises a panic as a `ModelError`.
pub fn caught<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        refused(formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("the engine failed"))
    })
}

/// What `word` names among `choices`.
pub fn chosen<T: Clone>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1.clone()).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
        refused(format_args!("{what} is one of {words}, and not {word:?}"))
    })
}
