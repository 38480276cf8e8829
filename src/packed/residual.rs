//! The constraints that fit no mask and no filter. They keep their own propagators, in a space that follows the lanes.

use super::filters::{Filters, Lanes};
use super::simd::Block;
use crate::domain::{IntVar, ones};
use crate::propagation::{Halt, Space, TrailMark};
use crate::run::{Meter, Stop};

pub(super) struct Residual {
    space: Space,
    /// The root's, and then one for each choice point.
    marks: Vec<TrailMark>,
}

/// What an exchange of domains did to the lanes.
#[derive(PartialEq, Eq)]
pub(super) enum Exchange {
    Conflict,
    Changed,
    Unchanged,
}

impl Residual {
    /// Takes a space that has been propagated.
    pub fn new(mut space: Space) -> Self {
        Self { marks: vec![space.mark()], space }
    }

    pub fn push(&mut self) {
        self.marks.push(self.space.mark());
    }

    /// Goes back to the latest choice point, and closes it.
    pub fn pop(&mut self) {
        self.space.restore(self.marks.pop().expect("there is a choice point"));
    }

    pub fn reset(&mut self) {
        self.marks.truncate(1);
        self.space.restore(self.marks[0]);
    }

    /// Hands the lanes to the propagators, and takes what they remove back out of the lanes.
    pub fn exchange(
        &mut self,
        filters: &Filters,
        state: &mut [Block],
        meter: &mut Meter,
    ) -> Result<Exchange, Stop> {
        let pairs = &filters.tables.graph.pairs;
        let mut lanes = Lanes::new(&filters.tables, state);
        for &variable in &filters.rest_variables {
            let (bits, view, first) = (lanes.get(variable), IntVar::at(variable), pairs.of(variable).start);
            let is_live =
                |value| pairs.find(variable, value).is_some_and(|pair| bits >> (pair - first) & 1 != 0);
            let result = match pairs.start_of_run(variable) {
                Some(base) => self.space.store.keep_mask(view, base, bits),
                None => self.space.store.retain(view, |_, value| is_live(value)),
            };
            if result.is_err() {
                return Ok(Exchange::Conflict);
            }
        }
        match self.space.propagate(meter) {
            Ok(()) => {}
            Err(Halt::Conflict(_)) => return Ok(Exchange::Conflict),
            Err(Halt::Stopped(stop)) => return Err(stop),
        }
        for &variable in &filters.rest_variables {
            let (bits, view, first) = (lanes.get(variable), IntVar::at(variable), pairs.of(variable).start);
            if self.space.store.size(view) < u64::from(bits.count_ones()) {
                let kept =
                    ones(bits).filter(|rank| self.space.store.contains(view, pairs.value(first + rank)));
                if lanes.keep(variable, kept.map(|rank| 1 << rank).sum()).is_err() {
                    return Ok(Exchange::Conflict);
                }
            }
        }
        Ok(if lanes.has_changed { Exchange::Changed } else { Exchange::Unchanged })
    }
}
