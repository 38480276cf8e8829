//! The graph of the variables that must differ. A clique of it needs as many values as it has variables, and a greedy
//! assignment shows how many are enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Shape;
use crate::domain::IntVar;
use crate::model::Model;

/// How many variables a clique is grown from.
const CLIQUE_STARTS: usize = 100;
/// The pairs of a longer all-different are left out.
const MAX_DISTINCT: usize = 100;

pub(super) struct Differences {
    /// Those of each variable, ascending.
    neighbours: Vec<Vec<usize>>,
    /// Whether the model has no other rule.
    pub is_whole_model: bool,
}

impl Model {
    /// A large set of variables of which each two are required to differ. It is found greedily, so there may be a larger.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let guests = model.int_vars("table", 4, 1..=4);
    /// for (one, other) in [(0, 1), (1, 2), (2, 3), (1, 3)] {
    ///     model.require(guests[one].ne(guests[other]));
    /// }
    /// assert_eq!(model.clique().len(), 3);
    /// ```
    pub fn clique(&self) -> Vec<IntVar> {
        Differences::of(self).large_clique().into_iter().map(|index| self.variables.handle(index)).collect()
    }
}

impl Differences {
    pub fn of(model: &Model) -> Self {
        let mut neighbours = vec![Vec::new(); model.variables.len()];
        let mut is_whole_model = true;
        let mut join = |one: IntVar, other: IntVar| {
            let is_plain = one.offset == other.offset
                && one.id != other.id
                && model.variables.owns(one)
                && model.variables.owns(other);
            if is_plain {
                neighbours[one.index()].push(other.index());
                neighbours[other.index()].push(one.index());
            }
            is_plain
        };
        for constraint in model.constraints.iter() {
            constraint.visit_shapes(&mut |_, shape| match shape {
                Shape::Differ(one, other) => is_whole_model &= join(one, other),
                Shape::Distinct(views) if views.len() <= MAX_DISTINCT => {
                    for (position, one) in views.iter().enumerate() {
                        for other in views.iter().take(position) {
                            is_whole_model &= join(one, other);
                        }
                    }
                }
                _ => is_whole_model = false,
            });
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self { neighbours, is_whole_model }
    }

    fn degree(&self, variable: usize) -> usize {
        self.neighbours[variable].len()
    }

    /// The largest of the cliques grown from the variables of highest degree.
    pub fn large_clique(&self) -> Vec<usize> {
        let mut starts: Vec<usize> = (0..self.neighbours.len()).collect();
        starts.sort_by_key(|&variable| Reverse(self.degree(variable)));
        let mut best = Vec::new();
        for start in starts.into_iter().take(CLIQUE_STARTS) {
            let mut clique = vec![start];
            let mut candidates = self.neighbours[start].clone();
            while clique.len() + candidates.len() > best.len()
                && let Some(&next) = candidates.iter().max_by_key(|&&variable| self.degree(variable))
            {
                clique.push(next);
                candidates.retain(|variable| self.neighbours[next].binary_search(variable).is_ok());
            }
            if clique.len() > best.len() {
                best = clique;
            }
        }
        best
    }

    /// Each variable with the rank of a value, from 1, in the order of Brélaz's DSATUR: after `first`, the variable that
    /// sees the most values takes the lowest that it does not see.
    pub fn greedy_assignment(&self, first: &[usize]) -> Vec<(usize, usize)> {
        let variables = self.neighbours.len();
        let mut seen: Vec<Vec<usize>> = vec![Vec::new(); variables];
        let mut waiting: BinaryHeap<_> =
            (0..variables).map(|variable| (0, self.degree(variable), variable)).collect();
        let mut first = first.iter().copied();
        let mut done = vec![false; variables];
        let mut assignment = Vec::new();
        while let Some(variable) = first.next().or_else(|| waiting.pop().map(|(_, _, variable)| variable)) {
            if std::mem::replace(&mut done[variable], true) {
                continue;
            }
            let rank = 1 + seen[variable].iter().zip(1..).take_while(|&(&seen, next)| seen == next).count();
            assignment.push((variable, rank));
            for &other in self.neighbours[variable].iter().filter(|&&other| !done[other]) {
                if let Err(position) = seen[other].binary_search(&rank) {
                    seen[other].insert(position, rank);
                    waiting.push((seen[other].len(), self.degree(other), other));
                }
            }
        }
        assignment
    }
}
