//! Watching a search. An engine takes its observer as a type parameter, so with none it compiles to nothing.

use super::Decision;
use crate::domain::Domain;

/// Why a value went, or a node failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cause {
    /// The position of a constraint in the model, or the one past the last for the objective.
    pub constraint: Option<usize>,
    /// The other variable, where the constraint was between two.
    pub other: Option<usize>,
}

impl Cause {
    pub fn of(constraint: Option<usize>) -> Self {
        Self { constraint, other: None }
    }
}

/// Told of each step, and with no way to influence it.
#[allow(unused_variables)]
pub(crate) trait Observer: Send + 'static {
    /// Whether it is worth working out what to tell it.
    const ACTIVE: bool = false;

    /// A node begins, `depth` below the root, which is at 0. With no decision it is a restart.
    fn enter(&mut self, depth: usize, decision: Option<Decision>) {}

    /// A variable keeps only those of its values that are in `allowed`.
    fn restrict(&mut self, variable: usize, allowed: &Domain, cause: Cause) {}

    /// The node fails, perhaps because a variable has no value left.
    fn fail(&mut self, cause: Cause, emptied: Option<usize>) {}

    /// The node took this many checks.
    fn checked(&mut self, checks: u64) {}

    /// The node is a solution.
    fn solved(&mut self) {}

    /// On the way back the search skips a variable that had no part in the failure.
    fn jump(&mut self) {}
}

/// Nobody is watching.
impl Observer for () {}
