//! A variable's being one value, or in a set of values.
//!
//! Domain consistent. One value takes constant time; a set, time linear in its ranges.

use std::sync::Arc;

use super::reified::Condition;
use crate::domain::{Domain, IntVar};
use crate::propagation::{Conflict, Event, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Is(pub IntVar, pub i64);

impl Condition for Is {
    fn watch(&self, _: Option<bool>, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.0]);
    }

    #[inline]
    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        if store.contains(self.0, self.1) { store.is_fixed(self.0).then_some(true) } else { Some(false) }
    }

    #[inline]
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        if truth { store.fix(self.0, self.1) } else { store.remove(self.0, self.1) }
            .map(|()| Status::Entailed)
    }
}

#[derive(Clone)]
pub(crate) struct Member {
    variable: IntVar,
    /// The values outside the set, and those in it.
    sets: Arc<[Domain; 2]>,
}

impl Member {
    pub fn new(variable: IntVar, set: Domain) -> Self {
        Self { variable, sets: Arc::new([set.complement(), set]) }
    }
}

impl Condition for Member {
    fn watch(&self, _: Option<bool>, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.variable]);
    }

    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        let meets = |&(low, high): &(i64, i64)| {
            store.next_value(self.variable, low).is_some_and(|value| value <= high)
        };
        let [outside, inside] = [0, 1].map(|side| self.sets[side].ranges().iter().any(meets));
        (outside != inside).then_some(inside)
    }

    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        store.intersect(self.variable, &self.sets[usize::from(truth)]).map(|()| Status::Entailed)
    }
}
