//! The executor: runs a plan, for any question and any interface.

mod count;
mod enumeration;
mod few;
mod listing;
mod race;

use std::sync::Arc;

pub(crate) use enumeration::Enumeration;

use super::Solver;
use super::plan::{Leaf, Plan};
use crate::run::{Count, Meter, Question, Stop};

/// Why an execution has handed control back.
pub(crate) enum Step {
    /// A value for each variable. A count gives none.
    Solution(Box<[i64]>),
    Finished,
    /// The meter's turn is over. The next call goes on from here.
    Paused,
}

/// A node of a plan that is under way. It does no work before its first turn.
pub(crate) trait Execution: Send {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop>;

    /// The solutions that it has found or counted so far.
    fn found(&self) -> Count;

    /// The share of its work that seems to be done.
    fn fraction_done(&self) -> f64;

    /// The leaf that is expected to finish the work.
    fn favourite(&self) -> &Arc<Leaf>;

    /// A value of the objective that no solution beats, if it is optimising.
    fn bound(&self) -> Option<i64> {
        None
    }
}

impl Solver {
    /// Readies a plan. Products and means are for `count_by`, which calls this for their leaves.
    pub(crate) fn execute(
        &self,
        plan: &Plan,
        question: Question,
        meter: &mut Meter,
    ) -> Result<Box<dyn Execution>, Stop> {
        Ok(match plan {
            Plan::Search(leaf) if question == Question::Count => Box::new(Enumeration::new(self, leaf)),
            Plan::Search(leaf) => Box::new(listing::Listing::new(self, leaf)),
            Plan::Few { leaf, most } => Box::new(few::Few::new(self, leaf, *most, question)),
            Plan::Race(rivals) => Box::new(race::Race::new(self, rivals, question, meter)?),
            Plan::Rewritten { compiled, .. } => {
                let solver = self.on(compiled);
                solver.execute(&*solver.plan_for(question, meter)?, question, meter)?
            }
            Plan::Product(_) | Plan::Burnside(_) => unreachable!("only a count is taken apart"),
        })
    }
}
