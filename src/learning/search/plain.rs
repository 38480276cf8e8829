//! Clause learning as the textbooks tell it, for study: decisions on the model's own variables in a fixed order, a
//! clause from each conflict, and a jump to where that clause first bites.
//!
//! To list solutions it turns the last decision round, and never jumps above a turned one (Gebser, Kaufmann, Neumann
//! and Schaub, 2007). So no solution has to be remembered.

use super::nogoods::ModelLiterals;
use super::steering::{Place, Steering};
use crate::domain::Domain;
use crate::learning::encode::Encoded;
use crate::learning::kernel::{Analysis, Kernel, Lit, Reason, Term};
use crate::model::Model;
use crate::run::{Advance, Atom, Cause, Decision, Meter, Observer, Origin, Search, Stop};
use crate::search::Orders;

/// The conflicts between two reductions of the learned clauses, each of which takes a restart.
const REDUCTION_INTERVAL: u64 = 10_000;

#[derive(Clone, Copy)]
struct Level {
    lit: Lit,
    decision: Decision,
    /// Whether all below its opposite has been searched.
    is_turned: bool,
    /// The depth of the node that it hangs from.
    above: usize,
}

/// How the current node has ended.
#[derive(Clone, Copy, PartialEq)]
enum Node {
    Consistent,
    Conflict,
    /// Nothing more lies below it, and there is nothing to learn from that.
    Spent,
    /// A solution of this cost, which is now to be beaten.
    Best(i64),
}

pub(crate) struct PlainLearner<O> {
    observer: O,
    model: Model,
    kernel: Kernel,
    analysis: Analysis,
    steering: Steering,
    literals: ModelLiterals,
    random: fastrand::Rng,
    cost: Option<Term>,
    levels: Vec<Level>,
    /// The levels that a restart has still to rebuild, the next one last.
    retraced: Vec<Level>,
    depth: usize,
    node: Node,
    next_reduction: u64,
    values: Vec<i64>,
}

impl<O: Observer> PlainLearner<O> {
    pub fn new(encoded: &Encoded, model: &Model, orders: Orders, seed: u64, observer: O) -> Self {
        Self {
            observer,
            model: model.clone(),
            kernel: encoded.kernel.clone(),
            analysis: Analysis::default(),
            steering: Steering::in_orders(encoded.variables, orders),
            literals: ModelLiterals::new(encoded.variables),
            random: fastrand::Rng::with_seed(seed),
            cost: encoded.cost.as_ref().map(|cost| cost.term),
            levels: Vec::new(),
            retraced: Vec::new(),
            depth: 0,
            node: Node::Spent,
            next_reduction: REDUCTION_INTERVAL,
            values: vec![0; encoded.variables],
        }
    }

    /// The levels that no jump may undo.
    fn floor(&self) -> usize {
        self.levels.iter().rposition(|level| level.is_turned).map_or(0, |last| last + 1)
    }

    fn backtrack(&mut self, level: usize) {
        self.depth = self.levels.get(level).map_or(self.depth, |undone| undone.above);
        self.levels.truncate(level);
        self.kernel.backtrack(level as u32);
    }

    fn enter(&mut self, decision: Option<Decision>) {
        self.depth += 1;
        self.observer.enter(self.depth, decision);
    }

    /// Tells the observer what is left, and gives a variable that has nothing.
    fn report(&mut self, origin: Origin) -> Option<usize> {
        if !O::ACTIVE {
            return None;
        }
        let mut emptied = None;
        for variable in 0..self.values.len() {
            let domain = self.kernel.domain(variable + 1);
            emptied = emptied.or(domain.is_empty().then_some(variable));
            self.observer.restrict(variable, &domain, Cause::of(origin));
        }
        emptied
    }

    fn settle(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let is_consistent = self.kernel.propagate(meter)?;
        let emptied = self.report(Origin::Unknown);
        if !is_consistent {
            self.observer.fail(Cause::default(), emptied);
        }
        self.node = if is_consistent { Node::Consistent } else { Node::Conflict };
        Ok(())
    }

    fn descend(&mut self, level: Level, meter: &mut Meter) -> Result<(), Stop> {
        meter.add_nodes(1)?;
        self.levels.push(Level { above: self.depth, ..level });
        self.enter(Some(level.decision));
        self.kernel.open_level();
        if self.kernel.trail.set(level.lit, Reason::Chosen).is_ok() {
            self.settle(meter)?;
        } else {
            self.observer.fail(Cause::default(), None);
            self.node = Node::Spent;
        }
        meter.failures += u64::from(self.node != Node::Consistent);
        Ok(())
    }

    /// The next decision, unless every variable is fixed.
    fn decide(&mut self) -> Option<Level> {
        let lit = self.steering.decide(&mut Place::default(), &mut self.kernel, &mut self.random)?;
        let (variable, allowed) =
            self.literals.meaning(lit, &self.kernel).expect("it is on the model's variable");
        let open = self.kernel.domain(variable + 1);
        let decision = match allowed.intersection(&open).bounds().or(allowed.bounds()).unwrap_or_default() {
            (low, high) if low == high => Decision::new(variable, Atom::Equal, low),
            (_, high) if allowed.contains(i64::MIN) => Decision::new(variable, Atom::AtMost, high),
            (low, _) => Decision::new(variable, Atom::AtLeast, low),
        };
        Some(Level { lit, decision, is_turned: false, above: 0 })
    }

