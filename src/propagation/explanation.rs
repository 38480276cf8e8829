//! What a propagator is shown, and what it answers, when the learning search asks why it removed something.

use crate::domain::IntVar;
use crate::run::{Atom, Decision};

/// A variable's loss of the values from `low` to `high`. A new bound reaches to the end of the integers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Removal {
    pub variable: u32,
    pub low: i64,
    pub high: i64,
}

impl Removal {
    /// Whether it is of the single value just after those of `earlier`.
    pub fn extends(&self, earlier: &Self) -> bool {
        self.variable == earlier.variable
            && self.low == self.high
            && earlier.high.checked_add(1) == Some(self.low)
    }
}

/// The domains at some earlier moment.
pub(crate) trait Past {
    fn bounds(&self, variable: u32) -> (i64, i64);
    fn root_bounds(&self, variable: u32) -> (i64, i64);
    /// When the bounds last changed: 0 if at the root, and otherwise more the later it was.
    fn moment(&self, variable: u32) -> u32;
    /// Whether a value within the bounds was missing.
    fn is_hole(&self, variable: u32, value: i64) -> bool;
}

/// Domains in which a constraint cannot hold, and the facts about them that its propagator blames for that.
///
/// They are the domains at the moment of a removal, supposing that the variable took one of the removed values. So
/// one argument serves for removals and for conflicts. Fewer and weaker facts make better clauses.
pub struct Explanation<'a> {
    past: &'a dyn Past,
    supposed: Option<Removal>,
    blamed: Vec<Decision>,
}

impl<'a> Explanation<'a> {
    pub(crate) fn new(past: &'a dyn Past, supposed: Option<Removal>) -> Self {
        Self { past, supposed, blamed: Vec::new() }
    }

    pub(crate) fn into_blamed(self) -> Vec<Decision> {
        self.blamed
    }

    /// Whether this is the variable that lost values.
    pub(crate) fn is_supposed(&self, variable: IntVar) -> bool {
        self.supposed.is_some_and(|removal| removal.variable == variable.id)
    }

    /// The number of the variable that lost values, unless a conflict is being explained.
    pub(crate) fn supposed(&self) -> Option<u32> {
        self.supposed.map(|removal| removal.variable)
    }

    /// Of several facts that would each do, the one whose variable changed first, as its clause jumps furthest back.
    pub(crate) fn oldest<T>(
        &self,
        facts: impl Iterator<Item = T>,
        variable: impl Fn(&T) -> IntVar,
    ) -> Option<T> {
        let mut oldest: Option<(u32, T)> = None;
        for fact in facts {
            let variable = variable(&fact);
            let moment = if self.is_supposed(variable) { 0 } else { self.past.moment(variable.id) };
            if moment == 0 {
                return Some(fact);
            }
            if oldest.as_ref().is_none_or(|oldest| moment < oldest.0) {
                oldest = Some((moment, fact));
            }
        }
        oldest.map(|oldest| oldest.1)
    }

    /// The bounds that hold whatever is decided, which cost nothing to blame.
    pub(crate) fn root_bounds(&self, variable: IntVar) -> (i64, i64) {
        let (min, max) = self.past.root_bounds(variable.id);
        (min + variable.offset, max + variable.offset)
    }

    /// A lower and an upper bound.
    pub fn bounds(&self, variable: IntVar) -> (i64, i64) {
        let (mut min, mut max) = self.past.bounds(variable.id);
        if let Some(removal) = self.supposed.filter(|_| self.is_supposed(variable)) {
            (min, max) = (min.max(removal.low), max.min(removal.high));
        }
        (min + variable.offset, max + variable.offset)
    }

    /// The value, if the bounds meet.
    pub fn value(&self, variable: IntVar) -> Option<i64> {
        let (min, max) = self.bounds(variable);
        (min == max).then_some(min)
    }

    /// Whether `value` is left.
    pub fn contains(&self, variable: IntVar, value: i64) -> bool {
        let (min, max) = self.bounds(variable);
        (min..=max).contains(&value) && !self.past.is_hole(variable.id, value - variable.offset)
    }

    fn blame(&mut self, variable: IntVar, atom: Atom, value: i64) {
        self.blamed.push(Decision::new(variable.index(), atom, variable.unshift(value)));
    }

    /// Blames `variable ≥ value`.
    pub fn blame_at_least(&mut self, variable: IntVar, value: i64) {
        self.blame(variable, Atom::AtLeast, value);
    }

    /// Blames `variable ≤ value`.
    pub fn blame_at_most(&mut self, variable: IntVar, value: i64) {
        self.blame(variable, Atom::AtMost, value);
    }

    /// Blames `variable = value`.
    pub fn blame_equal(&mut self, variable: IntVar, value: i64) {
        self.blame(variable, Atom::Equal, value);
    }

    /// Blames `variable ≠ value`.
    pub fn blame_not_equal(&mut self, variable: IntVar, value: i64) {
        self.blame(variable, Atom::NotEqual, value);
    }
}
