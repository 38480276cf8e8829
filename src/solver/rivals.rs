//! Lets the packed and the general engine take turns until one of them has a first solution.
//!
//! The packed engine is many times faster per node, but it neither learns nor restarts, so a bad early choice can
//! trap it. Each turn is longer than the last, so the pair costs a small multiple of whichever is better.

use std::sync::Arc;

use super::Compiled;
use crate::domain::Domain;
use crate::run::{Decision, Meter, Search, Stop};
use crate::search::Question;

/// The packed engine's first turn, in nodes: about a tenth of a second.
const FIRST_TURN: u64 = 2_000_000;
/// Roughly how many of its nodes take as long as one of the general engine's, which has no forced nodes.
const NODE_RATIO: u64 = 64;

pub(super) struct Rivals {
    compiled: Arc<Compiled>,
    leader: Box<dyn Search>,
    path: Vec<Decision>,
    decided: bool,
    values: Vec<i64>,
}

impl Rivals {
    pub fn new(compiled: &Arc<Compiled>, packed: Box<dyn Search>) -> Self {
        Self {
            compiled: Arc::clone(compiled),
            leader: packed,
            path: Vec::new(),
            decided: false,
            values: Vec::new(),
        }
    }

    fn race(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let (mut waiting, mut turn) = (None, 0);
        loop {
            let nodes = FIRST_TURN.saturating_mul(4u64.saturating_pow(turn / 2))
                / if turn % 2 == 0 { 1 } else { NODE_RATIO };
            let attempt = |meter: &mut Meter| {
                Ok(self.leader.next(meter)?.map(|values| self.values = values.to_vec()).is_some())
            };
            if let Some(found) = meter.with_budget(nodes, attempt)? {
                return Ok(found);
            }
            let next = waiting.take().map_or_else(|| self.compiled.general(Question::Any, 0, meter), Ok)?;
            waiting = Some(std::mem::replace(&mut self.leader, next));
            turn += 1;
            meter.engine = if turn % 2 == 0 { "packed" } else { "general" };
            self.leader.start(&self.path, meter)?;
        }
    }
}

impl Search for Rivals {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        (self.path, self.decided) = (path.to_vec(), false);
        self.leader.start(path, meter)
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        if std::mem::replace(&mut self.decided, true) {
            return self.leader.next(meter);
        }
        Ok(self.race(meter)?.then_some(&self.values))
    }

    fn domain(&self, variable: usize) -> Domain {
        self.leader.domain(variable)
    }
}
