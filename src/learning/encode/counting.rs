//! How often values occur: at most once, a given number of times, or once in each of two lists.

use std::collections::BTreeMap;

use super::Encoder;
use crate::domain::IntVar;
use crate::learning::kernel::{Lit, Term};

impl Encoder {
    pub(super) fn distinct(&mut self, variables: &[IntVar], exempt: Option<i64>) {
        let mut takers = self.takers(variables);
        let may_repeat = exempt.is_some_and(|value| takers.remove(&value).is_some());
        if takers.len() < variables.len() && !may_repeat {
            return self.add(&[]);
        }
        let is_permutation = takers.len() == variables.len() && !may_repeat;
        for lits in takers.values() {
            self.kernel.add_at_most_one(lits);
            if is_permutation {
                self.add(lits);
            }
        }
        if !may_repeat {
            self.sums.groups.add(variables.iter().copied());
        }
        if is_permutation {
            self.sums.note_permutation(variables, takers.keys().map(|&value| i128::from(value)).sum());
        }
    }

    pub(super) fn count(&mut self, terms: &[IntVar], value: IntVar, times: IntVar) {
        if self.size(value) == 1 {
            return self.cardinality(terms, &[(self.kernel.trail.min(value.into()), times)]);
        }
        let mut sum = vec![(-1, times.into())];
        for &term in terms {
            let is_equal = self.kernel.new_flag();
            self.equation(is_equal, &[(1, term), (-1, value)], 0, true, false);
            self.equation(!is_equal, &[(1, term), (-1, value)], 0, false, false);
            sum.push((1, self.indicator(is_equal)));
        }
        self.add_equation(&sum, 0);
    }

    pub(super) fn cardinality(&mut self, terms: &[IntVar], counts: &[(i64, IntVar)]) {
        for &(value, times) in counts {
            let mut sum = vec![(-1, times.into())];
            for &term in terms {
                let is_equal = self.equals(term, value);
                sum.push((1, self.indicator(is_equal)));
            }
            self.add_equation(&sum, 0);
        }
        let place = *self.tally_places.entry(terms.to_vec()).or_insert(self.tallies.len());
        if place == self.tallies.len() {
            self.tallies.push((terms.to_vec(), BTreeMap::new()));
        }
        self.tallies[place].1.extend(counts.iter().copied());
    }

    /// The counts of different values in one list add up to its length, or less if it can have other values.
    pub(super) fn total_tallies(&mut self) {
        for (terms, counts) in std::mem::take(&mut self.tallies).into_iter().filter(|tally| tally.1.len() > 1)
        {
            let is_surely_counted = |term: &&IntVar| {
                let domain = self.domain(**term);
                domain.size() <= counts.len() as u64
                    && domain.values().all(|value| counts.contains_key(&(value + term.offset)))
            };
            let fewest = terms.iter().filter(is_surely_counted).count() as i128;
            let total =
                |sign: i64| counts.values().map(|&times| (sign, Term::from(times))).collect::<Vec<_>>();
            self.kernel.add_inequality(Lit::TRUE, &total(1), terms.len() as i128);
            self.kernel.add_inequality(Lit::TRUE, &total(-1), -fewest);
        }
    }

    pub(super) fn inverse(&mut self, variables: &[IntVar]) {
        let (forward, backward) = variables.split_at(variables.len() / 2);
        for (sources, targets) in [(forward, backward), (backward, forward)] {
            for (&source, index) in sources.iter().zip(0..) {
                for (value, lit) in self.literals(source) {
                    let twin = self.adopt(targets[value as usize], index, lit);
                    self.add(&[!lit, twin]);
                }
            }
        }
    }
}
