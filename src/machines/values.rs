//! Any constraint at all. The state is the values so far, and the last step tests them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Machine, Read, bits_for};

/// It is given the values in the order of the terms.
pub(crate) type Test = Arc<dyn Fn(&[i64]) -> bool + Send + Sync>;

pub(crate) struct Values {
    /// Each step's term, and its values in ascending order. The state has a digit for each, in mixed radix.
    steps: Vec<(usize, Vec<i64>)>,
    test: Test,
}

impl Values {
    pub fn new(reads: &[Read], test: &Test) -> Self {
        let steps = reads.iter().map(|read| (read.term, read.values.values().collect())).collect();
        Self { steps, test: Arc::clone(test) }
    }
}

impl Machine for Values {
    fn bits(&self) -> u32 {
        let mut remembered = self.steps.iter().rev().skip(1).map(|(_, values)| values.len() as u128);
        remembered.try_fold(1, u128::checked_mul).map_or(u32::MAX, |states| bits_for(states - 1))
    }

    fn step(&self, mut state: u128, step: usize, value: i64) -> Option<u128> {
        let (term, values) = &self.steps[step];
        if step + 1 < self.steps.len() {
            return Some(state * values.len() as u128 + values.binary_search(&value).ok()? as u128);
        }
        let mut all = SmallVec::<[i64; 16]>::from_elem(0, self.steps.len());
        all[*term] = value;
        for (term, values) in self.steps[..step].iter().rev() {
            all[*term] = values[(state % values.len() as u128) as usize];
            state /= values.len() as u128;
        }
        (self.test)(&all).then_some(0)
    }

    fn entropy(&self, steps: usize) -> f64 {
        self.steps[..steps].iter().map(|(_, values)| (values.len() as f64).log2()).sum()
    }
}
