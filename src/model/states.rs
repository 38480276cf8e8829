//! How a global constraint tells the decision diagram what to remember.

use std::hash::Hash;
use std::sync::Arc;

use super::Constraint;
use crate::domain::Domain;
use crate::machines::{Machine, Numbered, Read};

/// Makes a machine for one order of reading.
pub(crate) type MakeMachine = Arc<dyn Fn(&[Read]) -> Box<dyn Machine> + Send + Sync>;

/// What [`Global::states`](super::Global::states) fills in. All that is added must hold exactly when the constraint does.
pub struct States {
    values: Vec<Domain>,
    pub(crate) rules: Vec<Constraint>,
    pub(crate) in_order: Vec<Box<dyn Machine>>,
    pub(crate) in_any_order: Vec<MakeMachine>,
    pub(crate) near: Vec<Vec<usize>>,
}

impl States {
    pub(crate) fn new(values: Vec<Domain>) -> Self {
        Self { values, rules: Vec::new(), in_order: Vec::new(), in_any_order: Vec::new(), near: Vec::new() }
    }

    /// The values that each term may have.
    pub fn values(&self) -> &[Domain] {
        &self.values
    }

    /// Adds a rule, such as a sum, that has compact states of its own.
    pub fn require(&mut self, rule: impl Into<Constraint>) {
        self.rules.push(rule.into());
    }

    /// Adds a machine that reads the terms from first to last. `step` is given the state, the term's position and its
    /// value. It gives the next state, or `None` if the constraint cannot hold, which by the last term it must know.
    pub fn in_order<S: Clone + Eq + Hash + Send + 'static>(
        &mut self,
        start: S,
        step: impl Fn(&S, usize, i64) -> Option<S> + Send + Sync + 'static,
    ) {
        self.in_order.push(Box::new(Numbered::new(start, step)));
    }

    /// Adds a machine that can read the terms in any order, which leaves the diagram more freedom. `make` is told one.
    pub fn in_any_order<M: Machine + 'static>(
        &mut self,
        make: impl Fn(&[Read]) -> M + Send + Sync + 'static,
    ) {
        self.in_any_order.push(Arc::new(move |reads| Box::new(make(reads))));
    }

    /// Says that the terms at these positions are best read close together, as the edges at one node of a graph are.
    pub fn near(&mut self, terms: impl IntoIterator<Item = usize>) {
        self.near.push(terms.into_iter().collect());
    }
}
