//! A path of fixed successors may not close until it holds every node.
//!
//! This is the `nocycle` rule of Caseau and Laburthe (1997). A call looks once at each open variable, and joins two
//! paths in constant time for each that became fixed.

use std::sync::Arc;

use super::cycles;
use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Explanation, Propagator, Slot, Status, Store, Watches};

/// In place of a path's last node, at a node that is no longer a path's first.
const ENTERED: u64 = u64::MAX;

#[derive(Clone)]
pub(super) struct Paths {
    successors: Arc<[IntVar]>,
    /// Those joined to their successor come first. Backtracking needs to restore only their number.
    nodes: Vec<usize>,
    joined: Slot,
    /// For the last node of each path, its first.
    first: Slot,
    /// For the first node of each path, its last.
    last: Slot,
}

impl Paths {
    pub fn new(builder: &mut Builder, successors: &[IntVar]) -> Self {
        Self {
            successors: successors.into(),
            nodes: (0..successors.len()).collect(),
            joined: builder.slot(0),
            first: builder.slots(0..successors.len() as u64),
            last: builder.slots(0..successors.len() as u64),
        }
    }

    /// Joins the path that ends at `node` to its successor's, which leaves `paths` of them.
    fn join(&self, store: &mut Store, node: usize, paths: usize) -> Result<(), Conflict> {
        let next = store.min(self.successors[node]) as usize;
        let (first, last) = (store.load(self.first.plus(node)), store.load(self.last.plus(next)));
        if last == ENTERED || first == next as u64 {
            return Err(Conflict);
        }
        store.save(self.last.plus(next), ENTERED);
        store.save(self.last.plus(first as usize), last);
        store.save(self.first.plus(last as usize), first);
        let closing = self.successors[last as usize];
        if paths == 1 { store.fix(closing, first as i64) } else { store.remove(closing, first as i64) }
    }
}

impl Propagator for Paths {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.successors);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (count, mut joined) = (self.nodes.len(), store.load(self.joined) as usize);
        let open = joined..count;
        for position in open {
            let node = self.nodes[position];
            if joined + 1 < count && store.is_fixed(self.successors[node]) {
                self.nodes.swap(joined, position);
                joined += 1;
                self.join(store, node, count - joined)?;
            }
        }
        store.save(self.joined, joined as u64);
        Ok(if joined + 1 == count { Status::Entailed } else { Status::Active })
    }

    /// Fixed successors form a cycle that is too short.
    fn explain(&self, explanation: &mut Explanation) {
        let closed = cycles::closed(&self.successors, explanation);
        if let Some(cycle) = closed.iter().find(|cycle| cycle.len() < self.successors.len()) {
            cycles::blame(cycle, &self.successors, explanation);
        }
    }
}
