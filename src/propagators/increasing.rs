//! Each variable is at least the one before it plus a gap.
//!
//! Domain consistent, by one sweep of smallest values and one of largest. A long chain is cut into overlapping
//! pieces, so that a change costs time only in the pieces that it reaches.

use std::collections::HashMap;
use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Form, Propagator, Reification, Status, Store, Watches};

const LINKS_PER_PIECE: usize = 32;

/// Adds the propagators for a `gap` of 0 or 1.
pub(crate) fn post(builder: &mut Builder, variables: &[IntVar], gap: i64) {
    // Left to the pieces, the largest values would take a round of the queue to cross each one.
    builder.restrict(|store| check_repeats(variables, gap).and_then(|()| sweep(store, variables, gap)));
    if builder.is_learning() {
        for link in variables.windows(2) {
            let (terms, bound) = (vec![(1, link[0]), (-1, link[1])], (-gap).into());
            builder.state(0, || Form::Linear { terms, bound, equality: false, mode: Reification::Is(true) });
        }
        return;
    }
    for start in (0..variables.len().saturating_sub(1)).step_by(LINKS_PER_PIECE) {
        let end = variables.len().min(start + LINKS_PER_PIECE + 1);
        builder.add(Chain { variables: variables[start..end].into(), gap });
    }
}

/// Refuses a variable that must exceed itself, which the sweeps would find out only a value at a time.
fn check_repeats(variables: &[IntVar], gap: i64) -> Result<(), Conflict> {
    let mut latest = HashMap::new();
    for (variable, position) in variables.iter().zip(0..) {
        let slack = i128::from(variable.offset) - i128::from(gap * position);
        if latest.insert(variable.id, slack).is_some_and(|earlier| earlier > slack) {
            return Err(Conflict);
        }
    }
    Ok(())
}

#[inline]
fn sweep(store: &mut Store, variables: &[IntVar], gap: i64) -> Result<(), Conflict> {
    variables.windows(2).try_for_each(|link| store.set_min(link[1], store.min(link[0]) + gap))?;
    variables.windows(2).rev().try_for_each(|link| store.set_max(link[0], store.max(link[1]) - gap))
}

#[derive(Clone)]
struct Chain {
    variables: Arc<[IntVar]>,
    gap: i64,
}

impl Propagator for Chain {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        sweep(store, &self.variables, self.gap)?;
        let apart = self.variables.windows(2).all(|link| store.max(link[0]) + self.gap <= store.min(link[1]));
        Ok(if apart { Status::Entailed } else { Status::Fixpoint })
    }
}
