//! Runs a costly, optional propagator less and less often while it finds nothing.
//!
//! Another propagator must enforce the constraint, since this one may be skipped at any node.

use crate::propagation::{Conflict, Cost, Explanation, Propagator, Status, Store, Watches};

/// After this many fruitless calls one call is skipped each time, after twice as many two, and so on.
const BUDGET: u32 = 32;
const MAX_SKIPPED: u32 = 256;

#[derive(Clone)]
pub(crate) struct Sparing<P> {
    inner: P,
    fruitless: u32,
    to_skip: u32,
    min_skipped: u32,
}

impl<P> Sparing<P> {
    pub fn new(inner: P) -> Self {
        Self::skipping(inner, 0)
    }

    /// One that skips at least this many calls after each, unless that ended in a conflict.
    pub fn skipping(inner: P, min_skipped: u32) -> Self {
        Self { inner, fruitless: 0, to_skip: 0, min_skipped }
    }
}

impl<P: Propagator + Clone> Propagator for Sparing<P> {
    fn watch(&self, watches: &mut Watches) {
        self.inner.watch(watches);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return Ok(Status::Fixpoint);
        }
        let result = self.inner.propagate(store);
        self.fruitless = match result {
            Err(Conflict) => 0,
            Ok(_) if store.has_changes() => self.fruitless.saturating_sub(BUDGET / 4),
            Ok(_) => (self.fruitless + 1).min(BUDGET * MAX_SKIPPED),
        };
        self.to_skip = if result.is_err() { 0 } else { self.min_skipped + self.fruitless / BUDGET };
        result
    }

    fn explain(&self, explanation: &mut Explanation) {
        self.inner.explain(explanation);
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
