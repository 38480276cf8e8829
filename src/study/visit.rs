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
    /// The share of its parent's choices that it and its earlier siblings have.
    pub covered: f64,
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

    /// The nodes of the whole tree, if at each level above this one the branches to come are as large as those so far. That
    /// is the recursive estimator of Kilby, Slaney, Thiébaux and Walsh (2006).
    pub fn estimate(&self) -> f64 {
        let mut below = 1.0;
        for visit in std::iter::successors(Some(self), |visit| visit.parent.as_deref()) {
            let Some(parent) = &visit.parent else { break };
            let earlier = (visit.before.nodes - parent.after().nodes) as f64;
            let covered = if visit.node.decision.is_some() { visit.covered.min(1.0) } else { 1.0 };
            below = f64::min(1.0 + (earlier + below) / covered, f64::MAX);
        }
        below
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
