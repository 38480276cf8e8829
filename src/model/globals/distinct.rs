//! Terms that differ.

use crate::model::constraint::Rule;
use crate::model::{Constraint, Expr};

/// No two of `terms` are equal.
pub fn all_different(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Rule::AllDifferent(terms.into_iter().map(Into::into).collect()).into()
}
