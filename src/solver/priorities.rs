//! Optimises objectives in order of priority: each among the solutions that tie with the best on those before it.
//!
//! An objective does not wait for the proof of the one before. Its stage begins once that has stalled, takes turns
//! with it, and begins again if that improves. Turns are whole rounds, so they do not depend on the threads.

use std::sync::Arc;

use super::Solver;
use super::compiled::Compiled;
use crate::domain::Domain;
use crate::run::{Advance, Decision, Meter, Question, Search, Stop};

/// A stage has stalled after this many rounds without a better solution.
const STALL: u32 = 3;

/// The search for one objective.
struct Stage {
    solver: Solver,
    search: Box<dyn Search>,
    is_proved: bool,
    idle_rounds: u32,
}

pub(super) struct Priorities {
    stages: Vec<Stage>,
    /// The stage that has the turn.
    turn: usize,
    best: Option<Vec<i64>>,
}

impl Stage {
    fn new(solver: Solver, search: Box<dyn Search>) -> Self {
        Self { solver, search, is_proved: false, idle_rounds: 0 }
    }

    /// Whether the search's solution beats `best`, which a later stage begins by finding again.
    fn has_beaten(&self, best: &[i64]) -> bool {
        let goal = self.solver.model().objective.as_ref().expect("it is optimising");
        let values = goal.value_in(self.search.solution()).zip(goal.value_in(best));
        values.is_some_and(|(value, best)| goal.prefers(value, best))
    }

    /// The stage of the next objective, if there is one.
    fn next(&self, best: &[i64], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Some(model) = self.solver.model().next_stage(best) else { return Ok(None) };
        let solver = self.solver.on(&Arc::new(Compiled::derived(model, self.solver.compiled.options)?));
        let mut search = solver.unfiltered(solver.compiled.leaf(Question::Best)?, meter)?;
        search.start(&solver.givens, meter)?;
        Ok(Some(Self::new(solver, search)))
    }
}

impl Priorities {
    pub fn new(solver: &Solver, search: Box<dyn Search>) -> Self {
        Self { stages: vec![Stage::new(solver.clone(), search)], turn: 0, best: None }
    }

    /// Passes the turn on, and tells whether any stage is left to take it.
    fn pass_turn(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        if let (Some(last), Some(best)) = (self.stages.last(), &self.best)
            && (last.is_proved || last.idle_rounds >= STALL)
        {
            self.stages.extend(last.next(best, meter)?);
        }
        let mut later = (1..=self.stages.len()).map(|step| (self.turn + step) % self.stages.len());
        let next = later.find(|&place| !self.stages[place].is_proved);
        self.turn = next.unwrap_or(self.turn);
        Ok(next.is_some())
    }
}

impl Search for Priorities {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.stages[0].solver.givens = path.into();
        self.stages[0].search.start(path, meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            let stage = &mut self.stages[self.turn];
            match stage.search.advance_in_round(meter)? {
                Some(Advance::Solution) if self.best.as_ref().is_some_and(|best| !stage.has_beaten(best)) => {
                    continue;
                }
                Some(Advance::Solution) => {
                    (self.best, stage.idle_rounds) = (Some(stage.search.solution().to_vec()), 0);
                    self.stages.truncate(self.turn + 1);
                    return Ok(Advance::Solution);
                }
                Some(Advance::Paused) => return Ok(Advance::Paused),
                Some(Advance::Exhausted) => stage.is_proved = true,
                None => stage.idle_rounds += 1,
            }
            if !self.pass_turn(meter)? {
                return Ok(Advance::Exhausted);
            }
            if meter.is_turn_over() {
                return Ok(Advance::Paused);
            }
        }
    }

    fn solution(&self) -> &[i64] {
        self.best.as_deref().unwrap_or_default()
    }

    fn domain(&self, variable: usize) -> Domain {
        self.stages[0].search.domain(variable)
    }

    fn bound(&self) -> Option<i64> {
        match &self.stages[0] {
            Stage { is_proved: true, solver, .. } => {
                solver.model().objective.as_ref()?.value_in(self.best.as_ref()?)
            }
            first => first.search.bound(),
        }
    }
}
