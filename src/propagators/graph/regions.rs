//! The chosen edges divide the nodes into regions, and each node has the size of its region.
//!
//! A *group* is what the chosen edges join so far. It may not outgrow its size, must have room to reach it, and takes
//! an exit without which it has none. Something else must make joined nodes' sizes equal. A call looks at each group
//! that is not closed, and at as many nodes around it as it lacks.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Adjacency, Positions, Visited};
use crate::domain::IntVar;
use crate::propagation::{
    Builder, Conflict, Cost, Event, Explanation, Propagator, Slot, Status, Store, Watches,
};

/// A group with more exits than this hardly ever depends on one.
const MAX_TESTED_EXITS: usize = 3;

#[derive(Clone)]
pub(crate) struct Regions {
    graph: Arc<Adjacency>,
    /// The nodes' sizes, and then the edges.
    terms: Arc<[IntVar]>,
    positions: Arc<Positions>,
    /// The first `open` of these nodes are in groups that are not closed.
    order: Vec<u32>,
    open: Slot,
    /// The open nodes, group by group, and where each one's group is in that list.
    members: Vec<usize>,
    groups: Vec<Range<u32>>,
    is_closed: Vec<bool>,
    exits: Vec<(usize, usize)>,
    visited: Visited,
    room: Vec<usize>,
}

impl Regions {
    pub fn new(builder: &mut Builder, graph: &Arc<Adjacency>, terms: &[IntVar]) -> Self {
        let nodes = graph.nodes();
        Self {
            graph: Arc::clone(graph),
            terms: terms.into(),
            positions: Arc::new(Positions::new(terms)),
            order: (0..nodes as u32).collect(),
            open: builder.slot(nodes as u64),
            members: Vec::new(),
            groups: vec![0..0; nodes],
            is_closed: vec![false; nodes],
            exits: Vec::new(),
            visited: Visited::new(nodes),
            room: Vec::new(),
        }
    }

    fn link(&self, edge: usize) -> IntVar {
        self.terms[self.graph.nodes() + edge]
    }

    fn find_groups(&mut self, store: &Store, open: usize) {
        let links = &self.terms[self.graph.nodes()..];
        self.visited.clear();
        self.members.clear();
        for first in self.order[..open].iter().map(|&node| node as usize) {
            let (start, mut next) = (self.members.len(), self.members.len());
            self.members.extend(self.visited.insert(first).then_some(first));
            while let Some(&node) = self.members.get(next) {
                let joined = self.graph.arcs(node).filter(|arc| store.min(links[arc.1]) == 1);
                self.members.extend(joined.map(|arc| arc.0).filter(|&to| self.visited.insert(to)));
                next += 1;
            }
            for &node in &self.members[start..] {
                self.groups[node] = start as u32..next as u32;
            }
        }
    }

    /// Whether a node can reach as many as its size needs, without the edge `barred`.
    fn has_room(&mut self, store: &Store, first: usize, barred: usize) -> bool {
        let ((least, most), links) = (store.bounds(self.terms[first]), &self.terms[self.graph.nodes()..]);
        self.visited.clear();
        self.visited.insert(first);
        self.room.clear();
        self.room.push(first);
        let mut next = 0;
        while let Some(&node) = self.room.get(next).filter(|_| (self.room.len() as i64) < least) {
            for (to, edge) in self.graph.arcs(node) {
                let (min, max) = store.bounds(self.terms[to]);
                if edge != barred
                    && store.max(links[edge]) == 1
                    && min <= most
                    && max >= least
                    && self.visited.insert(to)
                {
                    self.room.push(to);
                }
            }
            next += 1;
        }
        self.room.len() as i64 >= least
    }

