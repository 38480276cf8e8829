//! Watching a search. An engine takes its observer as a type parameter, so with none it compiles to nothing.

use super::Decision;
use crate::domain::Domain;

/// What a propagator or a removal stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// The constraint at this position of the model.
    Constraint(u32),
    /// Several constraints, of which this is one. The position after the last stands for the objective.
    Shared(u32),
    Objective,
    Given,
    /// The clause that has just been learned.
    Nogood,
    /// The search or the compiler.
    #[default]
    Unknown,
}

impl Origin {
    /// The origin of a propagator that serves this and others.
    pub fn shared(self) -> Self {
        if let Self::Constraint(position) = self { Self::Shared(position) } else { self }
    }
}

/// Why a value went, or a node failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cause {
    pub origin: Origin,
    /// The other variable, where the constraint was between two.
    pub other: Option<usize>,
}

impl Cause {
    pub fn of(origin: Origin) -> Self {
        Self { origin, other: None }
    }
}

/// Variables, each with some of its values, that no solution has all of. In a search for the best, that is no
/// solution better than the last.
pub(crate) type Nogood = Vec<(usize, Domain)>;

/// Told of each step, and with no way to influence it.
#[allow(unused_variables)]
pub(crate) trait Observer: Send + 'static {
    /// Whether it is worth working out what to tell it.
    const ACTIVE: bool = false;

    /// A node begins, `depth` below the root, which is at 0. With no decision it applies a nogood if it
    /// follows a jump, and otherwise is a restart.
    fn enter(&mut self, depth: usize, decision: Option<Decision>) {}

    /// A variable keeps only those of its values that are in `allowed`.
    fn restrict(&mut self, variable: usize, allowed: &Domain, cause: Cause) {}

    /// The node fails, perhaps because a variable has no value left.
    fn fail(&mut self, cause: Cause, emptied: Option<usize>) {}

    /// The node, and its latest revision, took this many more checks.
    fn checked(&mut self, checks: u64) {}

    /// AC-3 puts the arc that revises `variable` against `other` at the end of its queue.
    fn enqueue(&mut self, variable: usize, other: usize) {}

    /// AC-3 begins to revise `variable`: by the arc at the head of its queue if the cause has another variable, and
    /// otherwise by a wider constraint, of which it is the last open variable.
    fn revise(&mut self, variable: usize, cause: Cause) {}

    /// From the node's failure it follows that these variables cannot all have such values.
    fn learn(&mut self, nogood: Nogood) {}

    /// The node is a solution.
    fn solved(&mut self) {}

    /// On the way back the search skips what had no part in the failure.
    fn jump(&mut self) {}
}

/// Nobody is watching.
impl Observer for () {}
