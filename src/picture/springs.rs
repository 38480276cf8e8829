//! Places a graph's nodes so that their distances on the page are like those along its edges: stress, by stochastic
//! gradient descent (Zheng, Pawar and Goodman, 2018).

use std::collections::VecDeque;

use super::svg::MARGIN;
use crate::run::shuffle;

const ROUNDS: u32 = 30;
/// The length of an edge in a sparse graph, where a node is 1 wide.
const EDGE: f64 = 1.8;
/// The pixels of an edge that show between two boxes, at the least.
const GAP: f64 = 26.0;

/// The edges on the shortest path between each two nodes. Separate parts count as just beyond the farthest.
fn distances(nodes: usize, edges: &[(usize, usize)]) -> Vec<(usize, usize, f64)> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut pairs = Vec::new();
    for first in 0..nodes {
        let (mut steps, mut pending) = (vec![None; nodes], VecDeque::from([(first, 0u32)]));
        steps[first] = Some(0);
        while let Some((node, taken)) = pending.pop_front() {
            for &next in &neighbours[node] {
                if steps[next].is_none() {
                    steps[next] = Some(taken + 1);
                    pending.push_back((next, taken + 1));
                }
            }
        }
        pairs.extend((0..first).map(|other| (first, other, steps[other])));
    }
    let apart = pairs.iter().filter_map(|pair| pair.2).max().unwrap_or(0) + 1;
    pairs.into_iter().map(|(a, b, steps)| (a, b, steps.unwrap_or(apart).into())).collect()
}

/// Moves two nodes a `share` of the way to being `wanted` apart.
fn pull(places: &mut [(f64, f64)], (a, b): (usize, usize), wanted: f64, share: f64) {
    let (x, y) = (places[a].0 - places[b].0, places[a].1 - places[b].1);
    let distance = (x * x + y * y).sqrt().max(1e-9);
    let excess = share * (distance - wanted) / distance / 2.0;
    places[a] = (places[a].0 - excess * x, places[a].1 - excess * y);
    places[b] = (places[b].0 + excess * x, places[b].1 + excess * y);
}

/// Each node's place, from 0 up, about 1 or more from every other.
pub(super) fn lay_out(nodes: usize, edges: &[(usize, usize)]) -> Vec<(f64, f64)> {
    let (mut random, mut pairs) = (fastrand::Rng::with_seed(0), distances(nodes, edges));
    let mut places: Vec<_> = (0..nodes).map(|_| (random.f64(), random.f64())).collect();
    let farthest = pairs.iter().map(|pair| pair.2).fold(1.0, f64::max);
    // A dense graph needs longer edges to have room for its nodes.
    let edge = EDGE.max(1.7 * (nodes as f64).sqrt() / farthest);
    for round in 0..ROUNDS {
        let rate =
            farthest.powi(2) * (0.02 / farthest.powi(2)).powf(f64::from(round) / f64::from(ROUNDS - 1));
        shuffle(&mut pairs, &mut random);
        for &(a, b, steps) in &pairs {
            pull(&mut places, (a, b), steps * edge, (rate / (steps * steps)).min(1.0));
        }
    }
    for (a, b, _) in pairs.iter().copied().cycle().take(ROUNDS as usize * pairs.len()) {
        if (places[a].0 - places[b].0).powi(2) + (places[a].1 - places[b].1).powi(2) < 1.0 {
            pull(&mut places, (a, b), 1.05, 1.0);
        }
    }
    let (left, top) =
        places.iter().fold((f64::MAX, f64::MAX), |least, place| (least.0.min(place.0), least.1.min(place.1)));
    places.into_iter().map(|(x, y)| (x - left, y - top)).collect()
}

/// The middles in pixels of boxes of these sizes, as close as their `places` let them be with an edge between each two.
pub(super) fn close_up(places: &[(f64, f64)], sizes: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let needed = |(a, b): (usize, usize)| {
        let across = ((sizes[a].0 + sizes[b].0) / 2.0 + GAP) / (places[a].0 - places[b].0).abs();
        across.min(((sizes[a].1 + sizes[b].1) / 2.0 + GAP) / (places[a].1 - places[b].1).abs())
    };
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let scale = pairs.map(needed).filter(|scale| scale.is_finite()).fold(0.0, f64::max);
    // Along each axis, a band that no box lies in is cut down to the gap.
    let along = |axis: fn(&(f64, f64)) -> f64| {
        let start = |node: usize| scale * axis(&places[node]) - axis(&sizes[node]) / 2.0;
        let (mut order, mut middles) = (Vec::from_iter(0..places.len()), vec![0.0; places.len()]);
        order.sort_by(|&a, &b| start(a).total_cmp(&start(b)));
        let (mut shift, mut reached) = (order.first().map_or(0.0, |&first| MARGIN - start(first)), MARGIN);
        for node in order {
            shift -= (start(node) + shift - reached - GAP).max(0.0);
            middles[node] = scale * axis(&places[node]) + shift;
            reached = reached.max(middles[node] + axis(&sizes[node]) / 2.0);
        }
        middles
    };
    along(|pair| pair.0).into_iter().zip(along(|pair| pair.1)).collect()
}
