//! Flags for several values of one variable, each true exactly when the variable has its value.
//!
//! Domain consistent, in time linear in the undecided flags. It does the work of a reified equality per flag, but a
//! change to the variable wakes one propagator and not all of them.

use crate::domain::{BoolVar, IntVar};
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct ValueFlags {
    variable: IntVar,
    /// Those that are decided, and whose value has been dealt with, come first.
    flags: Vec<(i64, BoolVar)>,
    done: Slot,
}

impl ValueFlags {
    pub fn post(builder: &mut Builder, variable: IntVar, flags: Vec<(i64, BoolVar)>) {
        let done = builder.slot(0);
        builder.add(Self { variable, flags, done });
    }
}

impl Propagator for ValueFlags {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.variable]);
        for &(_, flag) in self.flags.iter() {
            watches.on_flags(&[flag]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (first, size) = (store.load(self.done) as usize, store.size(self.variable));
        let mut done = first;
        for position in first..self.flags.len() {
            let (value, flag) = self.flags[position];
            let possible = store.contains(self.variable, value);
            match store.truth(flag) {
                None if possible && size > 1 => continue,
                None => store.set(flag, possible)?,
                Some(true) => store.fix(self.variable, value)?,
                Some(false) => store.remove(self.variable, value)?,
            }
            self.flags.swap(done, position);
            done += 1;
        }
        store.save(self.done, done as u64);
        Ok(match store.size(self.variable) == size {
            _ if done == self.flags.len() => Status::Entailed,
            true => Status::Fixpoint,
            false => Status::Active,
        })
    }
}
