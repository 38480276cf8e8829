//! All-different at domain strength, for any values.
//!
//! Régin's algorithm (1994): repair a matching of variables to values, then keep an edge only if it lies on an
//! alternating cycle or on a path to a free value. A call is linear in the edges, once more for each repair. A
//! variable with as many values as there are variables is in no Hall set, so wide domains are never walked.

use rustc_hash::FxHashMap;

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};
use crate::propagators::components::Components;

#[derive(Clone)]
pub(super) struct Matching {
    variables: Vec<IntVar>,
    /// A value that may repeat.
    exempt: Option<i64>,
    /// Only a hint for the next call, so it needs no undo.
    matched: Vec<Option<i64>>,
    owner: FxHashMap<i64, usize>,
    /// For each variable met while looking for an augmenting path, the one that wants its value.
    wanted_by: Vec<Option<usize>>,
    frontier: Vec<usize>,
    graph: Components,
}

impl Matching {
    pub fn new(variables: &[IntVar], exempt: Option<i64>) -> Self {
        Self {
            variables: variables.to_vec(),
            exempt,
            matched: vec![None; variables.len()],
            owner: FxHashMap::default(),
            wanted_by: vec![None; variables.len()],
            frontier: Vec::new(),
            graph: Components::default(),
        }
    }

    /// Whether a variable can be in a Hall set.
    fn is_small(&self, store: &Store, position: usize) -> bool {
        let variable = self.variables[position];
        store.size(variable) < self.variables.len() as u64
            && !self.exempt.is_some_and(|value| store.contains(variable, value))
    }

    /// Matches `start` along a shortest augmenting path.
    fn augment(&mut self, store: &Store, start: usize) -> Result<(), Conflict> {
        self.wanted_by.fill(None);
        self.frontier.clear();
        self.frontier.push(start);
        let mut next = 0;
        let (mut position, mut value) = 'search: loop {
            let position = *self.frontier.get(next).ok_or(Conflict)?;
            next += 1;
            for value in store.values(self.variables[position]) {
                let Some(&owner) = self.owner.get(&value) else { break 'search (position, value) };
                if self.wanted_by[owner].is_none() {
                    self.wanted_by[owner] = Some(position);
                    self.frontier.push(owner);
                }
            }
        };
        loop {
            self.owner.insert(value, position);
            match (self.wanted_by[position], self.matched[position].replace(value)) {
                (Some(wanting), Some(released)) => (position, value) = (wanting, released),
                _ => return Ok(()),
            }
        }
    }
}

impl Propagator for Matching {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let count = self.variables.len();
        for position in 0..count {
            if let Some(value) = self.matched[position]
                && !(store.contains(self.variables[position], value) && self.is_small(store, position))
            {
                self.owner.remove(&value);
                self.matched[position] = None;
            }
        }
        for position in 0..count {
            if self.matched[position].is_none() && self.is_small(store, position) {
                self.augment(store, position)?;
            }
        }

        // A variable points at the owner of each of its values. A last node owns the free ones and points at all.
        let free = count;
        self.graph.clear();
        for (&variable, matched) in self.variables.iter().zip(&self.matched) {
            let owners = store.values(variable).map(|value| *self.owner.get(&value).unwrap_or(&free));
            match matched {
                Some(_) => self.graph.add_node(owners),
                None => self.graph.add_node([free]),
            }
        }
        self.graph.add_node(0..count);
        let component = self.graph.label();
        for owner in (0..count).filter(|&owner| component[owner] != component[free]) {
            let Some(value) = self.matched[owner] else { continue };
            for position in (0..count).filter(|&position| component[position] != component[owner]) {
                store.remove(self.variables[position], value)?;
            }
        }
        Ok(Status::Fixpoint)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
