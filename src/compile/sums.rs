//! Sums that follow from the shape of a model, as a killer Sudoku's rule of 45 does.
//!
//! A permutation's sum is known, and so is that of a few that do not overlap. Taking away the known sums that lie
//! mostly inside them leaves a short equation over the variables that stick out or are left in.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::domain::IntVar;

/// The regions that are looked at, times the length of all the known sums, are no more than this.
const MAX_WORK: usize = 1 << 18;

/// Variables, by their indices, whose values add up to a total.
#[derive(Clone)]
pub(crate) struct Sum {
    pub variables: Vec<usize>,
    pub total: i128,
}

/// Weighted variables in ascending order, and their total.
pub(crate) type Equation = (Vec<(i64, usize)>, i128);

impl Sum {
    /// `None` if a variable occurs twice.
    pub fn new(views: impl Iterator<Item = IntVar>, mut total: i128) -> Option<Self> {
        let mut variables = Vec::new();
        for view in views {
            total -= i128::from(view.offset);
            variables.push(view.index());
        }
        variables.sort_unstable();
        variables.is_sorted_by(|first, second| first < second).then_some(Self { variables, total })
    }

    /// `None` unless the weights are all 1, or all -1.
    pub fn of_equation(terms: &[(i64, IntVar)], total: i128) -> Option<Self> {
        let sign = [1, -1].into_iter().find(|&sign| terms.iter().all(|term| term.0 == sign))?;
        Self::new(terms.iter().map(|term| term.1), i128::from(sign) * total)
    }
}

/// The sums that a model is known to have.
#[derive(Default)]
pub(crate) struct Sums {
    pub permutations: Vec<Sum>,
    pub parts: Vec<Sum>,
}

impl Sums {
    /// For each permutation its family, as the rows, the columns and the boxes are: no two of one family overlap.
    fn families(&self, variables: usize) -> Vec<u32> {
        let mut taken = vec![0u64; variables];
        let family = |permutation: &Sum| {
            let near = permutation.variables.iter().fold(0, |near, &variable| near | taken[variable]);
            let family = near.trailing_ones();
            permutation.variables.iter().for_each(|&variable| taken[variable] |= 1u64.unbounded_shl(family));
            family
        };
        self.permutations.iter().map(family).collect()
    }

    /// For each permutation, the others of its family that some part reaches into from it.
    fn neighbours(&self, variables: usize) -> Vec<BTreeSet<usize>> {
        let families = self.families(variables);
        let mut holders = vec![SmallVec::<[usize; 4]>::new(); variables];
        for (position, permutation) in
            self.permutations.iter().enumerate().filter(|own| families[own.0] < u64::BITS)
        {
            permutation.variables.iter().for_each(|&variable| holders[variable].push(position));
        }
        let mut neighbours = vec![BTreeSet::new(); self.permutations.len()];
        for part in &self.parts {
            let mut met =
                Vec::from_iter(part.variables.iter().flat_map(|&variable| &holders[variable]).copied());
            met.sort_unstable_by_key(|&position| (families[position], position));
            met.dedup();
            for pair in met.windows(2).filter(|pair| families[pair[0]] == families[pair[1]]) {
                neighbours[pair[0]].insert(pair[1]);
                neighbours[pair[1]].insert(pair[0]);
            }
        }
        neighbours
    }

    /// What is left of a region's sum when each part that lies mostly inside it is taken away. `weights` are all 0 before
    /// and after.
    fn remainder(&self, region: &[usize], weights: &mut [i64]) -> Equation {
        let mut touched = Vec::<usize>::with_capacity(weights.len().min(256));
        let mut total = 0;
        for &position in region {
            total += self.permutations[position].total;
            touched.extend(&self.permutations[position].variables);
        }
        touched.iter().for_each(|&variable| weights[variable] = 1);
        for part in &self.parts {
            let left_in = part.variables.iter().filter(|&&variable| weights[variable] == 1).count();
            if 2 * left_in > part.variables.len() {
                total -= part.total;
                part.variables.iter().for_each(|&variable| weights[variable] -= 1);
                touched.extend(&part.variables);
            }
        }
        let terms = touched.into_iter().map(|variable| (std::mem::take(&mut weights[variable]), variable));
        let mut terms = Vec::from_iter(terms.filter(|term| term.0 != 0));
        terms.sort_unstable_by_key(|term| term.1);
        // A region and the rest of the board leave the same equation, but for its sign.
        let sign = terms.first().map_or(1, |term| term.0.signum());
        terms.iter_mut().for_each(|term| term.0 *= sign);
        (terms, i128::from(sign) * total)
    }

    /// The equations that are shorter than a permutation. Regions grow by one neighbour at a time.
    pub fn implied(&self) -> BTreeSet<Equation> {
        let mut equations = BTreeSet::new();
        if self.parts.is_empty() || self.permutations.is_empty() {
            return equations;
        }
        let all = || self.parts.iter().chain(&self.permutations).flat_map(|sum| &sum.variables);
        let variables = all().max().map_or(0, |last| last + 1);
        let max_regions = MAX_WORK / all().count().max(1);
        let neighbours = self.neighbours(variables);
        let mut weights = vec![0; variables];
        let mut regions = Vec::from_iter(
            (0..self.permutations.len()).map(|only| SmallVec::<[usize; 9]>::from_elem(only, 1)),
        );
        let mut seen = FxHashSet::default();
        for position in 0..max_regions {
            let Some(region) = regions.get(position).cloned() else { break };
            let equation = self.remainder(&region, &mut weights);
            if region.iter().any(|&member| equation.0.len() < self.permutations[member].variables.len()) {
                equations.insert(equation);
            }
            for &next in region.iter().flat_map(|&member| &neighbours[member]) {
                if let (Err(place), true) = (region.binary_search(&next), regions.len() < max_regions) {
                    let mut larger = region.clone();
                    larger.insert(place, next);
                    if seen.insert(larger.clone()) {
                        regions.push(larger);
                    }
                }
            }
        }
        equations
    }
}
