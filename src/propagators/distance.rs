//! `|x - y| = distance`, with no variable for the difference between them.
//!
//! Bounds consistent, in constant time. Where holes matter it is domain consistent once the domains fit words, at a
//! few shifts for each value of the narrower operand.

use super::arithmetic::with_magnitude;
use super::compare::equalise;
use crate::domain::{IntVar, ones, shift};
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Distance {
    pub x: IntVar,
    pub y: IntVar,
    /// It is not negative.
    pub distance: IntVar,
    /// A model's own variable for `x - y`, which nothing else reads. It is left alone until its value is known.
    pub difference: Option<IntVar>,
    pub is_by_value: bool,
}

impl Distance {
    fn by_bounds(&self, store: &mut Store) -> Result<Status, Conflict> {
        let (x, y) = (store.bounds(self.x), store.bounds(self.y));
        let (min, max) = with_magnitude((x.0 - y.1, x.1 - y.0), store.bounds(self.distance));
        if min > max {
            return Err(Conflict);
        }
        let is_settled = store.reaches_bounds(self.distance, min.max(-max).max(0), max.max(-min))?
            & store.reaches_bounds(self.x, y.0 + min, y.1 + max)?
            & store.reaches_bounds(self.y, x.0 - max, x.1 - min)?;
        Ok(if is_settled { Status::Fixpoint } else { Status::Active })
    }

    fn by_values(&self, store: &mut Store) -> Result<Status, Conflict> {
        let (Some(first), Some(second), Some((least, distances))) =
            (store.word(self.x), store.word(self.y), store.word(self.distance))
        else {
            return self.by_bounds(store);
        };
        let [(x, (x_min, few)), (y, (y_min, many))] = if first.1 <= second.1 {
            [(self.x, first), (self.y, second)]
        } else {
            [(self.y, second), (self.x, first)]
        };
        // Going down, the distances come in reverse.
        let reversed = distances.reverse_bits();
        let (mut x_kept, mut y_kept, mut up_kept, mut down_kept) = (0, 0, 0, 0u64);
        for bit in ones(few) {
            let place = x_min + bit as i64 - y_min;
            let [up, down] = [least, -least - 63].map(|start| place.saturating_add(start).clamp(-64, 64));
            let (above, below) = (many & shift(distances, up), many & shift(reversed, down));
            (x_kept, y_kept) = (x_kept | u64::from(above | below != 0) << bit, y_kept | above | below);
            (up_kept, down_kept) = (up_kept | shift(above, -up), down_kept | shift(below, -down));
        }
        store.keep_mask(x, x_min, x_kept)?;
        store.keep_mask(y, y_min, y_kept)?;
        store.keep_mask(self.distance, least, up_kept | down_kept.reverse_bits())?;
        Ok(Status::Fixpoint)
    }
}

impl Propagator for Distance {
    fn watch(&self, watches: &mut Watches) {
        watches.on(
            if self.is_by_value { Event::Domain } else { Event::Bounds },
            &[self.x, self.y, self.distance],
        );
        watches.on(Event::Fixed, self.difference.as_slice());
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        if let Some(difference) = self.difference.and_then(|difference| store.value(difference)) {
            store.fix(self.distance, difference.abs())?;
            store.set_bounds(self.y, store.min(self.x) - difference, store.max(self.x) - difference)?;
            return equalise(store, self.x, self.y.shifted(difference.into()));
        }
        let status = if self.is_by_value { self.by_values(store) } else { self.by_bounds(store) }?;
        let (Some(x), Some(y)) = (store.value(self.x), store.value(self.y)) else { return Ok(status) };
        store.fix(self.distance, (x - y).abs())?;
        self.difference.map_or(Ok(()), |difference| store.fix(difference, x - y))?;
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
