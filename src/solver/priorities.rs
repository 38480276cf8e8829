//! Optimises objectives in order of priority: each among the solutions that are optimal by those before it.

use std::sync::Arc;

use super::Solver;
use super::compiled::Compiled;
use crate::domain::Domain;
use crate::run::{Advance, Decision, Meter, Question, Search, Stop};

pub(super) struct Priorities {
    /// The solver and the search for the current objective.
    stage: Solver,
    search: Box<dyn Search>,
    best: Vec<i64>,
    /// The first objective's optimum, once it is known.
    optimum: Option<i64>,
}

impl Priorities {
    pub fn new(solver: &Solver, search: Box<dyn Search>) -> Self {
        Self { stage: solver.clone(), search, best: Vec::new(), optimum: None }
    }

    /// Whether the search's solution beats the best of the earlier stages, which each stage begins by finding again.
    fn is_better(&self) -> bool {
        let goal = self.stage.model().objective.as_ref().expect("it is optimising");
        let beats = |value| goal.value_in(&self.best).is_none_or(|best| goal.prefers(value, best));
        self.optimum.is_none() || goal.value_in(self.search.solution()).is_some_and(beats)
    }
}

impl Search for Priorities {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.stage.givens = path.into();
        self.search.start(path, meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            match self.search.advance(meter)? {
                Advance::Solution if !self.is_better() => {}
                Advance::Solution => {
                    self.search.solution().clone_into(&mut self.best);
                    return Ok(Advance::Solution);
                }
                Advance::Exhausted if self.best.len() == self.stage.model().variables.len() => {
                    let model = self.stage.model();
                    let Some(next) = model.next_stage(&self.best) else { return Ok(Advance::Exhausted) };
                    self.optimum = self.optimum.or_else(|| model.objective.as_ref()?.value_in(&self.best));
                    self.stage.compiled = Arc::new(Compiled::derived(next, self.stage.compiled.options)?);
                    self.search = self.stage.unfiltered(self.stage.compiled.leaf(Question::Best)?, meter)?;
                    self.search.start(&self.stage.givens, meter)?;
                }
                end => return Ok(end),
            }
        }
    }

    fn solution(&self) -> &[i64] {
        &self.best
    }

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }

    fn bound(&self) -> Option<i64> {
        self.optimum.or_else(|| self.search.bound())
    }
}
