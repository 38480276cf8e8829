//! A store with its propagators, and the queue that runs them to a fixpoint.

use std::sync::Arc;

use super::queue::Queue;
use super::{Checkpoint, Cost, Event, Propagator, Status, Store};
use crate::run::{Meter, Stop};

const EVENTS: usize = 3;
/// Marks the origin of a propagator that serves several constraints, of which it names only the first.
pub(crate) const SHARED_ORIGIN: u32 = 1 << 31;

/// Why propagation ended short of a fixpoint.
pub(crate) enum Halt {
    /// The propagator with this index found a conflict.
    Conflict(usize),
    Stopped(Stop),
}

/// What never changes about a space, shared by its clones.
#[derive(Default)]
pub(super) struct Wiring {
    /// Each variable's watchers, ordered by event so that an event wakes a suffix of them.
    watchers: Vec<u32>,
    /// Where the watchers of each variable and event begin.
    starts: Vec<u32>,
    costs: Vec<Cost>,
    /// Whether a propagator sees one variable in two places, so that its own changes may surprise it.
    aliased: Vec<bool>,
    origins: Vec<u32>,
}

impl Wiring {
    pub fn describe(&mut self, cost: Cost, aliased: bool, origin: u32) {
        self.costs.push(cost);
        self.aliased.push(aliased);
        self.origins.push(origin);
    }

    /// Sorts the watchers into their lists, by counting.
    pub fn connect(&mut self, variables: usize, watchers: &[(u32, Event, u32)]) {
        let list = |variable: u32, event: Event| variable as usize * EVENTS + event as usize;
        self.starts = vec![0; variables * EVENTS + 1];
        for &(variable, event, _) in watchers {
            self.starts[list(variable, event)] += 1;
        }
        for index in 1..self.starts.len() {
            self.starts[index] += self.starts[index - 1];
        }
        self.watchers = vec![0; watchers.len()];
        for &(variable, event, propagator) in watchers.iter().rev() {
            let start = &mut self.starts[list(variable, event)];
            *start -= 1;
            self.watchers[*start as usize] = propagator;
        }
    }

    /// Wakes the watchers of each change.
    #[inline(always)]
    fn pass_on(&self, store: &mut Store, queue: &mut Queue) {
        for (variable, event) in store.changes.drain() {
            let starts = &self.starts[variable * EVENTS..][..=EVENTS];
            queue.wake(&self.watchers[starts[event] as usize..starts[EVENTS] as usize]);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Space {
    pub store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    wiring: Arc<Wiring>,
    queue: Queue,
    entailed: Vec<u32>,
}

impl Space {
    pub(super) fn new(store: Store, propagators: Vec<Box<dyn Propagator>>, mut wiring: Wiring) -> Self {
        let queue = Queue::new(&std::mem::take(&mut wiring.costs));
        Self { store, propagators, wiring: Arc::new(wiring), queue, entailed: Vec::new() }
    }

    /// The position in the model of the constraint that a propagator came from; past the end for the objective's.
    pub fn origin(&self, propagator: usize) -> usize {
        (self.wiring.origins[propagator] & !SHARED_ORIGIN) as usize
    }

    /// Marks the current state, which must be a fixpoint.
    #[inline]
    pub fn checkpoint(&mut self) -> Checkpoint {
        let mut checkpoint = self.store.checkpoint();
        checkpoint.entailed = self.entailed.len();
        checkpoint
    }

    #[inline]
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.store.restore(checkpoint);
        for id in self.entailed.drain(checkpoint.entailed..) {
            self.queue.release(id, false, false);
        }
        self.queue.clear();
    }

    /// Runs the propagators that the changes so far wake, until none is left. After a halt, restore a checkpoint.
    pub fn propagate(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.propagate_with(meter, |_, _, _| {})
    }

    /// The same, showing `after_call` each propagator's origin and the variables that it changed.
    #[inline(always)]
    pub fn propagate_with(
        &mut self,
        meter: &mut Meter,
        mut after_call: impl FnMut(&Store, &u32, &[u32]),
    ) -> Result<(), Halt> {
        let (wiring, store, queue) = (&*self.wiring, &mut self.store, &mut self.queue);
        wiring.pass_on(store, queue);
        while let Some(id) = queue.pop() {
            let index = id as usize;
            let result = self.propagators[index].propagate(store);
            wiring
                .origins
                .get(index)
                .into_iter()
                .for_each(|origin| after_call(store, origin, store.changes.variables()));
            let Ok(status) = result else {
                queue.release(id, false, false);
                return Err(Halt::Conflict(index));
            };
            let again = !store.changes.is_empty() & ((status == Status::Active) | wiring.aliased[index]);
            // Its own changes must not wake it, so they are passed on while it is still deaf.
            wiring.pass_on(store, queue);
            let entailed = (status == Status::Entailed) & !again;
            queue.release(id, again, entailed);
            self.entailed.push(id);
            self.entailed.truncate(self.entailed.len() - usize::from(!entailed));
            meter.work(1).map_err(Halt::Stopped)?;
        }
        Ok(())
    }
}
