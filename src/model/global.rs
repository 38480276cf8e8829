//! The interface of a constraint over any number of terms.

use std::fmt::Debug;
use std::sync::Arc;

use super::constraint::Rule;
use super::{Constraint, Decomposer, Expr, States};
use crate::domain::IntVar;
use crate::propagation::{Builder, Store};

/// A kind of constraint over a list of terms. The built-in global constraints are made this way too.
pub trait Global: Debug + Send + Sync + 'static {
    /// What to call it in messages, such as `all_different`.
    fn name(&self) -> &str;

    /// The rule itself: whether it holds when the terms have these values. It must accept any values.
    fn check(&self, values: &[i64]) -> bool;

    /// Adds propagators that enforce the rule on `terms`, whose domains may be wide, or hold a single value.
    /// By default, [`check`](Self::check) tests the values of the last open term.
    fn post(&self, _terms: &[IntVar], builder: &mut Builder) {
        builder.wants_check = true;
    }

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

    /// Tells the decision diagram what it must remember of `terms`, and answers whether that is the whole rule. If it is
    /// not, as by default, the diagram also remembers all their values, and asks `check`.
    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let _ = (terms, states);
        false
    }

    // The rest restate a bundled constraint in simpler ones, and are not for other crates. Each may rely on the
    // domains as they stand before search.

    /// A condition that is true exactly when the rule is, or `None` if there is no room for one.
    #[doc(hidden)]
    fn decompose(&self, _terms: &[IntVar], _into: &mut dyn Decomposer) -> Option<Constraint> {
        None
    }

    /// Requires parts of a rule that must hold, and tells whether they are all of it. If not, `post` follows.
    #[doc(hidden)]
    fn require_parts(&self, _terms: &[IntVar], _into: &mut dyn Decomposer) -> bool {
        false
    }

    /// The rule over the same terms that holds exactly when this one does not.
    #[doc(hidden)]
    fn opposite(&self) -> Option<Arc<dyn Global>> {
        None
    }

    /// Values for some terms that satisfy the rule whatever the others are. They need not be in the domains.
    ///
    /// With these a flag can switch the rule's own propagators on: they run on copies of the terms, which take
    /// these values while the flag is false.
    #[doc(hidden)]
    fn witness(&self, _terms: &[IntVar], _store: &Store) -> Option<Vec<Option<i64>>> {
        None
    }
}

/// A constraint of your own kind over `terms`. Negated, or as a condition, it propagates like a
/// [`predicate`](crate::predicate).
pub fn global(terms: impl IntoIterator<Item = impl Into<Expr>>, rule: impl Global) -> Constraint {
    Rule::Global(terms.into_iter().map(Into::into).collect(), Arc::new(rule)).into()
}
