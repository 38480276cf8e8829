//! Chosen nodes that must be connected.
//!
//! The state says which nodes of the frontier are chosen, and which of those are connected so far. A group that leaves
//! the frontier can grow no more, so it must be the only one.

use super::frontier::Frontier;
use super::{Fields, Machine, Read, bits_for};
use crate::propagators::graph::Adjacency;

const CLOSED: u128 = 1;

pub(crate) struct Connected {
    /// A step touches its own node, and then the neighbours that have been read.
    frontier: Frontier,
    /// One more than the lowest slot of the group, so that a partition has one form; or 0 for a node that is not chosen.
    labels: Fields,
}

impl Connected {
    /// A term after those of the nodes is passed over.
    pub fn new(graph: &Adjacency, reads: &[Read]) -> Self {
        let mut may_join = vec![false; graph.nodes()];
        let mut touches = Vec::new();
        for &Read { term: node, ref values } in reads {
            let mut touched = Vec::new();
            if node < graph.nodes() && values.contains(1) {
                touched.extend(graph.arcs(node).map(|arc| arc.0).filter(|&other| may_join[other]));
                touched.sort_unstable();
                touched.dedup();
                touched.insert(0, node);
                may_join[node] = true;
            }
            touches.push(touched);
        }
        let frontier = Frontier::new(graph.nodes(), &touches);
        Self { labels: Fields { offset: 1, bits: bits_for(frontier.slots as u128) }, frontier }
    }
}

impl Machine for Connected {
    fn bits(&self) -> u32 {
        self.labels.end(self.frontier.slots)
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let step = &self.frontier.steps[step];
        let Some((&own, neighbours)) = step.touched.split_first() else { return Some(state) };
        if state == CLOSED {
            return (value == 0).then_some(CLOSED);
        }
        // Sets of labels, as bits. The node has a label of its own, which its neighbours' groups then take.
        let own_label = self.frontier.slots + 1;
        let joined = |set: u64, &slot: &usize| set | 1 << self.labels.get(state, slot);
        let merged = if value == 0 { 0 } else { neighbours.iter().fold(0, joined) & !1 };
        let leaving = step.leaving.iter().fold(0u64, |slots, slot| slots | 1 << slot);
        let mut renamed = [0u8; 32];
        let mut groups = 0u64;
        let mut staying = 0u64;
        let mut next = 0;
        for slot in 0..self.frontier.slots {
            let old = self.labels.get(state, slot);
            let label = if merged >> old & 1 != 0 || (slot == own && value != 0) { own_label } else { old };
            groups |= 1 << label;
            if label != 0 && leaving >> slot & 1 == 0 {
                if staying >> label & 1 == 0 {
                    renamed[label] = slot as u8 + 1;
                }
                staying |= 1 << label;
                next |= self.labels.only(slot, renamed[label].into());
            }
        }
        groups &= !1;
        if groups == staying { Some(next) } else { (groups.count_ones() == 1).then_some(CLOSED) }
    }

    fn entropy(&self, steps: usize) -> f64 {
        1.5 * self.frontier.steps[steps - 1].size as f64
    }
}
