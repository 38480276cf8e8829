//! Every side's lower bound, and the history of how it came to be.

use rustc_hash::FxHashMap;

use super::{Lit, Side, Term};
use crate::propagation::Conflict;

pub(super) const NONE: u32 = u32::MAX;
/// One in this many of a side's entries at one level is a milestone.
const MILESTONE: u32 = 16;

/// What made a bound rise. The literals behind it are worked out only if a conflict's analysis gets there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A decision, an assumption or a fact of the root.
    #[default]
    Chosen,
    Implied(Lit),
    Clause(u32),
    /// An inequality bounded one of its terms.
    Inequality(u32),
    /// An inequality cannot hold, so its condition is false.
    Overrun(u32),
    Hull(u32),
    /// A lemma bounded one of its terms, or cannot hold.
    Lemma(u32),
    /// A propagator's deduction, by its place among the bridge's.
    Propagator(u32),
    /// A conflict whose literals the kernel has listed.
    Culprits,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub side: Side,
    /// The same side's entry before this one.
    pub previous: u32,
    pub old: i64,
    pub new: i64,
    pub level: u32,
    /// How often the side had already risen at this level.
    pub streak: u32,
    pub reason: Reason,
}

impl Entry {
    #[inline(always)]
    fn is_milestone(&self) -> bool {
        self.streak % MILESTONE == MILESTONE - 1
    }
}

#[derive(Clone, Default)]
pub(crate) struct Trail {
    lower: Vec<i64>,
    root: Vec<i64>,
    latest: Vec<u32>,
    pub entries: Vec<Entry>,
    /// Each side's milestones. A bound that creeps has a long history, and these are the short cuts through it.
    milestones: FxHashMap<Side, Vec<u32>>,
    /// Where each level above the root begins in `entries`.
    level_starts: Vec<u32>,
    /// The false literal that `set` last refused.
    pub refused: (Lit, Reason),
}

impl Trail {
    pub(super) fn add_variable(&mut self, min: i64, max: i64) -> Term {
        self.lower.extend([min, -max]);
        self.root.extend([min, -max]);
        self.latest.extend([NONE; 2]);
        Term::of_variable(self.variables() - 1)
    }

