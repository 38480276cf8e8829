//! A path of chosen edges may not close while another edge is chosen, and once one has closed, no other edge is.
//!
//! Something else must give each node two chosen edges or none. A call takes constant time for each new edge.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Adjacency, Terms};
use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Explanation, Propagator, Slot, Status, Store, Watches};

/// What stands for the other end of a node in the middle of a path.
const INTERIOR: u64 = u64::MAX;

#[derive(Clone)]
pub(crate) struct Subloops {
    graph: Arc<Adjacency>,
    edges: Terms,
    chosen: Slot,
    /// For the node at each end of a path, the other end and the number of edges.
    other_ends: Slot,
    lengths: Slot,
    /// An end of the path that last held every chosen edge, and so was free to close.
    lone_end: Slot,
    changed: Vec<usize>,
    grown: Vec<usize>,
}

impl Subloops {
    pub fn new(builder: &mut Builder, graph: &Arc<Adjacency>, edges: &[IntVar]) -> Self {
        Self {
            graph: Arc::clone(graph),
            edges: Terms::new(builder, edges),
            chosen: builder.slot(0),
            other_ends: builder.slots(0..graph.nodes() as u64),
            lengths: builder.slots((0..graph.nodes()).map(|_| 0)),
            lone_end: builder.slot(INTERIOR),
            changed: Vec::new(),
            grown: Vec::new(),
        }
    }

    /// Joins the paths at a chosen edge's ends. If they are one path, it gives the length of the loop.
    fn join(&mut self, store: &mut Store, edge: usize) -> Result<Option<u64>, Conflict> {
        let (a, b) = self.graph.edges()[edge];
        let [far_a, far_b] = [a, b].map(|node| store.load(self.other_ends.plus(node)));
        let [length_a, length_b] = [a, b].map(|node| store.load(self.lengths.plus(node)));
        if far_a == INTERIOR || far_b == INTERIOR {
            return Err(Conflict);
        }
        store.save(self.chosen, store.load(self.chosen) + 1);
        store.save(self.other_ends.plus(a), INTERIOR);
        store.save(self.other_ends.plus(b), INTERIOR);
        if far_a == b as u64 {
            return Ok(Some(length_a + 1));
        }
        for (end, other) in [(far_a, far_b), (far_b, far_a)] {
            store.save(self.other_ends.plus(end as usize), other);
            store.save(self.lengths.plus(end as usize), length_a + length_b + 1);
        }
        self.grown.push(far_a as usize);
        Ok(None)
    }

    fn keep_open(&self, store: &mut Store, end: usize) -> Result<(), Conflict> {
        let other = store.load(self.other_ends.plus(end));
        if other != INTERIOR && store.load(self.lengths.plus(end)) == store.load(self.chosen) {
            store.save(self.lone_end, end as u64);
            return Ok(());
        }
        for (_, edge) in self.graph.arcs(end).filter(|arc| arc.0 as u64 == other) {
            if !store.is_fixed(self.edges.views[edge]) {
                store.set_max(self.edges.views[edge], 0)?;
            }
        }
        Ok(())
    }

    /// The edges of the loop that `first` is on, if following chosen edges that are not yet `walked` closes one.
    fn loop_through(&self, first: usize, walked: &mut FixedBitSet, past: &Explanation) -> Option<Vec<usize>> {
        let is_chosen = |edge: usize| past.bounds(self.edges.views[edge]).0 == 1;
        if !is_chosen(first) || walked.put(first) {
            return None;
        }
        let ((start, mut node), mut edges) = (self.graph.edges()[first], vec![first]);
        let mut passed = FixedBitSet::new();
        while node != start {
            passed.grow_and_insert(node);
            let (next, edge) = self.graph.arcs(node).find(|arc| !walked[arc.1] && is_chosen(arc.1))?;
            if passed.contains(next) {
                return None;
            }
            walked.insert(edge);
            edges.push(edge);
            node = next;
        }
        Some(edges)
    }
}

impl Propagator for Subloops {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.edges.views);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mut closed = None;
        self.edges.list_changes(store, &mut self.changed);
        self.grown.clear();
        self.grown
            .extend(Some(store.load(self.lone_end)).filter(|&end| end != INTERIOR).map(|end| end as usize));
        for place in 0..self.changed.len() {
            let edge = self.changed[place];
            if store.min(self.edges.views[edge]) == 1 {
                closed = self.join(store, edge)?.map(|length| (edge, length)).or(closed);
            }
        }
        let Some((closing, length)) = closed else {
            self.grown.iter().try_for_each(|&end| self.keep_open(store, end))?;
            return Ok(Status::Fixpoint);
        };
        if length < store.load(self.chosen) {
            // Failing on an edge tells the explanation where to look.
            store.set_max(self.edges.views[closing], 0)?;
        }
        for &edge in self.edges.views.iter() {
            if !store.is_fixed(edge) {
                store.set_max(edge, 0)?;
            }
        }
        Ok(Status::Entailed)
    }

    /// A loop has closed, and an edge outside it is chosen.
    fn explain(&self, explanation: &mut Explanation) {
        let supposed = self.edges.supposed(explanation);
        let mut walked = FixedBitSet::with_capacity(self.edges.views.len());
        let closed = supposed.clone().find_map(|edge| self.loop_through(edge, &mut walked, explanation));
        let closed = closed.or_else(|| {
            walked.clear();
            walked.extend(supposed);
            (0..self.edges.views.len()).find_map(|edge| self.loop_through(edge, &mut walked, explanation))
        });
        let Some(closed) = closed else { return };
        walked.clear();
        walked.extend(closed.iter().copied());
        let others = walked.zeroes().map(|edge| self.edges.views[edge]);
        let chosen = others.filter(|&edge| explanation.bounds(edge).0 == 1);
        let Some(other) = explanation.oldest(chosen, |&edge| edge) else { return };
        for edge in closed.into_iter().map(|edge| self.edges.views[edge]).chain([other]) {
            explanation.blame_at_least(edge, 1);
        }
    }
}
