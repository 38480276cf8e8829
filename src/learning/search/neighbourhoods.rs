//! Large neighbourhood search: keeps most of the best solution, and searches the rest briefly (Shaw, 1998).
//!
//! Each kind of neighbourhood has its own size, which grows when it holds nothing better and shrinks when that takes
//! too long to find out. Of a variable such as a start time, what is kept is its order among the others.

use fixedbitset::FixedBitSet;

use super::branching::{Origin, Source};
use super::cdcl::Cdcl;
use super::restarts::Pace;
use super::strategy::{Occasion, Strategy};
use crate::learning::kernel::{Kernel, Lit, Term};
use crate::model::Model;
use crate::run::{Meter, Stop};

/// The conflicts that a neighbourhood gets at first. They grow while nothing better is found.
const BUDGET: u64 = 32;
/// After this many fruitless neighbourhoods, some are searched for a solution that is merely different.
const MIN_STALL: u64 = 10;
/// A task is kept before this many of the next ones. The later ones mostly follow.
const MAX_SUCCESSORS: usize = 6;
const DRIFTING_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
enum Kind {
    Scattered,
    /// Variables that are declared one after another.
    Stretch,
    /// Variables that are near in the constraint graph.
    Connected,
    /// Variables whose values are close, such as the tasks of one period.
    Similar,
    /// Variables that have one of a few values, such as the items of some bins.
    Sharing,
}

const KINDS: [Kind; 5] = [Kind::Scattered, Kind::Stretch, Kind::Connected, Kind::Similar, Kind::Sharing];

/// The variables that the others follow from, as far as the model tells.
fn choices_of(model: &Model) -> Vec<usize> {
    let mut is_listed = FixedBitSet::with_capacity(model.variables.len());
    let named = model.phases.iter().flat_map(|phase| phase.variables()).map(|view| view.index());
    let choices: Vec<usize> = named.filter(|&variable| !is_listed.put(variable)).collect();
    if choices.len() < 2 { (0..model.variables.len()).collect() } else { choices }
}

pub(super) struct Neighbourhoods {
    /// The variables of each constraint, and the constraints of each variable.
    scopes: Vec<Vec<usize>>,
    constraints: Vec<Vec<usize>>,
    /// The model's choices, without the cost and what is constant.
    choices: Vec<usize>,
    /// For each kind, the share of the choices that it frees, and how often it has paid lately.
    shares: [f64; KINDS.len()],
    rewards: [f64; KINDS.len()],
    /// The kind being searched, and the conflict at which that ends.
    current: Option<(usize, u64)>,
    fruitless: u64,
    cost: Term,
    best: i64,
    /// Whether the current neighbourhood is searched for another solution that is as good.
    is_drifting: bool,
}

impl Neighbourhoods {
    pub fn new(model: &Model, cost: Term, kernel: &Kernel) -> Self {
        let is_free = |&choice: &usize| choice + 1 != cost.variable() && kernel.domain(choice + 1).size() > 1;
        let scopes: Vec<Vec<usize>> = model.constraints.iter().map(|rule| rule.scope().to_vec()).collect();
        let mut constraints = vec![Vec::new(); model.variables.len()];
        for (position, scope) in scopes.iter().enumerate() {
            for &variable in scope {
                constraints[variable].push(position);
            }
        }
        Self {
            scopes,
            constraints,
            choices: choices_of(model).into_iter().filter(is_free).collect(),
            shares: [0.2; KINDS.len()],
            rewards: [1.0; KINDS.len()],
            current: None,
            fruitless: 0,
            cost,
            best: i64::MAX,
            is_drifting: false,
        }
    }

    /// The choices, with those that `kind` would free first.
    fn ranked(&self, kind: Kind, wanted: usize, cdcl: &mut Cdcl) -> Vec<usize> {
        let (guide, random) = (&cdcl.branching.guide, &mut cdcl.branching.random);
        let mut ranked = self.choices.clone();
        let start = random.usize(..=ranked.len() - wanted);
        match kind {
            Kind::Scattered => random.shuffle(&mut ranked),
            Kind::Stretch => ranked.rotate_left(start),
            Kind::Similar => {
                random.shuffle(&mut ranked);
                ranked.sort_by_key(|&choice| guide[choice + 1]);
                ranked.rotate_left(start);
            }
            Kind::Sharing => {
                let salt = random.u64(..);
                random.shuffle(&mut ranked);
                ranked.sort_by_cached_key(|&choice| {
                    fastrand::Rng::with_seed(salt ^ guide[choice + 1] as u64).u64(..)
                });
            }
            Kind::Connected => {
                let distances =
                    self.distances(ranked[random.usize(..ranked.len())], random, &mut cdcl.kernel.ticks);
                random.shuffle(&mut ranked);
                ranked.sort_by_key(|&choice| distances[choice]);
            }
        }
        cdcl.kernel.ticks += 16 * ranked.len() as u64;
        ranked
    }

    /// When each variable is reached from `start`, in a walk that takes short constraints sooner than long ones.
    fn distances(&self, start: usize, random: &mut fastrand::Rng, ticks: &mut u64) -> Vec<usize> {
        let Self { scopes, constraints, .. } = self;
        let (mut distances, mut is_seen) =
            (vec![usize::MAX; constraints.len()], FixedBitSet::with_capacity(scopes.len()));
        let (mut reached, mut frontier) = (vec![start], std::collections::BinaryHeap::new());
        let mut distance = 0;
        loop {
            for variable in reached.drain(..) {
                if distances[variable] == usize::MAX {
                    distances[variable] = distance;
                    for &rule in constraints[variable].iter().filter(|&&rule| !is_seen.put(rule)) {
                        *ticks += 16 + scopes[rule].len() as u64;
                        let delay = random.usize(1..=16 * scopes[rule].len());
                        frontier.push(std::cmp::Reverse((distance + delay, rule)));
                    }
                }
            }
            let Some(std::cmp::Reverse((next, rule))) = frontier.pop() else { return distances };
            distance = next;
            reached.extend(&scopes[rule]);
        }
    }

