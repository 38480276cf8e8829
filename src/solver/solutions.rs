//! The lazy iterator of solutions.

use super::Solver;
use super::execute::{Execution, Step};
use super::plan::TURN;
use crate::model::Solution;
use crate::run::{Meter, Outcome, Question, Stats, Stop};

/// A lazy iterator of solutions. It also ends at a limit; [`outcome`](Self::outcome) tells which happened.
#[must_use = "nothing is searched until the iterator is advanced"]
pub struct Solutions {
    solver: Solver,
    question: Question,
    meter: Meter,
    /// `None` before the first solution is asked for, and after the last.
    execution: Option<Box<dyn Execution>>,
    has_ended: bool,
    found: u128,
    stopped: Option<Stop>,
    /// The step at which the share of the work that is done is next worked out.
    next_report: u64,
    /// When optimising, what no solution beats, and the latest solution's objective.
    bound: Option<i64>,
    reached: Option<i64>,
}

impl Solutions {
    pub(crate) fn new(solver: &Solver, question: Question) -> Self {
        Self::with_meter(solver, question, solver.meter(question))
    }

    pub(super) fn with_meter(solver: &Solver, question: Question, meter: Meter) -> Self {
        Self {
            solver: solver.clone(),
            question,
            meter,
            execution: None,
            has_ended: false,
            found: 0,
            stopped: None,
            next_report: TURN,
            bound: None,
            reached: None,
        }
    }

    /// Whether a limit has stopped the search, and its statistics so far.
    pub fn outcome(&self) -> Outcome<()> {
        Outcome {
            value: (),
            stopped: self.stopped,
            stats: Stats { bound: self.bound, ..self.meter.stats(self.found) },
        }
    }

    fn advance(&mut self) -> Result<Option<Box<[i64]>>, Stop> {
        let Self { solver, meter, question, .. } = self;
        let execution = match &mut self.execution {
            Some(execution) => execution,
            None => {
                solver.log_plan(*question, meter);
                let plan = solver.plan_for(*question, meter)?;
                self.execution.insert(solver.execute(&plan, *question, meter)?)
            }
        };
        loop {
            let turn = self.next_report.saturating_sub(meter.steps());
            match meter.with_turn(turn, |meter| execution.advance(meter))? {
                Step::Solution(values) => return Ok(Some(values)),
                Step::Finished => return Ok(None),
                Step::Paused => {
                    meter.set_fraction(execution.fraction_done());
                    self.next_report = meter.steps() + TURN;
                }
            }
        }
    }

    fn end(&mut self) {
        // A large search would otherwise hold its memory while the solution is printed.
        self.execution = None;
        self.has_ended = true;
        self.meter.abandon();
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if self.has_ended {
            return None;
        }
        let next = self.advance();
        self.stopped = next.as_ref().err().copied();
        let model = self.solver.model();
        let mut wants_more = !matches!(self.question, Question::One | Question::Random);
        if self.question == Question::Best {
            wants_more = model.has_objective();
            if let (Ok(Some(values)), Some(goal)) = (&next, &model.objective) {
                self.reached = goal.value_in(values);
            }
            let proved = self.execution.as_ref().and_then(|execution| execution.bound());
            self.bound = if next == Ok(None) { self.reached } else { proved };
        }
        let solution = next.ok().flatten().map(|values| {
            // A rewritten model may have further variables.
            let mut values = values.into_vec();
            values.truncate(model.variables.len());
            debug_assert!(
                self.solver.compiled.accepts(&self.solver.givens, &values),
                "the search found {values:?}, which is no solution"
            );
            Solution::new(&model.variables, values)
        });
        self.found += u128::from(solution.is_some());
        if solution.is_none() || !wants_more {
            self.end();
        }
        solution
    }
}

impl std::iter::FusedIterator for Solutions {}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.meter.abandon();
    }
}
