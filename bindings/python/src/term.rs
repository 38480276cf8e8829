//! The engine's variables, expressions and conditions, as one class.

use ferz::{BoolVar, Constraint, Expr, IntVar, Variable};
use pyo3::prelude::*;

use crate::error::refused;

#[derive(Clone)]
enum Kind {
    Integer(IntVar),
    Flag(BoolVar),
    Number(Expr),
    Condition(Constraint),
}

#[pyclass(frozen, module = "ferz._engine")]
#[derive(Clone)]
pub struct Term {
    kind: Kind,
    /// Whether a Python function is somewhere in it.
    pub calls_back: bool,
}

macro_rules! kinds {
    ($($kind:ident($type:ty)),*) => {$(
        impl From<$type> for Term {
            fn from(inner: $type) -> Self {
                Self { kind: Kind::$kind(inner), calls_back: false }
            }
        }
    )*};
}
kinds!(Integer(IntVar), Flag(BoolVar), Number(Expr), Condition(Constraint));

impl From<&Term> for Expr {
    fn from(term: &Term) -> Self {
        term.number()
    }
}

/// A term, or a plain integer.
impl<'py> FromPyObject<'_, 'py> for Term {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.cast::<Self>() {
            Ok(term) => Ok(term.get().clone()),
            Err(_) => Ok(Expr::from(object.extract::<i64>()?).into()),
        }
    }
}

impl Term {
    /// What has been made from `operands`.
    pub fn from_operands<'a>(made: impl Into<Self>, operands: impl IntoIterator<Item = &'a Self>) -> Self {
        Self { calls_back: operands.into_iter().any(|operand| operand.calls_back), ..made.into() }
    }

    pub fn number(&self) -> Expr {
        match &self.kind {
            Kind::Integer(variable) => variable.into(),
            Kind::Flag(flag) => flag.into(),
            Kind::Number(number) => number.clone(),
            Kind::Condition(condition) => condition.into(),
        }
    }

    pub fn condition(&self) -> Constraint {
        match &self.kind {
            Kind::Flag(flag) => flag.into(),
            Kind::Condition(condition) => condition.clone(),
            _ => self.number().ne(0),
        }
    }

    pub fn variable(&self) -> PyResult<IntVar> {
        if let Kind::Integer(variable) = self.kind { Ok(variable) } else { Ok(self.flag()?.as_int()) }
    }

    pub fn flag(&self) -> PyResult<BoolVar> {
        match self.kind {
            Kind::Flag(flag) => Ok(flag),
            _ => Err(refused("expected a variable of the right kind, not a formula")),
        }
    }
}

pub fn variables(terms: &[Term]) -> PyResult<Vec<IntVar>> {
    terms.iter().map(Term::variable).collect()
}

pub fn givens(pairs: &[(Term, i64)]) -> PyResult<Vec<(IntVar, i64)>> {
    pairs.iter().map(|(term, value)| Ok((term.variable()?, *value))).collect()
}

#[pyfunction]
pub fn apply(operator: &str, operands: Vec<Term>) -> PyResult<Term> {
    let conditions = || operands.iter().map(Term::condition);
    let made: Term = match (operator, &operands[..]) {
        ("==", [a, b]) => a.number().eq(b).into(),
        ("!=", [a, b]) => a.number().ne(b).into(),
        ("<", [a, b]) => a.number().lt(b).into(),
        ("<=", [a, b]) => a.number().le(b).into(),
        ("*", [a, b]) => (a.number() * b.number()).into(),
        ("quotient", [a, b]) => (a.number() / b.number()).into(),
        ("remainder", [a, b]) => (a.number() % b.number()).into(),
        ("**", [a, b]) => ferz::pow(a, b).into(),
        ("abs", [a]) => ferz::abs(a).into(),
        ("min", all) => ferz::min(all).into(),
        ("max", all) => ferz::max(all).into(),
        ("element", [list @ .., index]) => ferz::element(list, index).into(),
        ("visible", all) => ferz::visible(all).into(),
        ("run_length", all) => ferz::run_length(all).into(),
        ("all", _) => ferz::all(conditions()).into(),
        ("any", _) => ferz::any(conditions()).into(),
        ("implies", [a, b]) => a.condition().implies(b.condition()).into(),
        ("iff", [a, b]) => a.condition().iff(b.condition()).into(),
        _ => return Err(refused(format_args!("{operator} is no operator of {} operands", operands.len()))),
    };
    Ok(Term::from_operands(made, &operands))
}
