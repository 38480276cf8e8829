//! Runs ordinary propagators under learning.
//!
//! Their store follows the trail. What they remove from it becomes literals, and they are asked why only when the
//! analysis of a conflict gets there.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::trail::NONE;
use super::values::{Values, Within};
use super::{Kernel, Lit, Reason, Term, Trail};
use crate::domain::IntVar;
use crate::propagation::{Conflict, Explanation, Past, Removal, Space, TrailMark};
use crate::run::{Atom, Decision};

/// A propagator's removal, or with none its conflict.
#[derive(Clone, Copy)]
struct Deduction {
    propagator: u32,
    removal: Option<Removal>,
    /// Whether the literal is a bound of the variable itself, as the removal touched an end of its domain.
    is_bound: bool,
}

#[derive(Clone, Default)]
pub(super) struct Bridge {
    /// There is none if there is no propagator.
    space: Option<Space>,
    /// The variables that each propagator may read.
    scopes: Arc<[Vec<IntVar>]>,
    /// The variables in some scope, and the sides that bear on them.
    variables: FixedBitSet,
    sides: FixedBitSet,
    /// What each side's reaching a bound removes, and where that is for each side that has any.
    holes: Vec<SmallVec<[(i64, Removal); 1]>>,
    hole_places: Vec<u32>,
    /// How much of the trail the store has been told of.
    told: usize,
    marks: Vec<(TrailMark, usize)>,
    deductions: Vec<Deduction>,
    /// The deductions of the latest call that are not yet on the trail, the next one last.
    pending: Vec<Deduction>,
}

impl Bridge {
    pub fn new(mut space: Space, scopes: Vec<Vec<IntVar>>) -> Self {
        let mut bridge = Self::default();
        for term in scopes.iter().flatten().map(|&view| Term::from(view)) {
            bridge.variables.grow_and_insert(term.variable());
            bridge.sides.grow_and_insert(term.side as usize + 1);
            bridge.sides.insert(term.side as usize);
        }
        space.store.keep_log();
        Self { space: (!scopes.is_empty()).then_some(space), scopes: scopes.into(), ..bridge }
    }

    pub fn reads(&self, variable: usize) -> bool {
        self.variables.contains(variable)
    }

    /// Has the store lose a range whenever its literal is false.
    pub fn mirror(&mut self, variable: usize, Within { low, high, lit }: Within) {
        if self.reads(variable) {
            let removal = Removal { variable: variable as u32 - 1, low, high };
            let side = (!lit).side as usize;
            self.sides.grow_and_insert(side);
            self.hole_places.resize(self.hole_places.len().max(side + 1), NONE);
            if self.hole_places[side] == NONE {
                self.hole_places[side] = self.holes.len() as u32;
                self.holes.push(SmallVec::new());
            }
            self.holes[self.hole_places[side] as usize].push(((!lit).bound, removal));
        }
    }

    pub fn open_level(&mut self) {
        if let Some(space) = &mut self.space {
            self.marks.push((space.mark(), self.deductions.len()));
        }
    }

    pub fn backtrack(&mut self, level: u32, trail_length: usize) {
        if let Some(space) = &mut self.space {
            let (mark, deductions) = self.marks[level as usize];
            space.restore(mark);
            self.marks.truncate(level as usize);
            self.deductions.truncate(deductions);
            self.pending.clear();
            self.told = trail_length;
        }
    }

    pub fn forget_root(&mut self) {
        self.deductions.clear();
        self.told = 0;
    }

