//! Each of some values first occurs after the one before it.
//!
//! A value is removed up to the first place that its predecessor can have. A call takes O(terms) for each value.
//! It serves where there are too many of both to decompose.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Precede {
    pub terms: Arc<[IntVar]>,
    pub values: Arc<[i64]>,
}

impl Propagator for Precede {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.terms);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for link in self.values.windows(2) {
            for &term in self.terms.iter() {
                store.remove(term, link[1])?;
                if store.contains(term, link[0]) {
                    break;
                }
            }
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
