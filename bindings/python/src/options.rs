//! The keyword arguments of a question, as the engine's options.

use std::str::FromStr;
use std::time::Duration;

use ferz::{Options, Wanted};
use itertools::Itertools;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{printable, refused};

/// The option that `word` names.
pub fn named<T: FromStr<Err = ferz::Error>>(word: &str) -> PyResult<T> {
    word.trim().parse().map_err(refused)
}

/// What a new puzzle should be like.
pub fn wanted(difficulty: Option<&str>, symmetry: &str) -> PyResult<Wanted> {
    Ok(Wanted::new(difficulty.map(named).transpose()?, named(symmetry)?))
}

/// A time limit in seconds, unless it is none or endless.
pub fn time_limit(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    match seconds {
        Some(seconds) if seconds < Duration::MAX.as_secs_f64() || seconds.is_nan() => {
            Duration::try_from_secs_f64(seconds).map(Some).map_err(refused)
        }
        _ => Ok(None),
    }
}

fn with_setting(options: Options, name: &str, value: &Bound<PyAny>) -> PyResult<Options> {
    Ok(match name {
        _ if value.is_none() && name.ends_with("_limit") => options,
        "engine" => options.engine(named(value.extract()?)?),
        "propagation" => options.propagation(named(value.extract()?)?),
        "value" => options.value(named(value.extract()?)?),
        "variable" => {
            let mut orders = value.extract::<&str>()?.split(',').map(named);
            let first = options.variable(orders.next().expect("a text has a first part")?);
            orders.fold_ok(first, Options::break_ties)?
        }
        "backjump" => options.backjump(value.extract()?),
        "use_symmetry" => options.use_symmetry(value.extract()?),
        "up_to_symmetry" => options.up_to_symmetry(value.extract()?),
        "seed" => options.seed(value.extract()?),
        "free_search" => options.free_search(value.extract()?),
        "threads" if value.lt(0)? => return Err(refused("it is a number of threads, or 0 for every core")),
        "threads" => options.threads(value.extract()?),
        "memory_limit" => options.memory_limit(value.extract()?),
        "node_limit" => options.node_limit(value.extract()?),
        "time_limit" => match time_limit(value.extract()?)? {
            Some(limit) => options.time_limit(limit),
            None => options,
        },
        _ => return Err(PyTypeError::new_err("there is no such option")),
    })
}

/// An error names the option at fault.
pub fn read_options(settings: &Bound<PyDict>) -> PyResult<Options> {
    let py = settings.py();
    settings.iter().try_fold(Options::new(), |options, (name, value)| {
        let name: &str = name.extract()?;
        with_setting(options, name, &value).map_err(|error| {
            let message = format!("the option {}: {}", printable(name), error.value(py));
            PyErr::from_type(error.get_type(py), message)
        })
    })
}
