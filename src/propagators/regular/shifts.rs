//! Transitions as shifts of a word of states, as in shift-and string matching (Baeza-Yates and Gonnet 1992).
//!
//! All transitions that move the same distance on the same values are taken at once. An automaton that counts or
//! follows a pattern has only a few such groups, and revising a layer takes a few word operations for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edges::Edges;
use super::layers::{Layer, Shrunk, Transitions, replace};
use crate::propagation::{Conflict, Store};

/// Up to this many groups are quicker than edge lists however few states are live.
const FEW_GROUPS: usize = 16;

struct Group {
    sources: u64,
    values: u64,
    /// Modulo 64, so that a rotation serves for moves in both directions.
    distance: u32,
}

#[derive(Clone)]
pub(super) struct Shifts(Arc<[Group]>);

impl Shifts {
    /// The groups, if the states fit a word and grouping pays. It is right only for values in one window.
    pub fn new(edges: &Edges) -> Option<Self> {
        if edges.states() > 64 {
            return None;
        }
        let mut groups = BTreeMap::new();
        for from in 0..edges.states() as u32 {
            for edge in edges.leaving(from as usize) {
                *groups.entry((edge.to.wrapping_sub(from) % 64, edge.values)).or_insert(0) |= 1 << from;
            }
        }
        let pays = groups.len() <= FEW_GROUPS.max(edges.len() / 4);
        let group = |((distance, values), sources)| Group { sources, values, distance };
        pays.then(|| Self(groups.into_iter().map(group).collect()))
    }
}

impl Transitions for Shifts {
    const ONE_WORD: bool = true;

    #[inline(always)]
    fn revise(&mut self, store: &mut Store, layer: Layer) -> Result<Shrunk, Conflict> {
        let [before, after, domain] =
            [layer.sources, layer.targets, layer.values].map(|slot| store.load(slot));
        let (mut sources, mut targets, mut values) = (0, 0, 0);
        for group in self.0.iter() {
            let moving = if group.values & domain == 0 { 0 } else { group.sources & before };
            let reached = moving.rotate_left(group.distance) & after;
            sources |= reached.rotate_right(group.distance);
            targets |= reached;
            values |= if reached == 0 { 0 } else { group.values };
        }
        if targets == 0 {
            return Err(Conflict);
        }
        Ok(Shrunk {
            sources: replace(store, layer.sources, sources),
            targets: replace(store, layer.targets, targets),
            values: replace(store, layer.values, values & domain),
        })
    }
}
