//! Lets the members of a plan take turns until one has a first solution, or proves that there is none.
//!
//! Each goes on from where it paused, so the portfolio costs at most its best member's time over that member's share.

use std::sync::Arc;

use smallvec::SmallVec;

use super::compiled::Compiled;
use super::plan::{Member, Plan};
use crate::domain::Domain;
use crate::run::{Advance, Decision, Meter, Question, Search, Stop};

/// A member that is still in the running. Its search is built at its first turn.
struct Entrant {
    member: Member,
    search: Option<Box<dyn Search>>,
    steps_left: u64,
}

pub(super) struct Portfolio {
    compiled: Arc<Compiled>,
    plan: Arc<Plan>,
    question: Question,
    seed: u64,
    path: Vec<Decision>,
    /// The first has the turn.
    entrants: SmallVec<[Entrant; 2]>,
}

impl Portfolio {
    pub fn new(compiled: &Arc<Compiled>, plan: &Arc<Plan>, question: Question, seed: u64) -> Self {
        let (compiled, plan) = (Arc::clone(compiled), Arc::clone(plan));
        Self { compiled, plan, question, seed, path: Vec::new(), entrants: SmallVec::new() }
    }

    fn current(&self) -> &dyn Search {
        self.entrants[0].search.as_deref().expect("the member that has the turn has been built")
    }

    /// Builds and starts the search that has the turn, if it is new. `false` means that there is no solution.
    fn prepare(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let Entrant { member, search, .. } = &mut self.entrants[0];
        meter.engine = member.method.engine();
        if search.is_some() {
            return Ok(true);
        }
        let built = self.compiled.search(member.method, self.question, self.seed, (), meter)?;
        let is_open = search.insert(built).start(&self.path, meter)?;
        if !is_open {
            self.entrants.clear();
        }
        Ok(is_open)
    }

    fn take_turn(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        if self.entrants.is_empty() || !self.prepare(meter)? {
            return Ok(Advance::Exhausted);
        }
        let Entrant { search, steps_left, .. } = &mut self.entrants[0];
        let (search, before) = (search.as_mut().expect("it has been prepared"), meter.steps());
        let advance = meter.with_turn(*steps_left, |meter| search.advance(meter));
        *steps_left = steps_left.saturating_sub(meter.steps() - before);
        advance
    }
}

impl Search for Portfolio {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        path.clone_into(&mut self.path);
        let enter = |&member: &Member| Entrant { member, search: None, steps_left: member.first_turn };
        self.entrants = self.plan.members.iter().map(enter).collect();
        self.prepare(meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            match self.take_turn(meter) {
                Ok(Advance::Solution) => {
                    // Any further solutions come from the same member, so that none comes twice.
                    self.entrants.truncate(1);
                    return Ok(Advance::Solution);
                }
                Ok(Advance::Paused) if self.entrants[0].steps_left == 0 => {
                    self.entrants[0].steps_left = self.entrants[0].member.turn;
                    self.entrants.rotate_left(1);
                }
                Err(Stop::GaveUp) if self.entrants.len() > 1 => _ = self.entrants.remove(0),
                result => return result,
            }
        }
    }

    fn solution(&self) -> &[i64] {
        self.current().solution()
    }

    fn domain(&self, variable: usize) -> Domain {
        self.current().domain(variable)
    }
}
