//! The decision diagram: counts, tallies and samples a set of solutions without meeting each.
//!
//! Take the variables in some order, and cut that in two. Each constraint across the cut is a [`Machine`] with a small
//! state, such as a total so far. Partial solutions whose machines all have equal states have the same completions, so
//! they merge into one state with a count. The states at one cut are a *layer*, and each is made from the one before.
//!
//! [`Machine`]: crate::machines::Machine

mod audit;
mod back;
mod branches;
mod flatten;
mod layer;
mod orders;
mod problem;
mod program;
mod sweep;

use std::sync::Arc;

pub(crate) use audit::audit;
use num_bigint::BigUint;
use problem::{Problem, TOO_WIDE};
use program::{Compiled, Program};
use sweep::{Sweep, Workspace};

use crate::model::Model;
use crate::run::{Count, Decision, Meter, Stop};

/// An order has shown its worth once a layer is this wide.
const TELLING_WIDTH: usize = 1 << 9;
/// It gives way to another that is predicted to need less than this share of its steps.
const CLEARLY_LESS: f64 = 0.75;
/// Early predictions can be far out, so each other order goes on for this share of the favourite's predicted steps.
const RIVAL_SHARE: f64 = 1.0 / 48.0;
/// A prediction that memory will not suffice counts if it misses by this factor.
const FAR_TOO_MUCH: f64 = 100.0;

/// How a diagram is made.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub threads: usize,
    /// In bytes.
    pub memory_limit: usize,
    /// Whether a tally or a sample is to follow the count.
    pub keeps_history: bool,
}

/// One order's sweep.
struct Attempt {
    sweep: Sweep,
    /// The steps that it has taken, those since its last prediction, and those that it then seemed to need yet.
    steps: u64,
    recent_steps: u64,
    predicted: f64,
}

/// Sweeps in a few orders, of which the one that is predicted to finish first has the turn.
pub(crate) struct Diagram {
    workspace: Workspace,
    keeps_history: bool,
    variables: usize,
    /// The orders that have not been tried, the most promising last.
    untried: Vec<Vec<usize>>,
    /// The favourite first.
    attempts: Vec<Attempt>,
    /// What it takes to try an order.
    setup_steps: u64,
    /// Why the latest order was given up.
    obstacle: Stop,
    is_refuted: bool,
}

impl Diagram {
    /// `None` if it is plain that there is no solution. The model's hidden variables must be functions of the others.
    pub fn new(
        model: &Model,
        givens: &[Decision],
        settings: Settings,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let Some(problem) = Problem::new(model, givens, meter)? else { return Ok(None) };
        let mut untried = orders::promising(&problem, meter)?;
        untried.reverse();
        let Settings { threads, memory_limit, keeps_history } = settings;
        Ok(Some(Self {
            workspace: Workspace { problem, threads, memory_limit, hands: Vec::new() },
            keeps_history,
            variables: model.variables.len(),
            untried,
            attempts: Vec::new(),
            setup_steps: 0,
            obstacle: TOO_WIDE,
            is_refuted: false,
        }))
    }

