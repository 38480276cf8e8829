//! A node with all that the page needs in order to show it out of its turn.

use std::rc::Rc;

use serde::Serialize;

use super::recorder::Node;

/// The counts of a search up to some step. Each arc of a node that shows its arcs is a step too.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Tally {
    pub steps: u64,
    pub nodes: u64,
    pub failures: u64,
    pub checks: u64,
    pub solutions: u64,
}

#[derive(Default)]
pub(super) struct Visit {
    pub node: Node,
    /// For min-conflicts, the value that each variable has.
    pub values: Option<Box<[Option<i64>]>>,
    pub parent: Option<Rc<Visit>>,
    /// The counts before it.
    pub before: Tally,
}

impl Visit {
    pub fn after(&self) -> Tally {
        let Tally { steps, nodes, failures, checks, solutions } = self.before;
        let node = &self.node;
        Tally {
            steps: steps + 1 + node.revisions.len() as u64,
            nodes: nodes + u64::from(node.is_counted()),
            failures: failures + u64::from(node.is_counted() && node.failure.is_some()),
            checks: checks + node.checks,
            solutions: solutions + u64::from(node.is_answer),
        }
    }

    /// About how much memory it takes, in removals.
    pub fn weight(&self) -> usize {
        let values = self.values.as_ref().map_or(0, |values| values.len() / 4);
        3 + self.node.removals.len() + 2 * self.node.revisions.len() + values
    }
}

/// A long path would overflow the stack if each visit dropped its parent.
impl Drop for Visit {
    fn drop(&mut self) {
        let mut above = self.parent.take();
        while let Some(mut visit) = above.and_then(Rc::into_inner) {
            above = visit.parent.take();
        }
    }
}
