//! Transitions as a list for each state. This suits any automaton.
//!
//! Revising a layer takes a step for each pair of a live state and a successor, however many values join them.

use std::sync::Arc;

use super::Graph;
use super::layers::{Layer, Shrunk, Transitions, replace};
use crate::domain::ones;
use crate::propagation::{Conflict, Slot, Store};

/// The transitions from one state to another on the values of one window.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    pub window: u32,
    pub values: u64,
}

/// The edges that leave each state.
pub(super) struct Edges {
    starts: Box<[u32]>,
    edges: Box<[Edge]>,
}

impl Edges {
    /// Takes edges with the states that they leave, and merges those that differ only in their values.
    pub fn new(states: usize, mut edges: Vec<(usize, Edge)>) -> Self {
        let key = |(from, edge): &(usize, Edge)| (*from, edge.to, edge.window);
        edges.sort_by_key(key);
        edges.dedup_by(|next, kept| {
            kept.1.values |= if key(next) == key(kept) { next.1.values } else { 0 };
            key(next) == key(kept)
        });
        let mut starts = vec![0; states + 1];
        edges.iter().for_each(|edge| starts[edge.0 + 1] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        Self { starts: starts.into(), edges: edges.iter().map(|edge| edge.1).collect() }
    }

    pub fn states(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn len(&self) -> usize {
        self.edges.len()
    }

    #[inline(always)]
    pub fn leaving(&self, state: usize) -> &[Edge] {
        &self.edges[self.starts[state] as usize..self.starts[state + 1] as usize]
    }
}

#[derive(Clone)]
pub(super) struct EdgeLists {
    edges: Arc<Edges>,
    /// What the live transitions of a layer use. Both are empty between revisions.
    targets: Vec<u64>,
    values: Vec<u64>,
}

impl EdgeLists {
    pub fn new(graph: &Graph) -> Self {
        let (targets, values) = (vec![0; graph.states.div_ceil(64)], vec![0; graph.bases.len()]);
        Self { edges: Arc::clone(&graph.edges), targets, values }
    }
}

/// Moves `words` into a run of slots, and tells whether that changed any.
#[inline]
fn flush(store: &mut Store, slots: Slot, words: &mut [u64]) -> bool {
    let words = words.iter_mut().map(std::mem::take).enumerate();
    words.fold(false, |changed, (place, word)| replace(store, slots.plus(place), word) | changed)
}

impl Transitions for EdgeLists {
    const ONE_WORD: bool = false;

    #[inline]
    fn revise(&mut self, store: &mut Store, layer: Layer) -> Result<Shrunk, Conflict> {
        let (mut alive, mut sources) = (false, false);
        for place in 0..self.targets.len() {
            let mut kept = 0;
            for bit in ones(store.load(layer.sources.plus(place))) {
                for edge in self.edges.leaving(place * 64 + bit) {
                    let (window, word, target) = (edge.window as usize, edge.to as usize / 64, edge.to % 64);
                    let reaches = store.load(layer.targets.plus(word)) >> target & 1;
                    let values = edge.values & store.load(layer.values.plus(window)) & reaches.wrapping_neg();
                    self.values[window] |= values;
                    self.targets[word] |= u64::from(values != 0) << target;
                    kept |= u64::from(values != 0) << bit;
                }
            }
            alive |= kept != 0;
            sources |= replace(store, layer.sources.plus(place), kept);
        }
        let targets = flush(store, layer.targets, &mut self.targets);
        let values = flush(store, layer.values, &mut self.values);
        if alive { Ok(Shrunk { sources, targets, values }) } else { Err(Conflict) }
    }
}
