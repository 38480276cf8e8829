//! `x + y = z`, the commonest equation. Bounds consistent, in constant time.

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Plus(pub IntVar, pub IntVar, pub IntVar);

impl Propagator for Plus {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &[self.0, self.1, self.2]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (x, y, z) = (store.bounds(self.0), store.bounds(self.1), store.bounds(self.2));
        // One pass reaches the fixpoint, unless a bound lands on a hole.
        let exact = store.reaches_bounds(self.0, z.0 - y.1, z.1 - y.0)?
            & store.reaches_bounds(self.1, z.0 - x.1, z.1 - x.0)?
            & store.reaches_bounds(self.2, x.0 + y.0, x.1 + y.1)?;
        Ok(if exact { Status::Fixpoint } else { Status::Active })
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
