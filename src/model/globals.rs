//! Constraints over any number of variables.

use std::sync::Arc;

use super::constraint::{Opaque, Rule};
use super::{Constraint, Expr};

/// No two of `terms` are equal.
pub fn all_different(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Rule::AllDifferent(terms.into_iter().map(Into::into).collect()).into()
}

/// `test` is true of the values of `terms`, which it is given in the same order.
pub fn predicate(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    Rule::Predicate(terms.into_iter().map(Into::into).collect(), Opaque(Arc::new(test))).into()
}
