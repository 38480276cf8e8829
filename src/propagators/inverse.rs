//! `forward[i] = j` exactly when `backward[j] = i`.
//!
//! Each such pair is domain consistent, which includes all-different at value strength on both sides. A call looks
//! at each open variable, a word for every 64 values, and takes constant time for each value that went.

use std::sync::Arc;

use super::all_different;
use crate::domain::{IntVar, low_bits, ones};
use crate::propagation::{
    Builder, Conflict, Event, Form, Propagator, Slot, Status, Store, Strength, Watches,
};

/// Adds the channel, and all-different if the builder asks for more than that gives. `variables` holds `forward`
/// and then `backward`.
pub(crate) fn post(builder: &mut Builder, variables: &[IntVar]) {
    let count = variables.len() / 2;
    builder.restrict(|store| variables.iter().try_for_each(|&x| store.set_bounds(x, 0, count as i64 - 1)));
    if builder.state(builder.store().encoded_size(variables), || Form::Inverse(variables.to_vec())) {
        return;
    }
    let everything = (0..count).step_by(64).map(|base| low_bits((count - base).min(64) as u32));
    let channel = Channel {
        variables: variables.into(),
        seen: builder.slots(variables.iter().flat_map(|_| everything.clone())),
        sizes: builder.slots(variables.iter().map(|_| 0)),
        positions: (0..variables.len()).collect(),
        done: builder.slot(0),
    };
    builder.add(channel);
    if builder.strength() > Some(Strength::Value) {
        all_different::post(builder, &variables[..count]);
    }
}

#[derive(Clone)]
struct Channel {
    variables: Arc<[IntVar]>,
    /// Each variable's values, as words, when its losses were last passed on.
    seen: Slot,
    /// How many those were. It is kept only where it saves reading several words.
    sizes: Slot,
    /// Those whose variable is fixed and passed on come first. Backtracking needs to restore only their number.
    positions: Vec<usize>,
    done: Slot,
}

impl Channel {
    /// Tells the other side what the variable at `position` lost, and returns whether it lost anything.
    #[inline]
    fn pass_on(
        &self,
        store: &mut Store,
        position: usize,
        index: i64,
        others: &[IntVar],
    ) -> Result<bool, Conflict> {
        let (variable, words) = (self.variables[position], others.len().div_ceil(64));
        if words > 1 {
            let size = store.size(variable);
            if size == store.load(self.sizes.plus(position)) {
                return Ok(false);
            }
            store.save(self.sizes.plus(position), size);
        }
        let mut changed = false;
        for word in 0..words {
            let (slot, now) =
                (self.seen.plus(position * words + word), store.mask(variable, word as i64 * 64));
            let lost = store.load(slot) & !now;
            if lost != 0 {
                changed = true;
                store.save(slot, now);
                ones(lost).try_for_each(|bit| store.remove(others[word * 64 + bit], index))?;
            }
        }
        Ok(changed)
    }
}

impl Propagator for Channel {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (forward, backward) = self.variables.split_at(self.variables.len() / 2);
        let mut done = store.load(self.done) as usize;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let unfinished = done..self.positions.len();
            for place in unfinished {
                let position = self.positions[place];
                let (index, others) = match position.checked_sub(forward.len()) {
                    None => (position as i64, backward),
                    Some(index) => (index as i64, forward),
                };
                let value = store.value(self.variables[position]);
                changed |= self.pass_on(store, position, index, others)?;
                if let Some(value) = value {
                    store.fix(others[value as usize], index)?;
                    self.positions.swap(done, place);
                    (done, changed) = (done + 1, true);
                }
            }
        }
        store.save(self.done, done as u64);
        Ok(if done == self.positions.len() { Status::Entailed } else { Status::Fixpoint })
    }
}
