//! The general engine: propagate, decide, and on a conflict take the opposite of the last decision.

use crate::domain::{Domain, IntVar};
use crate::propagation::{Checkpoint, Halt, Space};
use crate::run::{Atom, Decision, Meter, Search, Stop, VariableOrder};

/// A decision whose opposite is still to be tried.
struct Frame {
    checkpoint: Checkpoint,
    decision: Decision,
    first_open: usize,
}

pub(crate) struct General {
    /// `None` once the model is known to have no solution.
    space: Option<Space>,
    root: Option<Checkpoint>,
    order: VariableOrder,
    stack: Vec<Frame>,
    /// The variables before this one are fixed.
    first_open: usize,
    /// Whether the current node is consistent and has not been looked at.
    fresh: bool,
    values: Vec<i64>,
}

impl General {
    pub fn new(space: Option<Space>, variables: usize, order: VariableOrder) -> Self {
        Self {
            space,
            root: None,
            order,
            stack: Vec::new(),
            first_open: 0,
            fresh: false,
            values: vec![0; variables],
        }
    }
}

fn settle(space: &mut Space, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
    if path.iter().try_for_each(|&decision| space.store.decide(decision)).is_err() {
        return Ok(false);
    }
    match space.propagate(meter) {
        Ok(()) => Ok(true),
        Err(Halt::Conflict(_)) => Ok(false),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

impl Search for General {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        (self.fresh, self.first_open) = (false, 0);
        self.stack.clear();
        let Some(space) = &mut self.space else { return Ok(false) };
        let root = *self.root.get_or_insert_with(|| space.checkpoint());
        space.restore(root);
        self.fresh = settle(space, path, meter)?;
        Ok(self.fresh)
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        let Some(space) = &mut self.space else { return Ok(None) };
        loop {
            let decision = if std::mem::take(&mut self.fresh) {
                let store = &space.store;
                let mut open =
                    (self.first_open..self.values.len()).map(IntVar::at).filter(|&x| !store.is_fixed(x));
                let Some(first) = open.clone().next() else {
                    self.values
                        .iter_mut()
                        .enumerate()
                        .for_each(|(index, value)| *value = store.min(IntVar::at(index)));
                    return Ok(Some(&self.values));
                };
                self.first_open = first.index();
                let chosen = if self.order == VariableOrder::Input {
                    open.next()
                } else {
                    open.min_by_key(|&x| store.size(x))
                };
                let chosen = chosen.unwrap_or(first);
                let decision = Decision::new(chosen.index(), Atom::Equal, store.min(chosen));
                self.stack.push(Frame {
                    checkpoint: space.checkpoint(),
                    decision,
                    first_open: self.first_open,
                });
                decision
            } else {
                let Some(frame) = self.stack.pop() else { return Ok(None) };
                space.restore(frame.checkpoint);
                self.first_open = frame.first_open;
                frame.decision.opposite()
            };
            meter.add_nodes(1)?;
            self.fresh = settle(space, &[decision], meter)?;
            meter.failures += u64::from(!self.fresh);
        }
    }

    fn domain(&self, variable: usize) -> Domain {
        self.space.as_ref().map_or_else(Domain::default, |space| space.store.domain(IntVar::at(variable)))
    }
}
