//! A constraint from any closure.

use std::fmt;

use crate::model::{Constraint, Expr, Global, global};

/// `test` is true of the values of `terms`, which it is given in the same order.
///
/// It propagates once a single variable is open. Over one or two variables it is as fast as any built-in
/// constraint in the packed engine.
///
/// ```
/// let mut model = ferz::Model::new();
/// let sides = model.int_vars("side", 3, 1..=13);
/// model.require(ferz::predicate(&sides, |s| s[0] < s[1] && s[0] * s[0] + s[1] * s[1] == s[2] * s[2]));
/// assert_eq!(model.solver()?.count().value, 3);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn predicate(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Constraint {
    global(terms, Closure(test))
}

struct Closure<F>(F);

impl<F> fmt::Debug for Closure<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("predicate")
    }
}

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> Global for Closure<F> {
    fn name(&self) -> &str {
        "predicate"
    }

    fn check(&self, values: &[i64]) -> bool {
        (self.0)(values)
    }
}
