//! Global cardinality at domain strength.
//!
//! Régin's algorithm (1996): repair a flow from terms to values that respects the bounds of the counts, then keep an
//! edge only if it is used or lies on a cycle of the residual graph. It is domain consistent on the terms, given the
//! bounds of the counts. A call is linear in the edges, once more for each repair. One extra value stands for all
//! that are not counted, so wide domains are never walked.

use std::sync::Arc;

use super::Cover;
use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};
use crate::propagators::components::Components;

const NONE: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct Flow {
    terms: Arc<[IntVar]>,
    cover: Arc<Cover>,
    /// Each term's value. It is only a hint for the next call, so needs no undo.
    assigned: Vec<usize>,
    edges: Vec<usize>,
    /// Where each term's values begin in `edges`.
    starts: Vec<usize>,
    values: Vec<Value>,
    /// The next term with the same value.
    next_user: Vec<usize>,
    frontier: Vec<usize>,
    graph: Components,
}

#[derive(Clone, Copy, Default)]
struct Value {
    min: i64,
    max: i64,
    load: i64,
    first_user: usize,
    /// In the search for a path, the term that would move here.
    wanted_by: usize,
}

impl Flow {
    pub fn new(terms: &[IntVar], cover: Arc<Cover>) -> Self {
        Self {
            terms: terms.into(),
            assigned: vec![NONE; terms.len()],
            edges: Vec::new(),
            starts: vec![0; terms.len() + 1],
            values: vec![Value::default(); cover.values.len() + 1],
            next_user: vec![NONE; terms.len()],
            frontier: Vec::new(),
            graph: Components::default(),
            cover,
        }
    }

    /// Reads the graph, and keeps as much of the last flow as still fits.
    fn read(&mut self, store: &Store) {
        let bounds = self.cover.counts.iter().map(|&count| store.bounds(count));
        for (value, (min, max)) in self.values.iter_mut().zip(bounds.chain([(0, i64::MAX)])) {
            *value = Value { min, max, ..Value::default() };
        }
        self.edges.clear();
        for (position, &term) in self.terms.iter().enumerate() {
            if self.cover.visit(store, term, |index| self.edges.push(index)) < store.size(term) {
                self.edges.push(self.cover.values.len());
            }
            self.starts[position + 1] = self.edges.len();
            let hint = self.assigned[position];
            if self.edges[self.starts[position]..].contains(&hint)
                && self.values[hint].load < self.values[hint].max
            {
                self.values[hint].load += 1;
            } else {
                self.assigned[position] = NONE;
            }
        }
    }

    fn list_users(&mut self) {
        for value in self.values.iter_mut() {
            (value.first_user, value.wanted_by) = (NONE, NONE);
        }
        for (term, &value) in self.assigned.iter().enumerate().filter(|&(_, &value)| value != NONE) {
            self.next_user[term] = std::mem::replace(&mut self.values[value].first_user, term);
        }
    }

    /// Moves terms along a shortest path, from one in the frontier to a value that `accepts` another.
    fn augment(&mut self, accepts: impl Fn(&Value) -> bool) -> Result<(), Conflict> {
        self.list_users();
        let sources = self.frontier.len();
        for &term in &self.frontier {
            if let Some(value) = self.values.get_mut(self.assigned[term]) {
                value.wanted_by = term;
            }
        }
        let mut next = 0;
        let mut index = 'search: loop {
            let term = *self.frontier.get(next).ok_or(Conflict)?;
            next += 1;
            for &index in &self.edges[self.starts[term]..self.starts[term + 1]] {
                let value = &mut self.values[index];
                if value.wanted_by == NONE {
                    value.wanted_by = term;
                    if accepts(value) {
                        break 'search index;
                    }
                    self.frontier.extend(users(&self.next_user, value));
                }
            }
        };
        self.values[index].load += 1;
        loop {
            let term = self.values[index].wanted_by;
            index = std::mem::replace(&mut self.assigned[term], index);
            if self.frontier[..sources].binary_search(&term).is_ok() {
                if let Some(left) = self.values.get_mut(index) {
                    left.load -= 1;
                }
                return Ok(());
            }
        }
    }

    fn repair(&mut self) -> Result<(), Conflict> {
        for term in 0..self.terms.len() {
            if self.assigned[term] == NONE {
                self.frontier.clear();
                self.frontier.push(term);
                self.augment(|value| value.load < value.max)?;
            }
        }
        while self.values.iter().any(|value| value.load < value.min) {
            let spare = |&term: &usize| {
                let value = &self.values[self.assigned[term]];
                value.load > value.min
            };
            self.frontier.clear();
            self.frontier.extend((0..self.terms.len()).filter(spare));
            self.augment(|value| value.load < value.min)?;
        }
        Ok(())
    }
}

fn users<'a>(next_user: &'a [usize], value: &Value) -> impl Iterator<Item = usize> + use<'a> {
    let some = |term: usize| (term != NONE).then_some(term);
    std::iter::successors(some(value.first_user), move |&term| some(next_user[term]))
}

impl Propagator for Flow {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.terms);
        watches.on(Event::Bounds, &self.cover.counts);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.read(store);
        self.repair()?;
        self.list_users();

        // Each term is merged into its value, which points at wherever its users could move.
        let edges_of = |term: usize| self.edges[self.starts[term]..self.starts[term + 1]].iter().copied();
        let sink = self.values.len();
        self.graph.clear();
        for value in &self.values {
            let moves = users(&self.next_user, value).flat_map(edges_of);
            self.graph.add_node(moves.chain((value.load < value.max).then_some(sink)));
        }
        self.graph.add_node((0..sink).filter(|&index| self.values[index].load > self.values[index].min));
        let component = self.graph.label();
        for (position, &term) in self.terms.iter().enumerate() {
            let own = component[self.assigned[position]];
            for index in edges_of(position).filter(|&index| component[index] != own) {
                match self.cover.values.get(index) {
                    Some(&value) => store.remove(term, value)?,
                    None => store.intersect(term, &self.cover.domain)?,
                }
            }
        }
        Ok(Status::Fixpoint)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
