//! Lets plans for the same answer take turns, until one of them finishes.
//!
//! The *favourite* is the plan that would finish first at its latest pace, or else the last of the race. Its turns
//! double. Each other plan gets its share of the work that the favourite is predicted to need. So a favourite that
//! is making headway loses a few per cent, and one that is getting nowhere soon gives way. A *long shot* gets
//! less: a plan that expects to fail, or a count while the model seems to be a puzzle with one solution.

use std::sync::Arc;

use super::few::SEVERAL;
use super::{Execution, Step, Survey};
use crate::run::{Count, Meter, Question, Stop};
use crate::solver::Solver;
use crate::solver::plan::{Leaf, Plan, Rival, TURN};

const FIRST_TURN: u64 = 2 * TURN;
const LONGEST_TURN: u64 = 256 * TURN;
/// A plan is a long shot if it predicts this many times the favourite's work. It gets this much of its share, and only of
/// the work so far.
const LONG_ODDS: f64 = 16.0;
const LONG_SHOT: f64 = 0.5;

struct Runner {
    execution: Box<dyn Execution>,
    /// The statistics are those of the winner alone. So all but the last, which has the caller's, have their own.
    meter: Option<Meter>,
    share: f64,
    weight: u64,
    /// A diagram predicts its work from its layers, and can be far out either way.
    is_diagram: bool,
    shortest_turn: u64,
    /// It cannot win if there are more solutions than this.
    most: Option<usize>,
    steps_left: u64,
    second_start: u64,
    /// The steps that it had taken, and the share of its work that was done, when its turn began.
    given: u64,
    fraction: f64,
    /// Its steps since then.
    taken: u64,
    /// The steps that it is predicted to need yet.
    remaining: f64,
}

pub(super) struct Race {
    runners: Vec<Runner>,
    current: usize,
    favourite: usize,
    turn: u64,
    /// The solutions that have been listed, and how many of those the winner has yet to pass over.
    listed: usize,
    repeated: usize,
    /// Whether only the winner is left, and runs on the caller's meter.
    is_decided: bool,
    /// The most that any runner has found, if that one has dropped out.
    lower_bound: Count,
    /// The nodes and failures on the caller's meter before the race.
    before: (u64, u64),
}

impl Runner {
    /// The steps that it needs yet, as they are compared. A diagram takes much memory, so it must promise clearly fewer.
    fn odds(&self) -> f64 {
        match self.is_diagram {
            true if self.execution.is_long_shot() => f64::INFINITY,
            true => 2.0 * self.remaining,
            false => self.remaining,
        }
    }

    fn end_turn(&mut self) {
        let fraction = self.execution.fraction_done();
        let steps = std::mem::take(&mut self.taken);
        self.steps_left = 0;
        self.given += steps;
        // A search can race through the easy part of its tree and then stall, so the slower pace counts.
        let latest = (fraction - self.fraction).max(0.0) / steps as f64;
        let pace = latest.min(fraction / self.given as f64);
        let by_pace = if pace > 0.0 { (1.0 - fraction) / pace } else { f64::INFINITY };
        self.remaining = self.execution.remaining_steps().unwrap_or(by_pace);
        self.fraction = fraction;
        let engine = self.meter.as_ref().map_or("the last runner", |meter| meter.engine);
        log::debug!("{engine} has taken {} steps, and may need {:.1e} more", self.given, self.remaining);
    }
}

impl Race {
    pub fn new(
        solver: &Solver,
        rivals: &[Rival],
        question: Question,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut runners = Vec::new();
        for Rival { plan, head_starts: [head_start, second_start], share, weight, shortest_turn } in rivals {
            runners.push(Runner {
                execution: solver.execute(plan, question, meter)?,
                meter: (runners.len() + 1 < rivals.len()).then(|| meter.fork()),
                share: *share,
                weight: *weight,
                is_diagram: matches!(plan, Plan::Diagram),
                shortest_turn: *shortest_turn,
                most: if let Plan::Few { most, .. } = plan { Some(*most) } else { None },
                steps_left: *head_start,
                second_start: *second_start,
                given: 0,
                fraction: 0.0,
                taken: 0,
                remaining: f64::INFINITY,
            });
        }
        let favourite = runners.len() - 1;
        runners[favourite].second_start = FIRST_TURN;
        Ok(Self {
            runners,
            current: 0,
            favourite,
            turn: FIRST_TURN,
            listed: 0,
            repeated: 0,
            is_decided: false,
            lower_bound: Count::default(),
            before: (meter.nodes, meter.failures),
        })
    }

    /// Moves on to the next runner that has steps left, after handing out more if none has.
    fn next_turn(&mut self) {
        self.lower_bound = self.found();
        self.runners.retain(|runner| runner.most.is_none_or(|most| self.lower_bound <= most as u128));
        let soonest =
            |one: &usize, other: &usize| self.runners[*one].odds().total_cmp(&self.runners[*other].odds());
        let old_favourite = self.favourite;
        self.favourite =
            (0..self.runners.len()).rev().min_by(soonest).expect("the last runner never drops out");
        // The shares were those of the old favourite's work.
        if self.favourite == self.current && self.favourite != old_favourite {
            self.runners.iter_mut().for_each(|runner| runner.steps_left = 0);
        }
        if self.runners.iter().all(|runner| runner.steps_left == 0) {
            let most = (self.runners[self.favourite].remaining / 4.0) as u64;
            for runner in &mut self.runners {
                runner.steps_left = std::mem::take(&mut runner.second_start).min(most);
            }
        }
        if self.runners.iter().all(|runner| runner.steps_left == 0) {
            self.hand_out_steps();
        }
        self.current =
            self.runners.iter().position(|runner| runner.steps_left > 0).expect("one has been given steps");
    }

