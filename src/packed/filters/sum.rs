//! A weighted sum that knows which of its variables differ.
//!
//! Three different digits add up to at least 6, and to 7 only as 1, 2 and 4. So the variables are put in groups that
//! differ and have one weight. The other groups leave each a range for its total, and a known total is a choice among sets.

use std::sync::Arc;

use super::Scratch;
use super::lanes::{Lanes, Wipeout};
use super::sets::{self, Open, is_single};
use crate::domain::ones;

/// The most ranks for which every set is listed.
pub(super) const MAX_LISTED_RANKS: usize = 16;
/// Longer lists of sets cost more than they prune.
const MAX_TRIED_SETS: usize = 256;

/// Every set of some ranks, by its size and then by its sum.
pub(super) struct SetsBySum {
    sets: Vec<u64>,
    sums: usize,
    /// Where those of each size and sum begin.
    starts: Vec<u32>,
}

impl SetsBySum {
    pub fn new(ranks: usize) -> Self {
        let sums = ranks * ranks / 2 + 1;
        let mut keys = vec![0; 1 << ranks];
        let mut starts = vec![0; (ranks + 1) * sums + 2];
        for set in 1..keys.len() {
            keys[set] = keys[set & (set - 1)] + sums + set.trailing_zeros() as usize;
        }
        keys.iter().for_each(|&key| starts[key + 2] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut sets = vec![0; keys.len()];
        for (set, key) in (0..).zip(keys) {
            sets[starts[key + 1] as usize] = set;
            starts[key + 1] += 1;
        }
        Self { sets, sums, starts }
    }

    #[inline(always)]
    fn with(&self, size: usize, sum: i64) -> &[u64] {
        let key = size * self.sums + sum as usize;
        &self.sets[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// Variables that differ, and whose values start alike and have no gaps.
pub(super) struct Group {
    pub weight: i64,
    pub variables: Vec<usize>,
    pub sets: Option<Arc<SetsBySum>>,
}

/// The weighted ranks add up to at least `low` and at most `high`.
pub(super) struct Sum {
    pub groups: Vec<Group>,
    pub low: i64,
    pub high: i64,
}

/// The open variables of a group, and the different ranks that give them the least and the greatest total.
#[derive(Clone, Copy)]
pub(super) struct Span {
    group: usize,
    start: usize,
    end: usize,
    lowest: u64,
    highest: u64,
    least: i64,
    most: i64,
}

impl Span {
    #[inline(always)]
    fn new(group: usize, start: usize, open: &[Open]) -> Result<Self, Wipeout> {
        let union = open[start..].iter().fold(0, |union, own| union | own.ranks);
        let mut span = Self { group, start, end: open.len(), lowest: 0, highest: 0, least: 0, most: 0 };
        for own in &open[start..] {
            let above = union & !span.lowest & (own.ranks | own.ranks.wrapping_neg());
            let below = union & !span.highest & u64::MAX >> own.ranks.leading_zeros();
            if above == 0 || below == 0 {
                return Err(Wipeout);
            }
            span.lowest |= above & above.wrapping_neg();
            span.highest |= 1 << below.ilog2();
            span.least += i64::from(above.trailing_zeros());
            span.most += i64::from(below.ilog2());
        }
        Ok(span)
    }

    /// Narrows variables whose total is at most `rise` above the least, and at most `fall` below the greatest.
    #[inline(always)]
    fn bound(&self, open: &[Open], rise: i64, fall: i64, lanes: &mut Lanes) -> Result<(), Wipeout> {
        // In ascending order, each value is no further from its place in the lowest ranks than the whole total is.
        let risen = (0..=rise.min(63)).fold(0, |ranks, step| ranks | self.lowest << step);
        let fallen = (0..=fall.min(63)).fold(0, |ranks, step| ranks | self.highest >> step);
        let lows: i64 = open.iter().map(|own| i64::from(own.ranks.trailing_zeros())).sum();
        let highs: i64 = open.iter().map(|own| i64::from(own.ranks.ilog2())).sum();
        let from = |rank: i64| u64::MAX.unbounded_shl(rank.clamp(0, 64) as u32);
        for own in open {
            let top = i64::from(own.ranks.trailing_zeros()) + self.least + rise - lows;
            let bottom = i64::from(own.ranks.ilog2()) + self.most - fall - highs;
            let range = from(bottom) & !from(top + 1);
            lanes.keep(own.variable, risen & fallen & range)?;
        }
        Ok(())
    }
}

impl Sum {
    #[inline(always)]
    pub fn run(&self, lanes: &mut Lanes, Scratch { open, spans, .. }: &mut Scratch) -> Result<(), Wipeout> {
        open.clear();
        spans.clear();
        let (mut fixed, mut least, mut most) = (0, 0, 0);
        for (position, Group { weight, variables, .. }) in self.groups.iter().enumerate() {
            let start = open.len();
            for &variable in variables {
                match lanes.get(variable) {
                    ranks if is_single(ranks) => fixed += weight * i64::from(ranks.trailing_zeros()),
                    ranks => open.push(Open::new(variable, ranks)),
                }
            }
            lanes.work += 6 + 4 * variables.len();
            if open.len() > start {
                let span = Span::new(position, start, open)?;
                least += (weight * span.least).min(weight * span.most);
                most += (weight * span.least).max(weight * span.most);
                spans.push(span);
            }
        }
        let (rise, fall) = (self.high - fixed - least, fixed + most - self.low);
        if rise < 0 || fall < 0 {
            return Err(Wipeout);
        }
        if let ([one, other], [first, second], true) = (&spans[..], &open[..], self.low == self.high) {
            let weights = [one, other].map(|span| self.groups[span.group].weight);
            return pair_up(weights, [first, second], self.low - fixed, lanes);
        }
        for span in spans.iter() {
            let Group { weight, sets, .. } = &self.groups[span.group];
            let (rise, fall) = match *weight {
                1 => (rise, fall),
                -1 => (fall, rise),
                2.. => (rise / weight, fall / weight),
                _ => (fall / -weight, rise / -weight),
            };
            let (least, most) = (span.least.max(span.most - fall), span.most.min(span.least + rise));
            let open = &mut open[span.start..span.end];
            if least > most {
                return Err(Wipeout);
            }
            if (least, most) == (span.least, span.most) && least < most {
                continue;
            }
            let is_choice = open.len() > 1 && least == most;
            let sets = if is_choice { sets.as_ref().map(|sets| sets.with(open.len(), least)) } else { None };
            match sets {
                Some(sets) if sets.len() <= MAX_TRIED_SETS => sets::narrow(open, sets, 0, lanes)?,
                _ => span.bound(open, rise, fall, lanes)?,
            }
        }
        Ok(())
    }
}

/// Keeps the ranks of two variables whose weighted sum is `total`, and that the rows allow together.
#[inline(always)]
fn pair_up(
    weights: [i64; 2],
    [first, second]: [&Open; 2],
    total: i64,
    lanes: &mut Lanes,
) -> Result<(), Wipeout> {
    let mut supported = [0; 2];
    for rank in ones(first.ranks) {
        let rest = total - weights[0] * rank as i64;
        let wanted = match weights[1] {
            sign @ (1 | -1) => rest * sign,
            weight if rest % weight == 0 => rest / weight,
            _ => -1,
        };
        let partner = if (0..64).contains(&wanted) { 1 << wanted } else { 0 };
        let partner = partner & second.ranks & lanes.compatible(first.variable, rank as u32, second.variable);
        supported[0] |= u64::from(partner != 0) << rank;
        supported[1] |= partner;
    }
    lanes.keep(first.variable, supported[0])?;
    lanes.keep(second.variable, supported[1])
}
