//! Numbers the (variable, value) pairs of a model.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::model::Model;
use crate::run::Decision;

/// Pairs are numbered by variable and then by value, so the order of numbers is lexicographic.
#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    /// Where each variable's pairs begin, and then where the last one's end.
    starts: Vec<usize>,
    variables: Vec<u32>,
    values: Vec<i64>,
}

impl Pairs {
    /// The pairs of the variables that are `included`, unless there are more than `limit`.
    pub fn new(model: &Model, included: impl Fn(usize) -> bool, limit: usize) -> Option<Self> {
        let mut pairs = Self { starts: vec![0], variables: Vec::new(), values: Vec::new() };
        for (variable, domain) in model.variables.domains().enumerate() {
            if included(variable) {
                if domain.size() > (limit - pairs.len()) as u64 {
                    return None;
                }
                pairs.values.extend(domain.values());
                pairs.variables.resize(pairs.values.len(), variable as u32);
            }
            pairs.starts.push(pairs.len());
        }
        Some(pairs)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn variable_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, variable: usize) -> Range<usize> {
        self.starts[variable]..self.starts[variable + 1]
    }

    #[inline]
    pub fn variable(&self, pair: usize) -> usize {
        self.variables[pair] as usize
    }

    #[inline]
    pub fn value(&self, pair: usize) -> i64 {
        self.values[pair]
    }

    /// Takes the pairs that `decision` rules out from `live`.
    pub fn restrict(&self, live: &mut FixedBitSet, decision: Decision) {
        for pair in self.of(decision.index()) {
            if !decision.allows(self.value(pair)) {
                live.remove(pair);
            }
        }
    }

    #[inline]
    pub fn find(&self, variable: usize, value: i64) -> Option<usize> {
        let values = &self.values[self.of(variable)];
        let guess = value.wrapping_sub(*values.first()?) as usize;
        let rank =
            if values.get(guess) == Some(&value) { guess } else { values.binary_search(&value).ok()? };
        Some(self.starts[variable] + rank)
    }

    /// A variable's least value, if it has no gaps.
    pub fn start_of_run(&self, variable: usize) -> Option<i64> {
        let values = &self.values[self.of(variable)];
        let first = *values.first()?;
        (values.last()? - first < values.len() as i64).then_some(first)
    }
}
