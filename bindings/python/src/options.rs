//! The keyword arguments of a question, as the engine's options.

use std::time::Duration;

use ferz::{Engine, Options, Propagation, ValueOrder, VariableOrder};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{chosen, printable, refused};

/// The engine would quietly use no more.
const MAX_THREADS: usize = 1024;

pub const VARIABLE_ORDERS: [(&str, VariableOrder); 10] = {
    use VariableOrder::*;
    [
        ("auto", Auto),
        ("input", Input),
        ("smallest", Smallest),
        ("mrv", Smallest),
        ("degree", Degree),
        ("weighted", Weighted),
        ("largest", Largest),
        ("lowest-min", LowestMin),
        ("highest-max", HighestMax),
        ("regret", Regret),
    ]
};
pub const VALUE_ORDERS: [(&str, ValueOrder); 10] = {
    use ValueOrder::*;
    [
        ("auto", Auto),
        ("min", Min),
        ("max", Max),
        ("middle", Middle),
        ("random", Random),
        ("least-constraining", LeastConstraining),
        ("lcv", LeastConstraining),
        ("median", Median),
        ("lower-half", LowerHalf),
        ("upper-half", UpperHalf),
    ]
};
const ENGINES: [(&str, Engine); 5] = {
    use Engine::*;
    [("auto", Auto), ("general", General), ("packed", Packed), ("local", Local), ("learning", Learning)]
};
const PROPAGATIONS: [(&str, Propagation); 6] = {
    use Propagation::{Arc, Auto, Domain, Forward};
    [
        ("auto", Auto),
        ("none", Propagation::None),
        ("forward", Forward),
        ("arc", Arc),
        ("ac3", Arc),
        ("domain", Domain),
    ]
};

fn with_setting(options: Options, name: &str, value: &Bound<PyAny>) -> PyResult<Options> {
    Ok(match name {
        _ if value.is_none() && name.ends_with("_limit") => options,
        "engine" => options.engine(chosen(name, value.extract()?, &ENGINES)?),
        "propagation" => options.propagation(chosen(name, value.extract()?, &PROPAGATIONS)?),
        "value" => options.value(chosen(name, value.extract()?, &VALUE_ORDERS)?),
        "variable" => {
            value.extract::<&str>()?.split(',').enumerate().try_fold(options, |options, (place, word)| {
                chosen(name, word.trim(), &VARIABLE_ORDERS)
                    .map(|order| if place == 0 { options.variable(order) } else { options.break_ties(order) })
            })?
        }
        "backjump" => options.backjump(value.extract()?),
        "use_symmetry" => options.use_symmetry(value.extract()?),
        "up_to_symmetry" => options.up_to_symmetry(value.extract()?),
        "seed" => options.seed(value.extract()?),
        "threads"
            if value.extract::<i128>().is_ok_and(|threads| threads < 0 || threads > MAX_THREADS as i128) =>
        {
            return Err(refused(format_args!(
                "it is from 1 to {MAX_THREADS}, or 0 for every core, and not {value}"
            )));
        }
        "threads" => options.threads(value.extract()?),
        "node_limit" => options.node_limit(value.extract()?),
        "time_limit" if value.extract::<f64>()? >= Duration::MAX.as_secs_f64() => options,
        "time_limit" => options.time_limit(Duration::try_from_secs_f64(value.extract()?).map_err(refused)?),
        _ => return Err(PyTypeError::new_err("there is no such option")),
    })
}

/// An error names the option at fault.
pub fn read_options(settings: &Bound<PyDict>) -> PyResult<Options> {
    let py = settings.py();
    settings.iter().try_fold(Options::new(), |options, (name, value)| {
        let name: &str = name.extract()?;
        with_setting(options, name, &value).map_err(|error| {
            PyErr::from_type(
                error.get_type(py),
                format!("the option {}: {}", printable(name), error.value(py)),
            )
        })
    })
}