    /// The literals that keep the choices after the first `freed` as they are in the guide.
    fn keeping(ranked: &[usize], freed: usize, cdcl: &mut Cdcl) -> Vec<Lit> {
        let (kernel, guide) = (&mut cdcl.kernel, &cdcl.branching.guide);
        let mut is_freed = FixedBitSet::with_capacity(kernel.trail.variables());
        is_freed.extend(ranked[..freed].iter().map(|choice| choice + 1));
        let (mut lits, mut orders, by_order) = (Vec::new(), Vec::new(), cdcl.branching.random.u8(..8) > 0);
        // Those nearest to the freed ones come last, so that they are the ones to give way.
        for variable in ranked[freed..].iter().rev().map(|choice| choice + 1) {
            let edges = kernel.edges(Term::of_variable(variable).side);
            let optional = edges.iter().filter(|edge| !kernel.trail.holds_at_root(edge.condition));
            if !by_order || !kernel.is_timed(variable) {
                kernel.push_equality(variable, guide[variable], &mut lits);
            } else if optional.clone().next().is_none() {
                lits.push(Term::of_variable(variable).at_most(guide[variable]));
            } else {
                let kept = optional
                    .filter(|edge| !is_freed[edge.other as usize / 2] && edge.condition.holds_in(guide));
                let mut kept: Vec<_> =
                    kept.map(|edge| (guide[edge.other as usize / 2], edge.condition)).collect();
                kept.sort_unstable();
                kept.truncate(MAX_SUCCESSORS);
                orders.extend(kept.into_iter().map(|(_, condition)| (guide[variable], condition)));
                kernel.ticks += 4 * edges.len() as u64;
            }
        }
        // In this order each bound is pushed only once.
        orders.sort_unstable();
        orders.into_iter().map(|(_, condition)| condition).chain(lits).collect()
    }

    fn next(&mut self, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        cdcl.assume(Vec::new());
        if !cdcl.kernel.propagate(meter)? {
            return Ok(());
        }
        self.is_drifting = self.fruitless > MIN_STALL && cdcl.branching.random.f64() < DRIFTING_SHARE;
        let goal = self.cost.at_most(self.best - i64::from(!self.is_drifting));
        let mut draw = cdcl.branching.random.f64() * self.rewards.iter().sum::<f64>();
        let is_drawn = |reward: &f64| {
            draw -= reward;
            draw <= 0.0
        };
        let kind = self.rewards.iter().position(is_drawn).unwrap_or(0);
        let freed = ((self.shares[kind] * self.choices.len() as f64).ceil() as usize).min(self.choices.len());
        let ranked = self.ranked(KINDS[kind], freed, cdcl);
        // What cannot be kept in a better solution is left out.
        let mut kept = Vec::new();
        for lit in [goal].into_iter().chain(Self::keeping(&ranked, freed, cdcl)) {
            if cdcl.kernel.trail.is_open(lit) {
                cdcl.decide(lit);
                if cdcl.kernel.propagate(meter)? {
                    kept.push(lit);
                } else {
                    cdcl.backtrack(kept.len() as u32);
                }
            }
            if lit == goal && !cdcl.kernel.trail.is_true(goal) {
                cdcl.restrict(&[goal], 0);
                return Ok(());
            }
        }
        cdcl.assume(kept);
        let end = cdcl.kernel.conflicts + BUDGET + self.fruitless / 4;
        (self.current, cdcl.deadline) = (Some((kind, end)), end);
        cdcl.branching.source = if cdcl.branching.random.u8(..4) > 0 { Source::Guide } else { Source::Saved };
        cdcl.branching.is_greedy = cdcl.branching.random.bool();
        cdcl.branching.is_frugal = cdcl.branching.random.u8(..3) == 0;
        if self.is_drifting {
            cdcl.branching.retarget(Origin::Random, &cdcl.kernel.trail);
            cdcl.branching.source = Source::Saved;
        }
        cdcl.restarts.pace = Pace::Luby(BUDGET);
        Ok(())
    }
}

impl Strategy for Neighbourhoods {
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        if self.choices.len() < 2 {
            return Err(Stop::GaveUp);
        }
        match (occasion, self.current) {
            (Occasion::Improved { cost, .. }, _) if cost == self.best => {}
            (Occasion::Improved { cost, is_own }, current) => {
                self.best = cost;
                if let Some((kind, _)) = current.filter(|_| is_own) {
                    self.rewards[kind] += 1.0;
                }
                self.fruitless /= 2;
            }
            // Until there is a solution, it searches like any other.
            (_, None) => return Ok(()),
            (Occasion::Restart, Some((_, end))) if cdcl.kernel.conflicts < end => {
                cdcl.deadline = cdcl.deadline.min(end);
                return Ok(());
            }
            _ if self.is_drifting => {}
            (_, Some((kind, _))) => {
                let factor = if occasion == Occasion::Refuted { 1.1 } else { 1.0 / 1.15 };
                self.shares[kind] = (self.shares[kind] * factor).clamp(0.001, 0.95);
                self.rewards[kind] = 0.1 + (self.rewards[kind] - 0.1) * 0.95;
                self.fruitless += 1;
            }
        }
        self.next(cdcl, meter)
    }
}
