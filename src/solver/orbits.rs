//! Cuts a count down by the symmetries that can be proved.
//!
//! Take an orbit of pairs. Every solution contains some subset of it, and subsets that a symmetry maps to each other
//! have equally many solutions. So one subset of each class is searched, weighted by the size of its class, and
//! with the symmetries that still fix it. The empty subset keeps them all.
//!
//! Stored shards and checkpoints refer to these pieces, so changing them takes a new format version.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::split::Piece;
use crate::compile::{ConflictGraph, Group, MAX_LISTED_GROUP, Permutation};
use crate::model::Model;
use crate::run::{Atom, Decision, Meter, Stop};

/// An orbit with more consistent subsets than this is not worth taking apart.
const MAX_SUBSETS: usize = 4096;
/// Once this many pieces are made, the symmetries that remain go unused.
const MAX_PIECES: usize = 8192;

/// How the orbits are chosen, by the version of the stored formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    /// In the order of the variables, and depth first. So [`MAX_PIECES`] may be reached before the largest parts are.
    First = 1,
    /// From the variable with the most conflicts, which a search decides early. Small parts are left whole.
    Second = 2,
}

/// Weighted pieces whose counts add up to the model's.
pub(crate) struct Symmetric {
    pub pieces: Vec<Piece>,
    /// Whether [`MAX_PIECES`] was reached.
    pub is_cut_short: bool,
}

/// A subproblem: the pairs still possible, and permutations that are proved to be its symmetries.
struct Part<'a> {
    live: FixedBitSet,
    symmetries: Vec<&'a Permutation>,
    weight: u64,
}

/// The pieces under `givens`, or `None` if no symmetry is proved.
pub(crate) fn symmetric_pieces(
    model: &Model,
    graph: &ConflictGraph,
    givens: &[Decision],
    split: Split,
    meter: &mut Meter,
) -> Result<Option<Symmetric>, Stop> {
    let pairs = &graph.pairs;
    let mut live = graph.allowed.clone();
    for given in givens {
        pairs.restrict(&mut live, *given);
    }
    if !graph.residual.is_empty() || !graph.forward_check(&mut live) {
        return Ok(None);
    }
    let generators = model.generators(pairs);
    let candidates = Group::close(&generators, MAX_LISTED_GROUP).unwrap_or(generators);
    let symmetries: Vec<_> =
        candidates.iter().filter(|candidate| graph.is_preserved_by(candidate, &live)).collect();
    log::info!("{} of {} symmetries hold", symmetries.len(), candidates.len());
    if symmetries.is_empty() {
        return Ok(None);
    }

    let variables = match split {
        Split::First => (0..pairs.variable_count()).collect(),
        Split::Second => graph.busiest_first(),
    };
    // Each variable that a part has fixed makes it many times smaller. The largest go first, and among those the newest.
    let depth = |part: &Part| match split {
        Split::First => 0,
        Split::Second => {
            variables.iter().filter(|&&variable| part.live.count_ones(pairs.of(variable)) == 1).count()
        }
    };
    let mut ages = (0..u64::MAX).rev();
    let mut keyed = |part| ((depth(&part), ages.next()), part);
    let mut parts = BTreeMap::from([keyed(Part { live, symmetries, weight: 1 })]);
    let (mut pieces, mut is_cut_short, mut deepest) = (Vec::new(), false, usize::MAX);
    while let Some(((depth, _), part)) = parts.pop_first() {
        meter.work(pairs.len() as u64)?;
        let has_room = pieces.len() + parts.len() < MAX_PIECES;
        is_cut_short |= !has_room;
        match (has_room && depth <= deepest).then(|| divide(graph, &variables, &part)).flatten() {
            Some(finer) => parts.extend(finer.into_iter().map(&mut keyed)),
            None => {
                deepest = deepest.min(depth + 1);
                pieces.push(Piece { path: path_to(graph, &part.live), weight: part.weight });
            }
        }
    }
    Ok(Some(Symmetric { pieces, is_cut_short }))
}

