//! The learning search as the solver drives it: one conflict-driven loop, under one of several strategies.

mod activity;
mod alternation;
mod branching;
mod cdcl;
mod cores;
mod neighbourhoods;
mod nogoods;
mod overloads;
mod plain;
mod relaxed;
mod restarts;
mod steering;
mod strategy;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use alternation::Alternation;
pub(super) use cdcl::Cdcl;
use cdcl::{End, SHARED_GLUE};
use cores::Cores;
use neighbourhoods::Neighbourhoods;
pub(super) use nogoods::ModelLiterals;
pub(crate) use plain::PlainLearner;
use relaxed::Relaxed;
use steering::Steering;
use strategy::{Occasion, Strategy};

use super::encode::Encoded;
use super::kernel::{Lit, Term};
use crate::domain::Domain;
use crate::model::Model;
use crate::run::{Advance, Atom, Decision, Incumbent, Meter, Search, SharedClause, Stop};

/// The conflicts after which a run ends, once another search has a better solution.
const GRACE: u64 = 8;

/// What a learning search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It takes turns between its own choices and the model's.
    Free,
    /// It always follows the model's own search.
    Steered,
    /// It finds one solution of one path after another, and keeps its clauses between them.
    Assuming,
    /// It solves the linear relaxation at every node.
    Relaxed,
    Cores,
    Neighbourhoods,
}

impl Role {
    /// Whether it can be relied on to finish, given time.
    pub fn is_complete(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Cores | Self::Neighbourhoods)
    }
}

pub(crate) struct Learner {
    encoded: Arc<Encoded>,
    role: Role,
    cdcl: Cdcl,
    strategy: Box<dyn Strategy>,
    /// What the strategy is to be told before the next run.
    occasion: Option<Occasion>,
    /// The model's variables that tell solutions apart.
    projected: Vec<usize>,
    maximise: bool,
    values: Vec<i64>,
    /// Whether the kernel holds a solution that has been reported.
    is_solved: bool,
    best: Option<i64>,
    /// The cost of another search's solution, which is being retraced so that it can be the guide.
    retracing: Option<i64>,
    /// The same for a search that needs no guide. It waits for the end of a run, since a long dive would be lost.
    rival: Option<i64>,
    /// Other searches' clauses, which wait for the next restart.
    received: Vec<Vec<Lit>>,
}

impl Learner {
    pub fn new(encoded: &Arc<Encoded>, model: &Model, role: Role, seed: u64) -> Result<Self, Stop> {
        let strategy: Box<dyn Strategy> = match (role, &encoded.cost) {
            (Role::Cores, Some(cost)) if cost.penalties.len() > 2 => Box::new(Cores::new(cost)),
            (Role::Neighbourhoods, Some(cost)) => {
                Box::new(Neighbourhoods::new(model, cost.term, &encoded.kernel))
            }
            (Role::Relaxed, Some(cost)) => Box::new(Relaxed::new(cost, &encoded.redundant, &encoded.kernel)),
            (Role::Relaxed | Role::Cores | Role::Neighbourhoods, _) => return Err(Stop::GaveUp),
            _ => Box::new(Alternation::new(role == Role::Steered, encoded)),
        };
        let mut cdcl = Cdcl::new(encoded, seed);
        if role.is_complete() {
            cdcl.branching.steering = Steering::of(model);
            let mut start = Vec::new();
            for &(view, value) in model.start.iter() {
                cdcl.kernel.push_equality(view.index() + 1, view.unshift(value), &mut start);
            }
            cdcl.branching.prefer(start);
        }
        Ok(Self {
            encoded: Arc::clone(encoded),
            role,
            cdcl,
            strategy,
            occasion: Some(Occasion::Start),
            projected: model.projected().ones().collect(),
            maximise: model.objective.as_ref().is_some_and(|goal| goal.maximise),
            values: vec![0; encoded.variables],
            is_solved: false,
            best: None,
            retracing: None,
            rival: None,
            received: Vec::new(),
        })
    }

    /// Has every learned clause checked against a solution that another engine has found.
    pub fn check_against(&mut self, solution: &[i64]) {
        let mut cdcl = Cdcl::new(&self.encoded, 0);
        cdcl.assume(cdcl.kernel.equalities(solution));
        if let Ok(is_accepted) = cdcl.solve(&mut Meter::default()) {
            assert!(is_accepted, "the clauses exclude the solution {solution:?}");
            self.cdcl.witness = Some(cdcl.kernel.shared_values().into());
        }
    }

    /// An objective's value as a cost, or the other way round.
    fn signed(&self, value: i64) -> i64 {
        if self.maximise { -value } else { value }
    }

    /// Rules out the solution that was just reported and, when optimising, all that are no better.
    fn move_on(&mut self) {
        if let Some(cost) = &self.encoded.cost {
            self.cdcl.branching.follow(&self.cdcl.kernel);
            return self.beat(self.cdcl.kernel.trail.min(cost.term), true);
        }
        let mut equalities = Vec::new();
        for &variable in &self.projected {
            self.cdcl.kernel.push_equality(variable + 1, self.values[variable], &mut equalities);
        }
        self.cdcl.restrict(&equalities.into_iter().map(|lit| !lit).collect::<Vec<_>>(), 0);
    }

