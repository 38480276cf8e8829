//! Any test of some variables' values.
//!
//! Forward checking: once a single variable is open, each of its values is tested, at one test per value.

use std::sync::Arc;

use smallvec::SmallVec;

use super::reified::Condition;
use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Status, Store, Watches};

/// A larger domain is left for the search to narrow, so that one call stays short.
const MAX_TESTED_VALUES: u64 = 1 << 12;

pub(crate) type Test = Arc<dyn Fn(&[i64]) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Predicate {
    scope: SmallVec<[IntVar; 2]>,
    test: Test,
    values: SmallVec<[i64; 4]>,
}

impl Predicate {
    pub fn new(scope: &[IntVar], test: Test) -> Self {
        Self { scope: scope.into(), test, values: SmallVec::from_elem(0, scope.len()) }
    }
    /// Reads the fixed values, and gives the one open variable, if any. `None` if there are several.
    fn read(&mut self, store: &Store) -> Option<Option<IntVar>> {
        let mut open: Option<IntVar> = None;
        for (&variable, value) in self.scope.iter().zip(&mut self.values) {
            *value = store.min(variable);
            if !store.is_fixed(variable)
                && open.replace(variable).is_some_and(|other| other.id != variable.id)
            {
                return None;
            }
        }
        Some(open)
    }
}

impl Condition for Predicate {
    const COST: Cost = Cost::Linear;

    fn watch(&self, _: Option<bool>, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.scope);
    }

    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        self.read(store)?.is_none().then(|| (self.test)(&self.values))
    }

    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        let open = match self.read(store) {
            Some(None) => {
                return if (self.test)(&self.values) == truth { Ok(Status::Entailed) } else { Err(Conflict) };
            }
            Some(Some(open)) if store.size(open) <= MAX_TESTED_VALUES => open,
            _ => return Ok(Status::Fixpoint),
        };
        store.retain(open, |_, candidate| {
            let places = self.scope.iter().zip(&mut self.values);
            for (variable, value) in places.filter(|(view, _)| view.id == open.id) {
                *value = candidate - open.offset + variable.offset;
            }
            (self.test)(&self.values) == truth
        })?;
        Ok(Status::Entailed)
    }
}
