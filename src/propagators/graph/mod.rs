//! Propagators over the nodes or the edges of an undirected graph, each of which has a term that is 0 or 1.

mod adjacency;
mod connected;
mod cuts;
mod regions;
mod subloops;

pub(crate) use adjacency::Adjacency;
pub(crate) use connected::Connected;
pub(crate) use regions::Regions;
pub(crate) use subloops::Subloops;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::propagation::Explanation;

/// Where each variable stands among a propagator's terms, so that an explanation can start there.
struct Positions(FxHashMap<u32, SmallVec<[u32; 1]>>);

impl Positions {
    fn new(terms: &[IntVar]) -> Self {
        let mut positions = FxHashMap::<_, SmallVec<_>>::default();
        for (term, position) in terms.iter().zip(0..) {
            positions.entry(term.id).or_default().push(position);
        }
        Self(positions)
    }

    /// Those of the variable whose removal is being explained.
    fn supposed(&self, explanation: &Explanation) -> &[u32] {
        explanation.supposed().and_then(|variable| self.0.get(&variable)).map_or(&[], |found| found)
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

    /// Tells whether the node is new.
    fn insert(&mut self, node: usize) -> bool {
        std::mem::replace(&mut self.stamps[node], self.stamp) != self.stamp
    }
}
