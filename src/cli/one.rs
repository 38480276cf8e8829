//! Prints one solution, and refuses the questions that no engine can answer.

use super::{Failure, Format, Problem, Runner};
use crate::{Engine, Outcome, Solver};

impl Runner {
    /// The format in which `--format` asks for solutions to be printed, if it does.
    pub fn format(&self) -> Option<Format> {
        self.flags.format().filter(|_| self.study.is_none() && !self.flags.count)
    }

    pub(super) fn wants_one(&self) -> bool {
        !self.flags.all && !self.flags.count && self.flags.limit.is_none_or(|limit| limit == 1)
    }

    pub(super) fn is_local(&self) -> bool {
        self.flags.options().engine == Engine::Local
    }

    /// Refuses a question that needs a complete search, if none can be made.
    pub(super) fn check_answerable(&self, solver: &Solver) -> Result<(), Failure> {
        if self.wants_one() && solver.may_search_locally() {
            return Ok(());
        }
        Ok(solver.check_complete()?)
    }

    pub(super) fn print_first(
        &self,
        problem: &Problem,
        solver: &Solver,
        format: Format,
    ) -> Result<Outcome<()>, Failure> {
        let mut outcome = solver.first();
        self.print_list(problem, outcome.value.take().into_iter(), format)?;
        Ok(outcome.map(drop))
    }
}
