//! A store with its propagators, and the queue that runs them to a fixpoint.

use std::sync::Arc;

use super::queue::Queue;
use super::{Conflict, Cost, Event, Explanation, Propagator, Status, Store, TrailMark};
use crate::run::{Meter, Origin, Stop};

const EVENTS: usize = 3;

/// Why propagation ended short of a fixpoint.
pub(crate) enum Halt {
    Conflict(Origin),
    Stopped(Stop),
}

/// One call of one propagator.
pub(crate) struct Call {
    pub propagator: u32,
    pub failed: bool,
    pub steps: u64,
}

/// What never changes about a space, shared by its clones.
#[derive(Default)]
pub(super) struct Wiring {
    /// Each variable's watchers, ordered by event so that an event wakes a suffix of them.
    watchers: Vec<u32>,
    /// Where the watchers of each variable and event begin.
    starts: Vec<u32>,
    costs: Vec<Cost>,
    profiles: Vec<Profile>,
    origins: Vec<Origin>,
}

/// What the queue's loop needs to know of a propagator.
#[derive(Clone, Copy)]
struct Profile {
    /// What a call counts for on the meter, so that turns are fair and a slow call is followed by a look at the clock.
    steps: u16,
    /// Whether it sees one variable in two places, so that its own changes may surprise it.
    aliased: bool,
}

impl Wiring {
    pub fn describe(&mut self, cost: Cost, variables: usize, aliased: bool, origin: Origin) {
        let steps = match cost {
            Cost::Constant => 1,
            Cost::Linear => 1 + variables / 8,
            Cost::High => 4 + variables,
        };
        self.costs.push(cost);
        self.profiles.push(Profile { steps: steps.try_into().unwrap_or(u16::MAX), aliased });
        self.origins.push(origin);
    }

    /// Makes each call of the latest propagator count for more.
    pub fn add_steps(&mut self, steps: usize) {
        if let Some(profile) = self.profiles.last_mut() {
            profile.steps = profile.steps.saturating_add(steps.try_into().unwrap_or(u16::MAX));
        }
    }

    pub fn cap_steps(&mut self, steps: u16) {
        if let Some(profile) = self.profiles.last_mut() {
            profile.steps = profile.steps.min(steps);
        }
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

    /// Marks the current state, which must be a fixpoint.
    #[inline]
    pub fn mark(&mut self) -> TrailMark {
        let mut mark = self.store.mark();
        mark.entailed = self.entailed.len();
        mark
    }

    #[inline]
    pub fn restore(&mut self, mark: TrailMark) {
        self.store.restore(mark);
        for id in self.entailed.drain(mark.entailed..) {
            self.queue.release(id, false, false);
        }
        self.queue.clear();
    }

    /// Runs the propagators that the changes so far wake, until none is left. After a halt, restore a mark.
    pub fn propagate(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.propagate_with::<false>(meter, |_, _, _| {})
    }

    /// Calls the next propagator, if one is waiting. The store's log then holds what it removed.
    pub fn call_next(&mut self) -> Option<Call> {
        self.wiring.pass_on(&mut self.store, &mut self.queue);
        let propagator = self.queue.pop()?;
        self.store.keep_log();
        let (failed, steps) = self.call(propagator, |_, _| {}).map_or((true, 1), |steps| (false, steps));
        Some(Call { propagator, failed, steps })
    }

    pub fn explain(&self, propagator: u32, explanation: &mut Explanation) {
        self.propagators[propagator as usize].explain(explanation);
    }

    /// Calls a propagator that has been taken from the queue, and gives the steps that this counts for.
    #[inline(always)]
    fn call(&mut self, id: u32, after_call: impl FnOnce(&Store, &Wiring)) -> Result<u64, Conflict> {
        let (wiring, store, queue) = (&*self.wiring, &mut self.store, &mut self.queue);
        let result = self.propagators[id as usize].propagate(store);
        after_call(store, wiring);
        let status = result.inspect_err(|_| queue.release(id, false, false))?;
        let Profile { steps, aliased } = wiring.profiles[id as usize];
        let again = !store.changes.is_empty() & ((status == Status::Active) | aliased);
        // Its own changes must not wake it, so they are passed on while it is still deaf.
        wiring.pass_on(store, queue);
        let entailed = (status == Status::Entailed) & !again;
        queue.release(id, again, entailed);
        if entailed {
            self.entailed.push(id);
        }
        Ok(steps.into())
    }

    /// The same as `propagate` and, if `WATCHED`, shows `after_call` each propagator's origin and the variables that it changed.
    #[inline(always)]
    pub fn propagate_with<const WATCHED: bool>(
        &mut self,
        meter: &mut Meter,
        mut after_call: impl FnMut(&Store, Origin, &[u32]),
    ) -> Result<(), Halt> {
        self.wiring.pass_on(&mut self.store, &mut self.queue);
        while let Some(id) = self.queue.pop() {
            let steps = self.call(id, |store, wiring| {
                if WATCHED {
                    after_call(store, wiring.origins[id as usize], store.changes.variables());
                }
            });
            let steps = steps.map_err(|_| Halt::Conflict(self.wiring.origins[id as usize]))?;
            meter.work(steps).map_err(Halt::Stopped)?;
        }
        Ok(())
    }
}
