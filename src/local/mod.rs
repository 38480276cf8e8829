//! Min-conflicts (Minton, Johnston, Philips and Laird, 1992): one solution of a very large model, by repair.
//!
//! Permutations move by swaps, after Sosič and Gu (1994). The search cannot tell that there is no solution.

mod rules;
mod state;
mod walk;

use rules::Rules;
use walk::Walk;

use crate::domain::Domain;
use crate::model::Model;
use crate::run::{Advance, Decision, Meter, Search, Stop};

/// The effort that takes about as long as a unit of the meter's work.
const EFFORT_PER_WORK: u64 = 16;
/// The first run's repairs are this many, and ten for each variable. Each later run has a tenth more.
const FIRST_RUN: u64 = 50;

/// How long to try: a fixed effort, and more for each variable and each part that it has in a rule.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    fixed: u64,
    per_part: u64,
}

impl Budget {
    /// A few milliseconds on a small model, and enough for an easy one of any size.
    pub const BRIEF: Self = Self { fixed: 1 << 20, per_part: 128 };
    /// A few seconds on a small model.
    pub const GENEROUS: Self = Self { fixed: 1 << 28, per_part: 512 };
    pub const ENDLESS: Self = Self { fixed: u64::MAX, per_part: 0 };

    /// The effort for a model with this many variables and parts.
    fn effort(self, size: u64) -> u64 {
        self.per_part.saturating_mul(size).saturating_add(self.fixed)
    }

    /// The same in steps of the meter, where each variable's first value is one too.
    pub fn steps(self, size: u64) -> u64 {
        self.effort(size) / EFFORT_PER_WORK + size
    }

    pub const fn times(self, factor: u64) -> Self {
        Self { fixed: self.fixed.saturating_mul(factor), per_part: self.per_part.saturating_mul(factor) }
    }
}

/// A variable's first value, or a repair, which may leave it where it was.
pub(crate) struct Move {
    pub variable: usize,
    pub from: Option<i64>,
    pub to: i64,
    /// The variable that had `to`, and now has `from`.
    pub partner: Option<usize>,
    /// Those that the variable has afterwards.
    pub conflicts: i128,
}

/// What a watcher is told.
pub(crate) enum Event {
    Start,
    Move(Move),
    Solved,
}

/// Finds at most one solution. Where a complete search would say that there is no other, it gives up.
pub(crate) struct MinConflicts<W = fn(Event)> {
    model: Model,
    givens: Vec<Decision>,
    seed: u64,
    budget: Budget,
    watch: W,
    walk: Option<Walk>,
    run_length: u64,
    repairs_left: u64,
    answered: bool,
}

impl MinConflicts {
    pub fn new(model: &Model, seed: u64, budget: Budget) -> Self {
        Self::watched(model, seed, budget, drop)
    }
}

impl<W: FnMut(Event)> MinConflicts<W> {
    pub fn watched(model: &Model, seed: u64, budget: Budget, watch: W) -> Self {
        Self {
            model: model.clone(),
            givens: Vec::new(),
            seed,
            budget,
            watch,
            walk: None,
            run_length: 0,
            repairs_left: 0,
            answered: false,
        }
    }

    fn walk(&self) -> &Walk {
        self.walk.as_ref().expect("the search has been started")
    }
}

impl<W: FnMut(Event) + Send> Search for MinConflicts<W> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        meter.work(1)?;
        let walk = self.walk.insert(Walk::new(Rules::new(&self.model, path), self.seed));
        self.run_length = FIRST_RUN + 10 * self.model.variables.len() as u64;
        (self.givens, self.repairs_left, self.answered) = (path.to_vec(), 0, false);
        Ok(!walk.state.rules.contradictory)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let walk = self.walk.as_mut().filter(|walk| !walk.state.rules.contradictory && !self.answered);
        let walk = walk.ok_or(Stop::GaveUp)?;
        let limit = self.budget.effort(walk.state.rules.size());
        while walk.state.effort < limit {
            if meter.is_turn_over() {
                return Ok(Advance::Paused);
            }
            if self.repairs_left == 0 {
                (self.watch)(Event::Start);
                walk.start(&mut self.watch, meter)?;
                self.repairs_left = self.run_length;
                self.run_length = self.run_length.saturating_add(self.run_length / 10);
            }
            let effort = walk.state.effort;
            if let Some((variable, conflicts)) = walk.culprit() {
                meter.add_nodes(1)?;
                let repair = walk.repair(variable, conflicts);
                meter.failures += u64::from(repair.conflicts > 0);
                (self.watch)(Event::Move(repair));
                self.repairs_left -= 1;
            } else if self.givens.iter().all(|given| given.allows(walk.state.values[given.index()]))
                && self.model.accepts(&walk.state.values)
            {
                (self.watch)(Event::Solved);
                self.answered = true;
                return Ok(Advance::Solution);
            } else {
                // What is broken has no variable that can move.
                break;
            }
            meter.work((walk.state.effort - effort) / EFFORT_PER_WORK)?;
        }
        Err(Stop::GaveUp)
    }

    fn solution(&self) -> &[i64] {
        &self.walk().state.values
    }

    fn domain(&self, variable: usize) -> Domain {
        self.walk().state.rules.domains.of(variable).clone()
    }
}