    /// Goes on until the count is known, which it tells, or the meter's turn is over.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        while !self.is_refuted && self.attempts.first().is_none_or(|first| !first.sweep.is_finished()) {
            if meter.is_turn_over() {
                return Ok(false);
            }
            if self.wants_another_order() {
                self.try_order(meter)?;
                continue;
            }
            let turn = self.neglected().unwrap_or(0);
            let held: usize = self.attempts.iter().map(|attempt| attempt.sweep.bytes()).sum();
            let sweep = &mut self.attempts[turn].sweep;
            let room = self.workspace.memory_limit.saturating_sub(held - sweep.bytes());
            let before = meter.steps();
            match sweep.round(&mut self.workspace, room, meter) {
                Ok(()) => self.compare(turn, meter.steps() - before),
                Err(Stop::MemoryLimit) => {
                    self.obstacle = Stop::MemoryLimit;
                    self.attempts.remove(turn);
                    self.attempts.sort_by(|one, other| one.predicted.total_cmp(&other.predicted));
                }
                Err(stop) => return Err(stop),
            }
        }
        self.attempts.truncate(1);
        Ok(true)
    }

    fn wants_another_order(&self) -> bool {
        self.attempts.first().is_none_or(|Attempt { sweep, predicted, .. }| {
            !self.untried.is_empty()
                && sweep.widest >= TELLING_WIDTH
                && *predicted > 8.0 * self.setup_steps as f64
        })
    }

    /// A rival of the favourite that has not had its share.
    fn neglected(&self) -> Option<usize> {
        let Attempt { steps, predicted, .. } = self.attempts[0];
        let due = (RIVAL_SHARE * predicted).min(2.0 * steps as f64);
        (1..self.attempts.len()).find(|&rival| {
            let Attempt { sweep, steps, .. } = &self.attempts[rival];
            (*steps as f64) < due && sweep.bytes() < self.workspace.memory_limit / 64
        })
    }

    fn try_order(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let order = self.untried.pop().ok_or(self.obstacle)?;
        let before = meter.steps();
        match Program::compile(&self.workspace.problem, &order, meter)? {
            Compiled::Program(program) => {
                log::debug!(
                    "an order has {} stages, and states of {} words",
                    program.stages.len(),
                    program.words
                );
                let sweep = Sweep::new(Arc::new(program), self.keeps_history);
                self.attempts.insert(0, Attempt { sweep, steps: 0, recent_steps: 0, predicted: 0.0 });
            }
            Compiled::Refuted => self.is_refuted = true,
            Compiled::TooWide => {}
        }
        self.setup_steps = meter.steps() - before;
        Ok(())
    }

    /// After an attempt has taken some steps, makes another the favourite if that is predicted to finish clearly sooner.
    fn compare(&mut self, latest: usize, steps: u64) {
        let attempt = &mut self.attempts[latest];
        attempt.steps += steps;
        attempt.recent_steps += steps;
        if attempt.sweep.is_finished() {
            return self.attempts.swap(0, latest);
        }
        // A prediction looks at every stage to come, so it must not be made for each of many narrow layers.
        if attempt.recent_steps < attempt.sweep.program.stages.len() as u64 {
            return;
        }
        attempt.recent_steps = 0;
        attempt.predicted = attempt.sweep.prediction().0;
        let predicted = |position: usize| self.attempts[position].predicted;
        let best =
            (0..self.attempts.len()).min_by(|&one, &other| predicted(one).total_cmp(&predicted(other)));
        if let Some(best) = best
            && self.attempts[0].sweep.widest >= TELLING_WIDTH
            && predicted(best) < CLEARLY_LESS * predicted(0)
        {
            log::debug!("an order of {:.1e} steps gives way to one of {:.1e}", predicted(0), predicted(best));
            self.attempts.swap(0, best);
        }
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep> {
        self.attempts.iter().map(|attempt| &attempt.sweep)
    }

    /// The steps that the count is predicted to need yet. While its layers are narrow, it expects them to stay so.
    pub fn remaining_steps(&self) -> f64 {
        let Some(Attempt { sweep, steps, .. }) = self.attempts.first() else { return f64::INFINITY };
        if sweep.widest < TELLING_WIDTH {
            return sweep.prediction().0.min(*steps as f64);
        }
        self.sweeps().map(|sweep| sweep.prediction().0).fold(f64::INFINITY, f64::min)
    }

    /// The favourite's widest layer so far, once every order that is to be tried has been.
    pub fn widest(&self) -> usize {
        if self.wants_another_order() { 0 } else { self.attempts[0].sweep.widest }
    }

    /// Whether every order is predicted to need far more memory than there is.
    pub fn is_hopeless(&self) -> bool {
        self.sweeps().all(|sweep| sweep.prediction().1 > FAR_TOO_MUCH * self.workspace.memory_limit as f64)
    }

    /// Once it has finished.
    pub fn count(&self) -> Count {
        if self.is_refuted { Count::default() } else { self.attempts[0].sweep.count().into() }
    }

    /// For each variable, its values that have solutions, with how many. There must be some.
    pub fn tally(mut self, meter: &mut Meter) -> Result<Vec<Vec<(i64, Count)>>, Stop> {
        let tallies = back::tally(self.attempts.remove(0).sweep, &mut self.workspace, meter)?;
        let of_variable = |(values, counts): (&Arc<[i64]>, Vec<BigUint>)| {
            values
                .iter()
                .copied()
                .zip(counts.into_iter().map(Count::from))
                .filter(|(_, count)| *count > 0)
                .collect()
        };
        Ok(self.workspace.problem.values.iter().zip(tallies).take(self.variables).map(of_variable).collect())
    }

    /// The solution of each of `ranks`, which are below the count. Every solution has one rank.
    pub fn unrank(mut self, ranks: Vec<Count>, meter: &mut Meter) -> Result<Vec<Box<[i64]>>, Stop> {
        let ranks = ranks.into_iter().map(BigUint::from).collect();
        back::unrank(self.attempts.remove(0).sweep, ranks, self.variables, &mut self.workspace, meter)
    }
}
