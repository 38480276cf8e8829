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
        let wanted = [
            (self.0, x, (z.0 - y.1, z.1 - y.0)),
            (self.1, y, (z.0 - x.1, z.1 - x.0)),
            (self.2, z, (x.0 + y.0, x.1 + y.1)),
        ];
        // One pass reaches the fixpoint, unless a bound lands on a hole and moves further than was asked.
        let (mut exact, mut fixed) = (true, true);
        for (variable, old, new) in wanted {
            let (min, max) = (old.0.max(new.0), old.1.min(new.1));
            if (min, max) != old {
                store.set_bounds(variable, min, max)?;
                exact &= store.bounds(variable) == (min, max);
            }
            fixed &= min == max;
        }
        Ok(if fixed {
            Status::Entailed
        } else if exact {
            Status::Fixpoint
        } else {
            Status::Active
        })
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
