//! What a question to the solver comes back with.

use std::fmt;
use std::time::Duration;

use super::Count;

/// Why a search ended before it had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    TimeLimit,
    /// The node limit was reached.
    NodeLimit,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    Cancelled,
    /// Local search could do no more. It finds one solution or gives up, and never proves that there is no other.
    GaveUp,
    /// The question needs a complete search, which would not fit in memory.
    TooLarge,
    /// The decision diagram needs more than the memory limit.
    MemoryLimit,
    /// A count has more than [`Count::MAX_BITS`] bits.
    Overflow,
    /// The question cannot be answered under these options, or its answer is past a limit, for this reason.
    Refused(&'static str),
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TimeLimit => "stopped at the time limit",
            Self::NodeLimit => "stopped at the node limit",
            Self::Cancelled => "stopped on request",
            Self::GaveUp => "local search gave up",
            Self::TooLarge => "the model is too large for a complete search",
            Self::MemoryLimit => "the decision diagram reached the memory limit",
            Self::Overflow => "the count has more than a million digits",
            Self::Refused(reason) => reason,
        })
    }
}

impl std::error::Error for Stop {}

/// The work that a search did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The engine that answered: `general`, `packed`, `learning`, `local` or `diagram`.
    pub engine: &'static str,
    /// Solutions found, or counted.
    pub solutions: Count,
    /// Assignments or other decisions tried. The packed engine counts forced assignments too, the local one moves,
    /// and the diagram states.
    pub nodes: u64,
    /// Nodes that ended in a conflict.
    pub failures: u64,
    /// Tests of one pair of values, or of one tuple. Only the textbook strategies count them.
    pub checks: Option<u64>,
    /// When optimising, a value of the objective that no solution beats. Once the best reaches it, that is optimal.
    pub bound: Option<i64>,
    /// Wall time.
    pub time: Duration,
}

impl Stats {
    /// Nodes that survived their check or propagation.
    pub fn consistent(&self) -> u64 {
        self.nodes.saturating_sub(self.failures)
    }

    /// Adds the counts of another search; the time is the caller's to set.
    #[cfg(feature = "cli")]
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.engine = other.engine;
        self.solutions += &other.solutions;
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.checks = other.checks.map(|checks| checks + self.checks.unwrap_or(0)).or(self.checks);
    }
}

/// An answer, with whether the search for it finished and what it took.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Outcome<T> {
    /// The answer. After a stop it is only what was found so far.
    pub value: T,
    /// Why the search ended early, or `None` if it finished.
    pub stopped: Option<Stop>,
    /// The work done.
    pub stats: Stats,
}

impl<T> Outcome<T> {
    /// The answer if the search finished, so that `?` rules out a partial one.
    pub fn finished(self) -> Result<T, Stop> {
        self.stopped.map_or(Ok(self.value), Err)
    }

    /// The same outcome, with another value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { value: change(self.value), stopped: self.stopped, stats: self.stats }
    }

    /// The same with the work of an earlier part of the question.
    pub(crate) fn after(mut self, spent: &Stats) -> Self {
        self.stats.nodes += spent.nodes;
        self.stats.failures += spent.failures;
        self.stats.time += spent.time;
        self
    }
}
