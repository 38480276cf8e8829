//! Counts, tallies or samples by a decision diagram.

use super::survey::{Survey, draw_ranks};
use super::{Execution, Step};
use crate::diagram::{Diagram, Settings};
use crate::run::{Count, Meter, Question, Stop};
use crate::solver::Solver;

/// A prediction that memory will not suffice makes it a long shot from the first width on, and ends it from the second.
const TELLING_WIDTH: usize = 1 << 11;
const HOPELESS_WIDTH: usize = 1 << 21;

pub(super) struct ByDiagram {
    solver: Solver,
    question: Question,
    /// `None` before its first turn, and if there is plainly no solution.
    diagram: Option<Diagram>,
    steps: u64,
    count: Count,
    has_predicted: bool,
    is_long_shot: bool,
}

impl ByDiagram {
    pub fn new(solver: &Solver, question: Question) -> Self {
        Self {
            solver: solver.clone(),
            question,
            diagram: None,
            steps: 0,
            count: Count::default(),
            has_predicted: false,
            is_long_shot: false,
        }
    }
}

impl Execution for ByDiagram {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        let Self { solver, question, .. } = self;
        meter.engine = "diagram";
        let before = meter.steps();
        if self.diagram.is_none() {
            let keeps_history = *question != Question::Count;
            let settings = Settings {
                threads: solver.threads(),
                memory_limit: solver.run.memory_limit(),
                keeps_history,
            };
            self.diagram = Diagram::new(solver.model(), &solver.givens, settings, meter)?;
        }
        let Some(diagram) = &mut self.diagram else { return Ok(Step::Finished) };
        // Short turns let it report its progress, and see early that it has no chance.
        while !meter.with_turn((self.steps + meter.steps() - before) / 16 + (1 << 14), |meter| {
            diagram.advance(meter)
        })? {
            let width = if solver.compiled.options.forces_diagram { 0 } else { diagram.widest() };
            self.is_long_shot = width >= TELLING_WIDTH && diagram.is_hopeless();
            if self.is_long_shot && width >= HOPELESS_WIDTH {
                return Err(Stop::GaveUp);
            }
            // The race learns of the first prediction at once.
            let has_news = width >= TELLING_WIDTH && !std::mem::replace(&mut self.has_predicted, true);
            let steps = self.steps + meter.steps() - before;
            meter.set_fraction(steps as f64 / (steps as f64 + diagram.remaining_steps()));
            if meter.is_turn_over() || has_news {
                self.steps = steps;
                return Ok(Step::Paused);
            }
        }
        self.count = diagram.count();
        Ok(Step::Finished)
    }

    fn found(&self) -> Count {
        self.count.clone()
    }

    fn remaining_steps(&self) -> Option<f64> {
        self.diagram.as_ref().map(Diagram::remaining_steps)
    }

    fn is_long_shot(&self) -> bool {
        self.is_long_shot
    }

    fn survey(&mut self, meter: &mut Meter) -> Result<Survey, Stop> {
        let diagram = self.diagram.take().expect("there are solutions");
        if self.question == Question::Sample {
            return diagram.unrank(draw_ranks(&self.count, &self.solver), meter).map(Survey::of_draws);
        }
        Ok(Survey::of_tallies(self.found(), diagram.tally(meter)?, self.question))
    }
}
