//! The graph of possible successors is strongly connected, in a way that one tour can follow.
//!
//! A depth-first search from a root finds subtrees whose edges lead only to earlier ones, so a tour must go from the
//! root to the last, and then through each to the one before (Schulte and Tack 2009). Nor can it go from a node to
//! its first child if that child's subtree leads nowhere but back to the node (Francis and Stuckey 2014).
//! A call takes time linear in the edges.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

const UNSEEN: usize = usize::MAX;

/// A node that is being visited.
#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    /// The successors from `base` to `base + 63` that are yet to be followed.
    pending: u64,
    base: i64,
    /// The earliest place in the order that its subtree has an edge to.
    low: usize,
}

#[derive(Clone)]
pub(super) struct Connected {
    successors: Arc<[IntVar]>,
    /// Each node's place in the order of the search.
    order: Vec<usize>,
    visited: usize,
    path: Vec<Visit>,
}

impl Connected {
    pub fn new(successors: &[IntVar]) -> Self {
        Self { successors: successors.into(), order: vec![0; successors.len()], visited: 0, path: Vec::new() }
    }

    #[inline]
    fn enter(&mut self, store: &Store, node: usize) -> Visit {
        self.order[node] = self.visited;
        self.visited += 1;
        let base = store.min(self.successors[node]);
        Visit { node, pending: store.mask(self.successors[node], base), base, low: UNSEEN }
    }

    #[inline]
    fn follow(&self, store: &Store, visit: &mut Visit) -> Option<usize> {
        if visit.pending == 0 {
            visit.base = store.next_value(self.successors[visit.node], visit.base + 64)?;
            visit.pending = store.mask(self.successors[visit.node], visit.base);
        }
        let target = visit.base as usize + visit.pending.trailing_zeros() as usize;
        visit.pending &= visit.pending - 1;
        Some(target)
    }

    /// Searches the subtree of a child of the root. The subtree before it begins at `previous` in the order.
    fn explore(&mut self, store: &mut Store, child: usize, previous: usize) -> Result<(), Conflict> {
        let start = self.visited;
        let (mut exits, mut exit) = (0, (child, 0));
        let mut visit = self.enter(store, child);
        self.path.clear();
        loop {
            if let Some(target) = self.follow(store, &mut visit) {
                let place = self.order[target];
                if place == UNSEEN {
                    self.path.push(visit);
                    visit = self.enter(store, target);
                } else if place < previous {
                    store.remove(self.successors[visit.node], target as i64)?;
                } else {
                    visit.low = visit.low.min(place);
                    if place < start {
                        (exits, exit) = (exits + 1, (visit.node, target));
                    }
                }
                continue;
            }
            if visit.low >= self.order[visit.node] {
                return Err(Conflict);
            }
            let Some(parent) = self.path.pop() else { break };
            let parent_place = self.order[parent.node];
            if visit.low == parent_place && self.order[visit.node] == parent_place + 1 {
                store.remove(self.successors[parent.node], visit.node as i64)?;
            }
            visit = Visit { low: parent.low.min(visit.low), ..parent };
        }
        if exits == 1 { store.fix(self.successors[exit.0], exit.1 as i64) } else { Ok(()) }
    }
}

impl Propagator for Connected {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.successors);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        // A fixed root would have one subtree, and so prune nothing. `Paths` judges a full assignment.
        let Some(root) = self.successors.iter().position(|&next| !store.is_fixed(next)) else {
            return Ok(Status::Entailed);
        };
        self.order.fill(UNSEEN);
        self.visited = 0;
        let mut visit = self.enter(store, root);
        let mut latest = 0;
        while let Some(child) = self.follow(store, &mut visit) {
            if self.order[child] == UNSEEN {
                let previous = std::mem::replace(&mut latest, self.visited);
                self.explore(store, child, previous)?;
            }
        }
        if self.visited < self.order.len() {
            return Err(Conflict);
        }
        if latest > 1 {
            store.retain(self.successors[root], |_, child| self.order[child as usize] >= latest)?;
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
