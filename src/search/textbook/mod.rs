//! Backtracking, forward checking and maintained arc consistency, as the textbooks count them.
//!
//! A variable that starts with one value is a clue. Clues are assigned first, in input order, and arc consistency also
//! runs before the first node.
//!
//! A constraint on more than two variables is checked once its last variable is assigned. With lookahead it
//! instead filters that variable, as soon as the others are assigned.

mod backjump;
mod choice;
mod lookahead;
mod network;

use std::sync::Arc;

use backjump::Culprits;
use network::Arcs;
pub(crate) use network::Network;

use super::Orders;
use crate::domain::Domain;
use crate::model::Objective;
use crate::propagation::Agenda;
use crate::run::{Advance, Atom, Cause, Decision, Meter, Observer, Origin, Search, Stop, VariableOrder};

/// What happens after each assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookahead {
    /// It is checked against the earlier ones.
    None,
    /// It filters the unassigned variables.
    Forward,
    /// It filters the unassigned variables, and they filter each other to a fixpoint (AC-3).
    Arc,
}

/// An assigned variable, or the one being assigned.
struct Frame {
    variable: usize,
    /// Where in `lists` its untried pairs lie.
    untried: (usize, usize),
    /// The lengths of `trail` and `lists` before it was assigned.
    marks: (usize, usize),
    size: usize,
}

const UNASSIGNED: usize = usize::MAX;

pub(crate) struct Textbook<O> {
    observer: O,
    /// Kept only for backjumping.
    culprits: Option<Culprits>,
    network: Arc<Network>,
    /// The clues, and then the other variables.
    order: Vec<usize>,
    clues: usize,
    /// Each variable's arcs, with the other variables in that order.
    arcs: Arc<Arcs>,
    lookahead: Lookahead,
    orders: Orders,
    random: fastrand::Rng,
    /// How many assignments of each variable have failed, which the weighted order goes by.
    conflicts: Vec<u64>,
    /// The objective, its variables, and its value in the last solution.
    objective: Option<(Objective, Vec<usize>, Option<i128>)>,
    /// Domains as runs of pairs. Filtering one appends a shorter run, and backtracking truncates.
    lists: Vec<usize>,
    domains: Vec<(usize, usize)>,
    trail: Vec<(usize, (usize, usize))>,
    /// Each variable's pair, or `UNASSIGNED`.
    assigned: Vec<usize>,
    stack: Vec<Frame>,
    /// The variables whose arcs wait to be revised.
    queue: Agenda,
    /// Whether the last assignment survived and no variable has been chosen below it.
    fresh: bool,
    checks: u64,
    /// How many of those the observer has been told of.
    told_checks: u64,
    values: Vec<i64>,
}

impl<O: Observer> Textbook<O> {
    pub fn new(
        network: Arc<Network>,
        (lookahead, backjump): (Lookahead, bool),
        orders: Orders,
        objective: Option<Objective>,
        seed: u64,
        observer: O,
    ) -> Self {
        let objective = objective.map(|goal| {
            let scope = goal.term.eq(0).scope().to_vec();
            (goal, scope, None)
        });
        let count = network.pairs.variable_count();
        Self {
            observer,
            culprits: backjump.then(Culprits::default),
            order: (0..count).collect(),
            clues: 0,
            arcs: Arc::clone(&network.arcs),
            network,
            lookahead,
            orders,
            random: fastrand::Rng::with_seed(seed),
            conflicts: vec![0; count],
            objective,
            lists: Vec::new(),
            domains: Vec::new(),
            trail: Vec::new(),
            assigned: vec![UNASSIGNED; count],
            stack: Vec::new(),
            queue: Agenda::new(count),
            fresh: false,
            checks: 0,
            told_checks: 0,
            values: vec![0; count],
        }
    }

    fn size(&self, variable: usize) -> usize {
        self.domains[variable].1 - self.domains[variable].0
    }

    #[inline(always)]
    fn tell_checks(&mut self) {
        if O::ACTIVE {
            self.observer.checked(self.checks - std::mem::replace(&mut self.told_checks, self.checks));
        }
    }

    fn hand_in_checks(&mut self, meter: &mut Meter) {
        *meter.checks.get_or_insert(0) += std::mem::take(&mut self.checks);
        self.told_checks = 0;
    }

    fn put_clues_first(&mut self) {
        let (mut order, others): (Vec<_>, Vec<_>) =
            (0..self.domains.len()).partition(|&variable| self.size(variable) == 1);
        self.clues = order.len();
        order.extend(others);
        if order != self.order {
            let mut arcs = Arcs::clone(&self.network.arcs);
            for own in &mut arcs {
                own.sort_by_key(|arc| self.size(arc.other) > 1);
            }
            (self.order, self.arcs) = (order, Arc::new(arcs));
        }
    }

    /// Branch and bound: once its variables are assigned, the objective must beat the last solution's.
    #[inline]
    fn may_improve(&mut self) -> bool {
        let Some((goal, scope, reached)) = &self.objective else { return true };
        let beats = |value: i128| {
            reached.is_none_or(|reached| if goal.maximise { value > reached } else { value < reached })
        };
        let improves = scope.iter().any(|&variable| self.assigned[variable] == UNASSIGNED)
            || goal.term.evaluate(&|index| self.values[index]).is_some_and(beats);
        if !improves {
            if let Some(culprits) = &mut self.culprits {
                culprits.blame_all(scope);
            }
            self.observer.fail(Cause::of(Origin::Objective), None);
        }
        improves
    }

