//! Runs one problem under several strategies.

use std::time::Duration;

use super::{Goal, Strategy};
use crate::local::Budget;
use crate::{Error, Options, Solver, Stats, Stop};

/// How long each strategy gets when no limit is set, since plain backtracking on a hard problem would never end.
const DEFAULT_LIMIT: Duration = Duration::from_secs(2);

/// How long min-conflicts tries beside other strategies.
pub(super) const LOCAL_BUDGET: Budget = Budget::BRIEF.times(4);

/// How one strategy fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The strategy.
    pub strategy: Strategy,
    /// Its counts, which are partial if it was stopped.
    pub stats: Stats,
    /// The limit that it hit, if any.
    pub stopped: Option<Stop>,
}

pub(super) fn with_default_limit(options: Options, limit: Duration) -> Options {
    if options.run.limits.time.is_none() && options.run.limits.nodes.is_none() {
        options.time_limit(limit)
    } else {
        options
    }
}

/// Runs each strategy in turn. The solver's limits hold for each, and without any each gets two seconds.
///
/// It is an error if a strategy contradicts itself or cannot take the model.
pub fn compare(solver: &Solver, goal: Goal, strategies: &[Strategy]) -> Result<Vec<Row>, Error> {
    let goal = goal.of(solver.model());
    let row = |&strategy: &Strategy| {
        strategy.check(solver, goal)?;
        let solver =
            solver.for_study(|options| with_default_limit(strategy.apply(options), DEFAULT_LIMIT))?;
        let (search, mut meter) = if strategy.local {
            solver.watched_locally(LOCAL_BUDGET, drop)
        } else {
            let mut meter = solver.meter(goal.question());
            (solver.watched(goal.question(), (), &mut meter), meter)
        };
        let mut found = 0;
        let result = search.and_then(|mut search| {
            while !goal.is_met(found) && search.next(&mut meter)?.is_some() {
                found += 1;
            }
            Ok(())
        });
        Ok(Row { strategy, stats: meter.stats(found), stopped: result.err() })
    };
    strategies.iter().map(row).collect()
}
