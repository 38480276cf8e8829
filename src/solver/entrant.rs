//! A member of a portfolio, with its search and the state of its turn.

use std::collections::VecDeque;

use super::Solver;
use super::plan::{Member, Method, Trend};
use crate::run::{Advance, Decision, Incumbent, Meter, Question, Search, SharedClause, Stop};

/// An earned turn varies between its plain length divided, and multiplied, by these.
const MAX_SHRINKING: u64 = 4;
const MAX_GROWTH: u64 = 8;
/// The multiple of its plain length that the greatest merit gives a turn. Half the merit gives a quarter of that.
const FULL_MERIT: f64 = 20.0;
/// A rising turn grows by this part of itself in each round, up to the next multiple of its plain length.
const RISE: u64 = 24;
const MAX_RISE: u64 = 128;
/// A late member's turn grows by this part of itself.
const LATE_RISE: u64 = 64;
/// Each learning search has its own copy of the clauses, so a larger model gets no late members.
const MAX_TWIN_SIZE: u64 = 1 << 21;
/// A search that seems to have walked this share of its tree is worth letting finish.
const PROMISING_PROGRESS: f64 = 1.0 / 32.0;
/// At its latest pace it must also finish within this many rounds. A proof needs all the tree, and a solution less.
const ROUNDS_TO_PROVE: f64 = 64.0;
const ROUNDS_TO_FIND: f64 = 512.0;

/// What the members of one portfolio work on, and what they had found when the round began.
pub(super) struct Task {
    pub solver: Solver,
    pub question: Question,
    pub path: Vec<Decision>,
    pub incumbent: Option<Incumbent>,
    /// Each with the place in the plan of the member that offered it.
    pub clauses: Vec<(usize, SharedClause)>,
}

/// Its search is built at its first turn.
pub(super) struct Entrant {
    /// Its place in the plan.
    pub place: usize,
    pub member: Member,
    pub search: Option<Box<dyn Search>>,
    /// Whether it is a search whose propagation may creep, and another is there to take over.
    pub is_dispensable: bool,
    /// How its turn has ended so far. After a solution it goes on.
    pub end: Option<Result<Advance, Stop>>,
    /// The solutions of a turn that ran through, on a thread of its own.
    pub gathered: VecDeque<Box<[i64]>>,
    /// How many new solutions it has found in all.
    pub found: usize,
    /// Whether it has improved the solution or the bound in this round.
    pub was_fruitful: bool,
    steps_left: u64,
    turn: u64,
    progress: f64,
    is_briefed: bool,
}

impl Entrant {
    pub fn new(place: usize, member: Member) -> Self {
        Self {
            place,
            member,
            search: None,
            is_dispensable: false,
            end: None,
            gathered: VecDeque::new(),
            found: 0,
            was_fruitful: false,
            steps_left: member.first_turn,
            turn: if let Trend::Late(_) = member.trend { member.first_turn } else { member.turn },
            progress: 0.0,
            is_briefed: false,
        }
    }

    /// Builds and starts its search, if that is new. `false` means that there is no solution.
    pub fn prepare(&mut self, task: &Task, meter: &mut Meter) -> Result<bool, Stop> {
        meter.engine = self.member.method.engine();
        if self.search.is_some() {
            return Ok(true);
        }
        if self.member.first_round() > 1 {
            let encoded = task.solver.compiled.encoded(task.question == Question::Best, meter)?;
            if encoded.is_some_and(|encoded| encoded.size() > MAX_TWIN_SIZE) {
                return Err(Stop::GaveUp);
            }
        }
        // The learning searches differ from each other by their seeds.
        let seed = task.solver.run.seed.wrapping_add(if let Method::Learning(_) = self.member.method {
            self.place as u64
        } else {
            0
        });
        meter.with_budget(self.budget(task), |meter| {
            let search = task.solver.engine(self.member.method, task.question, seed, (), meter)?;
            self.search.insert(search).start(&task.path, meter)
        })
    }

    fn budget(&self, task: &Task) -> u64 {
        if self.is_dispensable {
            self.steps_left + 8 * task.solver.compiled.facts.propagation_budget()
        } else {
            u64::MAX
        }
    }

    pub fn begin_round(&mut self, has_incumbent: bool, longest: u64) {
        let (plain, was_fruitful) = (self.member.turn, std::mem::take(&mut self.was_fruitful));
        let trend = self.member.trend;
        self.turn = match trend {
            Trend::Steady => plain,
            Trend::Rising => {
                (self.turn + self.turn / if was_fruitful { 4 } else { RISE }).min(plain * MAX_RISE)
            }
            Trend::Late(_) => (self.turn + self.turn / LATE_RISE).min(plain),
            Trend::Earned | Trend::Merited if self.is_promising(has_incumbent) || was_fruitful => {
                (2 * self.turn).min(plain * MAX_GROWTH)
            }
            // Until there is a solution, nothing tells which search is nearer to one.
            Trend::Earned | Trend::Merited => {
                (self.turn - self.turn / 6).max(plain / if has_incumbent { MAX_SHRINKING } else { 1 })
            }
        };
        if let Some(search) = self.search.as_ref().filter(|_| trend == Trend::Merited) {
            self.turn = self.turn.max((search.merit().powi(2) * FULL_MERIT * plain as f64) as u64);
        }
        (self.steps_left, self.end, self.is_briefed) = (self.turn.min(longest), None, false);
    }

    fn is_promising(&mut self, has_incumbent: bool) -> bool {
        let progress = self.search.as_ref().map_or(0.0, |search| search.progress());
        let gain = progress - std::mem::replace(&mut self.progress, progress);
        let rounds = if has_incumbent { ROUNDS_TO_PROVE } else { ROUNDS_TO_FIND };
        progress > PROMISING_PROGRESS && gain * rounds > 1.0 - progress
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left
    }

    /// Goes on with its turn.
    pub fn advance(&mut self, task: &Task, meter: &mut Meter) -> Result<Advance, Stop> {
        if !self.prepare(task, meter)? {
            return Ok(Advance::Exhausted);
        }
        let budget = self.budget(task);
        let before = meter.steps();
        let search = self.search.as_mut().expect("it has been prepared");
        if !std::mem::replace(&mut self.is_briefed, true) {
            let others = task.clauses.iter().filter(|(place, _)| *place != self.place);
            search.consult(task.incumbent.as_ref(), &mut others.map(|(_, clause)| clause));
        }
        let advance = meter
            .with_budget(budget, |meter| meter.with_turn(self.steps_left, |meter| search.advance(meter)));
        self.steps_left = self.steps_left.saturating_sub(meter.steps() - before);
        advance
    }

    /// Takes its turn ahead of those before it. Only improvements are gathered: other solutions may not be wanted.
    pub fn run_ahead(&mut self, task: &Task, meter: &mut Meter) {
        self.end = Some(loop {
            match (self.advance(task, meter), &self.search) {
                (Ok(Advance::Solution), Some(search)) if task.question == Question::Best => {
                    self.gathered.push_back(search.solution().into());
                }
                (end, _) => break end,
            }
        });
    }
}