    /// Brings the store up to date and calls one propagator. `false` means that none is waiting.
    fn call(&mut self, trail: &Trail, values: &[Values], ticks: &mut u64) -> bool {
        let Some(space) = &mut self.space else { return false };
        let untold = &trail.entries[std::mem::replace(&mut self.told, trail.entries.len())..];
        for entry in untold.iter().filter(|entry| self.sides.contains(entry.side as usize)) {
            *ticks += 4;
            let mut told = Ok(());
            if self.variables.contains(entry.side as usize / 2) {
                let view = IntVar::at(entry.side as usize / 2 - 1);
                told = match entry.side & 1 {
                    0 => space.store.set_min(view, entry.new),
                    _ => space.store.set_max(view, -entry.new),
                };
            }
            let holes =
                self.hole_places.get(entry.side as usize).and_then(|&place| self.holes.get(place as usize));
            for &(bound, Removal { variable, low, high }) in holes.into_iter().flatten() {
                if entry.new >= bound {
                    told = told.and(space.store.remove_range(IntVar::at(variable as usize), low, high));
                }
            }
            told.expect("the store holds every value that the trail does");
        }
        let Some(call) = space.call_next() else { return false };
        *ticks += 8 + 16 * call.steps;
        let deduction = |removal| Deduction { propagator: call.propagator, removal, is_bound: false };
        // A propagator may try a change, and carry on when it is refused.
        for &removal in space.store.log().iter().filter(|&&removal| call.failed || space.store.lacks(removal))
        {
            match self.pending.last_mut().and_then(|last| last.removal.as_mut()) {
                // A run of values that have no literals yet needs only one.
                Some(last)
                    if removal.extends(last)
                        && values[last.variable as usize + 1].find(removal.low, removal.high).is_none() =>
                {
                    last.high = removal.high;
                }
                _ => self.pending.push(deduction(Some(removal))),
            }
        }
        self.pending.extend(call.failed.then(|| deduction(None)));
        self.pending.reverse();
        true
    }

    /// Adds why `lit`, which the deduction at `index` set, had to hold before the entry at `end`. It is an error, with
    /// a sound explanation all the same, if the propagator blamed something that did not hold.
    pub fn explain(
        &self,
        index: u32,
        lit: Lit,
        past: History,
        because: &mut Vec<Lit>,
    ) -> Result<(), Decision> {
        let Deduction { propagator, removal: mut supposed, is_bound } = self.deductions[index as usize];
        if let Some(removal) = supposed.as_mut().filter(|_| is_bound) {
            // Only as much of the removal is explained as the literal needs.
            let term = Term::from(IntVar::at(removal.variable as usize));
            if lit.side == term.side {
                removal.high = lit.bound - 1;
                because.push(term.at_least(removal.low));
            } else {
                removal.low = 1 - lit.bound;
                because.push(term.at_most(removal.high));
            }
        }
        let mut explanation = Explanation::new(&past, supposed);
        self.space.as_ref().expect("it has deduced something").explain(propagator, &mut explanation);
        let (start, blamed) = (because.len(), explanation.into_blamed());
        let untrue = blamed.iter().find(|&&fact| !past.blame(fact, supposed, because));
        if blamed.is_empty() || untrue.is_some() {
            because.truncate(start);
            for view in &self.scopes[propagator as usize] {
                past.blame_domain(view.id, supposed, because);
            }
        }
        untrue.map_or(Ok(()), |&fact| Err(fact))
    }
}

impl Kernel {
    /// Puts the next deduction of a propagator on the trail, or calls one. `false` means that there is no more to do.
    pub(super) fn cross_bridge(&mut self) -> Result<bool, Conflict> {
        let Some(mut deduction) = self.bridge.pending.pop() else {
            return Ok(self.bridge.call(&self.trail, &self.values, &mut self.ticks));
        };
        let mut lit = Lit::FALSE;
        if let Some(Removal { variable, low, high }) = deduction.removal {
            let term = Term::from(IntVar::at(variable as usize));
            let (min, max) = (self.trail.min(term), self.trail.max(term));
            if high < min || low > max {
                return Ok(true);
            }
            let known = self.values[term.variable()].find(low, high);
            deduction.is_bound = known.is_none() && (low <= min || high >= max);
            lit = match known {
                Some(known) => !known,
                None if low <= min && (high < max || low == i64::MIN) => term.at_least(high.min(max) + 1),
                None if high >= max => term.at_most(low.max(min) - 1),
                None => !self.within(term.variable(), low, high),
            };
        }
        self.bridge.deductions.push(deduction);
        self.trail.set(lit, Reason::Propagator(self.bridge.deductions.len() as u32 - 1)).map(|()| true)
    }
}

