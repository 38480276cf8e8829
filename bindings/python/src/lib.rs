//! `ferz._engine`: the crate's public API in plain calls, for the Python package to build on.
//! `python/ferz/_engine.pyi` gives their types.
//!
//! Each module uses only those before it in this list: `error`, `cancellation`, `options`, `term`, `globals`, `model`,
//! `results`, `picture`, `stream`, `question`, `bundled`.

mod bundled;
mod cancellation;
mod error;
mod globals;
mod model;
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
        globals::{call_back, constrain},
        model::{Islands, Links, Model},
        picture::Picture,
        question::Question,
        results::Solution,
        stream::Stream,
        term::{Term, added_up, apply},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // A panic is caught and raised with its message, so it need not be printed too.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
