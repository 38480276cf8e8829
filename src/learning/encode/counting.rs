//! How often values occur: at most once, a given number of times, or once in each of two lists.

use std::collections::BTreeMap;

use super::Encoder;
use crate::domain::{Domain, IntVar};
use crate::learning::kernel::{Lit, Term};

impl Encoder {
    pub(super) fn distinct(&mut self, variables: &[IntVar], exempt: Option<i64>) {
        let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
        for &view in variables {
            for (value, lit) in self.literals(view) {
                takers.entry(value).or_default().push(lit);
            }
        }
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
            self.sums.note_distinct(variables);
        }
        if is_permutation {
            self.sums.note_permutation(variables, takers.keys().map(|&value| i128::from(value)).sum());
        }
    }

    pub(super) fn count(&mut self, terms: &[IntVar], value: IntVar, times: IntVar) {
        let mut sum = vec![(-1, times.into())];
        for &term in terms {
            let is_equal = if self.size(value) == 1 {
                self.equals(term, self.kernel.trail.min(value.into()))
            } else {
                let flag = self.kernel.new_flag();
                self.equation(flag, &[(1, term), (-1, value)], 0, true, false);
                self.equation(!flag, &[(1, term), (-1, value)], 0, false, false);
                flag
            };
            sum.push((1, self.indicator(is_equal)));
        }
        self.add_equation(Lit::TRUE, &sum, 0);
    }

    pub(super) fn cardinality(&mut self, terms: &[IntVar], counts: &[(i64, IntVar)]) {
        for &(value, times) in counts {
            let mut sum = vec![(-1, times.into())];
            for &term in terms {
                let is_equal = self.equals(term, value);
                sum.push((1, self.indicator(is_equal)));
            }
            self.add_equation(Lit::TRUE, &sum, 0);
        }
        let counted: Domain = counts.iter().map(|&(value, _)| value).collect();
        let is_surely_counted = |term: &&IntVar| {
            let domain = self.domain(**term);
            domain.size() <= counted.size()
                && domain.values().all(|value| counted.contains(value + term.offset))
        };
        let fewest = terms.iter().filter(is_surely_counted).count() as i128;
        let total =
            |sign: i64| counts.iter().map(|&(_, times)| (sign, Term::from(times))).collect::<Vec<_>>();
        self.kernel.add_inequality(Lit::TRUE, &total(1), terms.len() as i128);
        self.kernel.add_inequality(Lit::TRUE, &total(-1), -fewest);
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
