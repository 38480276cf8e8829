//! Python's and NumPy's integers as the engine's, and sets of them as inclusive ranges.

use ferz::{Domain, MAX_VALUE};
use num_bigint::BigInt;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyRange};

use crate::error::refused;

pub const MAX_LISTED: usize = 10_000_000;

pub type Ranges = Vec<(i64, i64)>;

/// Whether it is Python's bool or NumPy's.
pub fn is_bool(value: &Bound<PyAny>) -> PyResult<bool> {
    let py = value.py();
    let Some(dtype) = value.getattr_opt(intern!(py, "dtype"))? else {
        return Ok(value.is_instance_of::<PyBool>());
    };
    let shape = value.getattr_opt(intern!(py, "shape"))?;
    Ok(shape.map_or(Ok(false), |shape| shape.eq(()))? && dtype.eq("bool")?)
}

#[pyfunction]
pub fn integer(value: &Bound<PyAny>) -> PyResult<i64> {
    let is_plain = value.is_instance_of::<PyInt>();
    if !is_plain && is_bool(value)? {
        return Ok(value.is_truthy()?.into());
    }
    if !is_plain && !value.hasattr(intern!(value.py(), "__index__"))? {
        let advice =
            if value.is_instance_of::<PyFloat>() { "; scale fractions to whole numbers" } else { "" };
        let (kind, shown) = (value.get_type().name()?, value.repr()?.to_string());
        return Err(PyTypeError::new_err(format!(
            "expected an integer or an expression, found {kind} {shown:.60}{advice}"
        )));
    }
    match value.extract() {
        Ok(number) if (-MAX_VALUE..=MAX_VALUE).contains(&number) => Ok(number),
        _ => {
            let bits = value.extract::<BigInt>()?.bits();
            Err(refused(format_args!("a number of {bits} bits is past the limit of 62")))
        }
    }
}

/// The values, unless there is no end to them.
#[pyfunction]
pub fn limited<'py>(values: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let listed = values.try_iter()?.take(MAX_LISTED + 1).collect::<PyResult<Vec<_>>>()?;
    if listed.len() > MAX_LISTED {
        return Err(refused(format_args!(
            "at most {MAX_LISTED} values can be listed; a range with a step of 1 may have more"
        )));
    }
    Ok(listed)
}

pub fn domain_of(values: &Bound<PyAny>) -> PyResult<Domain> {
    if values.is_instance_of::<PyRange>() && values.is_truthy()? && values.getattr("step")?.abs()?.eq(1)? {
        let (first, last) = (integer(&values.get_item(0)?)?, integer(&values.get_item(-1)?)?);
        return Ok(Domain::from_ranges([(first.min(last), first.max(last))]));
    }
    let numbers = limited(values)?.iter().map(integer).collect::<PyResult<Vec<_>>>()?;
    Ok(Domain::from_ranges(numbers.into_iter().map(|number| (number, number))))
}

#[pyfunction]
pub fn ranges_of(values: &Bound<PyAny>) -> PyResult<Ranges> {
    Ok(domain_of(values)?.ranges().into())
}
