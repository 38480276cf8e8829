//! The two sweeps over the layered graph, whatever form the transitions take.

use std::sync::Arc;

use super::Graph;
use crate::domain::{IntVar, low_bits};
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

/// One variable's part of the graph. Each field is the first of a run of slots.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    /// The live states before the variable.
    pub sources: Slot,
    /// The live states after it.
    pub targets: Slot,
    /// Its live values, a word for each window.
    pub values: Slot,
}

/// Which of a layer's sets lost members.
pub(super) struct Shrunk {
    pub sources: bool,
    pub targets: bool,
    pub values: bool,
}

pub(super) trait Transitions: Clone + Send + Sync + 'static {
    /// Whether a set of states and a set of values are known to be one word each.
    const ONE_WORD: bool;

    /// Keeps the states and values of the transitions whose source, value and target are all live.
    /// It is a conflict if there is none.
    fn revise(&mut self, store: &mut Store, layer: Layer) -> Result<Shrunk, Conflict>;
}

#[derive(Clone)]
pub(super) struct Layers<T> {
    transitions: T,
    variables: Arc<[IntVar]>,
    bases: Arc<[i64]>,
    state_words: usize,
    states: Slot,
    values: Slot,
    /// The layers outside `first..end` are fixed and revised, so nothing more can come of them.
    first: Slot,
    end: Slot,
    /// The layers whose sources shrank in the forward sweep, in ascending order.
    pending: Vec<usize>,
}

impl<T: Transitions> Layers<T> {
    pub fn post(builder: &mut Builder, variables: &[IntVar], graph: &Graph, transitions: T) {
        let (length, state_words) = (variables.len(), graph.states.div_ceil(64));
        let mut states = vec![0; (length + 1) * state_words];
        for (place, word) in states[state_words..length * state_words].iter_mut().enumerate() {
            *word = low_bits((graph.states - place % state_words * 64).min(64) as u32);
        }
        let accepting = graph.accepting.iter().map(|&state| (length, state));
        for (layer, state) in accepting.chain([(0, graph.start)]) {
            states[layer * state_words + state / 64] |= 1 << (state % 64);
        }
        let layers = Self {
            transitions,
            variables: variables.into(),
            bases: Arc::clone(&graph.bases),
            state_words,
            states: builder.slots(states),
            // No domain is empty, so the first call finds every one changed.
            values: builder.slots(std::iter::repeat_n(0, length * graph.bases.len())),
            first: builder.slot(0),
            end: builder.slot(length as u64),
            pending: Vec::with_capacity(length),
        };
        builder.add(layers);
    }

    #[inline(always)]
    fn bases(&self) -> &[i64] {
        if T::ONE_WORD { &self.bases[..1] } else { &self.bases }
    }

    #[inline(always)]
    fn layer(&self, position: usize) -> Layer {
        let words = if T::ONE_WORD { 1 } else { self.state_words };
        let sources = self.states.plus(position * words);
        Layer {
            sources,
            targets: sources.plus(words),
            values: self.values.plus(position * self.bases().len()),
        }
    }

    /// Copies a domain into its layer, and tells whether they differed.
    #[inline(always)]
    fn read_domain(&self, store: &mut Store, position: usize) -> bool {
        let (values, mut changed) = (self.layer(position).values, false);
        for (window, &base) in self.bases().iter().enumerate() {
            changed |= replace(store, values.plus(window), store.mask(self.variables[position], base));
        }
        changed
    }

    #[inline(always)]
    fn revise(&mut self, store: &mut Store, position: usize) -> Result<Shrunk, Conflict> {
        let layer = self.layer(position);
        let shrunk = self.transitions.revise(store, layer)?;
        if shrunk.values {
            for (window, &base) in self.bases().iter().enumerate() {
                let dead =
                    !store.load(layer.values.plus(window)) & store.mask(self.variables[position], base);
                store.remove_mask(self.variables[position], base, dead)?;
            }
        }
        Ok(shrunk)
    }

    /// Whether a variable is fixed and its layer knows it, which it may not if the variable occurs twice.
    #[inline(always)]
    fn is_settled(&self, store: &Store, position: usize) -> bool {
        let (variable, values) = (self.variables[position], self.layer(position).values);
        let known = |(window, &base)| store.load(values.plus(window)) == store.mask(variable, base);
        store.is_fixed(variable) && self.bases().iter().enumerate().all(known)
    }
}

/// Saves `word`, and tells whether the slot held something else.
#[inline(always)]
pub(super) fn replace(store: &mut Store, slot: Slot, word: u64) -> bool {
    let changed = store.load(slot) != word;
    store.save(slot, word);
    changed
}

impl<T: Transitions> Propagator for Layers<T> {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (mut first, mut end) = (store.load(self.first) as usize, store.load(self.end) as usize);
        self.pending.clear();
        let mut lost_sources = false;
        for position in first..end {
            if self.read_domain(store, position) | lost_sources {
                let shrunk = self.revise(store, position)?;
                lost_sources = shrunk.targets;
                if shrunk.sources {
                    self.pending.push(position);
                }
            }
        }
        let mut position = end;
        while let Some(shrank) = self.pending.pop() {
            if shrank <= position {
                position = shrank;
                while position > first {
                    position -= 1;
                    if !self.revise(store, position)?.sources {
                        break;
                    }
                }
            }
        }
        while first < end && self.is_settled(store, first) {
            first += 1;
        }
        while first < end && self.is_settled(store, end - 1) {
            end -= 1;
        }
        store.save(self.first, first as u64);
        store.save(self.end, end as u64);
        Ok(if end - first <= 1 { Status::Entailed } else { Status::Fixpoint })
    }
}
