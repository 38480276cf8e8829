//! Sums that follow from the shape of a model, as a killer Sudoku's rule of 45 does.
//!
//! A permutation's sum is known, and so is that of a few that do not overlap. Taking away the known sums that lie
//! mostly inside them leaves a short equation over the variables that stick out or are left in.

use std::collections::{BTreeMap, BTreeSet};

use super::Encoder;
use crate::domain::IntVar;
use crate::learning::kernel::{Lit, Term};

/// The regions that are looked at, times the length of all the known sums, are no more than this.
const MAX_WORK: usize = 1 << 19;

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
}

impl Sums {
    pub fn note_permutation(&mut self, views: &[IntVar], total: i128) {
        self.permutations.extend(Sum::new(views.iter().copied(), total));
    }

    pub fn note_equation(&mut self, terms: &[(i64, IntVar)], total: i128) {
        for sign in [1, -1] {
            if terms.iter().all(|term| term.0 == sign) {
                self.parts.extend(Sum::new(terms.iter().map(|term| term.1), i128::from(sign) * total));
            }
        }
    }

    /// Notes an automaton, unfolded into layers of `(from, to, value)`, if all its words have one sum.
    pub fn note_words(&mut self, views: &[IntVar], layers: &[Vec<(usize, usize, i64)>]) {
        let mut reached: BTreeMap<usize, i128> = layers[0].iter().map(|step| (step.0, 0)).collect();
        for layer in layers {
            let before = std::mem::take(&mut reached);
            for &(from, to, value) in layer {
                let sum = before[&from] + i128::from(value);
                if *reached.entry(to).or_insert(sum) != sum {
                    return;
                }
            }
        }
        if let [total] = Vec::from_iter(reached.into_values().collect::<BTreeSet<_>>())[..] {
            self.parts.extend(Sum::new(views.iter().copied(), total));
        }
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
    fn equations(&self) -> BTreeSet<(BTreeMap<u32, i64>, i128)> {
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
        for (weights, total) in self.sums.equations() {
            let term = |(variable, weight): (u32, i64)| (weight, Term::from(IntVar::at(variable as usize)));
            self.add_equation(Lit::TRUE, &weights.into_iter().map(term).collect::<Vec<_>>(), total);
        }
    }
}
