//! Disjunctive tasks, two at a time: if one cannot end before the other starts, the other comes first.
//!
//! It is what shortens variable durations. A call takes O(n²).

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

/// Each task's start and duration.
#[derive(Clone)]
pub(super) struct Pairs(pub Arc<[(IntVar, IntVar)]>);

impl Propagator for Pairs {
    fn watch(&self, watches: &mut Watches) {
        for &(start, duration) in self.0.iter() {
            watches.on(Event::Bounds, &[start, duration]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for (position, &(later, length)) in self.0.iter().enumerate() {
            let end = store.min(later) + store.min(length);
            for (other, &(start, duration)) in self.0.iter().enumerate() {
                if end > store.max(start) && other != position {
                    store.set_min(later, store.min(start) + store.min(duration))?;
                    store.set_max(start, store.max(later) - store.min(duration))?;
                    store.set_max(duration, store.max(later) - store.min(start))?;
                }
            }
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        if self.0.len() == 2 { Cost::Constant } else { Cost::High }
    }
}
