//! How a bundled global constraint is restated in simpler ones, so that it propagates as a condition too.
//!
//! The trait is `pub` only because hidden methods of [`Global`](super::Global) mention it. No user can name it.

use super::{Constraint, any};
use crate::domain::{BoolVar, Domain, IntVar};
use crate::propagation::Store;

/// Where the parts go. The operands of a part are views, numbers, flags and, in a comparison, sums of those;
/// `element`, `min` and `max` may be required to equal a view.
pub trait Decomposer {
    /// The domains as they stand before search.
    fn store(&self) -> &Store;

    /// Whether a decomposition may have this many flags and comparisons.
    fn has_room_for(&self, parts: u128) -> bool;

    /// A view that is fixed at `value`.
    fn constant(&self, value: i64) -> IntVar;

    /// A new variable. What is required of it must fix it once the terms are fixed, and must rule out no
    /// values of the terms.
    fn variable(&mut self, domain: Domain) -> IntVar;

    /// A flag that is true exactly when `condition` is.
    fn flag(&mut self, condition: Constraint) -> BoolVar;

    /// Makes `constraint` hold, whatever becomes of the rule that is being decomposed.
    fn require(&mut self, constraint: Constraint);

    /// The same for a clause, which so needs no tree of conditions.
    fn require_any(&mut self, flags: &[BoolVar]);
}

impl dyn Decomposer + '_ {
    pub(crate) fn truth(&self, truth: bool) -> BoolVar {
        let never = BoolVar::new(self.constant(0));
        if truth { !never } else { never }
    }

    /// The flag of `term = value`, for any value.
    pub(crate) fn is(&mut self, term: IntVar, value: i64) -> BoolVar {
        let possible = self.store().contains(term, value);
        if possible && !self.store().is_fixed(term) {
            self.flag(term.eq(value))
        } else {
            self.truth(possible)
        }
    }

    pub(crate) fn any_of(&mut self, flags: impl IntoIterator<Item = BoolVar>) -> BoolVar {
        let store = self.store();
        let open: Vec<_> = flags.into_iter().filter(|&flag| store.truth(flag) != Some(false)).collect();
        match open[..] {
            [] => self.truth(false),
            [only] => only,
            _ if open.iter().any(|&flag| store.truth(flag).is_some()) => self.truth(true),
            _ => self.flag(any(open)),
        }
    }

    pub(crate) fn all_of(&mut self, flags: impl IntoIterator<Item = BoolVar>) -> BoolVar {
        !self.any_of(flags.into_iter().map(|flag| !flag))
    }

    /// A view that equals `term` if `flag` is true, and `otherwise` if not.
    pub(crate) fn either(&mut self, flag: BoolVar, term: IntVar, otherwise: i64) -> IntVar {
        self.either_within(flag, term, &self.store().domain(term), otherwise)
    }

    /// The same, where `flag` implies that `term` is one of `values`.
    pub(crate) fn either_within(
        &mut self,
        flag: BoolVar,
        term: IntVar,
        values: &Domain,
        otherwise: i64,
    ) -> IntVar {
        match self.store().truth(flag) {
            Some(true) => return term,
            Some(false) => return self.constant(otherwise),
            None if self.store().value(term) == Some(otherwise) => return term,
            None => {}
        }
        let kept = self.store().domain(term).intersection(values);
        let copy = self.variable(kept.with(otherwise));
        self.require(flag.implies(copy.eq(term)));
        self.require(flag.or(copy.eq(otherwise)));
        copy
    }
}

/// Each two of `items`, the earlier one first.
pub(crate) fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..items.len()).flat_map(move |later| items[..later].iter().map(move |&earlier| (earlier, items[later])))
}

/// How many [`pairs`] there are of `count` items.
pub(crate) fn pair_count(count: usize) -> u128 {
    count as u128 * count.saturating_sub(1) as u128 / 2
}
