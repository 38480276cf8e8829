//! Exactly `times` of the terms equal `value`.
//!
//! Once the value is fixed this is domain consistent, and a call is linear in the terms that may or may not equal it.
//! Before that, each of its candidates is tested against `times` in O(n), unless there are very many of them.

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Form, Propagator, Slot, Status, Store, Watches};

/// With more candidates than this for the value, they are not tested one by one.
const MAX_CANDIDATES: u64 = 256;

#[derive(Clone)]
pub(crate) struct Count {
    /// Those known to equal the value or to differ from it come first.
    terms: Vec<IntVar>,
    value: IntVar,
    times: IntVar,
    decided: Slot,
    equal: Slot,
}

impl Count {
    pub fn post(builder: &mut Builder, terms: &[IntVar], value: IntVar, times: IntVar) {
        let size = 8 * terms.len() as u64 * builder.store().size(value).min(64);
        if !builder.state(size, || Form::Count { terms: terms.to_vec(), value, times }) {
            let (decided, equal) = (builder.slot(0), builder.slot(0));
            builder.add(Self { terms: terms.to_vec(), value, times, decided, equal });
        }
    }

    fn with_value(&mut self, store: &mut Store, value: i64) -> Result<Status, Conflict> {
        let (mut decided, mut equal) = (store.load(self.decided) as usize, store.load(self.equal) as i64);
        let undecided = decided..self.terms.len();
        for position in undecided {
            let term = self.terms[position];
            let possible = store.contains(term, value);
            if !possible || store.is_fixed(term) {
                equal += i64::from(possible);
                self.terms.swap(decided, position);
                decided += 1;
            }
        }
        store.save(self.decided, decided as u64);
        store.save(self.equal, equal as u64);
        let open = &self.terms[decided..];
        let most = equal + open.len() as i64;
        store.set_bounds(self.times, equal, most)?;
        if store.max(self.times) == equal {
            store.remove_from_all(open, value)?;
        } else if store.min(self.times) == most {
            open.iter().try_for_each(|&term| store.fix(term, value))?;
        } else {
            return Ok(Status::Fixpoint);
        }
        Ok(Status::Entailed)
    }

    fn with_candidates(&self, store: &mut Store) -> Result<(), Conflict> {
        let (mut fewest, mut most) = (i64::MAX, 0);
        store.retain(self.value, |store, value| {
            let holders = self.terms.iter().filter(|&&term| store.contains(term, value));
            let (sure, possible) = holders.fold((0, 0), |(sure, possible), &term| {
                (sure + i64::from(store.is_fixed(term)), possible + 1)
            });
            let fits = store.next_value(self.times, sure).is_some_and(|times| times <= possible);
            if fits {
                (fewest, most) = (fewest.min(sure), most.max(possible));
            }
            fits
        })?;
        store.set_bounds(self.times, fewest, most)
    }

    fn with_bounds(&self, store: &mut Store) -> Result<(), Conflict> {
        let (min, max) = store.bounds(self.value);
        let (mut low, mut high, mut possible) = (max, min, 0);
        for (first, last) in self.terms.iter().map(|&term| store.bounds(term)) {
            if first <= max && last >= min {
                (low, high, possible) = (low.min(first), high.max(last), possible + 1);
            }
        }
        store.set_bounds(self.times, 0, possible)?;
        if store.max(self.times) == 0 {
            for &term in &self.terms {
                if let Some(value) = store.value(term) {
                    store.remove(self.value, value)?;
                }
            }
        }
        if store.min(self.times) > 0 { store.set_bounds(self.value, low, high) } else { Ok(()) }
    }
}

impl Propagator for Count {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.terms);
        watches.on(Event::Domain, &[self.value, self.times]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        match store.size(self.value) {
            1 => return self.with_value(store, store.min(self.value)),
            ..=MAX_CANDIDATES => self.with_candidates(store)?,
            _ => self.with_bounds(store)?,
        }
        Ok(Status::Active)
    }
}
