//! How many solutions have each value.

use std::sync::Arc;

use super::{Model, Variable, Variables};
use crate::domain::IntVar;
use crate::run::Count;

/// How many solutions have each value of each variable, from [`Solver::tally`](crate::Solver::tally).
///
/// It leaves out the values that no solution has, and the variables that a [projection](Model::project) does.
#[derive(Clone, Debug)]
pub struct Tally {
    pub(crate) variables: Arc<Variables>,
    count: Count,
    counts: Vec<Vec<(i64, Count)>>,
}

impl Tally {
    pub(crate) fn new(model: &Model, count: Count, mut counts: Vec<Vec<(i64, Count)>>) -> Self {
        counts.resize(model.variables.len(), Vec::new());
        model.projected().zeroes().for_each(|hidden| counts[hidden].clear());
        Self { variables: Arc::clone(&model.variables), count, counts }
    }

    pub(crate) fn only_value(&self, index: usize) -> Option<i64> {
        if let [(value, _)] = self.counts.get(index)?[..] { Some(value) } else { None }
    }

    pub(crate) fn shares(&self, index: usize) -> impl DoubleEndedIterator<Item = (i64, f64)> {
        self.counts[index].iter().map(|(value, count)| (*value, count.share_of(&self.count)))
    }

    /// The number of solutions.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Each variable that has values, in order of declaration, with those in ascending order and their counts.
    pub fn entries(&self) -> impl Iterator<Item = (IntVar, &[(i64, Count)])> {
        let entries = self.counts.iter().enumerate().filter(|(_, counts)| !counts.is_empty());
        entries.map(|(index, counts)| (self.variables.handle(index), &counts[..]))
    }

    /// A variable's values in ascending order, with their counts. Those of a Boolean are 0 and 1.
    ///
    /// # Panics
    ///
    /// If the variable belongs to another model.
    pub fn of(&self, variable: impl Variable) -> Vec<(i64, Count)> {
        let view = variable.as_int();
        assert!(self.variables.owns(view), "the variable belongs to another model");
        let shown = |value: i64| if variable.is_negated() { 1 - value } else { value + view.offset };
        let mut counts = Vec::from_iter(
            self.counts[view.index()].iter().map(|(value, count)| (shown(*value), count.clone())),
        );
        counts.sort_unstable();
        counts
    }

    /// The share of the solutions in which a variable has a value: its probability, if all are equally likely.
    pub fn share(&self, variable: impl Variable, value: i64) -> f64 {
        self.of(variable)
            .iter()
            .find(|entry| entry.0 == value)
            .map_or(0.0, |entry| entry.1.share_of(&self.count))
    }
}
