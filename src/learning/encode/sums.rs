//! States the sums that follow from a model's shape, and makes a sum over different values a choice among sets.

use std::collections::BTreeSet;

use super::Encoder;
use crate::compile::{self, Groups, MAX_COMBINED, Sum, sets_with_sum};
use crate::domain::IntVar;
use crate::learning::kernel::Lit;

#[derive(Default)]
pub(super) struct Sums {
    known: compile::Sums,
    /// Those of the parts that were stated as equations.
    equations: Vec<Sum>,
    pub groups: Groups,
}

impl Sums {
    pub fn note_permutation(&mut self, views: &[IntVar], total: i128) {
        self.known.permutations.extend(Sum::new(views.iter().copied(), total));
    }

    pub fn note_equation(&mut self, terms: &[(i64, IntVar)], total: i128) {
        let sum = Sum::of_equation(terms, total);
        self.equations.extend(sum.clone());
        self.known.parts.extend(sum);
    }

    pub fn note_part(&mut self, views: &[IntVar], total: i128) {
        self.known.parts.extend(Sum::new(views.iter().copied(), total));
    }
}

impl Encoder {
    pub(super) fn derive_sums(&mut self) {
        for (terms, total) in self.sums.known.implied() {
            let terms =
                Vec::from_iter(terms.into_iter().map(|(weight, variable)| (weight, IntVar::at(variable))));
            self.sums.note_equation(&terms, total);
            self.equation(Lit::TRUE, &terms, total, true, true);
        }
        for Sum { variables, total } in std::mem::take(&mut self.sums.equations) {
            let views = Vec::from_iter(variables.iter().copied().map(IntVar::at));
            if (3..=MAX_COMBINED).contains(&views.len())
                && views.iter().all(|&view| self.is_small(view))
                && self.sums.groups.all_differ(&variables)
            {
                let values: BTreeSet<i64> =
                    views.iter().flat_map(|&view| self.domain(view).values()).collect();
                if let Some(sets) = sets_with_sum(&Vec::from_iter(values), views.len(), total) {
                    self.combination(&views, &sets);
                }
            }
        }
    }
}
