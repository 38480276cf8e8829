//! Terms that must all differ. The state has a bit for each value that has been used and that a later term may take.

use super::frontier::Frontier;
use super::{Machine, Read};
use crate::domain::Domain;

struct Step {
    /// The term's values but the exempt one, ascending, and each one's bit.
    values: Vec<i64>,
    slots: Vec<u8>,
    /// The values that no later term may take.
    leaving: u128,
    /// How many values have a bit after it, and how many have lost theirs.
    live: usize,
    gone: usize,
}

pub(crate) struct Distinct {
    steps: Vec<Step>,
    slots: usize,
    /// Whether no value is to spare, so that each must be used by its last chance.
    is_tight: bool,
}

impl Distinct {
    /// Any number of terms may have the `exempt` value.
    pub fn new(reads: &[Read], exempt: Option<i64>) -> Self {
        let all = Domain::from_ranges(reads.iter().flat_map(|read| read.values.ranges().iter().copied()));
        let values = Vec::from_iter(all.values().filter(|&value| Some(value) != exempt));
        let places = |read: &Read| {
            read.values.values().filter_map(|value| values.binary_search(&value).ok()).collect()
        };
        let touches: Vec<Vec<usize>> = reads.iter().map(places).collect();
        let Frontier { steps, slots } = Frontier::new(values.len(), &touches);
        let mut gone = 0;
        let steps = steps.iter().zip(&touches).map(|(step, places)| {
            gone += step.leaving.len();
            Step {
                values: places.iter().map(|&place| values[place]).collect(),
                slots: step.touched.iter().map(|&slot| slot as u8).collect(),
                leaving: step.leaving.iter().fold(0, |bits, &slot| bits | 1u128.wrapping_shl(slot as u32)),
                live: step.size,
                gone,
            }
        });
        Self {
            steps: steps.collect(),
            slots,
            is_tight: all.size() == reads.len() as u64 && values.len() == reads.len(),
        }
    }
}

impl Machine for Distinct {
    fn bits(&self) -> u32 {
        self.slots as u32
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let Step { values, slots, leaving, .. } = &self.steps[step];
        let bit = values.binary_search(&value).map_or(0, |place| 1 << slots[place]);
        let used = state | bit;
        (state & bit == 0 && !(self.is_tight && leaving & !used != 0)).then_some(used & !leaving)
    }

    /// The ways to choose the used values among those that have a bit.
    fn entropy(&self, steps: usize) -> f64 {
        let Step { live, gone, .. } = self.steps[steps - 1];
        let used = if self.is_tight || gone == 0 { steps.saturating_sub(gone) } else { steps.min(live / 2) };
        (0..used.min(live.saturating_sub(used)))
            .map(|taken| ((live - taken) as f64 / (taken + 1) as f64).log2())
            .sum()
    }
}
