//! What a propagator is.

use smallvec::SmallVec;

use super::{Explanation, Store};
use crate::domain::{BoolVar, IntVar};

/// A domain became empty, or a constraint cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

/// A kind of change to a domain. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The smallest or the largest value went.
    Bounds,
    /// Any value went.
    Domain,
}

/// What a propagator knows after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Nothing. If it removed a value it is called again. This is always safe.
    Active,
    /// Another call would remove nothing until something else changes a domain.
    Fixpoint,
    /// The constraint holds whatever happens to the domains, so it rests until the search backtracks.
    Entailed,
}

/// The cost of one call. Cheaper propagators run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// Independent of the size of the constraint.
    Constant,
    /// In proportion to the number of variables.
    Linear,
    /// More than that.
    High,
}

/// The changes that wake one propagator.
#[derive(Debug, Default)]
pub struct Watches(pub(super) SmallVec<[(IntVar, Event); 4]>);

impl Watches {
    /// Wakes the propagator when `event` happens to any of `variables`.
    pub fn on(&mut self, event: Event, variables: &[IntVar]) {
        self.0.extend(variables.iter().map(|&variable| (variable, event)));
    }

    /// Wakes the propagator when any of `flags` becomes true or false.
    pub fn on_flags(&mut self, flags: &[BoolVar]) {
        self.0.extend(flags.iter().map(|flag| (flag.variable(), Event::Fixed)));
    }
}

/// Removes values that cannot be part of a solution of one constraint.
///
/// It is called once at the start, and then after each change that it watches. It must never remove a value that
/// a solution needs, and must report a conflict when all its variables are fixed and the constraint is broken.
/// Its own fields are not restored on backtracking; state that must be goes in a [`Slot`](super::Slot).
/// Each thread works on a clone, so implementors derive `Clone`.
pub trait Propagator: CloneBoxed + Send + Sync + 'static {
    /// Names the changes that wake it.
    fn watch(&self, watches: &mut Watches);

    /// Removes what it can.
    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict>;

    /// Its place in the queue.
    fn cost(&self) -> Cost {
        Cost::Linear
    }

    /// Tells the learning search why it removed values or failed: it blames facts of the domains shown, with which
    /// the constraint cannot hold. If it blames nothing, as by default, the whole domains of its variables are blamed.
    ///
    /// It may be asked long after the call, so it must not rely on what its fields held then.
    fn explain(&self, explanation: &mut Explanation) {
        let _ = explanation;
    }
}

/// Implemented for every propagator that is `Clone`.
pub trait CloneBoxed {
    fn clone_boxed(&self) -> Box<dyn Propagator>;
}

impl<P: Propagator + Clone> CloneBoxed for P {
    fn clone_boxed(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Propagator> {
    fn clone(&self) -> Self {
        (**self).clone_boxed()
    }
}

/// How much a propagator removes. More means fewer nodes, each slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Strength {
    /// Acts when a variable is fixed.
    Value,
    /// Reasons about smallest and largest values.
    Bounds,
    /// Removes every value that no solution of the constraint uses.
    Domain,
}
