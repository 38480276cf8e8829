//! `x = y` and `x ≤ y` between two views, and their opposites.
//!
//! All are domain consistent. A call takes constant time, except that `=` walks the ranges of wide domains
//! that have holes.

use super::reified::Condition;
use crate::domain::IntVar;
use crate::propagation::{Conflict, Event, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Equal(pub IntVar, pub IntVar);

#[derive(Clone)]
pub(crate) struct AtMost(pub IntVar, pub IntVar);

/// Leaves both views with the values that they share.
#[inline]
pub(crate) fn equalise(store: &mut Store, x: IntVar, y: IntVar) -> Result<Status, Conflict> {
    let (min, max) = (store.min(x).max(store.min(y)), store.max(x).min(store.max(y)));
    if max - min < 64 {
        let shared = store.mask(x, min) & store.mask(y, min);
        store.keep_mask(x, min, shared)?;
        store.keep_mask(y, min, shared)?;
    } else {
        for (target, source) in [(x, y), (y, x)] {
            store.set_bounds(target, store.min(source), store.max(source))?;
            let mut range = store.next_range(source, i64::MIN);
            while let Some((_, high)) = range {
                range = store.next_range(source, high + 1);
                store.remove_range(target, high + 1, range.map_or(high, |next| next.0 - 1))?;
            }
        }
    }
    Ok(if store.is_fixed(x) { Status::Entailed } else { Status::Fixpoint })
}

/// Removes a fixed view's value from the other.
#[inline]
pub(crate) fn separate(store: &mut Store, x: IntVar, y: IntVar) -> Result<Status, Conflict> {
    match (store.value(x), store.value(y)) {
        (Some(value), _) => store.remove(y, value)?,
        (_, Some(value)) => store.remove(x, value)?,
        _ => return Ok(Status::Fixpoint),
    }
    Ok(Status::Entailed)
}

/// Enforces `x ≤ y` on the bounds.
#[inline]
pub(crate) fn order(store: &mut Store, x: IntVar, y: IntVar) -> Result<Status, Conflict> {
    store.set_max(x, store.max(y))?;
    store.set_min(y, store.min(x))?;
    Ok(if store.max(x) <= store.min(y) { Status::Entailed } else { Status::Fixpoint })
}

impl Condition for Equal {
    fn watch(&self, truth: Option<bool>, watches: &mut Watches) {
        watches.on(if truth == Some(false) { Event::Fixed } else { Event::Domain }, &[self.0, self.1]);
    }

    #[inline]
    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        let Self(x, y) = *self;
        let (min, max) = (store.min(x).max(store.min(y)), store.max(x).min(store.max(y)));
        if min > max || (max - min < 64 && store.mask(x, min) & store.mask(y, min) == 0) {
            return Some(false);
        }
        (store.is_fixed(x) && store.is_fixed(y)).then_some(true)
    }

    #[inline]
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        if truth { equalise(store, self.0, self.1) } else { separate(store, self.0, self.1) }
    }
}

impl Condition for AtMost {
    fn watch(&self, _: Option<bool>, watches: &mut Watches) {
        watches.on(Event::Bounds, &[self.0, self.1]);
    }

    #[inline]
    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        let Self(x, y) = *self;
        if store.max(x) <= store.min(y) { Some(true) } else { (store.min(x) > store.max(y)).then_some(false) }
    }

    #[inline]
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        if truth {
            order(store, self.0, self.1)
        } else {
            order(store, IntVar { offset: self.1.offset + 1, ..self.1 }, self.0)
        }
    }
}
