//! Backtracking, forward checking and maintained arc consistency, as the textbooks count them.
//!
//! A constraint on more than two variables is checked once its last variable is assigned. With lookahead it
//! instead filters that variable, as soon as the others are assigned.

mod choice;
mod network;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use network::Network;

use super::Orders;
use crate::domain::Domain;
use crate::model::Objective;
use crate::run::{Decision, Meter, Search, Stop, VariableOrder};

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

pub(crate) struct Textbook {
    network: Arc<Network>,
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
    queue: VecDeque<usize>,
    /// Whether the last assignment survived and no variable has been chosen below it.
    fresh: bool,
    checks: u64,
    values: Vec<i64>,
}

impl Textbook {
    pub fn new(
        network: Arc<Network>,
        lookahead: Lookahead,
        orders: Orders,
        objective: Option<Objective>,
        seed: u64,
    ) -> Self {
        let objective = objective.map(|goal| {
            let scope = goal.term.eq(0).scope().to_vec();
            (goal, scope, None)
        });
        let count = network.pairs.variable_count();
        Self {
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
            queue: VecDeque::new(),
            fresh: false,
            checks: 0,
            values: vec![0; count],
        }
    }

    fn size(&self, variable: usize) -> usize {
        self.domains[variable].1 - self.domains[variable].0
    }

    /// Keeps the pairs of `variable` that pass `keep`, and tells whether any went.
    #[inline(always)]
    fn filter(&mut self, variable: usize, mut keep: impl FnMut(&mut Self, usize) -> bool) -> bool {
        let ((start, end), first) = (self.domains[variable], self.lists.len());
        for place in start..end {
            let pair = self.lists[place];
            if keep(self, pair) {
                self.lists.push(pair);
            }
        }
        let changed = self.lists.len() - first < end - start;
        if changed {
            self.trail.push((variable, (start, end)));
            self.domains[variable] = (first, self.lists.len());
        } else {
            self.lists.truncate(first);
        }
        changed
    }

    /// Checks an assignment against the earlier ones, oldest first.
    fn check_past(&mut self, network: &Network, variable: usize) -> bool {
        let pair = self.assigned[variable];
        let mut check = |arc: &network::Arc| {
            self.checks += 1;
            network.allows(arc, pair, self.assigned[arc.other])
        };
        let arcs = &network.arcs[variable];
        let binary = if self.orders.variable == VariableOrder::Input {
            arcs.iter().take_while(|arc| arc.other < variable).all(&mut check)
        } else {
            let arc_to = |frame: &Frame| arcs.binary_search_by_key(&frame.variable, |arc| arc.other).ok();
            self.stack.iter().filter_map(arc_to).all(|index| check(&arcs[index]))
        };
        binary
            && network.wide_of[variable].iter().map(|&index| &network.wide[index]).all(|wide| {
                let complete = wide.scope.iter().all(|&other| self.assigned[other] != UNASSIGNED);
                self.checks += u64::from(complete);
                !complete || wide.part.constraint.holds(&|other| self.values[other])
            })
    }

