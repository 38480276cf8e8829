//! Different values that make up one of some sets, in any order, as the digits of a sum in a Kakuro do.
//!
//! Literals for the sets, and for a value's being used, are far fewer than those of the orders, and learn better.

use std::collections::{BTreeMap, BTreeSet};

use super::Encoder;
use crate::domain::IntVar;
use crate::learning::kernel::Lit;
use crate::propagation::Moves;

/// With more sets than this, or more steps to list them, a sum is left to its bounds.
const MAX_SETS: usize = 64;
const MAX_LISTING_STEPS: usize = 1 << 12;

pub(super) type Sets = Vec<BTreeSet<i64>>;

/// The sets of `length` values whose every order is an accepted word, if there are no other such words.
pub(super) fn sets_of(moves: &Moves, length: usize) -> Option<Sets> {
    let orders = (1..=length as u64).try_fold(1, u64::checked_mul)?;
    // The values that lead to each state, and in how many orders.
    let mut reached = BTreeMap::from([(moves.start, (BTreeSet::new(), 1u64))]);
    for _ in 0..length {
        for (from, (set, ways)) in std::mem::take(&mut reached) {
            let mut read = BTreeSet::new();
            for &(to, value) in &moves.leaving[from] {
                let mut longer = set.clone();
                let is_new = longer.insert(value) && read.insert(value);
                let known = reached.entry(to).or_insert_with(|| (longer.clone(), 0));
                if !is_new || known.0 != longer {
                    return None;
                }
                known.1 += ways;
            }
        }
    }
    let accepted = reached.into_iter().filter(|(state, _)| moves.accepting.contains(state));
    accepted.map(|(_, (set, ways))| (ways == orders).then_some(set)).collect()
}

/// The sets of `length` of the ascending `values` that add up to `total`, unless there are too many.
pub(super) fn sets_with_sum(values: &[i64], length: usize, total: i128) -> Option<Sets> {
    let sum = |values: &[i64]| values.iter().map(|&value| i128::from(value)).sum::<i128>();
    let (mut sets, mut partial) = (Vec::new(), vec![(Vec::new(), values)]);
    for _ in 0..MAX_LISTING_STEPS {
        let Some((taken, rest)) = partial.pop() else { return (sets.len() <= MAX_SETS).then_some(sets) };
        let (missing, wanted) = (length - taken.len(), total - sum(&taken));
        if missing > rest.len()
            || wanted < sum(&rest[..missing])
            || wanted > sum(&rest[rest.len() - missing..])
        {
            continue;
        }
        if missing == 0 {
            sets.push(taken.into_iter().collect());
        } else {
            partial.push(([&taken[..], &rest[..1]].concat(), &rest[1..]));
            partial.push((taken, &rest[1..]));
        }
    }
    None
}

impl Encoder {
    /// The variables, which are known to differ, take the values of one of `sets`.
    pub(super) fn combination(&mut self, variables: &[IntVar], sets: &Sets) {
        let mut takers = self.takers(variables);
        for &value in sets.iter().flatten() {
            takers.entry(value).or_default();
        }
        let chosen: Vec<Lit> = sets.iter().map(|_| self.kernel.new_flag()).collect();
        self.add(&chosen);
        for (value, lits) in takers {
            let is_used = self.either(lits);
            for (has_value, state) in [(true, is_used), (false, !is_used)] {
                let agreeing = sets.iter().zip(&chosen).filter(|(set, _)| set.contains(&value) == has_value);
                for (_, &set) in agreeing.clone() {
                    self.add(&[!set, state]);
                }
                self.add_options(state, agreeing.map(|(_, &set)| set));
            }
        }
    }
}