    fn beat(&mut self, cost: i64, is_own: bool) {
        let term = self.encoded.cost.as_ref().expect("it is optimising").term;
        self.cdcl.assume(Vec::new());
        // Neighbourhoods also move among solutions that are as good.
        self.cdcl.restrict(&[term.at_most(cost - i64::from(self.role != Role::Neighbourhoods))], 0);
        (self.best, self.occasion) = (Some(cost), Some(Occasion::Improved { cost, is_own }));
    }

    fn take_received(&mut self) {
        for clause in self.received.drain(..) {
            self.cdcl.restrict(&clause, (clause.len() as u32).min(SHARED_GLUE));
        }
    }
}

impl Search for Learner {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        assert!(self.role == Role::Assuming || self.occasion == Some(Occasion::Start), "it starts only once");
        self.cdcl.backtrack(0);
        self.is_solved = false;
        let mut lits = Vec::new();
        path.iter().for_each(|&decision| self.cdcl.kernel.push_decision(decision, &mut lits));
        if self.role == Role::Assuming {
            self.cdcl.assume(lits);
        } else {
            lits.into_iter().for_each(|lit| self.cdcl.restrict(&[lit], 0));
        }
        self.cdcl.kernel.propagate(meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        if std::mem::take(&mut self.is_solved) {
            assert!(self.role != Role::Assuming, "it finds one solution of each path");
            self.move_on();
        }
        loop {
            let can_restart = self.occasion.is_some() || self.cdcl.kernel.trail.level() == 0;
            if let Some(cost) =
                self.rival.take_if(|_| can_restart).filter(|&cost| self.best.is_none_or(|own| cost < own))
            {
                self.beat(cost, false);
            }
            if let Some(occasion) = self.occasion.take_if(|_| self.retracing.is_none()) {
                self.strategy.steer(occasion, &mut self.cdcl, meter)?;
                self.take_received();
            }
            match (self.cdcl.run(meter)?, self.retracing) {
                (End::Paused, _) => return Ok(Advance::Paused),
                (End::Restart, Some(_)) => {}
                (End::Restart, None) => self.occasion = Some(Occasion::Restart),
                (End::Refuted, _) if self.cdcl.kernel.is_refuted || self.role == Role::Assuming => {
                    return Ok(Advance::Exhausted);
                }
                (End::Refuted, None) => {
                    self.occasion = Some(Occasion::Refuted);
                    if meter.is_turn_over() {
                        return Ok(Advance::Paused);
                    }
                }
                (end, Some(cost)) => {
                    if end == End::Solution {
                        self.cdcl.branching.follow(&self.cdcl.kernel);
                    }
                    self.retracing = None;
                    self.beat(cost, false);
                }
                (End::Solution, None) => {
                    for (variable, value) in self.values.iter_mut().enumerate() {
                        *value = self.cdcl.kernel.value(variable + 1);
                    }
                    self.is_solved = true;
                    return Ok(Advance::Solution);
                }
            }
        }
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn domain(&self, variable: usize) -> Domain {
        self.cdcl.kernel.domain(variable + 1)
    }

    fn bound(&self) -> Option<i64> {
        let term = self.encoded.cost.as_ref()?.term;
        let least = self.cdcl.kernel.trail.root_lower(term.side) + term.offset;
        Some(self.signed(least.min(self.best.unwrap_or(i64::MAX))))
    }

    fn merit(&self) -> f64 {
        self.strategy.merit(&self.cdcl)
    }

    fn offer(&mut self) -> Vec<SharedClause> {
        let side = self.encoded.cost.as_ref().map(|cost| cost.term.side);
        let bound = side.map(|side| vec![Lit::new(side, self.cdcl.kernel.trail.root_lower(side))]);
        let decision = |lit: &Lit| match lit.side & 1 {
            0 => Decision::new(lit.variable(), Atom::AtLeast, lit.bound),
            _ => Decision::new(lit.variable(), Atom::AtMost, -lit.bound),
        };
        let clauses = self.cdcl.offered.drain(..).chain(bound);
        clauses.map(|clause| clause.iter().map(decision).collect()).collect()
    }

    fn consult(&mut self, best: Option<&Incumbent>, clauses: &mut dyn Iterator<Item = &SharedClause>) {
        if std::mem::take(&mut self.is_solved) {
            self.move_on();
        }
        if let Some(Incumbent { objective, values }) = best {
            let cost = self.signed(*objective);
            let is_better = self.retracing.or(self.best).is_none_or(|own| cost < own);
            if is_better && self.role == Role::Relaxed {
                self.cdcl.deadline = self.cdcl.deadline.min(self.cdcl.kernel.conflicts + GRACE);
                self.rival = Some(cost);
            } else if is_better {
                self.cdcl.assume(self.cdcl.kernel.equalities(values));
                self.retracing = Some(cost);
            }
        }
        if self.role == Role::Neighbourhoods {
            return;
        }
        let lit = |decision: &Decision| match (Term::of_variable(decision.index()), decision.atom) {
            (term, Atom::AtLeast) => term.at_least(decision.value),
            (term, _) => term.at_most(decision.value),
        };
        let clauses = clauses.map(|clause| clause.iter().map(lit).collect::<Vec<_>>());
        let trail = &self.cdcl.kernel.trail;
        self.received.extend(clauses.filter(|clause| !clause.iter().any(|&lit| trail.holds_at_root(lit))));
    }
}
