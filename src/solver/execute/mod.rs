//! The executor: runs a plan, for any question and any interface.

mod count;
mod diagram;
mod enumeration;
mod few;
mod listing;
mod probing;
mod race;
mod rejection;
mod survey;
mod unrank;

use std::sync::Arc;

pub(crate) use enumeration::Enumeration;
pub(super) use survey::Survey;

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

    /// The share of its work that seems to be done, if it can tell.
    fn fraction_done(&self) -> f64 {
        0.0
    }

    /// The steps that it needs yet, if it knows better than its pace tells.
    fn remaining_steps(&self) -> Option<f64> {
        None
    }

    /// Whether it expects never to finish, though it may be wrong.
    fn is_long_shot(&self) -> bool {
        false
    }

    /// The leaf that is expected to finish the work, if that is a search of a tree.
    fn favourite(&self) -> Option<&Arc<Leaf>> {
        None
    }

    /// The tally, the candidates or the sample, once it has finished and found a solution.
    fn survey(&mut self, meter: &mut Meter) -> Result<Survey, Stop>;

    /// A value of the objective that no solution beats, if it is optimising.
    fn bound(&self) -> Option<i64> {
        None
    }
}

impl Solver {
    /// Readies a plan. Products and means are for `count_by` and `survey`, which call this for their leaves.
    pub(crate) fn execute(
        &self,
        plan: &Plan,
        question: Question,
        meter: &mut Meter,
    ) -> Result<Box<dyn Execution>, Stop> {
        // Which plan wins a race decides what is drawn, so for a sample only the diagram, whose steps are the same on any
        // number of threads, may use several.
        let alone = if question == Question::Sample { &self.with_run(|run| run.threads = 1) } else { self };
        Ok(match plan {
            Plan::Search(leaf) if leaf.question == Question::Count => {
                Box::new(Enumeration::new(alone, leaf, question))
            }
            Plan::Search(leaf) => Box::new(listing::Listing::new(self, leaf)),
            Plan::Few { leaf, most } => Box::new(few::Few::new(alone, leaf, *most, question)),
            Plan::Diagram => Box::new(diagram::ByDiagram::new(self, question)),
            Plan::Rejection => Box::new(rejection::Rejection::new(self)),
            Plan::Probing(leaf) => Box::new(probing::Probing::new(self, leaf)),
            Plan::Race(rivals) => Box::new(race::Race::new(self, rivals, question, meter)?),
            Plan::Rewritten { compiled, .. } => {
                let solver = self.on(compiled);
                solver.execute(&*solver.plan_for(question, meter)?, question, meter)?
            }
            Plan::Product(_) | Plan::Burnside(_) => unreachable!("a listing is not taken apart"),
        })
    }
}