    pub fn variables(&self) -> usize {
        self.lower.len() / 2
    }

    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.level_starts.len() as u32
    }

    #[inline(always)]
    pub fn lower(&self, side: Side) -> i64 {
        self.lower[side as usize]
    }

    #[inline(always)]
    pub fn upper(&self, side: Side) -> i64 {
        -self.lower(side ^ 1)
    }

    #[inline(always)]
    pub fn root_lower(&self, side: Side) -> i64 {
        self.root[side as usize]
    }

    /// A variable's least and greatest value at the root.
    pub fn root_bounds(&self, variable: usize) -> (i64, i64) {
        (self.root[2 * variable], -self.root[2 * variable + 1])
    }

    #[inline(always)]
    pub fn min(&self, term: Term) -> i64 {
        self.lower(term.side) + term.offset
    }

    #[inline(always)]
    pub fn max(&self, term: Term) -> i64 {
        self.upper(term.side) + term.offset
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.lower(lit.side) >= lit.bound
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.upper(lit.side) < lit.bound
    }

    #[inline(always)]
    pub fn is_open(&self, lit: Lit) -> bool {
        !self.is_true(lit) && !self.is_false(lit)
    }

    #[inline(always)]
    pub fn holds_at_root(&self, lit: Lit) -> bool {
        self.root_lower(lit.side) >= lit.bound
    }

    #[inline(always)]
    pub fn set(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        if self.is_true(lit) { Ok(()) } else { self.raise(lit, reason) }
    }

    /// Sets a literal that is not true yet.
    #[inline(always)]
    pub fn raise(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        if self.is_false(lit) {
            self.refused = (lit, reason);
            return Err(Conflict);
        }
        let (index, level) = (lit.side as usize, self.level());
        let previous = std::mem::replace(&mut self.latest[index], self.entries.len() as u32);
        let old = std::mem::replace(&mut self.lower[index], lit.bound);
        let streak = match self.entries.get(previous as usize) {
            Some(earlier) if earlier.level == level => earlier.streak + 1,
            _ => 0,
        };
        if level == 0 {
            self.root[index] = lit.bound;
        }
        let entry = Entry { side: lit.side, previous, old, new: lit.bound, level, streak, reason };
        if entry.is_milestone() {
            self.add_milestone(lit.side);
        }
        self.entries.push(entry);
        Ok(())
    }

    #[cold]
    fn add_milestone(&mut self, side: Side) {
        self.milestones.entry(side).or_default().push(self.entries.len() as u32);
    }

    /// The entry at `place`, which is too late, or if that is a milestone the first milestone that is too late.
    #[inline(always)]
    fn skip(&self, place: u32, is_late: impl Fn(u32) -> bool) -> &Entry {
        let entry = &self.entries[place as usize];
        if !entry.is_milestone() {
            return entry;
        }
        let milestones = &self.milestones[&entry.side];
        &self.entries[milestones[milestones.partition_point(|&place| !is_late(place))] as usize]
    }

    /// The place of the entry that made a true literal true, unless the root did.
    #[inline]
    pub fn cause_of(&self, lit: Lit) -> Option<u32> {
        debug_assert!(self.is_true(lit));
        if self.holds_at_root(lit) {
            return None;
        }
        let mut place = self.latest[lit.side as usize];
        let is_late = |place: u32| self.entries[place as usize].old >= lit.bound;
        while is_late(place) {
            place = self.skip(place, is_late).previous;
        }
        Some(place)
    }

    pub fn level_of(&self, lit: Lit) -> u32 {
        self.cause_of(lit).map_or(0, |place| self.entries[place as usize].level)
    }

    /// A side's lower bound before the entry at `end`, and the place of the entry that set it.
    #[inline]
    pub fn before(&self, side: Side, end: u32) -> (i64, u32) {
        let (mut place, mut lower) = (self.latest[side as usize], self.lower(side));
        while place != NONE && place >= end {
            let entry = self.skip(place, |place| place >= end);
            (place, lower) = (entry.previous, entry.old);
        }
        (lower, place)
    }

    #[inline]
    pub fn held_before(&self, lit: Lit, end: u32) -> bool {
        self.is_true(lit) && self.before(lit.side, end).0 >= lit.bound
    }

    /// How often a side has risen at this level.
    pub(super) fn streak(&self, side: Side) -> u32 {
        let latest = self.entries.get(self.latest[side as usize] as usize);
        latest.filter(|entry| entry.level == self.level()).map_or(0, |entry| entry.streak + 1)
    }

    pub(super) fn open_level(&mut self) {
        self.level_starts.push(self.entries.len() as u32);
    }

    /// Where the levels above `level` begin.
    pub fn end_of(&self, level: u32) -> usize {
        self.level_starts.get(level as usize).map_or(self.entries.len(), |&start| start as usize)
    }

    pub(super) fn backtrack(&mut self, level: u32) {
        for entry in self.entries.drain(self.end_of(level)..).rev() {
            self.lower[entry.side as usize] = entry.old;
            self.latest[entry.side as usize] = entry.previous;
            if entry.is_milestone() {
                self.milestones.get_mut(&entry.side).and_then(Vec::pop);
            }
        }
        self.level_starts.truncate(level as usize);
    }

    /// Drops the root's entries, once they have been propagated: nothing asks why they hold.
    pub(super) fn forget_root(&mut self) {
        for entry in self.entries.drain(..) {
            self.latest[entry.side as usize] = NONE;
            if entry.is_milestone() {
                self.milestones.remove(&entry.side);
            }
        }
    }
}
