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
mod table;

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
const CLEARLY_LESS: f64 = 0.5;
/// A prediction that memory will not suffice is trusted from this width on, if it misses by this factor.
const HOPELESS: (usize, f64) = (1 << 14, 1000.0);

/// How a diagram is made.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub threads: usize,
    /// In bytes.
    pub memory_limit: usize,
    /// Whether a tally or a sample is to follow the count.
    pub keeps_history: bool,
}

/// Sweeps in a few orders, of which the one that is predicted to finish first has the turn.
pub(crate) struct Diagram {
    workspace: Workspace,
    keeps_history: bool,
    variables: usize,
    /// The orders that have not been tried, the most promising last.
    untried: Vec<Vec<usize>>,
    /// Each with its predicted steps. The first has the turn.
    sweeps: Vec<(Sweep, f64)>,
    /// What it takes to try an order, and the steps since the sweeps were last compared.
    setup_steps: u64,
    uncompared: u64,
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
        if let Ok(only) = std::env::var("FERZ_ORDER") {
            untried = vec![untried.remove(only.parse().unwrap())];
        }
        untried.reverse();
        let Settings { threads, memory_limit, keeps_history } = settings;
        Ok(Some(Self {
            workspace: Workspace { problem, threads, memory_limit, hands: Vec::new() },
            keeps_history,
            variables: model.variables.len(),
            untried,
            sweeps: Vec::new(),
            setup_steps: 0,
            uncompared: 0,
            obstacle: TOO_WIDE,
            is_refuted: false,
        }))
    }

    /// Goes on until the count is known, which it tells, or the meter's turn is over.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        while !self.is_refuted && self.sweeps.first().is_none_or(|(sweep, _)| !sweep.is_finished()) {
            if meter.is_turn_over() {
                return Ok(false);
            }
            if self.wants_another_order() {
                self.try_order(meter)?;
                continue;
            }
            let parked: usize = self.sweeps[1..].iter().map(|(sweep, _)| sweep.bytes()).sum();
            let room = self.workspace.memory_limit.saturating_sub(parked);
            let before = meter.steps();
            match self.sweeps[0].0.round(&mut self.workspace, room, meter) {
                Ok(()) => self.compare(meter.steps() - before),
                Err(Stop::MemoryLimit) => {
                    self.obstacle = Stop::MemoryLimit;
                    self.sweeps.remove(0);
                    self.sweeps.sort_by(|one, other| one.1.total_cmp(&other.1));
                }
                Err(stop) => return Err(stop),
            }
        }
        self.sweeps.truncate(1);
        Ok(true)
    }

    fn wants_another_order(&self) -> bool {
        self.sweeps.first().is_none_or(|(sweep, steps)| {
            !self.untried.is_empty()
                && sweep.widest >= TELLING_WIDTH
                && *steps > 8.0 * self.setup_steps as f64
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
                self.sweeps.insert(0, (Sweep::new(Arc::new(program), self.keeps_history), 0.0));
            }
            Compiled::Refuted => self.is_refuted = true,
            Compiled::TooWide => {}
        }
        self.setup_steps = meter.steps() - before;
        Ok(())
    }

    /// Gives the turn to another sweep, if that is now predicted to finish clearly sooner.
    fn compare(&mut self, steps: u64) {
        let (current, predicted) = &mut self.sweeps[0];
        self.uncompared += steps;
        // A prediction looks at every stage to come, so it must not be made for each of many narrow layers.
        if self.uncompared < current.program.stages.len() as u64 || current.is_finished() {
            return;
        }
        self.uncompared = 0;
        *predicted = current.prediction().0;
        if current.widest >= TELLING_WIDTH {
            let bar = CLEARLY_LESS * *predicted;
            let best = (0..self.sweeps.len())
                .min_by(|&one, &other| self.sweeps[one].1.total_cmp(&self.sweeps[other].1));
            if let Some(best) = best.filter(|&best| self.sweeps[best].1 < bar) {
                log::debug!(
                    "an order of {:.1e} steps gives way to one of {:.1e}",
                    self.sweeps[0].1,
                    self.sweeps[best].1
                );
                self.sweeps.swap(0, best);
            }
        }
    }

    /// The steps that the count is predicted to need yet.
    pub fn remaining_steps(&self) -> f64 {
        let told =
            self.sweeps.iter().filter(|(sweep, _)| sweep.widest >= TELLING_WIDTH || self.sweeps.len() == 1);
        told.map(|(sweep, _)| sweep.prediction().0).fold(f64::INFINITY, f64::min)
    }

    /// Whether every order is predicted to need far more memory than there is.
    pub fn is_hopeless(&self) -> bool {
        let is_too_wide =
            |sweep: &Sweep| sweep.prediction().1 > HOPELESS.1 * self.workspace.memory_limit as f64;
        self.untried.is_empty()
            && self.sweeps.iter().any(|(sweep, _)| sweep.widest >= HOPELESS.0)
            && self.sweeps.iter().all(|(sweep, _)| is_too_wide(sweep))
    }

    /// Once it has finished.
    pub fn count(&self) -> Count {
        if self.is_refuted { Count::default() } else { self.sweeps[0].0.count().into() }
    }

    /// For each variable, its values that have solutions, with how many. There must be some.
    pub fn tally(mut self, meter: &mut Meter) -> Result<Vec<Vec<(i64, Count)>>, Stop> {
        let tallies = back::tally(self.sweeps.remove(0).0, &mut self.workspace, meter)?;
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
        back::unrank(self.sweeps.remove(0).0, ranks, self.variables, &mut self.workspace, meter)
    }
}
