//! Expressions, and their arithmetic with Python's meaning.

use ferz::MAX_VALUE;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::refused;
use crate::formula::{Formula, Join};
use crate::integer::integer;
use crate::term::apply;

/// Bounds far past the engine's limit only need to stay past it.
const MAX_BOUND: i128 = i128::MAX / 4;

pub type Object<'py> = Bound<'py, PyAny>;

/// An integer that depends on a model's variables. Where a divisor is 0, the comparison around it is false.
#[pyclass(frozen, subclass, module = "ferz")]
pub struct Expr {
    pub formula: Formula,
    pub low: i128,
    pub high: i128,
}

impl Expr {
    pub fn bounded(formula: Formula, low: i128, high: i128) -> Self {
        Self { formula, low: low.clamp(-MAX_BOUND, MAX_BOUND), high: high.clamp(-MAX_BOUND, MAX_BOUND) }
    }

    fn constant(number: i64) -> Self {
        Self::bounded(Formula::Number(number), number.into(), number.into())
    }

    /// The greatest of its absolute values.
    pub fn reach(&self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// `weight` times itself, and `others` times `other`.
    pub fn plus(&self, py: Python, weight: i64, others: i64, other: &Self) -> PyResult<Self> {
        let [own, added] = [(weight, self), (others, other)].map(|(weight, part)| {
            let [a, b] = [part.low, part.high].map(|bound| bound.saturating_mul(weight.into()));
            (a.min(b), a.max(b))
        });
        let sum = Formula::joined(py, Join::Sum, [(weight, &self.formula), (others, &other.formula)])?;
        Ok(Self::bounded(sum, own.0.saturating_add(added.0), own.1.saturating_add(added.1)))
    }

    pub fn times(&self, py: Python, weight: i64) -> PyResult<Self> {
        self.plus(py, weight, 0, &Self::constant(0))
    }

    pub fn product(&self, py: Python, factor: &Self) -> PyResult<Self> {
        let [a, b] =
            [self.low, self.high].map(|own| [factor.low, factor.high].map(|its| own.saturating_mul(its)));
        let mut corners = [a[0], a[1], b[0], b[1]];
        corners.sort_unstable();
        Ok(Self::bounded(applied(py, "*", &[self, factor])?, corners[0], corners[3]))
    }

    pub fn remainder(&self, py: Python, divisor: &Self) -> PyResult<Self> {
        let (low, high) = ((divisor.low + 1).min(0), (divisor.high - 1).max(0));
        if self.low >= 0 && divisor.low >= 0 {
            return Ok(Self::bounded(applied(py, "remainder", &[self, divisor])?, 0, high));
        }
        // The engine's remainder has the dividend's sign, and Python's the divisor's.
        let signed =
            Self::bounded(applied(py, "remainder", &[self, divisor])?, -divisor.reach(), divisor.reach());
        Ok(Self::bounded(applied(py, "remainder", &[&signed.plus(py, 1, 1, divisor)?, divisor])?, low, high))
    }

    pub fn quotient(&self, py: Python, divisor: &Self) -> PyResult<Self> {
        if self.low >= 0 && divisor.low >= 0 {
            return Ok(Self::bounded(applied(py, "quotient", &[self, divisor])?, 0, self.reach()));
        }
        let multiple = self.plus(py, 1, -1, &self.remainder(py, divisor)?)?;
        Ok(Self::bounded(applied(py, "quotient", &[&multiple, divisor])?, -self.reach(), self.reach()))
    }

    pub fn power(&self, py: Python, exponent: &Self, modulus: Option<&Object>) -> PyResult<Self> {
        if modulus.is_some() {
            return Err(PyTypeError::new_err("pow() takes no modulus with a variable; write a ** b % c"));
        }
        if exponent.low < 0 {
            return Err(refused("an exponent cannot be negative, as the result would be no integer"));
        }
        let reach = self.reach().max(1).saturating_pow(exponent.high.clamp(0, 64) as u32);
        let reach = reach.min(2 * i128::from(MAX_VALUE));
        Ok(Self::bounded(
            applied(py, "**", &[self, exponent])?,
            if self.low >= 0 { 0 } else { -reach },
            reach,
        ))
    }
}

pub fn applied(py: Python, operator: &str, operands: &[&Expr]) -> PyResult<Formula> {
    let terms = operands.iter().map(|operand| Ok(operand.formula.term(py)?.get().clone()));
    Py::new(py, apply(operator, terms.collect::<PyResult<_>>()?)?).map(Formula::Term)
}

pub fn operand(value: &Object) -> PyResult<Expr> {
    match value.cast::<Expr>().map(Bound::get) {
        Ok(given) => Ok(Expr { formula: given.formula.clone_ref(value.py()), ..*given }),
        Err(_) => integer(value).map(Expr::constant),
    }
}

/// An expression, or a plain integer as one.
#[pyfunction]
pub fn expression(value: &Object) -> PyResult<Py<Expr>> {
    match value.cast::<Expr>() {
        Ok(given) => Ok(given.clone().unbind()),
        Err(_) => Py::new(value.py(), operand(value)?),
    }
}