    /// Takes the opposite of the last decision that has not been turned, and tells whether there was one.
    fn turn(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        self.retraced.clear();
        let Some(last) = self.levels.iter().rposition(|level| !level.is_turned) else { return Ok(false) };
        let Level { lit, decision, above, .. } = self.levels[last];
        self.backtrack(last);
        self.descend(Level { lit: !lit, decision: decision.opposite(), is_turned: true, above }, meter)?;
        Ok(true)
    }

    /// The level of a clause's literal, which is false. One that it lacks counts as the root's.
    fn level_in(&self, clause: &[Lit], position: usize) -> usize {
        clause.get(position).map_or(0, |&lit| self.kernel.trail.level_of(!lit) as usize)
    }

    /// Learns from the conflict and jumps back, unless the conflict lies at the floor or above it.
    fn learn(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        self.kernel.conflicts += 1;
        let mut level = if self.kernel.is_refuted { 0 } else { self.analysis.begin(&self.kernel) as usize };
        let mut clause = Vec::new();
        if level > self.floor() && self.retraced.is_empty() {
            self.analysis.resolve(&mut self.kernel, level as u32);
            clause.clone_from(&self.analysis.clause);
            // What the clause removes after the jump must be a value that the model has.
            if self.literals.meaning(clause[0], &self.kernel).is_none() {
                clause = self.literals.restated(&clause, &self.kernel);
                level = self.level_in(&clause, 0);
            }
        }
        if level <= self.floor() || clause.is_empty() {
            self.backtrack(level);
            self.node = Node::Spent;
            return Ok(());
        }
        if O::ACTIVE {
            self.observer.learn(self.literals.nogood(&clause, &self.kernel));
        }
        meter.add_nodes(1)?;
        self.backtrack(self.floor().max(self.level_in(&clause, 1)));
        self.observer.jump();
        self.enter(None);
        self.kernel.learn(&clause, self.analysis.glue);
        if O::ACTIVE
            && let Some((variable, allowed)) = self.literals.meaning(clause[0], &self.kernel)
        {
            self.observer.restrict(variable, &allowed, Cause::of(Origin::Nogood));
        }
        self.settle(meter)?;
        meter.failures += u64::from(self.node == Node::Conflict);
        Ok(())
    }

    /// Goes back to the root, where alone clauses can be dropped or a bound added.
    fn restart(&mut self, bound: Option<Lit>, meter: &mut Meter) -> Result<(), Stop> {
        self.retraced = self.levels[..self.floor()].iter().rev().copied().collect();
        self.backtrack(0);
        self.enter(None);
        match bound {
            Some(bound) => {
                self.kernel.add_clause(&[bound]);
                self.report(Origin::Objective);
            }
            None => {
                self.kernel.reduce();
                self.next_reduction = self.kernel.conflicts + REDUCTION_INTERVAL;
            }
        }
        self.settle(meter)
    }

    /// Reads the values, and tells whether they are a solution: the encoding's own variables may still be open.
    fn take_solution(&mut self, meter: &mut Meter) -> bool {
        for (variable, value) in self.values.iter_mut().enumerate() {
            *value = self.kernel.domain(variable + 1).bounds().unwrap_or_default().0;
        }
        self.node = Node::Spent;
        let goal = self.cost.and(self.model.objective.as_ref());
        let cost = goal
            .map(|goal| goal.value_in(&self.values).map(|value| if goal.maximise { -value } else { value }));
        let beats =
            |term| cost.flatten().is_some_and(|cost| !self.kernel.trail.is_false(Term::at_least(term, cost)));
        if !self.model.accepts(&self.values) || !self.cost.is_none_or(beats) {
            self.observer.fail(Cause::default(), None);
            meter.failures += u64::from(self.depth > 0);
            return false;
        }
        self.observer.solved();
        self.node = cost.flatten().map_or(Node::Spent, Node::Best);
        true
    }
}

impl<O: Observer> Search for PlainLearner<O> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        let mut lits = Vec::new();
        path.iter().for_each(|&decision| self.kernel.push_decision(decision, &mut lits));
        // A trace shows what these remove at the start, so none of it may be tried later.
        for (_, variable, allowed) in self.model.unary_rules() {
            for value in self.domain(variable).intersection(&allowed.complement()).values() {
                self.kernel.push_decision(Decision::new(variable, Atom::NotEqual, value), &mut lits);
            }
        }
        lits.into_iter().for_each(|lit| self.kernel.add_clause(&[lit]));
        self.settle(meter)?;
        Ok(self.node == Node::Consistent)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        while !meter.is_turn_over() {
            let is_crowded = self.kernel.conflicts >= self.next_reduction;
            match self.node {
                Node::Conflict => self.learn(meter)?,
                Node::Spent => {
                    if !self.turn(meter)? {
                        return Ok(Advance::Exhausted);
                    }
                }
                Node::Best(cost) => self.restart(self.cost.map(|term| term.at_most(cost - 1)), meter)?,
                Node::Consistent if is_crowded && self.retraced.is_empty() => self.restart(None, meter)?,
                Node::Consistent => match self.retraced.pop().or_else(|| self.decide()) {
                    Some(level) => self.descend(level, meter)?,
                    None if self.take_solution(meter) => return Ok(Advance::Solution),
                    None => {}
                },
            }
        }
        Ok(Advance::Paused)
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn domain(&self, variable: usize) -> Domain {
        self.kernel.domain(variable + 1)
    }
}
