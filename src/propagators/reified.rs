//! Conditions, which can be required, forbidden, or tied to a flag.
//!
//! A flag is decided when its condition is, and once decided it enforces the condition or its opposite. So the
//! strength and the cost are the condition's.

use crate::domain::BoolVar;
use crate::propagation::{Conflict, Cost, Propagator, Status, Store, Watches};

pub(crate) trait Condition: Clone + Send + Sync + 'static {
    const COST: Cost = Cost::Constant;

    /// Names the changes that matter to enforcing `truth`, or with `None` to anything.
    fn watch(&self, truth: Option<bool>, watches: &mut Watches);

    /// Whether it is sure to hold, or sure not to. It must know once all its variables are fixed.
    fn truth(&mut self, store: &mut Store) -> Option<bool>;

    /// Propagates the condition, or its opposite.
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict>;
}

#[derive(Clone)]
pub(crate) struct Required<C, const TRUTH: bool>(pub C);

impl<C: Condition, const TRUTH: bool> Propagator for Required<C, TRUTH> {
    fn watch(&self, watches: &mut Watches) {
        self.0.watch(Some(TRUTH), watches);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.0.enforce(TRUTH, store)
    }

    fn cost(&self) -> Cost {
        C::COST
    }
}

#[derive(Clone)]
pub(crate) struct Reified<C> {
    pub condition: C,
    pub flag: BoolVar,
    /// What the flag's being true demands of the condition, if anything.
    pub when_true: Option<bool>,
    pub when_false: Option<bool>,
}

impl<C: Condition> Propagator for Reified<C> {
    fn watch(&self, watches: &mut Watches) {
        self.condition.watch(None, watches);
        watches.on_flags(&[self.flag]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        if let Some(flag) = store.truth(self.flag) {
            let demand = if flag { self.when_true } else { self.when_false };
            return demand.map_or(Ok(Status::Entailed), |truth| self.condition.enforce(truth, store));
        }
        let Some(truth) = self.condition.truth(store) else { return Ok(Status::Fixpoint) };
        if self.when_true == Some(!truth) {
            store.set(self.flag, false)?;
        } else if self.when_false == Some(!truth) {
            store.set(self.flag, true)?;
        }
        Ok(Status::Entailed)
    }

    fn cost(&self) -> Cost {
        C::COST
    }
}