    /// Leaves a variable that has run out of values, and with backjumping those above it that are not to blame.
    fn retreat(&mut self) {
        let kept = self.culprits.as_mut().map_or(self.stack.len() - 1, Culprits::jump);
        if kept + 1 < self.stack.len() {
            self.observer.jump();
        }
        for frame in self.stack.drain(kept..) {
            self.assigned[frame.variable] = UNASSIGNED;
        }
    }

    fn take_solution(&mut self) {
        if let Some((goal, _, reached)) = &mut self.objective {
            *reached = goal.term.evaluate(&|index| self.values[index]);
        }
        if let Some(culprits) = &mut self.culprits {
            culprits.solved();
        }
        self.observer.solved();
    }

    /// Assigns the pair at `place` in `lists`, and tells whether that survives.
    #[inline(always)]
    fn assign(
        &mut self,
        network: &Network,
        arcs: &Arcs,
        variable: usize,
        place: usize,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let checks = self.checks;
        self.assigned[variable] = self.lists[place];
        self.values[variable] = network.pairs.value(self.lists[place]);
        self.observer
            .enter(self.stack.len(), Some(Decision::new(variable, Atom::Equal, self.values[variable])));
        let survives = if self.lookahead == Lookahead::None {
            Ok(self.check_past(network, arcs, variable))
        } else {
            self.trail.push((variable, self.domains[variable]));
            self.domains[variable] = (place, place + 1);
            self.look_ahead(network, arcs, variable, meter)
        };
        self.tell_checks();
        meter.work((self.checks - checks) / 8)?;
        Ok(survives? && self.may_improve())
    }

    #[inline(always)]
    fn push_frame(&mut self, variable: usize, untried: (usize, usize)) {
        let marks = (self.trail.len(), self.lists.len());
        self.stack.push(Frame { variable, untried, marks, size: self.size(variable) });
        if let Some(culprits) = &mut self.culprits {
            culprits.push(variable);
        }
    }

    fn search(&mut self, network: &Network, arcs: &Arcs, meter: &mut Meter) -> Result<Advance, Stop> {
        while !meter.is_turn_over() {
            if std::mem::take(&mut self.fresh) {
                let Some(variable) = self.choose() else {
                    self.take_solution();
                    return Ok(Advance::Solution);
                };
                let untried = self.order_values(network, variable);
                self.push_frame(variable, untried);
            }
            let Some(frame) = self.stack.last_mut() else { return Ok(Advance::Exhausted) };
            let (variable, place) = (frame.variable, frame.untried.0);
            for (changed, domain) in self.trail.drain(frame.marks.0..).rev() {
                self.domains[changed] = domain;
            }
            self.lists.truncate(frame.marks.1);
            if let Some(culprits) = &mut self.culprits {
                culprits.retract();
            }
            if place == frame.untried.1 {
                self.retreat();
                continue;
            }
            frame.untried.0 += 1;
            meter.add_nodes(1)?;
            self.fresh = self.assign(network, arcs, variable, place, meter)?;
            meter.failures += u64::from(!self.fresh);
            self.conflicts[variable] += u64::from(!self.fresh);
        }
        Ok(Advance::Paused)
    }
}

impl<O: Observer> Search for Textbook<O> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        meter.checks.get_or_insert(0);
        self.stack.clear();
        self.trail.clear();
        self.lists.clear();
        self.domains.clear();
        self.assigned.fill(UNASSIGNED);
        if let Some(culprits) = &mut self.culprits {
            *culprits = Culprits::new(self.assigned.len());
        }
        self.fresh = self.network.allowed.is_some();
        let Some(mut live) = self.network.allowed.clone() else {
            self.observer.fail(Cause::default(), None);
            return Ok(false);
        };
        let pairs = &self.network.pairs;
        for decision in path {
            pairs.restrict(&mut live, *decision);
        }
        for variable in 0..pairs.variable_count() {
            let start = self.lists.len();
            self.lists.extend(pairs.of(variable).filter(|&pair| live[pair]));
            self.domains.push((start, self.lists.len()));
            self.fresh &= self.lists.len() > start;
            if O::ACTIVE {
                // A part of a wider constraint may speak of this variable alone.
                let left = self.domain(variable);
                self.observer.restrict(variable, &left, Cause::default());
            }
        }
        if let Some(emptied) = (0..self.domains.len()).find(|&variable| self.size(variable) == 0) {
            self.observer.fail(Cause::default(), Some(emptied));
        }
        if self.fresh {
            self.put_clues_first();
            let settled = self.settle_root(meter);
            self.hand_in_checks(meter);
            self.fresh = settled? && self.may_improve();
        }
        Ok(self.fresh)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let advance = self.search(&Arc::clone(&self.network), &Arc::clone(&self.arcs), meter);
        self.hand_in_checks(meter);
        advance
    }

    fn assign_by_hand(&mut self, variable: usize, value: i64, meter: &mut Meter) -> Result<bool, Stop> {
        let ((start, end), network) = (self.domains[variable], Arc::clone(&self.network));
        let place = (start..end).find(|&place| network.pairs.value(self.lists[place]) == value);
        // In input order, the arcs to the past would be taken to come first.
        self.orders.variable = VariableOrder::Smallest;
        self.push_frame(variable, (end, end));
        self.assign(&network, &Arc::clone(&self.arcs), variable, place.ok_or(Stop::GaveUp)?, meter)
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn fraction_done(&self) -> f64 {
        let step = |below: f64, frame: &Frame| {
            let finished = (frame.size - (frame.untried.1 - frame.untried.0)).saturating_sub(1);
            (finished as f64 + below) / frame.size.max(1) as f64
        };
        self.stack.iter().take(8).rev().fold(0.0, step)
    }

    fn domain(&self, variable: usize) -> Domain {
        let (start, end) = self.domains[variable];
        self.lists[start..end].iter().map(|&pair| self.network.pairs.value(pair)).collect()
    }
}
