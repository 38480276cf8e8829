//! Propagators over the nodes or the edges of an undirected graph, each of which has a term that is 0 or 1.

mod adjacency;
mod connected;
mod cuts;
mod region_reasons;
mod regions;
mod subloops;

pub(crate) use adjacency::Adjacency;
pub(crate) use connected::Connected;
pub(crate) use regions::Regions;
pub(crate) use subloops::Subloops;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::propagation::{Builder, Explanation, Slot, Store};

/// A propagator's terms, with where each variable stands among them, so that its work can start from a change.
#[derive(Clone)]
struct Terms {
    views: Arc<[IntVar]>,
    positions: Arc<FxHashMap<u32, SmallVec<[u32; 1]>>>,
    cursor: Slot,
}

impl Terms {
    fn new(builder: &mut Builder, views: &[IntVar]) -> Self {
        let mut positions = FxHashMap::<_, SmallVec<_>>::default();
        positions.reserve(views.len());
        for (view, position) in views.iter().zip(0..) {
            positions.entry(view.id).or_default().push(position);
        }
        Self { views: views.into(), positions: positions.into(), cursor: builder.slot(u64::MAX) }
    }

    fn of(&self, variable: u32) -> impl Iterator<Item = usize> + Clone + use<'_> {
        self.positions.get(&variable).into_iter().flatten().map(|&position| position as usize)
    }

    /// Those of the variable whose removal is being explained.
    fn supposed(&self, explanation: &Explanation) -> impl Iterator<Item = usize> + Clone + use<'_> {
        self.of(explanation.supposed().unwrap_or(u32::MAX))
    }

    /// Lists the positions that have changed since the last call on this branch, or at first all of them.
    fn list_changes(&self, store: &mut Store, changed: &mut Vec<usize>) {
        changed.clear();
        if !store.catch_up(self.cursor, |variable| changed.extend(self.of(variable))) {
            changed.extend(0..self.views.len());
        }
    }
}

/// A set of nodes that is emptied in constant time.
#[derive(Clone)]
struct Visited {
    stamps: Vec<u64>,
    stamp: u64,
}

impl Visited {
    fn new(nodes: usize) -> Self {
        Self { stamps: vec![0; nodes], stamp: 1 }
    }

    fn clear(&mut self) {
        self.stamp += 1;
    }

    fn contains(&self, node: usize) -> bool {
        self.stamps[node] == self.stamp
    }

    /// Tells whether the node is new.
    fn insert(&mut self, node: usize) -> bool {
        std::mem::replace(&mut self.stamps[node], self.stamp) != self.stamp
    }
}
