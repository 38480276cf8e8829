//! Why the chosen nodes cannot be connected: the cut that separates two of them, or that leaves one too little room.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::Adjacency;
use super::connected::{State, measure};
use crate::domain::IntVar;
use crate::propagation::Explanation;

struct Scene<'a, 'b> {
    graph: &'a Adjacency,
    nodes: &'a [IntVar],
    states: Vec<State>,
    explanation: &'a mut Explanation<'b>,
}

/// The nodes that one chosen node reaches.
struct Component {
    members: Vec<usize>,
    /// The one that was chosen first.
    oldest: usize,
}

pub(super) fn explain(
    graph: &Adjacency,
    nodes: &[IntVar],
    size: Option<IntVar>,
    explanation: &mut Explanation,
) {
    let states = nodes.iter().map(|&node| State::of(explanation.bounds(node))).collect();
    let mut scene = Scene { graph, nodes, states, explanation };
    let mut components = scene.components();
    let Some(smallest) = (0..components.len()).min_by_key(|&at| components[at].members.len()) else { return };
    let inner = components.swap_remove(smallest);
    match (scene.oldest(components.iter().map(|component| component.oldest)), size) {
        (_, Some(size)) if scene.explanation.bounds(size).0 > inner.members.len() as i64 => {
            scene.explanation.blame_at_least(size, inner.members.len() as i64 + 1);
            scene.blame_chosen([inner.oldest]);
            scene.blame_left_out(&scene.boundary(inner.members));
        }
        (Some(outer), _) => scene.blame_separator(inner, outer),
        (None, Some(size)) => scene.blame_distance(inner.oldest, size),
        (None, None) => {}
    }
}

impl Scene<'_, '_> {
    fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&node| self.states[node] == State::In)
    }

    fn oldest(&self, nodes: impl Iterator<Item = usize>) -> Option<usize> {
        self.explanation.oldest(nodes, |&node| self.nodes[node])
    }

    fn flood(&self, first: usize, seen: &mut FixedBitSet, enters: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut members, mut next) = (vec![first], 0);
        seen.insert(first);
        while let Some(&node) = members.get(next) {
            members.extend(self.graph.arcs(node).map(|arc| arc.0).filter(|&to| enters(to) && !seen.put(to)));
            next += 1;
        }
        members
    }

    fn components(&self) -> Vec<Component> {
        let (mut seen, mut components) = (FixedBitSet::with_capacity(self.nodes.len()), Vec::new());
        for first in self.chosen() {
            if !seen[first] {
                let members = self.flood(first, &mut seen, |node| self.states[node] != State::Out);
                let chosen = members.iter().copied().filter(|&node| self.states[node] == State::In);
                components.push(Component { oldest: self.oldest(chosen).unwrap_or(first), members });
            }
        }
        components
    }

    fn boundary(&self, members: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut boundary = FixedBitSet::with_capacity(self.nodes.len());
        let neighbours = members.into_iter().flat_map(|node| self.graph.arcs(node)).map(|arc| arc.0);
        boundary.extend(neighbours.filter(|&node| self.states[node] == State::Out));
        boundary
    }

    fn blame_chosen(&mut self, nodes: impl IntoIterator<Item = usize>) {
        for node in nodes {
            self.explanation.blame_at_least(self.nodes[node], 1);
        }
    }

    fn blame_left_out(&mut self, nodes: &FixedBitSet) {
        for node in nodes.ones() {
            self.explanation.blame_at_most(self.nodes[node], 0);
        }
    }

    /// Of a component's boundary, only what faces the other node is needed.
    fn blame_separator(&mut self, inner: Component, outer: usize) {
        let (mut cut, mut seen) =
            (self.boundary(inner.members), FixedBitSet::with_capacity(self.nodes.len()));
        self.flood(outer, &mut seen, |node| !cut[node]);
        cut = cut.ones().filter(|&node| self.graph.arcs(node).any(|arc| seen[arc.0])).collect();
        self.blame_chosen([inner.oldest, outer]);
        self.blame_left_out(&cut);
    }

    /// A chosen node is too far from the root. The other chosen ones are blamed only if the distance alone is too short.
    fn blame_distance(&mut self, root: usize, size: IntVar) {
        let (most, chosen) = (self.explanation.bounds(size).1, Vec::from_iter(self.chosen()));
        let (mut costs, mut frontier) = (Vec::new(), VecDeque::new());
        let unchosen = self.states.iter().map(|&state| if state == State::Out { state } else { State::Open });
        for (states, counted) in [(unchosen.collect(), &[root][..]), (self.states.clone(), &chosen)] {
            let budget = most - counted.len() as i64;
            measure(self.graph, &states, (root, budget), &mut costs, &mut frontier);
            if let Some(far) = self.oldest(self.chosen().filter(|&node| costs[node] == u32::MAX)) {
                let within = (0..costs.len()).filter(|&node| i64::from(costs[node]) < budget);
                let walls = self.boundary(within.filter(|&node| costs[node] != u32::MAX));
                self.explanation.blame_at_most(size, most);
                self.blame_chosen(counted.iter().copied().chain([far]));
                return self.blame_left_out(&walls);
            }
        }
    }
}
