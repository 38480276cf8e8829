//! Why some edges and sizes cannot be a division into regions: a region too large, too confined, or with a border inside.

use rustc_hash::FxHashMap;

use super::Adjacency;
use crate::domain::IntVar;
use crate::propagation::Explanation;

#[derive(Clone, Copy)]
pub(super) struct Division<'a> {
    pub graph: &'a Adjacency,
    pub sizes: &'a [IntVar],
    pub links: &'a [IntVar],
}

impl Division<'_> {
    /// Blames what is wrong at the node, or after the nodes the edge, at a position, and tells whether anything is.
    pub fn blame(&self, position: usize, explanation: &mut Explanation) -> bool {
        let mut nodes = [position; 2];
        if let Some(edge) = position.checked_sub(self.sizes.len()) {
            if self.blame_detour(edge, explanation) {
                return true;
            }
            nodes = self.graph.edges()[edge].into();
        }
        nodes
            .into_iter()
            .any(|node| self.blame_excess(node, explanation) || self.blame_confinement(node, explanation))
    }

    /// The nodes that `enters` lets a search from `first` reach, up to `limit`, each with the node and edge before it.
    fn spread(&self, first: usize, limit: i64, enters: impl Fn(usize, usize) -> bool) -> Tree {
        let mut tree = Tree { nodes: vec![first], before: FxHashMap::from_iter([(first, None)]) };
        let mut next = 0;
        while let Some(&node) = tree.nodes.get(next) {
            for (to, edge) in self.graph.arcs(node) {
                if (tree.nodes.len() as i64) < limit && !tree.before.contains_key(&to) && enters(to, edge) {
                    tree.before.insert(to, Some((node, edge)));
                    tree.nodes.push(to);
                }
            }
            next += 1;
        }
        tree
    }

    /// Blames the chosen edges that lead round one that is not chosen, if there are any.
    fn blame_detour(&self, edge: usize, explanation: &mut Explanation) -> bool {
        let (a, b) = self.graph.edges()[edge];
        if explanation.bounds(self.links[edge]).1 == 1 {
            return false;
        }
        let tree = self.spread(a, i64::MAX, |_, edge| explanation.bounds(self.links[edge]).0 == 1);
        let Some(&last) = tree.before.get(&b) else { return false };
        explanation.blame_at_most(self.links[edge], 0);
        for (_, edge) in std::iter::successors(last, |(node, _)| tree.before[node]) {
            explanation.blame_at_least(self.links[edge], 1);
        }
        true
    }

    /// Blames the edges that join a node to more than its size allows, if they do.
    fn blame_excess(&self, node: usize, explanation: &mut Explanation) -> bool {
        let most = explanation.bounds(self.sizes[node]).1;
        let tree = self.spread(node, most + 1, |_, edge| explanation.bounds(self.links[edge]).0 == 1);
        let is_excess = tree.nodes.len() as i64 > most;
        if is_excess {
            explanation.blame_at_most(self.sizes[node], most);
            for (_, edge) in tree.nodes.iter().filter_map(|node| tree.before[node]) {
                explanation.blame_at_least(self.links[edge], 1);
            }
        }
        is_excess
    }

    /// Blames the cut around a node's room, if that is less than its size needs.
    fn blame_confinement(&self, node: usize, explanation: &mut Explanation) -> bool {
        let (least, most) = explanation.bounds(self.sizes[node]);
        let tree = self.spread(node, least, |to, edge| {
            let (min, max) = explanation.bounds(self.sizes[to]);
            explanation.bounds(self.links[edge]).1 == 1 && min <= most && max >= least
        });
        if tree.nodes.len() as i64 >= least {
            return false;
        }
        let mut needed = tree.nodes.len() as i64 + 1;
        let cut = tree.nodes.iter().flat_map(|&node| self.graph.arcs(node));
        for (to, edge) in cut.filter(|arc| !tree.before.contains_key(&arc.0)) {
            let max = explanation.bounds(self.sizes[to]).1;
            if explanation.bounds(self.links[edge]).1 == 0 {
                explanation.blame_at_most(self.links[edge], 0);
            } else if max < least {
                needed = needed.max(max + 1);
                explanation.blame_at_most(self.sizes[to], needed - 1);
            } else {
                explanation.blame_at_least(self.sizes[to], most + 1);
                explanation.blame_at_most(self.sizes[node], most);
            }
        }
        explanation.blame_at_least(self.sizes[node], needed);
        true
    }
}

struct Tree {
    nodes: Vec<usize>,
    before: FxHashMap<usize, Option<(usize, usize)>>,
}
