//! Of each two rectangles, one ends where the other starts or before, along some axis.
//!
//! When a single one of the four ways to be apart is left, it is enforced on the bounds. A call takes quadratic
//! time but no memory, so this serves where there are too many pairs to decompose.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

/// Each rectangle's x, y, width and height.
#[derive(Clone)]
pub(crate) struct Apart(pub Arc<[[IntVar; 4]]>);

fn separate(store: &mut Store, a: &[IntVar; 4], b: &[IntVar; 4]) -> Result<(), Conflict> {
    let ways = [(a[0], a[2], b[0]), (b[0], b[2], a[0]), (a[1], a[3], b[1]), (b[1], b[3], a[1])];
    let mut open =
        ways.into_iter().filter(|&(start, size, next)| store.min(start) + store.min(size) <= store.max(next));
    let (start, size, next) = open.next().ok_or(Conflict)?;
    if open.next().is_none() {
        store.set_min(next, store.min(start) + store.min(size))?;
        store.set_max(start, store.max(next) - store.min(size))?;
        store.set_max(size, store.max(next) - store.min(start))?;
    }
    Ok(())
}

impl Propagator for Apart {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, self.0.as_flattened());
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for (position, later) in self.0.iter().enumerate() {
            self.0[..position].iter().try_for_each(|earlier| separate(store, earlier, later))?;
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
