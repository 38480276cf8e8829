//! A member of a portfolio, with its search and the state of its turn.

use std::collections::VecDeque;

use super::compiled::Compiled;
use super::plan::{Member, Method};
use crate::run::{Advance, Decision, Incumbent, Meter, Question, Search, SharedClause, Stop};

/// A helper's turn varies between its plain length divided, and multiplied, by these.
const MAX_SHRINKING: u64 = 4;
const MAX_GROWTH: u64 = 4;

/// What the members of one portfolio work on, and what they had found when the round began.
pub(super) struct Task {
    pub question: Question,
    pub seed: u64,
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
            turn: member.turn,
            is_briefed: false,
        }
    }

    /// Builds and starts its search, if that is new. `false` means that there is no solution.
    pub fn prepare(&mut self, compiled: &Compiled, task: &Task, meter: &mut Meter) -> Result<bool, Stop> {
        meter.engine = self.member.method.engine();
        if self.search.is_some() {
            return Ok(true);
        }
        // The leader keeps the user's seed, and the others differ from it and from each other.
        let seed = task.seed.wrapping_add(if let Method::Learning(_) = self.member.method {
            self.place as u64
        } else {
            0
        });
        meter.with_patience(self.patience(compiled), |meter| {
            let search = compiled.search(self.member.method, task.question, seed, (), meter)?;
            self.search.insert(search).start(&task.path, meter)
        })
    }

    fn patience(&self, compiled: &Compiled) -> u64 {
        if self.is_dispensable { self.steps_left + 8 * compiled.facts.patience() } else { u64::MAX }
    }

    pub fn begin_round(&mut self) {
        if self.member.adapts {
            let turn = if std::mem::take(&mut self.was_fruitful) {
                2 * self.turn
            } else {
                self.turn - self.turn / 16
            };
            self.turn = turn.clamp(self.member.turn / MAX_SHRINKING, self.member.turn * MAX_GROWTH);
        }
        (self.steps_left, self.end, self.is_briefed) = (self.turn, None, false);
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left
    }

    /// Goes on with its turn.
    pub fn advance(&mut self, compiled: &Compiled, task: &Task, meter: &mut Meter) -> Result<Advance, Stop> {
        if !self.prepare(compiled, task, meter)? {
            return Ok(Advance::Exhausted);
        }
        let (patience, before) = (self.patience(compiled), meter.steps());
        let search = self.search.as_mut().expect("it has been prepared");
        if !std::mem::replace(&mut self.is_briefed, true) {
            let others = task.clauses.iter().filter(|(place, _)| *place != self.place);
            search.consult(task.incumbent.as_ref(), &mut others.map(|(_, clause)| clause));
        }
        let advance = meter
            .with_patience(patience, |meter| meter.with_turn(self.steps_left, |meter| search.advance(meter)));
        self.steps_left = self.steps_left.saturating_sub(meter.steps() - before);
        advance
    }

    /// Takes its turn ahead of those before it. Only improvements are gathered: other solutions may not be wanted.
    pub fn run_ahead(&mut self, compiled: &Compiled, task: &Task, meter: &mut Meter) {
        self.end = Some(loop {
            match (self.advance(compiled, task, meter), &self.search) {
                (Ok(Advance::Solution), Some(search)) if task.question == Question::Best => {
                    self.gathered.push_back(search.solution().into());
                }
                (end, _) => break end,
            }
        });
    }
}
