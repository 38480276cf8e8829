//! A store with its propagators, and the queue that runs them to a fixpoint.

use std::sync::Arc;

use super::queue::{Members, Queue, Seat};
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
    watchers: Vec<Members>,
    /// Where in `watchers` those are that each event of each variable wakes.
    lists: Vec<[(u32, u32); EVENTS]>,
    pub seats: Vec<Seat>,
    profiles: Vec<Profile>,
    pub origins: Vec<Origin>,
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
        self.seats.push(Seat::new(self.seats.len(), cost));
        self.profiles.push(Profile { steps: steps.try_into().unwrap_or(u16::MAX), aliased });
        self.origins.push(origin);
    }

    /// What each call of the latest propagator counts for.
    pub fn latest_steps(&mut self) -> &mut u16 {
        &mut self.profiles.last_mut().expect("a propagator has been added").steps
    }

    /// Takes each variable, event and seat that it wakes, and lists the seats by group.
    pub fn connect(&mut self, variables: usize, queue: &Queue, mut watches: Vec<(u32, Event, Seat)>) {
        watches.sort_unstable_by_key(|&(variable, _, seat)| u64::from(variable) << 32 | u64::from(seat.0));
        self.lists = vec![Default::default(); variables];
        for watches in watches.chunk_by(|first, second| first.0 == second.0) {
            let mut list = (0, 0);
            // An event also wakes those that watch a wider one.
            for event in [Event::Domain, Event::Bounds, Event::Fixed] {
                if watches.iter().any(|watch| watch.1 == event) {
                    let start = self.watchers.len();
                    for watch in watches.iter().filter(|watch| watch.1 >= event) {
                        let member = queue.to_wake(watch.2);
                        match self.watchers[start..].last_mut() {
                            Some(last) if last.group == member.group => last.bits |= member.bits,
                            _ => self.watchers.push(member),
                        }
                    }
                    list = (start as u32, self.watchers.len() as u32);
                }
                self.lists[watches[0].0 as usize][event as usize] = list;
            }
        }
    }

    /// Wakes the watchers of each change.
    #[inline(always)]
    fn pass_on(&self, store: &mut Store) {
        for (variable, event) in store.changes.drain() {
            let (start, end) = self.lists[variable][event];
            store.queue.wake(&self.watchers[start as usize..end as usize]);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Space {
    pub store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    wiring: Arc<Wiring>,
    /// The first `entailed_count` are entailed. There is room for all and one more, so that it is written without a branch.
    entailed: Box<[Seat]>,
    entailed_count: usize,
}

impl Space {
    pub(super) fn new(store: Store, propagators: Vec<Box<dyn Propagator>>, mut wiring: Wiring) -> Self {
        wiring.seats = Vec::new();
        let entailed = vec![Seat::default(); propagators.len() + 1].into();
        Self { store, propagators, wiring: Arc::new(wiring), entailed, entailed_count: 0 }
    }

    /// Marks the current state, which must be a fixpoint.
    #[inline]
    pub fn mark(&mut self) -> TrailMark {
        let mut mark = self.store.mark();
        mark.entailed = self.entailed_count;
        mark
    }

    #[inline]
    pub fn restore(&mut self, mark: TrailMark) {
        self.store.restore(mark);
        for seat in &self.entailed[mark.entailed..std::mem::replace(&mut self.entailed_count, mark.entailed)]
        {
            self.store.queue.listen(seat.alone());
        }
        self.store.queue.clear();
    }

    /// Runs the propagators that the changes so far wake, until none is left. After a halt, restore a mark.
    pub fn propagate(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        self.propagate_with::<false>(meter, |_, _, _| {})
    }

    /// Calls the next propagator, if one is waiting. The store's log then holds what it removed.
    pub fn call_next(&mut self) -> Option<Call> {
        self.wiring.pass_on(&mut self.store);
        let seat = self.store.queue.pop()?;
        self.store.keep_log();
        let (failed, steps) = self.call(seat, |_, _| {}).map_or((true, 1), |steps| (false, steps));
        Some(Call { propagator: seat.propagator() as u32, failed, steps })
    }

    pub fn explain(&self, propagator: u32, explanation: &mut Explanation) {
        self.propagators[propagator as usize].explain(explanation);
    }

    /// Calls a propagator that has been taken from the queue, and gives the steps that this counts for.
    #[inline(always)]
    fn call(&mut self, seat: Seat, after_call: impl FnOnce(&Store, &Wiring)) -> Result<u64, Conflict> {
        let (wiring, store) = (&*self.wiring, &mut self.store);
        let result = self.propagators[seat.propagator()].propagate(store);
        after_call(store, wiring);
        let status = result.inspect_err(|_| store.queue.listen(seat.alone()))?;
        let Profile { steps, aliased } = wiring.profiles[seat.propagator()];
        let (is_changed, own) = (!store.changes.is_empty(), seat.alone());
        let again = is_changed & ((status == Status::Active) | aliased);
        if is_changed {
            // Its own changes must not wake it, so they are passed on while it is still deaf.
            wiring.pass_on(store);
        }
        let entailed = (status == Status::Entailed) & !again;
        store.queue.listen(Members { bits: if entailed { 0 } else { own.bits }, ..own });
        if again {
            store.queue.wake(&[store.queue.to_wake(seat)]);
        }
        self.entailed[self.entailed_count] = seat;
        self.entailed_count += usize::from(entailed);
        Ok(steps.into())
    }

    /// Whether some propagator stands for `origin` alone.
    pub fn has_own(&self, origin: Origin) -> bool {
        self.wiring.origins.contains(&origin)
    }

    /// The same as `propagate` and, if `WATCHED`, shows `after_call` each propagator's origin and the variables that it changed.
    #[inline(always)]
    pub fn propagate_with<const WATCHED: bool>(
        &mut self,
        meter: &mut Meter,
        mut after_call: impl FnMut(&Store, Origin, &[u32]),
    ) -> Result<(), Halt> {
        self.wiring.pass_on(&mut self.store);
        while let Some(seat) = self.store.queue.pop() {
            let steps = self.call(seat, |store, wiring| {
                if WATCHED {
                    after_call(store, wiring.origins[seat.propagator()], store.changes.variables());
                }
            });
            let steps = steps.map_err(|_| Halt::Conflict(self.wiring.origins[seat.propagator()]))?;
            meter.work(steps).map_err(Halt::Stopped)?;
        }
        Ok(())
    }
}
