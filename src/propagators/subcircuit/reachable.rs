//! A node is skipped unless possible successors lead to it from a mandatory node, and back.
//!
//! A call takes linear time on a dense graph, and quadratic time at worst.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct Reachable {
    successors: Arc<[IntVar]>,
    /// After a search, those that it reached come first.
    nodes: Vec<usize>,
}

impl Reachable {
    pub fn new(successors: &[IntVar]) -> Self {
        Self { successors: successors.into(), nodes: Vec::with_capacity(successors.len()) }
    }

    /// Searches from `root` along the edges or against them, and counts the nodes that it reaches.
    fn search(&mut self, store: &Store, root: usize, forward: bool) -> usize {
        let is_skipped = |node: usize| store.value(self.successors[node]) == Some(node as i64);
        self.nodes.clear();
        self.nodes.push(root);
        self.nodes.extend((0..self.successors.len()).filter(|&node| node != root && !is_skipped(node)));
        let (mut expanded, mut reached) = (0, 1);
        while expanded < reached && reached < self.nodes.len() {
            let (node, unreached) = (self.nodes[expanded], reached..self.nodes.len());
            expanded += 1;
            for position in unreached {
                let other = self.nodes[position];
                let (from, to) = if forward { (node, other) } else { (other, node) };
                if store.contains(self.successors[from], to as i64) {
                    self.nodes.swap(reached, position);
                    reached += 1;
                }
            }
        }
        reached
    }
}

impl Propagator for Reachable {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.successors);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let is_mandatory = |&node: &usize| !store.contains(self.successors[node], node as i64);
        let Some(root) = (0..self.successors.len()).find(is_mandatory) else { return Ok(Status::Fixpoint) };
        for forward in [true, false] {
            let reached = self.search(store, root, forward);
            self.nodes[reached..]
                .iter()
                .try_for_each(|&node| store.fix(self.successors[node], node as i64))?;
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
