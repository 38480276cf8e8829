//! A table over two variables whose domains each fit a word.
//!
//! Domain consistent, by bitwise arc consistency (Lecoutre and Vion 2008). A call takes a few word operations for
//! each value of the smaller domain, and keeps no state.

use std::sync::Arc;

use crate::domain::{IntVar, ones};
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct Binary {
    variables: [IntVar; 2],
    bases: [i64; 2],
    /// For each value and each side, the values of the other side that go with it.
    supports: Arc<[[u64; 2]]>,
}

impl Binary {
    /// The propagator, if the table has this shape.
    pub fn new(store: &Store, variables: &[IntVar], rows: &[&[i64]], allowed: bool) -> Option<Self> {
        let variables: [IntVar; 2] = variables.try_into().ok()?;
        let bases = variables.map(|variable| store.min(variable));
        let span = (store.max(variables[0]) - bases[0]).max(store.max(variables[1]) - bases[1]);
        if span >= 64 {
            return None;
        }
        let mut supports = vec![[if allowed { 0 } else { u64::MAX }; 2]; span as usize + 1];
        for row in rows {
            let (x, y) = (row[0] - bases[0], row[1] - bases[1]);
            if (0..=span).contains(&x) && (0..=span).contains(&y) {
                supports[x as usize][0] ^= 1 << y;
                supports[y as usize][1] ^= 1 << x;
            }
        }
        Some(Self { variables, bases, supports: supports.into() })
    }
}

impl Propagator for Binary {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let domains = [0, 1].map(|side| store.mask(self.variables[side], self.bases[side]));
        let small = usize::from(domains[1].count_ones() < domains[0].count_ones());
        let large = 1 - small;
        let (mut kept, mut with_some, mut with_all) = (0, 0, u64::MAX);
        for value in ones(domains[small]) {
            let partners = self.supports[value][small] & domains[large];
            kept |= u64::from(partners != 0) << value;
            with_some |= partners;
            with_all &= if partners == 0 { u64::MAX } else { partners };
        }
        if kept != domains[small] {
            store.keep_mask(self.variables[small], self.bases[small], kept)?;
        }
        if with_some != domains[large] {
            store.keep_mask(self.variables[large], self.bases[large], with_some)?;
        }
        Ok(if with_all == with_some { Status::Entailed } else { Status::Fixpoint })
    }

    fn cost(&self) -> Cost {
        Cost::Constant
    }
}
