//! Which variables differ, whatever constraint says so, and the groups in which all do.

use fixedbitset::FixedBitSet;

use crate::compile::ConflictGraph;

/// The search for cliques that nobody has stated ends after this many tries for each variable.
const TRIES_PER_VARIABLE: usize = 4;

/// For each variable, those whose values start alike and have no gaps, and that never have its value.
pub(super) struct Differences(Vec<FixedBitSet>);

impl Differences {
    pub fn of(graph: &ConflictGraph) -> Self {
        let pairs = &graph.pairs;
        let count = pairs.variable_count();
        let starts = Vec::from_iter((0..count).map(|variable| pairs.start_of_run(variable)));
        let mut differ = vec![FixedBitSet::with_capacity(count); count];
        for one in (0..count).filter(|&one| starts[one].is_some()) {
            // Another variable that differs is in conflict already on their first values.
            let others = graph.conflicts[pairs.of(one).start].ones().map(|pair| pairs.variable(pair));
            for other in others.filter(|&other| other > one && starts[other] == starts[one]) {
                if pairs.of(one).zip(pairs.of(other)).all(|(own, theirs)| graph.conflicts[own][theirs]) {
                    differ[one].insert(other);
                    differ[other].insert(one);
                }
            }
        }
        Self(differ)
    }

    pub fn is_clique(&self, variables: &[usize]) -> bool {
        crate::model::pairs(variables).all(|(one, other)| self.0[one][other])
    }

    /// Grows a clique from `candidates`, each time by the one that leaves the most of them.
    fn grow(&self, clique: &mut Vec<usize>, mut candidates: FixedBitSet) {
        while let Some(next) =
            candidates.ones().rev().max_by_key(|&variable| self.0[variable].intersection_count(&candidates))
        {
            clique.push(next);
            candidates.intersect_with(&self.0[next]);
        }
    }

    /// Cuts variables into few cliques.
    pub fn partition(&self, variables: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut left = FixedBitSet::with_capacity(self.0.len());
        left.extend(variables);
        let mut cliques = Vec::new();
        while !left.is_clear() {
            let mut clique = Vec::new();
            self.grow(&mut clique, left.clone());
            clique.iter().for_each(|&variable| left.remove(variable));
            cliques.push(clique);
        }
        cliques
    }

    /// Further cliques with a variable for each of their values, each through a difference that no `known` one has.
    pub fn permutations(&self, known: &[Vec<usize>], ranks: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
        let mut unexplained = self.0.clone();
        let explain = |unexplained: &mut [FixedBitSet], clique: &[usize]| {
            for (one, other) in crate::model::pairs(clique) {
                unexplained[one].remove(other);
                unexplained[other].remove(one);
            }
        };
        known.iter().for_each(|clique| explain(&mut unexplained, clique));
        let mut found = Vec::new();
        for one in 0..self.0.len() {
            for _ in 0..TRIES_PER_VARIABLE {
                let Some(other) = unexplained[one].minimum() else { break };
                let mut clique = vec![one, other];
                let candidates = &self.0[one] & &self.0[other];
                if candidates.count_ones(..) + 2 >= ranks(one) {
                    self.grow(&mut clique, candidates);
                }
                let is_full = clique.iter().map(|&variable| ranks(variable)).max() == Some(clique.len());
                explain(&mut unexplained, if is_full { &clique } else { &clique[..2] });
                if is_full && clique.len() > 2 {
                    found.push(clique);
                }
            }
        }
        found
    }
}
