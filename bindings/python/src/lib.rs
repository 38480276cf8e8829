//! `ferz._engine`: the crate's public API in plain calls, for the Python package to build on.
//! `python/ferz/_engine.pyi` gives their types.

mod bundled;
mod globals;
mod model;
mod picture;
mod question;
mod running;
mod stream;
mod term;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    ferz,
    ModelError,
    PyValueError,
    "A mistake in a model, or a request that cannot be met."
);

fn refused(error: impl ToString) -> PyErr {
    ModelError::new_err(error.to_string())
}

#[pymodule]
mod _engine {
    #[pymodule_export]
    use super::{
        ModelError,
        bundled::{generate_pencil, placements, read_bundled},
        globals::{call_back, constrain},
        model::{Islands, Links, Model},
        picture::Picture,
        question::{Question, Solution},
        stream::Stream,
        term::{Term, apply, weighted},
    };

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // A panic is caught and raised with its message, so it need not be printed too.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
