//! The interface through which the solver drives every engine.

use super::{Decision, Meter, Stop};
use crate::domain::Domain;

/// What is wanted, which bears on the engines and on the order of their search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// One solution.
    One,
    /// Solutions in any order.
    Any,
    /// Solutions in lexicographic order, unless the options set another.
    All,
    Count,
    /// Ever better solutions.
    Best,
    /// A solution picked by the seed.
    Random,
}

impl Question {
    pub const KINDS: usize = Self::Random as usize + 1;
}

/// Why a search has handed control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advance {
    Solution,
    /// There is no further solution.
    Exhausted,
    /// The meter's turn is over. The next call goes on from here, and the course of the search is the same.
    Paused,
}

/// One engine's search, which can be pointed at one subproblem after another.
pub(crate) trait Search: Send {
    /// Begins the subproblem in which all of `path` holds. `false` means that it has no solution.
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop>;

    /// Goes on to the next solution.
    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop>;

    /// The solution that `advance` has just found: a value for each variable of the model.
    fn solution(&self) -> &[i64];

    /// A variable's values just after a successful `start`.
    fn domain(&self, variable: usize) -> Domain;

    /// Adds the remaining solutions to `total`, which holds those found so far if the search pauses or stops.
    fn count(&mut self, total: &mut u128, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            match self.advance(meter)? {
                Advance::Solution => *total += 1,
                end => return Ok(end),
            }
        }
    }

    /// The next solution, for a caller that has set no turn.
    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        match self.advance(meter)? {
            Advance::Solution => Ok(Some(self.solution())),
            Advance::Exhausted => Ok(None),
            Advance::Paused => unreachable!("a search pauses only at the end of a turn"),
        }
    }
}
