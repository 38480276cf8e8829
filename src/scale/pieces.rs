//! The split that shards and checkpoints refer to.
//!
//! Stored results must outlive tuning, so this split uses no engine: only declared domains, each constraint's
//! `check`, and the proved symmetries. Whatever changes its outcome needs a new format version, with these kept.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::compile::ConflictGraph;
use crate::domain::Domain;
use crate::model::Model;
use crate::run::{Atom, Decision, Meter, Stop};
use crate::solver::{Piece, Solver, Split, symmetric_pieces};

/// Enough that a piece of a week's count takes seconds, and that shards come out even.
const TARGET: usize = 1 << 15;
/// The split also ends after checking about this many values of variables, or where a path is this long.
const MAX_WORK: usize = 1 << 25;
const MAX_PATH: usize = 256;
/// A variable with more values than this is halved rather than enumerated.
const MAX_BRANCHES: u64 = 64;

/// SplitMix64, written out because a library's generator may change its sequence.
pub(super) fn scramble(number: u64) -> u64 {
    let number = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

struct Splitter<'a> {
    model: &'a Model,
    /// The variables that tell solutions apart and have a choice.
    order: Vec<usize>,
    /// The constraints on each variable that has been split on, each with its number of variables.
    incident: FxHashMap<usize, Vec<(usize, usize)>>,
    /// Each variable's value, where the current piece leaves it one.
    fixed: Vec<Option<i64>>,
    work: usize,
}

/// The pieces of a count, roughly from the largest to the smallest, and the version that made them.
///
/// Unless one is `wanted` that is the first, wherever it uses the symmetries in full. Such shards go with those of any release.
pub(super) fn split(
    solver: &Solver,
    wanted: Option<Split>,
    meter: &mut Meter,
) -> Result<(Vec<Piece>, Split), Stop> {
    let (model, givens) = (solver.model(), solver.decisions());
    let (mut start, mut version) = (None, wanted.unwrap_or(Split::First));
    let mut order = Vec::from_iter(0..model.variables.len());
    if let Some(pairs) = solver.may_use_symmetry().then(|| ConflictGraph::pairs_of(model).ok()).flatten() {
        let graph = ConflictGraph::new(model, pairs, meter)?;
        start = symmetric_pieces(model, &graph, givens, version, meter)?;
        if wanted.is_none() && start.as_ref().is_some_and(|first| first.is_cut_short) {
            version = Split::Second;
            start = symmetric_pieces(model, &graph, givens, version, meter)?;
        }
        if version == Split::Second {
            order = graph.busiest_first();
        }
    }
    let projected = model.projected();
    order.retain(|&variable| projected[variable] && model.variables.domain(variable).size() > 1);
    let fixed = model.variables.domains().map(only_value).collect();
    let mut splitter = Splitter { model, order, incident: FxHashMap::default(), fixed, work: 0 };

    // The piece that assigns least is the largest, and is split first; among equals, the oldest.
    let mut numbers = 0u64..;
    let mut keyed = |piece: Piece| ((piece.assigned(), numbers.next()), piece);
    let mut waiting: BTreeMap<_, _> = start
        .map_or_else(|| vec![Piece::whole(givens)], |start| start.pieces)
        .into_iter()
        .map(&mut keyed)
        .collect();
    let mut pieces = Vec::new();
    while waiting.len() + pieces.len() < TARGET
        && splitter.work < MAX_WORK
        && let Some((_, piece)) = waiting.pop_first()
    {
        meter.work(16)?;
        match (piece.path.len() < givens.len() + MAX_PATH).then(|| splitter.children(&piece)).flatten() {
            Some(decisions) => {
                waiting.extend(decisions.into_iter().map(|decision| keyed(piece.and(decision))))
            }
            None => pieces.push(piece),
        }
    }
    pieces.extend(waiting.into_values());
    // Neighbours are alike in size, so they are mixed only among themselves. Each shard, which takes every Kth
    // piece, then gets its share of the large ones, with no pattern of the tree in step with K.
    let mut numbered: Vec<_> = (0..).map(|number| (number / 256, scramble(number))).zip(pieces).collect();
    numbered.sort_by_key(|entry| entry.0);
    Ok((numbered.into_iter().map(|entry| entry.1).collect(), version))
}

fn only_value(domain: &Domain) -> Option<i64> {
    domain.bounds().filter(|(min, max)| min == max).map(|(value, _)| value)
}

impl Splitter<'_> {
    /// The decisions that divide a piece on its first open variable, less those that break a constraint outright.
    fn children(&mut self, piece: &Piece) -> Option<Vec<Decision>> {
        let assigned: Vec<_> = piece.path.iter().filter(|decision| decision.atom == Atom::Equal).collect();
        let declared = |variable| self.model.variables.domain(variable);
        if assigned.iter().any(|decision| !declared(decision.index()).contains(decision.value)) {
            return Some(Vec::new());
        }
        for decision in assigned.iter() {
            self.fixed[decision.index()] = Some(decision.value);
        }
        let open = self.order.iter().copied().find(|&variable| self.fixed[variable].is_none());
        let children = open.map(|variable| {
            let own = piece.path.iter().filter(|decision| decision.index() == variable);
            let domain = own.fold(self.model.variables.domain(variable).clone(), |domain, decision| {
                domain.intersection(&decision.allowed())
            });
            self.branches(variable, &domain)
        });
        for decision in assigned.iter() {
            self.fixed[decision.index()] = only_value(self.model.variables.domain(decision.index()))
        }
        self.work += piece.path.len();
        children
    }

    fn branches(&mut self, variable: usize, domain: &Domain) -> Vec<Decision> {
        if let Some((min, max)) = domain.bounds().filter(|_| domain.size() > MAX_BRANCHES) {
            let lower = Decision::new(variable, Atom::AtMost, min + (max - min) / 2);
            return vec![lower, lower.opposite()];
        }
        let constraints = &self.model.constraints;
        let incident = self.incident.entry(variable).or_insert_with(|| {
            let scopes = constraints.iter().map(|constraint| constraint.scope()).enumerate();
            scopes
                .filter(|(_, scope)| scope.contains(&variable))
                .map(|(position, scope)| (position, scope.len()))
                .collect()
        });
        let mut survives = |&value: &i64| {
            self.fixed[variable] = Some(value);
            self.work += incident.iter().map(|entry| entry.1).sum::<usize>();
            !incident.iter().any(|entry| constraints[entry.0].is_broken_by(&self.fixed))
        };
        let branches = domain
            .values()
            .filter(&mut survives)
            .map(|value| Decision::new(variable, Atom::Equal, value))
            .collect();
        self.fixed[variable] = None;
        branches
    }
}
