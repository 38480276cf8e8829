//! The terms take exactly `distinct` different values.
//!
//! The fixed terms bound that number. When it is at either bound, the open terms keep to the values that are taken,
//! or away from them. A call takes O(n log n), and then an intersection for each open term. It serves where
//! there are too many values to decompose.

use std::sync::Arc;

use crate::domain::{Domain, IntVar};
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct DistinctValues {
    terms: Arc<[IntVar]>,
    distinct: IntVar,
    open: Vec<IntVar>,
}

impl DistinctValues {
    pub fn new(terms: &[IntVar], distinct: IntVar) -> Self {
        Self { terms: terms.into(), distinct, open: Vec::with_capacity(terms.len()) }
    }
}

impl Propagator for DistinctValues {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.terms);
        watches.on(Event::Bounds, &[self.distinct]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let taken: Domain = self.terms.iter().filter_map(|&term| store.value(term)).collect();
        self.open.clear();
        self.open.extend(self.terms.iter().filter(|&&term| !store.is_fixed(term)));
        let fewest = taken.size() as i64;
        let most = fewest + self.open.len() as i64;
        store.set_bounds(self.distinct, fewest, most)?;
        let allowed = match store.value(self.distinct) {
            Some(distinct) if distinct == fewest => taken,
            Some(distinct) if distinct == most => taken.complement(),
            _ => return Ok(Status::Active),
        };
        self.open.iter().try_for_each(|&term| store.intersect(term, &allowed))?;
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
