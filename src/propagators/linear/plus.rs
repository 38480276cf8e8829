//! `x + y = z`, the commonest equation. Bounds consistent, in constant time.
//!
//! Where holes matter it is domain consistent once the domains fit words, at a shift for each value of the narrower operand.

use crate::domain::{IntVar, ones, shift};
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

#[derive(Clone)]
pub(crate) struct PlusByValue(pub Plus);

impl Propagator for PlusByValue {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.0.0, self.0.1, self.0.2]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let Plus(x, y, z) = self.0;
        let (Some(first), Some(second), Some((z_min, sums))) = (store.word(x), store.word(y), store.word(z))
        else {
            return self.0.propagate(store);
        };
        let [(x, (x_min, few)), (y, (y_min, many))] =
            if first.1 <= second.1 { [(x, first), (y, second)] } else { [(y, second), (x, first)] };
        let mut kept = [0; 3];
        for bit in ones(few) {
            let distance = (x_min + bit as i64 + y_min).saturating_sub(z_min).clamp(-64, 64);
            let reached = shift(many, distance) & sums;
            kept = [
                kept[0] | u64::from(reached != 0) << bit,
                kept[1] | shift(reached, -distance),
                kept[2] | reached,
            ];
        }
        store.keep_mask(x, x_min, kept[0])?;
        store.keep_mask(y, y_min, kept[1])?;
        store.keep_mask(z, z_min, kept[2])?;
        Ok(if kept[0] | kept[1] == 1 { Status::Entailed } else { Status::Fixpoint })
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
