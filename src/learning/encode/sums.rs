//! Sums that follow from the shape of a model, as a killer Sudoku's rule of 45 does.
//!
//! A permutation's sum is known, and so is that of a few that do not overlap. Taking away the known sums that lie
//! mostly inside them leaves a short equation over the variables that stick out or are left in.

use std::collections::{BTreeMap, BTreeSet};

use super::Encoder;
use super::combinations::sets_with_sum;
use crate::domain::IntVar;
use crate::learning::kernel::Lit;
use crate::model::pairs;

/// The regions that are looked at, times the length of all the known sums, are no more than this.
const MAX_WORK: usize = 1 << 19;

/// A sum of more variables than this is not listed as sets.
const MAX_COMBINED: usize = 9;

/// Variables, by their places in the store, whose values add up to a total.
#[derive(Clone)]
struct Sum {
    variables: Vec<u32>,
    total: i128,
}

impl Sum {
    /// `None` if a variable occurs twice.
    fn new(views: impl Iterator<Item = IntVar>, mut total: i128) -> Option<Self> {
        let mut variables = Vec::new();
        for view in views {
            total -= i128::from(view.offset);
            variables.push(view.id);
        }
        variables.sort_unstable();
        variables.is_sorted_by(|first, second| first < second).then_some(Self { variables, total })
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.variables.iter().filter(|variable| other.variables.binary_search(variable).is_ok()).count()
    }
}

#[derive(Default)]
pub(super) struct Sums {
    permutations: Vec<Sum>,
    parts: Vec<Sum>,
    /// Those of them that were stated as equations.
    equations: Vec<Sum>,
    /// The all-different groups that each variable is in.
    groups: BTreeMap<u32, Vec<usize>>,
    group_count: usize,
}

impl Sums {
    pub fn note_permutation(&mut self, views: &[IntVar], total: i128) {
        self.permutations.extend(Sum::new(views.iter().copied(), total));
    }

    pub fn note_equation(&mut self, terms: &[(i64, IntVar)], total: i128) {
        for sign in [1, -1] {
            if terms.iter().all(|term| term.0 == sign) {
                let sum = Sum::new(terms.iter().map(|term| term.1), i128::from(sign) * total);
                self.equations.extend(sum.clone());
                self.parts.extend(sum);
            }
        }
    }

    pub fn note_part(&mut self, views: &[IntVar], total: i128) {
        self.parts.extend(Sum::new(views.iter().copied(), total));
    }

    pub fn note_distinct(&mut self, views: &[IntVar]) {
        for view in views.iter().filter(|view| view.offset == 0) {
            self.groups.entry(view.id).or_default().push(self.group_count);
        }
        self.group_count += 1;
    }

    fn all_differ(&self, variables: &[u32]) -> bool {
        let groups = |variable: u32| self.groups.get(&variable).map_or(&[][..], Vec::as_slice);
        let differ = |(first, second)| groups(first).iter().any(|group| groups(second).contains(group));
        pairs(variables).all(differ)
    }

    /// What is left of a region's sum when each part that lies mostly inside it is taken away.
    fn remainder(&self, region: &Sum) -> (BTreeMap<u32, i64>, i128) {
        let mut weights: BTreeMap<u32, i64> =
            region.variables.iter().map(|&variable| (variable, 1)).collect();
        let mut total = region.total;
        for part in &self.parts {
            let left_in = part.variables.iter().filter(|variable| weights.get(variable) == Some(&1)).count();
            if 2 * left_in > part.variables.len() {
                total -= part.total;
                for &variable in &part.variables {
                    *weights.entry(variable).or_insert(0) -= 1;
                }
            }
        }
        weights.retain(|_, weight| *weight != 0);
        (weights, total)
    }

    /// Regions grow by one permutation at a time, and only by one that some part reaches into.
    fn remainders(&self) -> BTreeSet<(BTreeMap<u32, i64>, i128)> {
        let (mut equations, mut seen) = (BTreeSet::new(), BTreeSet::new());
        if self.parts.is_empty() {
            return equations;
        }
        let longest = self.permutations.iter().map(|sum| sum.variables.len()).max().unwrap_or(0);
        let mut regions: Vec<Sum> = self.permutations.clone();
        let size: usize = self.parts.iter().chain(&self.permutations).map(|sum| sum.variables.len()).sum();
        let max_regions = MAX_WORK / size.max(1);
        for position in 0..max_regions {
            let Some(region) = regions.get(position).cloned() else { break };
            let (weights, total) = self.remainder(&region);
            if weights.len() < longest.min(region.variables.len()) {
                equations.insert((weights, total));
            }
            let crossing: Vec<&Sum> =
                self.parts.iter().filter(|part| part.shared_with(&region) > 0).collect();
            for next in self.permutations.iter().filter(|next| next.shared_with(&region) == 0) {
                if regions.len() < max_regions && crossing.iter().any(|part| part.shared_with(next) > 0) {
                    let mut variables = [&region.variables[..], &next.variables].concat();
                    variables.sort_unstable();
                    if seen.insert(variables.clone()) {
                        regions.push(Sum { variables, total: region.total + next.total });
                    }
                }
            }
        }
        equations
    }
}

impl Encoder {
    pub(super) fn derive_sums(&mut self) {
        for (weights, total) in self.sums.remainders() {
            let term = |(variable, weight): (u32, i64)| (weight, IntVar::at(variable as usize));
            let terms: Vec<_> = weights.into_iter().map(term).collect();
            self.sums.note_equation(&terms, total);
            self.equation(Lit::TRUE, &terms, total, true, true);
        }
        for Sum { variables, total } in std::mem::take(&mut self.sums.equations) {
            let views: Vec<IntVar> =
                variables.iter().map(|&variable| IntVar::at(variable as usize)).collect();
            if (3..=MAX_COMBINED).contains(&views.len())
                && views.iter().all(|&view| self.is_small(view))
                && self.sums.all_differ(&variables)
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
