//! A store with its propagators, and the queue that runs them to a fixpoint.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Checkpoint, Cost, Event, Propagator, Status, Store};
use crate::run::{Meter, Stop};

const EVENTS: usize = 3;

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

    #[inline(always)]
    fn woken_by(&self, variable: usize, event: usize) -> &[u32] {
        let first = variable * EVENTS;
        &self.watchers[self.starts[first + event] as usize..self.starts[first + EVENTS] as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Space {
    pub store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    wiring: Arc<Wiring>,
    /// Whether each propagator is deaf to events: it is queued, running or entailed.
    deaf: Vec<bool>,
    queues: [VecDeque<u32>; 3],
    entailed: Vec<u32>,
}

impl Space {
    pub(super) fn new(store: Store, propagators: Vec<Box<dyn Propagator>>, wiring: Wiring) -> Self {
        let mut queues: [VecDeque<u32>; 3] = Default::default();
        for (id, &cost) in wiring.costs.iter().enumerate() {
            queues[cost as usize].push_back(id as u32);
        }
        let deaf = vec![true; propagators.len()];
        Self { store, propagators, wiring: Arc::new(wiring), deaf, queues, entailed: Vec::new() }
    }

    /// The position in the model of the constraint that a propagator came from; past the end for the objective's.
    pub fn origin(&self, propagator: usize) -> usize {
        self.wiring.origins[propagator] as usize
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
            self.deaf[id as usize] = false;
        }
        for queue in &mut self.queues {
            while let Some(id) = queue.pop_back() {
                self.deaf[id as usize] = false;
            }
        }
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
        self.wake();
        while let Some(id) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
            let index = id as usize;
            let result = self.propagators[index].propagate(&mut self.store);
            self.wiring
                .origins
                .get(index)
                .into_iter()
                .for_each(|origin| after_call(&self.store, origin, self.store.changes.variables()));
            let Ok(mut status) = result else {
                self.deaf[index] = false;
                return Err(Halt::Conflict(index));
            };
            let changed = !self.store.changes.is_empty();
            if changed && self.wiring.aliased[index] {
                status = Status::Active;
            }
            if changed {
                self.wake();
            }
            match status {
                Status::Entailed => self.entailed.push(id),
                Status::Active if changed => self.queues[self.wiring.costs[index] as usize].push_back(id),
                _ => self.deaf[index] = false,
            }
            meter.work(1).map_err(Halt::Stopped)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self) {
        let wiring = &*self.wiring;
        for (variable, event) in self.store.changes.drain() {
            for &id in wiring.woken_by(variable, event) {
                if !std::mem::replace(&mut self.deaf[id as usize], true) {
                    self.queues[wiring.costs[id as usize] as usize].push_back(id);
                }
            }
        }
    }
}
