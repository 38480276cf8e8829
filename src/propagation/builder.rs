//! Collects variables and propagators into a space.

use super::queue::{Notes, Queue, Seat};
use super::space::Wiring;
use super::{Conflict, Event, Form, Propagator, Slot, Space, Statement, Store, Strength, Watches};
use crate::domain::{Domain, IntVar};
use crate::run::Origin;

const INCREMENTAL_STEPS: u16 = 16;

/// Where a constraint puts its propagators when a model is compiled.
#[derive(Default)]
pub struct Builder {
    store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    wiring: Wiring,
    /// A variable, an event, and the propagator that it wakes or the note that it sets.
    watchers: Vec<(u32, Event, Seat)>,
    note_words: usize,
    /// What is being compiled.
    pub(crate) origin: Origin,
    pub(crate) strength: Option<Strength>,
    /// There is one when compiling for the learning search.
    pub(crate) statement: Option<Statement>,
    /// Whether the latest global constraint has no propagator of its own.
    pub(crate) wants_check: bool,
    failed: bool,
}

impl Builder {
    /// Changes what each propagator so far stands for.
    pub(crate) fn change_origins(&mut self, change: impl Fn(Origin) -> Origin) {
        self.wiring.origins.iter_mut().for_each(|origin| *origin = change(*origin));
    }

    /// The domains as they stand before search.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The strength that was asked of this constraint, if any.
    pub fn strength(&self) -> Option<Strength> {
        self.strength
    }

    /// Adds a propagator.
    pub fn add(&mut self, propagator: impl Propagator) {
        let mut watches = Watches::default();
        propagator.watch(&mut watches);
        let mut open = watches.0;
        open.retain(|watch| !self.store.is_fixed(watch.0));
        open.sort_unstable_by_key(|&(variable, event)| (variable.id, std::cmp::Reverse(event)));
        let watched = open.len();
        open.dedup_by_key(|watch| watch.0.id);
        let seat = Seat::new(self.propagators.len(), propagator.cost());
        if let Some(statement) = &mut self.statement {
            statement.scopes.push(open.iter().map(|watch| watch.0).collect());
        }
        self.watchers.extend(open.iter().map(|&(variable, event)| (variable.id, event, seat)));
        self.wiring.describe(propagator.cost(), open.len(), open.len() < watched, self.origin);
        self.propagators.push(Box::new(propagator));
    }

    /// Says that a call of the propagator just added takes about this many steps more than its variables suggest.
    pub(crate) fn add_steps(&mut self, steps: usize) {
        let counted = self.wiring.latest_steps();
        *counted = counted.saturating_add(steps.try_into().unwrap_or(u16::MAX));
    }

    /// Adds a propagator whose calls are short on average, however many variables it has.
    pub(crate) fn add_incremental(&mut self, propagator: impl Propagator) {
        self.add(propagator);
        let counted = self.wiring.latest_steps();
        *counted = INCREMENTAL_STEPS.min(*counted);
    }

    /// Whether the model is being compiled for the learning search.
    pub(crate) fn is_learning(&self) -> bool {
        self.statement.is_some()
    }

    /// Hands the learning search a constraint whose clauses have about `size` literals beyond the constraint's own
    /// length. `false` means that it is too large, or that there is no learning, and so it needs its propagators.
    pub(crate) fn state(&mut self, size: u64, form: impl FnOnce() -> Form) -> bool {
        let Some(statement) = &mut self.statement else { return false };
        statement.reserve(size).then(|| statement.forms.push(form())).is_some()
    }

    /// Runs `post`, whose propagators may read any of `terms` without watching them.
    pub(crate) fn over(&mut self, terms: &[IntVar], post: impl FnOnce(&mut Self)) {
        let first = self.propagators.len();
        post(self);
        for scope in self.statement.iter_mut().flat_map(|statement| &mut statement.scopes[first..]) {
            scope.extend(terms);
            scope.sort_unstable_by_key(|view| view.id);
            scope.dedup_by_key(|view| view.id);
        }
    }

    /// Makes a word of state that is restored on backtracking.
    pub fn slot(&mut self, initial: u64) -> Slot {
        self.slots([initial])
    }

    /// Makes a run of slots and returns the first; [`Slot::plus`] reaches the others.
    pub fn slots(&mut self, initial: impl IntoIterator<Item = u64>) -> Slot {
        self.store.add_slots(initial)
    }

    /// Makes a note for each of `variables`, which is set at first and whenever that becomes fixed.
    pub(crate) fn notes(&mut self, variables: impl ExactSizeIterator<Item = IntVar>) -> Notes {
        let notes = Notes(self.note_words);
        self.note_words += variables.len().div_ceil(64);
        self.watchers
            .extend(variables.enumerate().map(|(index, view)| (view.id, Event::Fixed, notes.seat(index))));
        notes
    }

    /// Adds a variable. An empty domain makes the space fail. The search never branches on a variable that a
    /// constraint adds, so propagation must fix it once the constraint's terms are fixed.
    pub(crate) fn variable(&mut self, domain: &Domain) -> IntVar {
        self.store.add_variable(domain).unwrap_or_else(|| {
            self.failed = true;
            self.variable(&Domain::from([0]))
        })
    }

    /// Shrinks domains once and for all. A conflict means that the model has no solution.
    pub fn restrict(&mut self, change: impl FnOnce(&mut Store) -> Result<(), Conflict>) {
        self.failed |= change(&mut self.store).is_err();
    }

    /// The space, with every propagator waiting for its first call, or `None` if it has failed already.
    pub(crate) fn finish(mut self) -> Option<Space> {
        self.store.changes.clear();
        self.store.queue = Queue::new(&self.wiring.seats, self.note_words);
        self.wiring.connect(self.store.variable_count(), &self.store.queue, self.watchers);
        (!self.failed).then(|| Space::new(self.store, self.propagators, self.wiring))
    }
}
