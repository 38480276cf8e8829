//! The interface of a constraint over any number of terms.

use std::fmt::Debug;
use std::sync::Arc;

use super::constraint::Rule;
use super::{Constraint, Decompose, Expr};
use crate::domain::IntVar;
use crate::propagation::Builder;

/// A kind of constraint over a list of terms. The built-in global constraints are made this way too.
pub trait Global: Debug + Send + Sync + 'static {
    /// What to call it in messages, such as `all_different`.
    fn name(&self) -> &str;

    /// The rule itself: whether it holds when the terms have these values. It must accept any values.
    fn check(&self, values: &[i64]) -> bool;

    /// Adds propagators that enforce the rule on `terms`, whose domains may be wide, or hold a single value.
    fn post(&self, terms: &[IntVar], builder: &mut Builder);

    /// The constants that, with the name and the terms, tell this constraint from any other.
    fn parameters(&self) -> Vec<i64> {
        Vec::new()
    }

    /// Says what is wrong with the arguments, if anything, given the bounds of each term.
    /// Neither `check` nor `post` is called after an error.
    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        let _ = bounds;
        Ok(())
    }

    /// How a bundled constraint is restated in simpler ones. This is not for other crates.
    #[doc(hidden)]
    fn decomposition(&self) -> Option<&dyn Decompose> {
        None
    }
}

/// A constraint of your own kind over `terms`. Negated, or as a condition, it propagates like a
/// [`predicate`](crate::predicate).
pub fn global(terms: impl IntoIterator<Item = impl Into<Expr>>, rule: impl Global) -> Constraint {
    Rule::Global(terms.into_iter().map(Into::into).collect(), Arc::new(rule)).into()
}
