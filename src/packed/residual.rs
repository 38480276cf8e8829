//! The constraints that fit no mask. They keep their own propagators, in a space that follows the lanes.

use super::Tables;
use super::simd::Block;
use super::tables::lane;
use crate::domain::{IntVar, ones};
use crate::propagation::{Halt, Space, TrailMark};
use crate::run::{Meter, Stop};

pub(super) struct Residual {
    space: Space,
    /// The root's, and then one for each choice point.
    marks: Vec<TrailMark>,
    /// For each residual variable, the value of its lane's first bit if its values are consecutive.
    bases: Vec<Option<i64>>,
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
    pub fn new(mut space: Space, tables: &Tables) -> Self {
        let pairs = &tables.graph.pairs;
        let base = |&variable: &usize| {
            let range = pairs.of(variable);
            let first = pairs.value(range.start);
            (pairs.value(range.end - 1) - first < range.len() as i64).then_some(first)
        };
        let bases = tables.residual_variables.iter().map(base).collect();
        Self { marks: vec![space.mark()], space, bases }
    }

    pub fn push(&mut self) {
        self.marks.push(self.space.mark());
    }

    /// Goes back to the choice point at `depth`, where the root is 0.
    pub fn back_to(&mut self, depth: usize) {
        self.marks.truncate(depth + 1);
        self.space.restore(self.marks[depth]);
    }

    /// Hands the lanes to the propagators, and takes what they remove back out of the lanes.
    pub fn exchange<const BITS: usize>(
        &mut self,
        tables: &Tables,
        state: &mut [Block],
        meter: &mut Meter,
    ) -> Result<Exchange, Stop> {
        let pairs = &tables.graph.pairs;
        for (&variable, &base) in tables.residual_variables.iter().zip(&self.bases) {
            let (bits, view, first) =
                (lane::<BITS>(state, variable), IntVar::at(variable), pairs.of(variable).start);
            let is_live =
                |value| pairs.find(variable, value).is_some_and(|pair| bits >> (pair - first) & 1 != 0);
            let result = match base {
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
        let mut exchange = Exchange::Unchanged;
        for &variable in &tables.residual_variables {
            let (bits, view) = (lane::<BITS>(state, variable), IntVar::at(variable));
            if self.space.store.size(view) < u64::from(bits.count_ones()) {
                exchange = Exchange::Changed;
                let live = ones(bits).map(|rank| pairs.of(variable).start + rank);
                for pair in live.filter(|&pair| !self.space.store.contains(view, pairs.value(pair))) {
                    tables.remove(state, pair);
                }
            }
        }
        Ok(exchange)
    }
}