    /// Applies the rules to one group, and tells whether it is closed.
    fn settle(&mut self, store: &mut Store, group: Range<u32>) -> Result<bool, Conflict> {
        let (first, count) = (self.members[group.start as usize], group.len() as i64);
        let size = self.terms[first];
        store.set_min(size, count)?;
        self.exits.clear();
        for &node in &self.members[group.start as usize..group.end as usize] {
            for (to, edge) in self.graph.arcs(node) {
                let link = self.link(edge);
                if !self.is_closed[to] && self.groups[to] == group {
                    store.set_min(link, 1)?;
                } else if !store.is_fixed(link) && count + self.groups[to].len() as i64 > store.max(size) {
                    store.set_max(link, 0)?;
                } else if store.max(link) == 1 {
                    self.exits.push((node, edge));
                }
            }
        }
        if self.exits.is_empty() {
            return store.set_max(size, count).map(|()| true);
        }
        if store.min(size) == count {
            return Ok(false);
        }
        if self.exits.len() > MAX_TESTED_EXITS {
            return if self.has_room(store, first, usize::MAX) {
                Ok(false)
            } else {
                store.set_max(size, store.min(size) - 1).map(|()| false)
            };
        }
        for place in 0..self.exits.len() {
            let (node, edge) = self.exits[place];
            if !self.has_room(store, node, edge) {
                store.set_min(self.link(edge), 1)?;
            }
        }
        Ok(false)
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
        let tree = self.spread(a, i64::MAX, |_, edge| explanation.bounds(self.link(edge)).0 == 1);
        let Some(&last) = tree.before.get(&b).filter(|_| explanation.bounds(self.link(edge)).1 == 0) else {
            return false;
        };
        explanation.blame_at_most(self.link(edge), 0);
        for (_, edge) in std::iter::successors(last, |(node, _)| tree.before[node]) {
            explanation.blame_at_least(self.link(edge), 1);
        }
        true
    }

    /// Blames the edges that join a node to more than its size allows, if they do.
    fn blame_excess(&self, node: usize, explanation: &mut Explanation) -> bool {
        let most = explanation.bounds(self.terms[node]).1;
        let tree = self.spread(node, most + 1, |_, edge| explanation.bounds(self.link(edge)).0 == 1);
        let is_excess = tree.nodes.len() as i64 > most;
        if is_excess {
            explanation.blame_at_most(self.terms[node], most);
            for (_, edge) in tree.nodes.iter().filter_map(|node| tree.before[node]) {
                explanation.blame_at_least(self.link(edge), 1);
            }
        }
        is_excess
    }

    /// Blames the cut around a node's room, if that is less than its size needs.
    fn blame_confinement(&self, node: usize, explanation: &mut Explanation) -> bool {
        let (least, most) = explanation.bounds(self.terms[node]);
        let tree = self.spread(node, least, |to, edge| {
            let (min, max) = explanation.bounds(self.terms[to]);
            explanation.bounds(self.link(edge)).1 == 1 && min <= most && max >= least
        });
        if tree.nodes.len() as i64 >= least {
            return false;
        }
        let mut needed = tree.nodes.len() as i64 + 1;
        let cut = tree.nodes.iter().flat_map(|&node| self.graph.arcs(node));
        for (to, edge) in cut.filter(|arc| !tree.before.contains_key(&arc.0)) {
            let max = explanation.bounds(self.terms[to]).1;
            if explanation.bounds(self.link(edge)).1 == 0 {
                explanation.blame_at_most(self.link(edge), 0);
            } else if max < least {
                needed = needed.max(max + 1);
                explanation.blame_at_most(self.terms[to], needed - 1);
            } else {
                explanation.blame_at_least(self.terms[to], most + 1);
                explanation.blame_at_most(self.terms[node], most);
            }
        }
        explanation.blame_at_least(self.terms[node], needed);
        true
    }
}

struct Tree {
    nodes: Vec<usize>,
    before: FxHashMap<usize, Option<(usize, usize)>>,
}

impl Propagator for Regions {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.terms);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mut open = store.load(self.open) as usize;
        for (place, &node) in self.order.iter().enumerate() {
            self.is_closed[node as usize] = place >= open;
        }
        self.find_groups(store, open);
        let mut start = 0;
        while let Some(&first) = self.members.get(start) {
            let group = self.groups[first].clone();
            if self.settle(store, group.clone())? {
                for &node in &self.members[start..group.end as usize] {
                    self.is_closed[node] = true;
                }
            }
            start = group.end as usize;
        }
        for place in (0..open).rev() {
            if self.is_closed[self.order[place] as usize] {
                open -= 1;
                self.order.swap(place, open);
            }
        }
        store.save(self.open, open as u64);
        Ok(Status::Active)
    }

    fn explain(&self, explanation: &mut Explanation) {
        let blame_node = |node: usize, explanation: &mut Explanation| {
            self.blame_excess(node, explanation) || self.blame_confinement(node, explanation)
        };
        for &position in self.positions.supposed(explanation) {
            let is_explained = match (position as usize).checked_sub(self.graph.nodes()) {
                None => blame_node(position as usize, explanation),
                Some(edge) => {
                    let (a, b) = self.graph.edges()[edge];
                    self.blame_detour(edge, explanation)
                        || blame_node(a, explanation)
                        || blame_node(b, explanation)
                }
            };
            if is_explained {
                return;
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
