//! Runs one problem under several strategies.

use std::time::Duration;

use super::{Goal, Strategy};
use crate::local::Patience;
use crate::{Error, ErrorKind, Options, Outcome, Solver, Stats, Stop};

/// How long each strategy gets when no limit is set, since plain backtracking on a hard problem would never end.
pub(super) const DEFAULT_LIMIT: Duration = Duration::from_secs(2);

/// How one strategy fared.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The strategy.
    pub strategy: Strategy,
    /// Its counts, which are partial if it was stopped.
    pub stats: Stats,
    /// The limit that it hit, if any.
    pub stopped: Option<Stop>,
}

pub(super) fn with_default_limit(options: Options) -> Options {
    if options.limits.time.is_none() && options.limits.nodes.is_none() {
        options.time_limit(DEFAULT_LIMIT)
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
        let solver = solver.for_study(|options| with_default_limit(strategy.apply(options)))?;
        if strategy.local {
            if !goal.is_one_solution(solver.model()) {
                return Err(Error::new(ErrorKind::Unsupported, "min-conflicts only finds one solution"));
            }
            let Outcome { stats, stopped, .. } = solver.watched_locally(Patience::BRIEF.times(4), |_| true);
            return Ok(Row { strategy, stats, stopped });
        }
        let (mut meter, mut found) = (solver.meter(goal.question()), 0);
        let result = solver
            .watched(goal.question(), (), &mut meter)
            .and_then(|mut search| goal.pursue(&mut *search, &mut found, &mut meter));
        Ok(Row { strategy, stats: meter.stats(found), stopped: result.err() })
    };
    strategies.iter().map(row).collect()
}
