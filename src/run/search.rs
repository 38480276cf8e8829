//! The interface through which the solver drives every engine.

use super::{Decision, Meter, Stop, named_enum};
use crate::domain::Domain;

/// The steps of a round, for a search that has no rounds of its own.
const ROUND: u64 = 1 << 20;

named_enum! {
    /// What is asked of a solver. Each has its own [plan](crate::Solver::plan).
    pub enum Question {
        /// One solution
        #[default]
        One = "one",
        /// Whether there is exactly one solution
        Unique = "unique",
        /// Solutions in any order
        Any = "any",
        /// Solutions in lexicographic order, unless the options set another
        All = "all",
        /// The number of solutions
        Count = "count",
        /// Ever better solutions
        Best = "best",
        /// Whether there is a solution, as one of many such questions, where any solution will do
        Probe = "probe",
        /// How many solutions have each value
        Tally = "tally",
        /// The values that some solution has
        Candidates = "candidates",
        /// Draws in which every solution is equally likely
        Sample = "sample",
        /// A solution picked by the seed, where a sample is out of reach
        Random = "random",
    }
}

impl Question {
    pub(crate) const KINDS: usize = Self::Random as usize + 1;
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

/// The best solution that any search has found.
pub(crate) struct Incumbent {
    pub objective: i64,
    pub values: Box<[i64]>,
}

/// Bounds on the learning search's own variables, of which one holds in every solution that beats the incumbent.
pub(crate) type SharedClause = Vec<Decision>;

/// One engine's search, which can be pointed at one subproblem after another.
pub(crate) trait Search: Send {
    /// Begins the subproblem in which all of `path` holds. `false` means that it has no solution.
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop>;

    /// Goes on to the next solution.
    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop>;

    /// The same, but `None` after a stretch of work whose length does not depend on the meter's turn or the threads.
    fn advance_in_round(&mut self, meter: &mut Meter) -> Result<Option<Advance>, Stop> {
        let advance = meter.with_own_turn(ROUND, |meter| self.advance(meter))?;
        Ok(Some(advance).filter(|&advance| advance != Advance::Paused))
    }

    /// Makes `variable = value` the next node below a consistent one, in place of the search's own choice, and tells
    /// whether that survives. The variable must still have the value, and not have been chosen.
    fn assign_by_hand(&mut self, variable: usize, value: i64, meter: &mut Meter) -> Result<bool, Stop> {
        let _ = (variable, value, meter);
        Err(Stop::GaveUp)
    }

    /// The solution that `advance` has just found: a value for each variable of the model.
    fn solution(&self) -> &[i64];

    /// A variable's values just after a successful `start`.
    fn domain(&self, variable: usize) -> Domain;

    /// Just after a successful `start`, decisions of which each solution has exactly one, if it has its own choice.
    fn branches(&self) -> Option<Vec<Decision>> {
        None
    }

    /// A value of the objective that no solution beats, if it is optimising.
    fn bound(&self) -> Option<i64> {
        None
    }

    /// The share of its tree that it has finished, if it walks one, taking the branches of a node to be equally large.
    fn fraction_done(&self) -> f64 {
        0.0
    }

    /// A more hopeful guess at that share, for a search whose later branches gain from its earlier ones.
    fn progress(&self) -> f64 {
        0.0
    }

    /// From zero to one, how well it suits the problem, if it is one that can tell.
    fn merit(&self) -> f64 {
        0.0
    }

    /// The short clauses that it has learned since it was last asked.
    fn offer(&mut self) -> Vec<SharedClause> {
        Vec::new()
    }

    /// Takes in what other searches have found.
    fn consult(&mut self, best: Option<&Incumbent>, clauses: &mut dyn Iterator<Item = &SharedClause>) {
        let _ = (best, clauses);
    }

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
