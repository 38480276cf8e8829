//! Python's operators on expressions, and the constraints that they make.

use ferz::Strength;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use crate::error::chosen;
use crate::expression::{Expr, Object, applied, operand};
use crate::formula::{Formula, Join};
use crate::integer::{domain_of, integer, is_bool};
use crate::term::Term;

/// A rule for `Model.require`. It combines by `&`, `|`, `^` and `~`, and counts as 0 or 1 in arithmetic.
#[pyclass(frozen, subclass, extends = Expr, module = "ferz")]
pub struct Constraint;

fn rule(py: Python, formula: Formula) -> PyResult<Py<Constraint>> {
    Py::new(py, PyClassInitializer::from(Expr::bounded(formula, 0, 1)).add_subclass(Constraint))
}

/// A condition that has been made from `operand` alone.
fn rule_from(
    py: Python,
    operand: &Expr,
    make: impl FnOnce(&Term) -> ferz::Constraint,
) -> PyResult<Py<Constraint>> {
    let term = operand.formula.term(py)?;
    rule(py, Formula::Term(Py::new(py, Term::from_operands(make(term.get()), [term.get()]))?))
}

fn connected(operator: &str, one: &Object, other: &Object) -> PyResult<Py<Constraint>> {
    rule(one.py(), applied(one.py(), operator, &[&condition(one)?, &condition(other)?])?)
}

fn chain(join: Join, one: &Object, other: &Object) -> PyResult<Py<Constraint>> {
    let parts = [(1, &condition(one)?.formula), (1, &condition(other)?.formula)];
    rule(one.py(), Formula::joined(one.py(), join, parts)?)
}

fn condition(value: &Object) -> PyResult<Expr> {
    if value.is_instance_of::<Constraint>() || is_bool(value)? {
        return operand(value);
    }
    let shown = value.repr()?.to_string();
    Err(PyTypeError::new_err(format!(
        "expected a constraint, found {shown:.60}; & and | bind tighter than comparisons, so write (x < y) | (y < z)"
    )))
}

/// A constraint, or a plain bool as one.
#[pyfunction]
pub fn truth(value: &Object) -> PyResult<Py<Constraint>> {
    match value.cast::<Constraint>() {
        Ok(given) => Ok(given.clone().unbind()),
        Err(_) => rule(value.py(), condition(value)?.formula),
    }
}

#[pyfunction]
pub fn no_truth() -> PyResult<bool> {
    Err(PyTypeError::new_err(
        "a variable or a constraint has no truth value until the model is solved. Pass a constraint to \
         model.require(), or read solution[x]. Write &, | and ~ for and, or and not; (a < b) & (b < c) for a < b < c; \
         x.is_in(values) for x in values; and ferz.all, ferz.any, ferz.min and ferz.max for the built-in functions. \
         Compare lists and grids cell by cell",
    ))
}

#[pymethods]
impl Expr {
    #[new]
    fn new(term: Py<Term>, bounds: (i128, i128)) -> Self {
        Self::bounded(Formula::Term(term), bounds.0, bounds.1)
    }

    #[getter]
    fn _term(&self, py: Python) -> PyResult<Py<Term>> {
        self.formula.term(py)
    }

    #[getter]
    fn _bounds(&self) -> (i128, i128) {
        (self.low, self.high)
    }

    /// NumPy then leaves `numpy_integer * expression` to the expression.
    #[classattr]
    fn __array_ufunc__(py: Python) -> Py<PyAny> {
        py.None()
    }

    fn __add__(&self, other: &Object) -> PyResult<Self> {
        self.plus(other.py(), 1, 1, &operand(other)?)
    }

    fn __radd__(&self, other: &Object) -> PyResult<Self> {
        self.__add__(other)
    }

    fn __sub__(&self, other: &Object) -> PyResult<Self> {
        self.plus(other.py(), 1, -1, &operand(other)?)
    }

    fn __rsub__(&self, other: &Object) -> PyResult<Self> {
        operand(other)?.plus(other.py(), 1, -1, self)
    }

    fn __mul__(&self, other: &Object) -> PyResult<Self> {
        match other.cast::<Self>() {
            Ok(factor) => self.product(other.py(), factor.get()),
            Err(_) => self.times(other.py(), integer(other)?),
        }
    }

    fn __rmul__(&self, other: &Object) -> PyResult<Self> {
        self.__mul__(other)
    }

    fn __neg__(&self, py: Python) -> PyResult<Self> {
        self.times(py, -1)
    }

    fn __pos__(own: Py<Self>) -> Py<Self> {
        own
    }