/// The domains before the entry at `end`.
#[derive(Clone, Copy)]
pub(super) struct History<'a> {
    pub trail: &'a Trail,
    pub values: &'a [Values],
    pub end: u32,
}

/// The range within which a variable is supposed to lie, for the sake of argument.
fn supposed_range(variable: u32, supposed: Option<Removal>) -> (i64, i64) {
    let own = supposed.filter(|removal| removal.variable == variable);
    own.map_or((i64::MIN, i64::MAX), |removal| (removal.low, removal.high))
}

impl History<'_> {
    fn held(&self, lit: Lit) -> bool {
        self.trail.held_before(lit, self.end)
    }

    /// The false literals of the ranges that meet `low..=high`.
    fn holes(&self, variable: u32, low: i64, high: i64) -> impl Iterator<Item = Lit> {
        let ranges = self.values[variable as usize + 1].ranges.iter();
        let meeting =
            ranges.take_while(move |within| within.low <= high).filter(move |within| within.high >= low);
        meeting.map(|within| !within.lit).filter(|&lit| self.held(lit))
    }

    /// Adds the literals for a fact, unless it is supposed, and tells whether it held.
    fn blame(&self, fact: Decision, supposed: Option<Removal>, because: &mut Vec<Lit>) -> bool {
        let Some(values) = self.values.get(fact.index() + 1) else { return false };
        let (term, value) = (Term::from(IntVar::at(fact.index())), fact.value);
        let (low, high) = supposed_range(fact.variable, supposed);
        let lit = match fact.atom {
            Atom::AtLeast if value <= low => Lit::TRUE,
            Atom::AtMost if value >= high => Lit::TRUE,
            Atom::AtLeast => term.at_least(value),
            Atom::AtMost => term.at_most(value),
            Atom::Equal => match values.find(value, value) {
                Some(lit) if self.held(lit) && low < high => lit,
                _ => {
                    let bounds = [Atom::AtLeast, Atom::AtMost].map(|atom| Decision { atom, ..fact });
                    return bounds.into_iter().all(|bound| self.blame(bound, supposed, because));
                }
            },
            Atom::NotEqual if value < low || value > high || !values.domain.contains(value) => Lit::TRUE,
            Atom::NotEqual => {
                let beyond = [!term.at_most(value), !term.at_least(value)].into_iter();
                let mut absences = self.holes(fact.variable, value, value).chain(beyond);
                absences.find(|&lit| self.held(lit)).unwrap_or(Lit::FALSE)
            }
        };
        because.push(lit);
        self.held(lit)
    }

    fn blame_domain(&self, variable: u32, supposed: Option<Removal>, because: &mut Vec<Lit>) {
        let ((min, max), (low, high)) = (self.bounds(variable), supposed_range(variable, supposed));
        let fact = |atom, value| Decision { variable, atom, value };
        if min == max {
            self.blame(fact(Atom::Equal, min), supposed, because);
            return;
        }
        self.blame(fact(Atom::AtLeast, min), supposed, because);
        self.blame(fact(Atom::AtMost, max), supposed, because);
        because.extend(self.holes(variable, min.max(low), max.min(high)));
    }
}

impl Past for History<'_> {
    fn bounds(&self, variable: u32) -> (i64, i64) {
        let side = Term::from(IntVar::at(variable as usize)).side;
        (self.trail.before(side, self.end).0, -self.trail.before(side ^ 1, self.end).0)
    }

    fn root_bounds(&self, variable: u32) -> (i64, i64) {
        self.trail.root_bounds(variable as usize + 1)
    }

    fn moment(&self, variable: u32) -> u32 {
        let side = Term::from(IntVar::at(variable as usize)).side;
        let after = |side| self.trail.before(side, self.end).1.wrapping_add(1);
        after(side).max(after(side ^ 1))
    }

    fn is_hole(&self, variable: u32, value: i64) -> bool {
        !self.values[variable as usize + 1].domain.contains(value)
            || self.holes(variable, value, value).next().is_some()
    }
}