/// Everything that `symmetries` can map a sorted set of pairs to.
fn orbit(set: Vec<usize>, symmetries: &[&Permutation]) -> BTreeSet<Vec<usize>> {
    let (mut orbit, mut pending) = (BTreeSet::from([set.clone()]), vec![set]);
    while let Some(set) = pending.pop() {
        for symmetry in symmetries {
            let image = image_of(&set, symmetry);
            if orbit.insert(image.clone()) {
                pending.push(image);
            }
        }
    }
    orbit
}

fn image_of(set: &[usize], symmetry: &Permutation) -> Vec<usize> {
    let mut image: Vec<usize> = set.iter().map(|&pair| symmetry[pair] as usize).collect();
    image.sort_unstable();
    image
}

/// A pair that some symmetry moves: of the first of `variables` that has one, the nearest to the middle of its values.
fn moved_pair(graph: &ConflictGraph, variables: &[usize], part: &Part) -> Option<usize> {
    variables.iter().find_map(|&variable| {
        let range = graph.pairs.of(variable);
        let live = range.clone().filter(|&pair| part.live[pair]);
        let open = live.clone().nth(1).is_some();
        let moved = live
            .filter(|&pair| open && part.symmetries.iter().any(|symmetry| symmetry[pair] as usize != pair));
        moved.min_by_key(|pair| (2 * pair + 1).abs_diff(range.start + range.end))
    })
}

/// One part for each class of subsets of an orbit, or `None` if there is no orbit to use.
fn divide<'a>(graph: &ConflictGraph, variables: &[usize], part: &Part<'a>) -> Option<Vec<Part<'a>>> {
    let members: Vec<usize> =
        orbit(vec![moved_pair(graph, variables, part)?], &part.symmetries).into_iter().flatten().collect();
    let mut subsets = vec![Vec::new()];
    for &pair in &members {
        let fitting = subsets
            .iter()
            .filter(|subset: &&Vec<usize>| subset.iter().all(|&other| !graph.conflicts[pair][other]));
        let extended: Vec<Vec<usize>> = fitting.map(|subset| [&subset[..], &[pair]].concat()).collect();
        subsets.extend(extended);
        if subsets.len() > MAX_SUBSETS {
            return None;
        }
    }

    let (mut seen, mut parts) = (BTreeSet::new(), Vec::new());
    for subset in subsets {
        if seen.contains(&subset) {
            continue;
        }
        let class = orbit(subset.clone(), &part.symmetries);
        let mut live = part.live.clone();
        for &pair in members.iter().filter(|pair| !subset.contains(pair)) {
            live.remove(pair);
        }
        for &pair in subset.iter() {
            live.difference_with(&graph.conflicts[pair]);
        }
        if graph.forward_check(&mut live) {
            // Forward checking follows variables, which a symmetry need not, so the live pairs are checked again.
            let holds = |symmetry: &&Permutation| {
                image_of(&subset, symmetry) == subset && live.ones().all(|pair| live[symmetry[pair] as usize])
            };
            let symmetries = part.symmetries.iter().copied().filter(holds).collect();
            let weight = part.weight.checked_mul(class.len() as u64)?;
            parts.push(Part { live, symmetries, weight });
        }
        seen.extend(class);
    }
    Some(parts)
}

/// Decisions that leave exactly the `live` pairs, once they are forward checked.
fn path_to(graph: &ConflictGraph, live: &FixedBitSet) -> Vec<Decision> {
    let pairs = &graph.pairs;
    let decide = |atom, pair| Decision::new(pairs.variable(pair), atom, pairs.value(pair));
    let mut excluded = graph.allowed.clone();
    excluded.difference_with(live);
    let mut path = Vec::new();
    for variable in 0..pairs.variable_count() {
        let mut left = pairs.of(variable).filter(|&pair| live[pair]);
        if let (Some(only), None) = (left.next(), left.next()) {
            path.push(decide(Atom::Equal, only));
            excluded.difference_with(&graph.conflicts[only]);
        }
    }
    path.extend(excluded.ones().map(|pair| decide(Atom::NotEqual, pair)));
    path
}
