//! All-different at domain strength, when all values fit one word.
//!
//! Régin's algorithm (1994), with sets of values as words: O(n²) word operations a call, or O(n³) at worst.

use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct WordMatching {
    variables: Vec<IntVar>,
    base: i64,
    /// Each variable's matched value as a one-bit word. It is only a hint for the next call, so needs no undo.
    matched: Vec<u64>,
    domains: Vec<u64>,
    /// The variable that each matched value belongs to.
    owner: [u32; 64],
}

impl WordMatching {
    pub fn new(variables: &[IntVar], base: i64) -> Self {
        let words = vec![0; variables.len()];
        Self { variables: variables.to_vec(), base, matched: words.clone(), domains: words, owner: [0; 64] }
    }

    fn owner_of(&self, values: u64) -> usize {
        self.owner[values.trailing_zeros() as usize % 64] as usize
    }

    /// Matches `variable` along an augmenting path, at most 64 deep, and returns the free value that this used up.
    fn augment(&mut self, variable: usize, used: u64, visited: &mut u64) -> Option<u64> {
        let lowest = |values: u64| values & values.wrapping_neg();
        let mut value = lowest(self.domains[variable] & !used);
        let mut taken = (value != 0).then_some(value);
        while taken.is_none() {
            value = lowest(self.domains[variable] & !*visited);
            if value == 0 {
                return None;
            }
            *visited |= value;
            taken = self.augment(self.owner_of(value), used, visited);
        }
        self.matched[variable] = value;
        self.owner[value.trailing_zeros() as usize] = variable as u32;
        taken
    }

    /// `targets`, with those of the matched values `among` whose owners can move, in some steps, to one of them.
    fn reaching(&self, mut targets: u64, among: u64) -> u64 {
        loop {
            let before = targets;
            for value in crate::domain::ones(among & !targets) {
                targets |= u64::from(self.domains[self.owner[value] as usize] & targets != 0) << value;
            }
            if targets == before {
                return targets;
            }
        }
    }

    /// The matched values `among` that can be reached from `start`.
    fn reached(&self, start: u64, among: u64) -> u64 {
        let (mut seen, mut expanded) = (start, 0);
        while seen != expanded {
            let fresh = seen & !expanded;
            expanded |= fresh & fresh.wrapping_neg();
            seen |= self.domains[self.owner_of(fresh)] & among;
        }
        seen
    }

    /// Confines the owners of the values `matched` to the values `allowed`.
    fn confine(&self, store: &mut Store, matched: u64, allowed: u64) -> Result<(), Conflict> {
        for variable in crate::domain::ones(matched).map(|value| self.owner[value] as usize) {
            if self.domains[variable] & !allowed != 0 {
                store.keep_mask(self.variables[variable], self.base, allowed)?;
            }
        }
        Ok(())
    }
}

impl Propagator for WordMatching {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mut used = 0;
        for ((&variable, domain), matched) in
            self.variables.iter().zip(&mut self.domains).zip(&mut self.matched)
        {
            *domain = store.mask(variable, self.base);
            *matched &= *domain;
            used |= *matched;
        }
        for variable in 0..self.variables.len() {
            if self.matched[variable] == 0 {
                used |= self.augment(variable, used, &mut 0).ok_or(Conflict)?;
            }
        }
        let loose = self.reaching(!used, used);
        self.confine(store, loose & used, loose)?;
        let mut tight = !loose;
        while tight != 0 {
            let start = tight & tight.wrapping_neg();
            let component = self.reaching(start, self.reached(start, tight));
            self.confine(store, component, component)?;
            tight &= !component;
        }
        Ok(Status::Fixpoint)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