    fn hand_out_steps(&mut self) {
        let Runner { given, remaining, fraction, share: least_share, is_diagram, .. } =
            self.runners[self.favourite];
        let given = given as f64;
        let spent: u64 = self.runners.iter().map(|runner| runner.given).sum();
        let seems_puzzle = self.runners[0].most.is_some() && self.lower_bound < SEVERAL as u128;
        for runner in &mut self.runners {
            // A diagram that is still getting ready has predicted nothing.
            let has_predicted =
                if runner.is_diagram { runner.remaining.is_finite() } else { runner.given > 0 };
            let is_outclassed = has_predicted && runner.odds() >= LONG_ODDS * remaining;
            let due = match runner.most {
                Some(_) if seems_puzzle && !is_diagram => (given + remaining) * runner.share,
                Some(_) => (given + remaining) * if seems_puzzle { 4.0 * least_share } else { least_share },
                None if is_outclassed => spent as f64 * runner.share * LONG_SHOT,
                None if seems_puzzle => spent as f64 * runner.share,
                // One slow turn of the favourite is no reason to build a diagram.
                None if runner.is_diagram => given / fraction * runner.share,
                None => (given + remaining) * runner.share,
            };
            let steps = (due as u64)
                .saturating_sub(runner.given)
                .min(runner.shortest_turn.max(runner.weight * self.turn));
            runner.steps_left = if steps < runner.shortest_turn { 0 } else { steps };
        }
        self.turn = LONGEST_TURN.min(2 * self.turn);
        self.runners[self.favourite].steps_left = self.turn;
    }

    /// Leaves the runner at `position` to go on alone.
    fn decide(&mut self, position: usize, meter: &mut Meter) {
        self.lower_bound = self.found();
        let winner = self.runners.swap_remove(position);
        if let Some(own) = &winner.meter {
            self.repeated = self.listed;
            (meter.nodes, meter.failures) = self.before;
            meter.absorb(own);
            meter.engine = own.engine;
        }
        self.runners = vec![winner];
        self.favourite = 0;
        self.is_decided = true;
    }

    /// Runs the current runner until its turn or the caller's is over, or it has something to say.
    fn run_current(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        let Runner { execution, meter: own, steps_left, taken, .. } = &mut self.runners[self.current];
        let turn = meter.steps_left_in_turn().min(*steps_left);
        let mut run = |meter: &mut Meter| {
            let before = meter.steps();
            (meter.with_turn(turn, |meter| execution.advance(meter)), meter.steps() - before)
        };
        let (step, steps) = run(own.as_mut().unwrap_or(meter));
        *steps_left = steps_left.saturating_sub(steps);
        *taken += steps;
        if own.is_some() {
            // A stop has reached the runner too.
            _ = meter.work(steps);
        }
        step
    }
}

impl Execution for Race {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        while !self.is_decided {
            let last = self.runners.len() - 1;
            if last == 0 {
                self.decide(last, meter);
                break;
            }
            match self.run_current(meter) {
                Ok(Step::Paused) if meter.is_turn_over() && self.runners[self.current].steps_left > 0 => {}
                Ok(Step::Paused) => {
                    self.runners[self.current].end_turn();
                    self.next_turn();
                }
                Ok(Step::Solution(values)) if self.current == last => {
                    self.listed += 1;
                    if self.runners[..last]
                        .iter()
                        .all(|rival| rival.most.is_some_and(|most| self.listed > most))
                    {
                        self.decide(last, meter);
                    }
                    return Ok(Step::Solution(values));
                }
                // Any other runner lists only once it has every solution.
                Ok(step) => {
                    self.decide(self.current, meter);
                    if self.repeated == 0 || matches!(step, Step::Finished) {
                        return Ok(step);
                    }
                    self.repeated -= 1;
                }
                Err(stop) if self.current != last && !matches!(stop, Stop::TimeLimit | Stop::Cancelled) => {
                    self.lower_bound = self.found();
                    self.runners.remove(self.current);
                    self.next_turn();
                }
                Err(stop) => {
                    let has_run = meter.nodes > self.before.0;
                    self.decide(if has_run { last } else { self.current }, meter);
                    return Err(stop);
                }
            }
            if meter.is_turn_over() {
                return Ok(Step::Paused);
            }
        }
        loop {
            match self.runners[0].execution.advance(meter)? {
                Step::Solution(_) if self.repeated > 0 => self.repeated -= 1,
                step => return Ok(step),
            }
        }
    }

    fn found(&self) -> Count {
        self.runners.iter().map(|runner| runner.execution.found()).fold(self.lower_bound.clone(), Count::max)
    }

    fn fraction_done(&self) -> f64 {
        self.runners[self.favourite].execution.fraction_done()
    }

    fn remaining_steps(&self) -> Option<f64> {
        Some(self.runners[self.favourite].remaining)
    }

    fn favourite(&self) -> Option<&Arc<Leaf>> {
        self.runners[self.favourite].execution.favourite()
    }

    fn survey(&mut self, meter: &mut Meter) -> Result<Survey, Stop> {
        self.runners[0].execution.survey(meter)
    }
}
