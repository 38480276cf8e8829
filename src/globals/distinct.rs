//! Terms that differ.

use std::collections::HashSet;

use crate::domain::{IntVar, Integer, saturate};
use crate::model::{Constraint, Expr, Global, Rule, global};
use crate::propagation::Builder;
use crate::propagators::all_different::post_except;

/// No two of `terms` are equal.
pub fn all_different(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Rule::AllDifferent(terms.into_iter().map(Into::into).collect()).into()
}

/// No two of `terms` are equal, unless they equal `value`.
///
/// By default it acts when a term is fixed. At a greater [strength](Constraint::strength) it is domain consistent.
///
/// ```
/// let mut model = ferz::Model::new();
/// let seats = model.int_vars("seat", 2, 0..=2);
/// model.require(ferz::all_different_except(&seats, 0));
/// assert_eq!(model.solver()?.count().value, 7);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn all_different_except(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    value: impl Integer,
) -> Constraint {
    global(terms, DifferentExcept(saturate(value.widen())))
}

#[derive(Debug)]
struct DifferentExcept(i64);

impl Global for DifferentExcept {
    fn name(&self) -> &str {
        "all_different_except"
    }

    fn check(&self, values: &[i64]) -> bool {
        let mut seen = HashSet::new();
        values.iter().all(|&value| value == self.0 || seen.insert(value))
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        post_except(builder, terms, self.0);
    }

    fn parameters(&self) -> Vec<i64> {
        vec![self.0]
    }
}
