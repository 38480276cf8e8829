//! Counts and listings of a puzzle, which nearly always has one solution or a few.
//!
//! The engines that count would walk the whole tree for them, where the learning search soon proves that there are no more.

use super::{Engine, Propagation, Solver};
use crate::run::{Meter, Question, Stop};
use crate::search::Orders;

const MAX_FEW: usize = 64;

impl Solver {
    /// Whether it is worth looking for all the solutions in any order first.
    pub(super) fn expects_few(&self) -> bool {
        let options = &self.compiled.options;
        options.is_puzzle
            && (options.engine, options.propagation, options.orders)
                == (Engine::Auto, Propagation::Auto, Orders::default())
            && !self.compiled.is_projected
    }

    /// Adds solutions to `found`, and tells whether they are all there are. If so they are in lexicographic order.
    pub(super) fn list_few(&self, found: &mut Vec<Box<[i64]>>, meter: &mut Meter) -> Result<bool, Stop> {
        let (engine, mut search) = (meter.engine, self.search(Question::Any, meter)?);
        search.start(&self.givens, meter)?;
        while let Some(values) = search.next(meter)? {
            found.push(values.into());
            if found.len() > MAX_FEW {
                meter.engine = engine;
                return Ok(false);
            }
        }
        found.sort_unstable();
        Ok(true)
    }
}
