//! Different values that make up one of some sets, in any order, as the digits of a sum in a Kakuro do.
//!
//! Literals for the sets, and for a value's being used, are far fewer than those of the orders, and learn better.

use std::collections::{BTreeMap, BTreeSet};

use super::Encoder;
use crate::compile::Sets;
use crate::domain::IntVar;
use crate::learning::kernel::Lit;
use crate::propagation::Moves;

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
