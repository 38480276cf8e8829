//! Terms that must all differ. The state has a bit for each value that has been used and that a later term may take.

use super::{Machine, Read};
use crate::domain::Domain;

pub(crate) struct Distinct {
    /// Ascending. The exempt value is not among them.
    values: Vec<i64>,
    /// For each step, the values that a later term may take.
    to_come: Vec<u128>,
    /// If no value is to spare: for each step, the values that must have been used since it is their last chance.
    due: Vec<u128>,
}

impl Distinct {
    pub const MAX_VALUES: u64 = u128::BITS as u64;

    /// The terms have at most [`MAX_VALUES`](Self::MAX_VALUES) between them. Any number may have the `exempt` one.
    pub fn new(reads: &[Read], exempt: Option<i64>) -> Self {
        let all = Domain::from_ranges(reads.iter().flat_map(|read| read.values.ranges().iter().copied()));
        let values = Vec::from_iter(all.values().filter(|&value| Some(value) != exempt));
        let is_tight = all.size() == reads.len() as u64 && values.len() == reads.len();
        let mut machine = Self { values, to_come: vec![0; reads.len()], due: vec![0; reads.len()] };
        let mut later = 0;
        for (step, read) in reads.iter().enumerate().rev() {
            let own = read.values.values().fold(0, |bits, value| bits | machine.bit(value));
            machine.to_come[step] = later;
            machine.due[step] = if is_tight { own & !later } else { 0 };
            later |= own;
        }
        machine
    }

    fn bit(&self, value: i64) -> u128 {
        self.values.binary_search(&value).map_or(0, |position| 1 << position)
    }
}

impl Machine for Distinct {
    fn bits(&self) -> u32 {
        self.values.len() as u32
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let bit = self.bit(value);
        let used = state | bit;
        (state & bit == 0 && self.due[step] & !used == 0).then_some(used & self.to_come[step])
    }

    /// The ways to choose the used values among those to come.
    fn entropy(&self, steps: usize) -> f64 {
        let live = self.to_come[steps - 1].count_ones() as usize;
        let is_whole = live == self.values.len();
        let chosen = if is_whole { steps.min(live.saturating_sub(steps)) } else { steps.min(live / 2) };
        (0..chosen).map(|taken| ((live - taken) as f64 / (taken + 1) as f64).log2()).sum()
    }
}
