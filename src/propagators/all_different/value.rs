//! All-different at value strength: a fixed variable's value is removed from the others.
//!
//! This equals arc consistency on the pairwise `≠`. It takes time linear in the open variables for each variable
//! that became fixed.

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Explanation, Propagator, Slot, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct ByValue {
    /// Those whose value has been removed from the rest come first. Backtracking needs to restore only their number.
    variables: Vec<IntVar>,
    done: Slot,
    /// A value that may repeat.
    exempt: Option<i64>,
}

impl ByValue {
    pub fn new(builder: &mut Builder, variables: &[IntVar], exempt: Option<i64>) -> Self {
        Self { variables: variables.to_vec(), done: builder.slot(0), exempt }
    }
}

impl Propagator for ByValue {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Fixed, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mut done = store.load(self.done) as usize;
        while let Some(found) = self.variables[done..].iter().position(|&variable| store.is_fixed(variable)) {
            self.variables.swap(done, done + found);
            let value = store.min(self.variables[done]);
            done += 1;
            if Some(value) != self.exempt {
                store.remove_from_all(&self.variables[done..], value)?;
            }
        }
        store.save(self.done, done as u64);
        Ok(if done + 1 >= self.variables.len() { Status::Entailed } else { Status::Fixpoint })
    }

    /// Two variables have one value.
    fn explain(&self, explanation: &mut Explanation) {
        let fixed =
            self.variables.iter().filter_map(|&variable| Some((explanation.value(variable)?, variable)));
        let mut fixed: Vec<_> = fixed.filter(|&(value, _)| Some(value) != self.exempt).collect();
        fixed.sort_unstable_by_key(|&(value, variable)| (value, variable.id));
        for &(value, variable) in fixed.windows(2).find(|pair| pair[0].0 == pair[1].0).unwrap_or_default() {
            explanation.blame_equal(variable, value);
        }
    }
}
