//! Optimises, reporting each improvement.

use super::console::say;
use super::{Failure, Format, Problem, Runner};
use crate::{Model, Outcome, Solution, Solver};

impl Runner {
    /// Optimises, reporting each improvement on standard error.
    fn improve(&self, model: &Model) -> Result<(Solver, Outcome<Option<Solution>>), Failure> {
        let solver = model.solver_with(self.options().up_to_symmetry(false).for_one_question())?;
        self.console.set_reading(false);
        let mut improvements = solver.improvements();
        let report = |words: &str, solution: &Solution| {
            model
                .objective_value(solution)
                .into_iter()
                .for_each(|value| say(format_args!("{words}: {value}")))
        };
        let best = improvements.by_ref().inspect(|solution| report("best so far", solution)).last();
        let outcome = improvements.outcome();
        best.iter().filter(|_| outcome.stopped.is_none()).for_each(|best| report("proved optimal", best));
        Ok((solver, outcome.map(|()| best)))
    }

    pub(super) fn print_best(&self, problem: &Problem, format: Format) -> Result<(), Failure> {
        let (solver, outcome) = self.improve(&problem.model)?;
        self.print_list(problem, outcome.value.iter().cloned(), format)?;
        self.finish_list(
            &solver,
            format,
            &outcome.map(drop),
            "the search is partial: this is the best found, not proved optimal",
        )
    }

    /// The optimal value of a model's objective, or `None` if it has no solution. Being stopped is a failure.
    pub fn optimum(&self, model: &Model) -> Result<Option<i64>, Failure> {
        let (_, outcome) = self.improve(model)?;
        if outcome.stopped.is_some() {
            self.conclude(&outcome, "the search is partial: the optimum is not known")?;
        }
        Ok(outcome.value.and_then(|best| model.objective_value(&best)))
    }
}
