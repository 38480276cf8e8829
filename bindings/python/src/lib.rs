//! `ferz._engine`: the crate's public API in plain calls, and expressions with their operators, for the Python package.
//! `python/ferz/_engine.pyi` gives their types.
//!
//! Each module uses only those before it in this list: `error`, `cancellation`, `options`, `integer`, `term`, `formula`,
//! `expression`, `operators`, `globals`, `model`, `results`, `picture`, `stream`, `question`, `bundled`.

mod bundled;
mod cancellation;
mod error;
mod expression;
mod formula;
mod globals;
mod integer;
mod model;
mod operators;
mod options;
mod picture;
mod question;
mod results;
mod stream;
mod term;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use super::{
        bundled::{generate_pencil, groups, needless_clues, placements, read_bundled},
        error::{ModelError, printable},
        expression::{Expr, expression},
        globals::{call_back, constrain},
        integer::{integer, limited, ranges_of},
        model::{Islands, Links, Model},
        operators::{Constraint, no_truth, truth},
        picture::Picture,
        question::Question,
        results::Solution,
        stream::Stream,
        term::{Term, apply},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_LISTED: usize = crate::integer::MAX_LISTED;

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // A panic is caught and raised with its message, so it need not be printed too.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
