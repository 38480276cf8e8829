//! Global cardinality at value strength.
//!
//! Each count lies between the terms fixed to its value and those that can take it, and settles them at either end.
//! The counts add up to at least the terms that must take a counted value, and at most those that can. This is
//! domain consistency for each value alone. A call is linear in the counted values of the open terms.

use std::sync::Arc;

use super::Cover;
use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct ByValue {
    /// Those that are fixed, or can take no counted value, come first.
    terms: Vec<IntVar>,
    cover: Arc<Cover>,
    done: Slot,
    /// For each value, how many of the terms that are done take it.
    taken: Slot,
    /// For each value, how many of the other terms can take it.
    holders: Vec<i64>,
    /// The values that no open term may take.
    full: Vec<i64>,
}

impl ByValue {
    pub fn new(builder: &mut Builder, terms: &[IntVar], cover: Arc<Cover>) -> Self {
        let (done, taken) = (builder.slot(0), builder.slots(cover.values.iter().map(|_| 0)));
        let holders = vec![0; cover.values.len()];
        Self { terms: terms.to_vec(), cover, done, taken, holders, full: Vec::new() }
    }

    /// Brings `taken` and `holders` up to date. Returns how many terms are done, and how many of the others have
    /// only counted values.
    fn tally(&mut self, store: &mut Store) -> (usize, i64) {
        let (mut done, mut confined) = (store.load(self.done) as usize, 0);
        self.holders.fill(0);
        let open = done..self.terms.len();
        for position in open {
            let term = self.terms[position];
            if store.is_fixed(term) {
                let mut slot = None;
                self.cover.visit(store, term, |index| slot = Some(self.taken.plus(index)));
                if let Some(slot) = slot {
                    store.save(slot, store.load(slot) + 1);
                }
            } else if let counted @ 1.. = self.cover.visit(store, term, |index| self.holders[index] += 1) {
                confined += i64::from(counted == store.size(term));
                continue;
            }
            self.terms.swap(done, position);
            done += 1;
        }
        store.save(self.done, done as u64);
        (done, confined)
    }
}

impl Propagator for ByValue {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.terms);
        watches.on(Event::Bounds, &self.cover.counts);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (done, confined) = self.tally(store);
        let (open, cover) = (&self.terms[done..], &*self.cover);
        // How many open terms the counts need, and how many they have room for.
        let (mut needed, mut room) = (0, 0);
        self.full.clear();
        for (index, (&count, &holders)) in cover.counts.iter().zip(&self.holders).enumerate() {
            let (value, taken) = (cover.values[index], store.load(self.taken.plus(index)) as i64);
            store.set_bounds(count, taken, taken + holders)?;
            let (min, max) = store.bounds(count);
            (needed, room) = (needed + min - taken, room + max - taken);
            if holders > 0 && max == taken {
                self.full.push(value);
            } else if holders > 0 && min == taken + holders {
                // Every holder at the time of the tally is needed. If one is lost since, the next call fails.
                for &term in open {
                    if store.contains(term, value) {
                        store.fix(term, value)?;
                    }
                }
            }
        }
        self.full.iter().try_for_each(|&value| store.remove_from_all(open, value))?;
        let (spare_terms, spare_room) = (open.len() as i64 - needed, room - confined);
        if spare_terms == 0 && confined < needed {
            open.iter().try_for_each(|&term| store.intersect(term, &cover.domain))?;
        }
        for &count in &cover.counts {
            let (min, max) = store.bounds(count);
            // A count that is a term too may have shrunk since the sums, which only loosens these bounds.
            store.set_bounds(count, max - spare_room, min + spare_terms)?;
        }
        Ok(if open.is_empty() { Status::Entailed } else { Status::Active })
    }
}
