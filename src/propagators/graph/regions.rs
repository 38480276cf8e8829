//! The chosen edges divide the nodes into regions, and each node has the size of its region.
//!
//! A *group* is what the chosen edges join so far. It may not outgrow its size, must have room to reach it, and takes
//! an exit without which it has none. Something else must make joined nodes' sizes equal. A call looks at each group
//! that a change bears on, and at as many nodes around it as it lacks.

use std::sync::Arc;

use super::region_reasons::Division;
use super::{Adjacency, Terms, Visited};
use crate::domain::IntVar;
use crate::propagation::{
    Builder, Conflict, Cost, Event, Explanation, Propagator, Slot, Status, Store, Watches,
};

/// A group with more exits than this hardly ever depends on one.
const MAX_TESTED_EXITS: usize = 3;
/// How many of the groups that count on a node are looked at again when it changes.
const TENANTS: usize = 4;

#[derive(Clone)]
pub(crate) struct Regions {
    graph: Arc<Adjacency>,
    /// The nodes' sizes, and then the edges.
    terms: Terms,
    /// For each node, how many its group had when it was last looked at.
    counts: Slot,
    /// For each node, one of each of the latest groups whose room it was part of. Like a watch, it needs no undoing.
    tenants: Vec<[u32; TENANTS]>,
    changed: Vec<usize>,
    settled: Visited,
    /// The group that is being looked at, and its open edges, each with the node that it leaves.
    members: Vec<usize>,
    exits: Vec<(usize, usize)>,
    visited: Visited,
    room: Vec<usize>,
}

impl Regions {
    pub fn new(builder: &mut Builder, graph: &Arc<Adjacency>, terms: &[IntVar]) -> Self {
        let nodes = graph.nodes();
        Self {
            graph: Arc::clone(graph),
            terms: Terms::new(builder, terms),
            counts: builder.slots((0..nodes).map(|_| 1)),
            tenants: (0..nodes as u32).map(|node| [node; TENANTS]).collect(),
            changed: Vec::new(),
            settled: Visited::new(nodes),
            members: Vec::new(),
            exits: Vec::new(),
            visited: Visited::new(nodes),
            room: Vec::new(),
        }
    }

    /// Whether a member of the group can reach as many nodes as its size needs, without the edge `barred`.
    fn has_room(&mut self, store: &Store, first: usize, barred: usize) -> bool {
        let (sizes, links) = self.terms.views.split_at(self.graph.nodes());
        let ((least, most), tenant) = (store.bounds(sizes[first]), self.members[0] as u32);
        self.visited.clear();
        self.visited.insert(first);
        self.room.clear();
        self.room.push(first);
        let mut next = 0;
        while let Some(&node) = self.room.get(next).filter(|_| (self.room.len() as i64) < least) {
            for (to, edge) in self.graph.arcs(node) {
                if edge != barred && !self.visited.contains(to) && store.max(links[edge]) == 1 {
                    let (min, max) = store.bounds(sizes[to]);
                    self.room.extend((min <= most && max >= least && self.visited.insert(to)).then_some(to));
                }
            }
            next += 1;
        }
        for &node in &self.room {
            if !self.tenants[node].contains(&tenant) {
                self.tenants[node].rotate_right(1);
                self.tenants[node][0] = tenant;
            }
        }
        self.room.len() as i64 >= least
    }

    /// Lists the group of a node, with its lowest node first.
    fn gather(&mut self, store: &mut Store, first: usize) {
        let links = &self.terms.views[self.graph.nodes()..];
        self.visited.clear();
        self.visited.insert(first);
        self.members.clear();
        self.members.push(first);
        let (mut next, mut lowest) = (0, 0);
        while let Some(&node) = self.members.get(next) {
            for (to, edge) in self.graph.arcs(node) {
                self.members.extend((store.min(links[edge]) == 1 && self.visited.insert(to)).then_some(to));
            }
            lowest = if node < self.members[lowest] { next } else { lowest };
            next += 1;
        }
        self.members.swap(0, lowest);
        for &node in &self.members {
            self.settled.insert(node);
            store.save(self.counts.plus(node), self.members.len() as u64);
        }
    }

    /// Applies the rules to the group that has just been gathered.
    fn settle(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let (sizes, links) = self.terms.views.split_at(self.graph.nodes());
        let (size, count) = (sizes[self.members[0]], self.members.len() as i64);
        store.set_min(size, count)?;
        self.exits.clear();
        for &node in &self.members {
            for (to, edge) in self.graph.arcs(node) {
                let together = count + store.load(self.counts.plus(to)) as i64;
                if self.visited.contains(to) {
                    store.set_min(links[edge], 1)?;
                } else if store.max(links[edge]) == 0 {
                    continue;
                } else if together > store.max(sizes[node]).min(store.max(sizes[to])) {
                    store.set_max(links[edge], 0)?;
                } else {
                    self.exits.push((node, edge));
                }
            }
        }
        match self.exits.len() {
            0 => store.set_max(size, count)?,
            _ if store.min(size) == count => {}
            1..=MAX_TESTED_EXITS => {
                for place in 0..self.exits.len() {
                    let (node, edge) = self.exits[place];
                    if !self.has_room(store, node, edge) {
                        store.set_min(self.terms.views[self.graph.nodes() + edge], 1)?;
                    }
                }
            }
            _ if self.has_room(store, self.members[0], usize::MAX) => {}
            // Failing on the size tells the explanation where to look.
            _ => store.set_max(size, store.min(size) - 1)?,
        }
        Ok(())
    }
}

impl Propagator for Regions {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.terms.views);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.terms.list_changes(store, &mut self.changed);
        self.settled.clear();
        while let Some(position) = self.changed.pop() {
            let edge = position.checked_sub(self.graph.nodes());
            for node in edge.map_or([position; 2], |edge| self.graph.edges()[edge].into()) {
                for node in [node].into_iter().chain(self.tenants[node].map(|tenant| tenant as usize)) {
                    if !self.settled.contains(node) {
                        self.gather(store, node);
                        self.settle(store)?;
                    }
                }
            }
        }
        Ok(Status::Active)
    }

    fn explain(&self, explanation: &mut Explanation) {
        let (sizes, links) = self.terms.views.split_at(self.graph.nodes());
        let division = Division { graph: &self.graph, sizes, links };
        _ = self.terms.supposed(explanation).any(|position| division.blame(position, explanation));
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
