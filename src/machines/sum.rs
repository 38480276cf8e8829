//! A weighted sum that must lie in a set, or whose lying there is told by a flag.
//!
//! The state is the total so far. Once the terms to come cannot change the verdict, it is only that.

use super::{Machine, Read, bits_for};

/// The lowest two bits say what is known, the next holds the flag once that is read, and the rest hold the total.
const OPEN: u128 = 0;
const HOLDS: u128 = 1;
const FAILS: u128 = 2;
/// The verdict is known, and agrees with the flag.
const SETTLED: u128 = 3;
const FLAG: u128 = 4;
const TOTAL_SHIFT: u32 = 3;

struct Step {
    weight: i128,
    /// The least that this term adds, which the total leaves out so that it is never negative.
    least: i128,
    /// How much more than their least the later terms can add.
    slack: i128,
}

pub(crate) struct Sum {
    steps: Vec<Step>,
    /// Ascending ranges of the total.
    allowed: Vec<(i128, i128)>,
    flag_step: Option<usize>,
    /// No larger total is ever open.
    largest: i128,
}

impl Sum {
    /// A term after those that have `weights` is the flag.
    pub fn new(weights: &[i128], allowed: &[(i128, i128)], reads: &[Read]) -> Self {
        let mut steps = Vec::new();
        let mut slack = 0;
        for read in reads.iter().rev() {
            let weight = weights.get(read.term).copied().unwrap_or(0);
            let (min, max) = read.values.bounds().unwrap_or_default();
            let ends = [min, max].map(|end| weight * i128::from(end));
            steps.push(Step { weight, least: ends[0].min(ends[1]), slack });
            slack += (ends[1] - ends[0]).abs();
        }
        steps.reverse();
        let least: i128 = steps.iter().map(|step| step.least).sum();
        let shifted =
            allowed.iter().map(|&(low, high)| (low.saturating_sub(least), high.saturating_sub(least)));
        let allowed = Vec::from_iter(shifted);
        let last_edge = allowed.last().map_or(0, |&(low, high)| if high >= slack { low } else { high });
        let flag_step = reads.iter().position(|read| read.term == weights.len());
        Self { steps, allowed, flag_step, largest: last_edge.clamp(0, slack) }
    }

    fn verdict(&self, least: i128, most: i128) -> u128 {
        match self.allowed.get(self.allowed.partition_point(|range| range.1 < least)) {
            Some(&(low, high)) if low <= least && most <= high => HOLDS,
            Some(&(low, _)) if low <= most => OPEN,
            _ => FAILS,
        }
    }
}

impl Machine for Sum {
    fn bits(&self) -> u32 {
        TOTAL_SHIFT + bits_for(self.largest as u128)
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let flag = if self.flag_step == Some(step) && value != 0 { FLAG } else { state & FLAG };
        let mut known = state & SETTLED;
        if known == OPEN {
            let Step { weight, least, slack } = self.steps[step];
            let total = (state >> TOTAL_SHIFT) as i128 + weight * i128::from(value) - least;
            known = self.verdict(total, total + slack);
            if known == OPEN {
                return Some((total as u128) << TOTAL_SHIFT | flag);
            }
        }
        let must_hold = match self.flag_step {
            _ if known == SETTLED => return Some(SETTLED),
            Some(later) if later > step => return Some(known),
            Some(_) => flag != 0,
            None => true,
        };
        (must_hold == (known == HOLDS)).then_some(SETTLED)
    }

    fn entropy(&self, steps: usize) -> f64 {
        let to_come = self.steps[steps - 1].slack;
        (self.largest.min(to_come).min(self.steps[0].slack - to_come + 1) as f64 + 1.0).log2()
    }
}