    fn __abs__(&self, py: Python) -> PyResult<Self> {
        Ok(Self::bounded(applied(py, "abs", &[self])?, self.low.max(-self.high).max(0), self.reach()))
    }

    fn __mod__(&self, other: &Object) -> PyResult<Self> {
        self.remainder(other.py(), &operand(other)?)
    }

    fn __rmod__(&self, other: &Object) -> PyResult<Self> {
        operand(other)?.remainder(other.py(), self)
    }

    fn __floordiv__(&self, other: &Object) -> PyResult<Self> {
        self.quotient(other.py(), &operand(other)?)
    }

    fn __rfloordiv__(&self, other: &Object) -> PyResult<Self> {
        operand(other)?.quotient(other.py(), self)
    }

    fn __pow__(&self, other: &Object, modulus: Option<&Object>) -> PyResult<Self> {
        self.power(other.py(), &operand(other)?, modulus)
    }

    fn __rpow__(&self, other: &Object, modulus: Option<&Object>) -> PyResult<Self> {
        operand(other)?.power(other.py(), self, modulus)
    }

    fn __truediv__(&self, _other: &Object) -> PyResult<Self> {
        Err(PyTypeError::new_err(
            "/ gives fractions, and variables are integers; use //, or multiply both sides",
        ))
    }

    fn __rtruediv__(&self, other: &Object) -> PyResult<Self> {
        self.__truediv__(other)
    }

    fn __richcmp__(&self, other: &Object, relation: CompareOp) -> PyResult<Py<Constraint>> {
        let (py, other) = (other.py(), &operand(other)?);
        let (operator, sides) = match relation {
            CompareOp::Eq => ("==", [self, other]),
            CompareOp::Ne => ("!=", [self, other]),
            CompareOp::Lt => ("<", [self, other]),
            CompareOp::Le => ("<=", [self, other]),
            CompareOp::Gt => ("<", [other, self]),
            CompareOp::Ge => ("<=", [other, self]),
        };
        rule(py, applied(py, operator, &sides)?)
    }

    // Only a constraint can take these six. They are here so that anything else is told why not.
    fn __and__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        chain(Join::All, own, other)
    }

    fn __rand__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        chain(Join::All, own, other)
    }

    fn __or__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        chain(Join::Any, own, other)
    }

    fn __ror__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        chain(Join::Any, own, other)
    }

    fn __xor__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        Constraint::__invert__(connected("iff", own, other)?.bind(own.py()))
    }

    fn __rxor__(own: &Bound<Self>, other: &Object) -> PyResult<Py<Constraint>> {
        Self::__xor__(own, other)
    }

    /// It is one of `values`.
    fn is_in(&self, values: &Object) -> PyResult<Py<Constraint>> {
        let domain = domain_of(values)?;
        rule_from(values.py(), self, |term| term.number().is_in(domain))
    }

    fn __hash__(own: &Bound<Self>) -> usize {
        // Objects are aligned, so the lowest bits tell nothing.
        own.as_ptr().addr() >> 4
    }

    fn __bool__(&self) -> PyResult<bool> {
        no_truth()
    }

    fn __copy__(own: Py<Self>) -> Py<Self> {
        own
    }

    fn __deepcopy__(own: Py<Self>, _memo: &Object) -> Py<Self> {
        own
    }

    fn __repr__(own: &Bound<Self>) -> PyResult<String> {
        Ok(format!("<ferz.{} from {} to {}>", own.get_type().name()?, own.get().low, own.get().high))
    }
}

#[pymethods]
impl Constraint {
    #[new]
    fn new(term: Py<Term>) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Expr::new(term, (0, 1))).add_subclass(Self)
    }

    fn __invert__(own: &Bound<Self>) -> PyResult<Py<Self>> {
        rule_from(own.py(), own.as_super().get(), |term| !term.condition())
    }

    fn implies(own: &Bound<Self>, other: &Object) -> PyResult<Py<Self>> {
        connected("implies", own, other)
    }

    fn iff(own: &Bound<Self>, other: &Object) -> PyResult<Py<Self>> {
        connected("iff", own, other)
    }

    /// The same, with a name for explanations, hints and traces.
    fn named(own: &Bound<Self>, name: &str) -> PyResult<Py<Self>> {
        rule_from(own.py(), own.as_super().get(), |term| term.condition().named(name))
    }

    /// The same at a strength of propagation, where it has several.
    fn strength(own: &Bound<Self>, strength: &str) -> PyResult<Py<Self>> {
        let choices =
            [("value", Strength::Value), ("bounds", Strength::Bounds), ("domain", Strength::Domain)];
        let strength = chosen("strength", strength, &choices)?;
        rule_from(own.py(), own.as_super().get(), |term| term.condition().strength(strength))
    }
}