    /// Filters the unassigned variables after an assignment. `false` is a wipe-out.
    fn look_ahead(&mut self, network: &Network, variable: usize, meter: &mut Meter) -> Result<bool, Stop> {
        self.queue.clear();
        if !self.revise_from(network, variable) {
            return Ok(false);
        }
        for wide in network.wide_of[variable].iter().map(|&index| &network.wide[index]) {
            let mut open = wide.scope.iter().filter(|&&other| self.assigned[other] == UNASSIGNED);
            let (Some(&last), None) = (open.next(), open.next()) else { continue };
            let changed = self.filter(last, |search, pair| {
                search.checks += 1;
                search.values[last] = network.pairs.value(pair);
                wide.part.constraint.holds(&|other| search.values[other])
            });
            if changed && !self.follow_up(last) {
                return Ok(false);
            }
        }
        while let Some(changed) = self.queue.pop_front() {
            meter.work(network.arcs[changed].len() as u64)?;
            if !self.revise_from(network, changed) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Removes from each unassigned neighbour the values that have no support in `source`.
    fn revise_from(&mut self, network: &Network, source: usize) -> bool {
        let (start, end) = self.domains[source];
        for arc in &network.arcs[source] {
            if self.assigned[arc.other] != UNASSIGNED {
                continue;
            }
            let changed = self.filter(arc.other, |search, pair| {
                search.lists[start..end].iter().any(|&support| {
                    search.checks += 1;
                    network.allows(arc, support, pair)
                })
            });
            if changed && !self.follow_up(arc.other) {
                return false;
            }
        }
        true
    }

    /// Queues a variable that lost values, if the strategy follows that up. `false` if it has none left.
    fn follow_up(&mut self, variable: usize) -> bool {
        if self.lookahead == Lookahead::Arc && !self.queue.contains(&variable) {
            self.queue.push_back(variable);
        }
        self.size(variable) > 0
    }

    /// Branch and bound: once its variables are assigned, the objective must beat the last solution's.
    #[inline]
    fn may_improve(&self) -> bool {
        let Some((goal, scope, reached)) = &self.objective else { return true };
        let beats = |value: i128| {
            reached.is_none_or(|reached| if goal.maximise { value > reached } else { value < reached })
        };
        scope.iter().any(|&variable| self.assigned[variable] == UNASSIGNED)
            || goal.term.evaluate(&|index| self.values[index]).is_some_and(beats)
    }

    fn fraction_done(&self) -> f64 {
        let step = |below: f64, frame: &Frame| {
            let finished = (frame.size - (frame.untried.1 - frame.untried.0)).saturating_sub(1);
            (finished as f64 + below) / frame.size.max(1) as f64
        };
        self.stack.iter().take(8).rev().fold(0.0, step)
    }

    fn advance(&mut self, network: &Network, meter: &mut Meter) -> Result<bool, Stop> {
        loop {
            if std::mem::take(&mut self.fresh) {
                let Some(variable) = self.choose() else {
                    if !self.may_improve() {
                        return Ok(false);
                    }
                    if let Some((goal, _, reached)) = &mut self.objective {
                        *reached = goal.term.evaluate(&|index| self.values[index]);
                    }
                    return Ok(true);
                };
                let untried = self.order_values(network, variable);
                let marks = (self.trail.len(), self.lists.len());
                self.stack.push(Frame { variable, untried, marks, size: self.size(variable) });
            }
            let Some(frame) = self.stack.last_mut() else { return Ok(false) };
            let (variable, place) = (frame.variable, frame.untried.0);
            for (changed, domain) in self.trail.drain(frame.marks.0..).rev() {
                self.domains[changed] = domain;
            }
            self.lists.truncate(frame.marks.1);
            if place == frame.untried.1 {
                self.assigned[variable] = UNASSIGNED;
                self.stack.pop();
                continue;
            }
            frame.untried.0 += 1;
            meter.add_nodes(1)?;
            meter.locate(|| self.fraction_done());
            self.assigned[variable] = self.lists[place];
            self.values[variable] = network.pairs.value(self.lists[place]);
            self.fresh = if self.lookahead == Lookahead::None {
                self.check_past(network, variable)
            } else {
                self.trail.push((variable, self.domains[variable]));
                self.domains[variable] = (place, place + 1);
                self.look_ahead(network, variable, meter)?
            };
            self.fresh = self.fresh && self.may_improve();
            meter.failures += u64::from(!self.fresh);
            self.conflicts[variable] += u64::from(!self.fresh);
        }
    }
}

impl Search for Textbook {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        meter.checks.get_or_insert(0);
        self.stack.clear();
        self.trail.clear();
        self.lists.clear();
        self.domains.clear();
        self.assigned.fill(UNASSIGNED);
        self.fresh = self.network.allowed.is_some();
        let Some(mut live) = self.network.allowed.clone() else { return Ok(false) };
        let pairs = &self.network.pairs;
        for decision in path {
            pairs
                .of(decision.index())
                .filter(|&pair| !decision.allows(pairs.value(pair)))
                .for_each(|pair| live.remove(pair));
        }
        for variable in 0..pairs.variable_count() {
            let start = self.lists.len();
            self.lists.extend(pairs.of(variable).filter(|&pair| live[pair]));
            self.domains.push((start, self.lists.len()));
            self.fresh &= self.lists.len() > start;
        }
        Ok(self.fresh)
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        let found = self.advance(&Arc::clone(&self.network), meter);
        *meter.checks.get_or_insert(0) += std::mem::take(&mut self.checks);
        Ok(found?.then_some(&self.values))
    }

    fn domain(&self, variable: usize) -> Domain {
        let (start, end) = self.domains[variable];
        self.lists[start..end].iter().map(|&pair| self.network.pairs.value(pair)).collect()
    }
}
