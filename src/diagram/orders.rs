//! Orders of the variables that may keep a diagram narrow. None but the declared one depends on how the model was written.
//!
//! On a grid, breadth-first search from a corner sweeps the diagonals, and from a side the rows. Which is better depends
//! on the rules, so this only sorts out the plainly bad orders, and short runs choose among the rest.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::problem::Problem;
use crate::run::{Meter, Stop};

const MAX_ORDERS: usize = 4;
/// An order is dropped if its widest cut is this many times that of the best.
const MAX_WIDER: f64 = 2.0;
/// What one constraint across a cut is taken to cost, at most.
const MAX_BITS: f64 = 8.0;
/// A greedy order is given up after this much work for each incidence of a variable in a scope.
const GREEDY_EFFORT: usize = 4000;

/// Variables, and the scopes that tie some of them together.
struct Graph {
    variables: Vec<usize>,
    scopes: Vec<Vec<usize>>,
    scopes_of: Vec<Vec<usize>>,
}

/// The most promising first. Each has every variable that has a choice or that some machine reads.
pub(super) fn promising(problem: &Problem, meter: &mut Meter) -> Result<Vec<Vec<usize>>, Stop> {
    let whole = Graph::of(problem);
    // A constraint on much of the model, such as a total over the board, says nothing of what lies near what.
    let mut sizes = Vec::from_iter(whole.scopes.iter().map(Vec::len));
    sizes.sort_unstable();
    let typical = sizes.get(sizes.len() / 2).copied().unwrap_or(0);
    let mut limits = [whole.variables.len() / 2, 4 * typical]
        .map(|limit| sizes.partition_point(|&size| size <= limit))
        .to_vec();
    limits.dedup();
    let mut orders = vec![whole.variables.clone()];
    for kept in limits.into_iter().filter(|&kept| kept > 0) {
        let scopes = whole.scopes.iter().filter(|scope| scope.len() <= sizes[kept - 1]);
        let graph = Graph::new(whole.variables.clone(), scopes.cloned().collect(), problem.values.len());
        meter.work(4 * sizes.iter().sum::<usize>() as u64)?;
        orders.extend(graph.sweeps());
        for prefers_newest in [false, true] {
            orders.extend(graph.greedy(prefers_newest, meter)?);
        }
    }
    let mut scored = Vec::from_iter(orders.into_iter().map(|order| (whole.score(problem, &order), order)));
    let narrowest = scored.iter().map(|(score, _)| score.1).fold(f64::INFINITY, f64::min);
    scored.retain(|(score, _)| score.1 <= MAX_WIDER * narrowest);
    scored.sort_by(|one, other| one.0.0.total_cmp(&other.0.0));
    // A score cannot tell that rules read better one way than the other, as running totals do. Their author can.
    let declared = scored.iter().find(|(_, order)| *order == whole.variables).cloned();
    // Mirror images of one sweep have all but equal scores.
    scored.dedup_by(|later, earlier| later.0.0 - earlier.0.0 < 0.02);
    scored.truncate(MAX_ORDERS);
    if let Some(declared) = declared.filter(|declared| !scored.contains(declared)) {
        scored.insert(1, declared);
    }
    Ok(scored.into_iter().take(MAX_ORDERS).map(|(_, order)| order).collect())
}

impl Graph {
    fn of(problem: &Problem) -> Self {
        let mut is_read = Vec::from_iter(problem.values.iter().map(|values| values.len() > 1));
        let mut scopes = problem.near.clone();
        for part in &problem.parts {
            let scope = Vec::from_iter(part.columns.iter().filter_map(|column| column.variable));
            scope.iter().for_each(|&variable| is_read[variable] = true);
            if part.is_local {
                scopes.push(scope);
            }
        }
        let place = |&variable: &usize| (problem.anchors[variable], variable);
        for scope in &mut scopes {
            scope.retain(|&variable| is_read[variable]);
            scope.sort_unstable_by_key(place);
            scope.dedup();
        }
        scopes.retain(|scope| scope.len() > 1);
        let mut variables = Vec::from_iter((0..is_read.len()).filter(|&variable| is_read[variable]));
        variables.sort_unstable_by_key(place);
        Self::new(variables, scopes, is_read.len())
    }

    fn new(variables: Vec<usize>, scopes: Vec<Vec<usize>>, count: usize) -> Self {
        let mut scopes_of = vec![Vec::new(); count];
        for (number, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|&variable| scopes_of[variable].push(number));
        }
        Self { variables, scopes, scopes_of }
    }

    /// The logarithms of the states of all the layers and of the widest, if each scope across a cut had to remember
    /// whichever of its sides has less to tell.
    fn score(&self, problem: &Problem, order: &[usize]) -> (f64, f64) {
        let bits = |variable: usize| (problem.values[variable].len().max(2) as f64).log2();
        let mut read = vec![0.0; self.scopes.len()];
        let all =
            Vec::from_iter(self.scopes.iter().map(|scope| scope.iter().copied().map(bits).sum::<f64>()));
        let mut cut = 0.0;
        let mut cuts = Vec::new();
        for &variable in order {
            for &scope in &self.scopes_of[variable] {
                let cost = |read: f64| read.min(all[scope] - read).min(MAX_BITS);
                cut += cost(read[scope] + bits(variable)) - cost(read[scope]);
                read[scope] += bits(variable);
            }
            cuts.push(cut);
        }
        let widest = cuts.iter().copied().fold(0.0, f64::max);
        // Far from all the states that the bits allow are reached.
        (
            widest / 2.0 + cuts.iter().map(|cut| ((cut - widest) / 2.0).exp2()).sum::<f64>().max(1.0).log2(),
            widest,
        )
    }

    fn degree(&self, variable: usize) -> usize {
        self.scopes_of[variable].iter().map(|&scope| self.scopes[scope].len() - 1).sum()
    }

    /// Breadth-first from `sources`, a scope at a time: each variable that is reached, with its distance.
    fn breadth_first(&self, sources: &[usize]) -> Vec<(usize, usize)> {
        let mut reached = Vec::from_iter(sources.iter().map(|&source| (source, 0)));
        let mut variables = rustc_hash::FxHashSet::from_iter(sources.iter().copied());
        let mut scopes = rustc_hash::FxHashSet::default();
        let mut next = 0;
        while let Some(&(variable, distance)) = reached.get(next) {
            for &scope in self.scopes_of[variable].iter().filter(|&&scope| scopes.insert(scope)) {
                let new = self.scopes[scope].iter().filter(|&&other| variables.insert(other));
                reached.extend(new.map(|&other| (other, distance + 1)));
            }
            next += 1;
        }
        reached
    }

    /// A variable far from all of `others`, and of those the one with the fewest neighbours.
    fn corner(&self, others: &[usize]) -> usize {
        let reached = self.breadth_first(others);
        let farthest = reached[reached.len() - 1].1;
        let far = reached
            .iter()
            .rev()
            .take_while(|(_, distance)| distance + 1 >= farthest.max(2).min(farthest + 1));
        far.map(|&(variable, _)| variable).min_by_key(|&variable| self.degree(variable)).unwrap_or(others[0])
    }

    /// A short path that keeps to variables with few neighbours, and so to the boundary.
    fn side(&self, from: usize, to: usize) -> Vec<usize> {
        let mut before = rustc_hash::FxHashMap::default();
        let mut scopes = rustc_hash::FxHashSet::default();
        let mut waiting = BinaryHeap::from([Reverse((0, from, from))]);
        while let Some(Reverse((length, variable, previous))) = waiting.pop() {
            if *before.entry(variable).or_insert(previous) != previous {
                continue;
            }
            for &scope in self.scopes_of[variable].iter().filter(|&&scope| scopes.insert(scope)) {
                let onward = self.scopes[scope].iter().filter(|other| !before.contains_key(other));
                waiting.extend(onward.map(|&other| Reverse((length + self.degree(other), other, variable))));
            }
        }
        std::iter::successors(Some(to), |variable| (*variable != from).then(|| before[variable])).collect()
    }

    /// Breadth-first orders from two corners and from several sides. They take one component after another.
    fn sweeps(&self) -> [Vec<usize>; 6] {
        let mut orders = [const { Vec::new() }; 6];
        let mut is_done = vec![false; self.scopes_of.len()];
        for &start in &self.variables {
            if is_done[start] || self.scopes_of[start].is_empty() {
                continue;
            }
            let a = self.corner(&[start]);
            let b = self.corner(&[a]);
            let c = self.corner(&[a, b]);
            // On an oblong board, `c` is no corner. But the way from `a` to `b` turns one, which ends a short side.
            let way = self.side(a, b);
            let turn =
                (2..way.len().saturating_sub(2)).min_by_key(|&place| self.degree(way[place])).unwrap_or(0);
            let short = if 2 * turn < way.len() { way[..=turn].to_vec() } else { way[turn..].to_vec() };
            let sources = [vec![a], vec![c], short, way, self.side(a, c), self.side(b, c)];
            for (order, sources) in orders.iter_mut().zip(sources) {
                for (variable, _) in self.breadth_first(&sources) {
                    is_done[variable] = true;
                    order.push(variable);
                }
            }
        }
        for order in &mut orders {
            order.extend(self.variables.iter().filter(|&&variable| !is_done[variable]));
        }
        orders
    }

    /// Again and again it completes the scope after which the fewest are open, of those that are next to an open one.
    fn greedy(&self, prefers_newest: bool, meter: &mut Meter) -> Result<Option<Vec<usize>>, Stop> {
        let mut state = Greedy {
            graph: self,
            unread: self.scopes.iter().map(Vec::len).collect(),
            is_read: vec![false; self.scopes_of.len()],
            taken: vec![0; self.scopes.len()],
            work: 0,
        };
        let mut order = Vec::new();
        let mut is_candidate = vec![false; self.scopes.len()];
        let mut candidates = Vec::new();
        let mut starts = BTreeSet::from_iter(self.scopes.iter().enumerate().map(|(number, scope)| {
            (
                scope.iter().map(|&variable| self.degree(variable)).sum::<usize>() / scope.len(),
                scope.len(),
                number,
            )
        }));
        let most_work = GREEDY_EFFORT * self.scopes.iter().map(Vec::len).sum::<usize>();
        loop {
            candidates.retain(|&scope| state.unread[scope] > 0);
            let before = state.work;
            let rank = |(age, &scope): (usize, &usize)| {
                (state.growth(scope), if prefers_newest { !age } else { age }, scope)
            };
            let best = candidates.iter().enumerate().map(rank).min().map(|best| best.2);
            let Some(best) = best.or_else(|| starts.pop_first().map(|start| start.2)) else { break };
            for &variable in &self.scopes[best] {
                if std::mem::replace(&mut state.is_read[variable], true) {
                    continue;
                }
                order.push(variable);
                for &scope in &self.scopes_of[variable] {
                    if state.unread[scope] == self.scopes[scope].len() {
                        let beside = self.scopes[scope].iter().flat_map(|&other| &self.scopes_of[other]);
                        candidates.extend(
                            beside.filter(|&&other| !std::mem::replace(&mut is_candidate[other], true)),
                        );
                    }
                    state.unread[scope] -= 1;
                }
            }
            meter.work((state.work - before) as u64 / 16)?;
            if state.work > most_work {
                return Ok(None);
            }
        }
        order.extend(self.variables.iter().filter(|&&variable| !state.is_read[variable]));
        Ok(Some(order))
    }
}

struct Greedy<'a> {
    graph: &'a Graph,
    /// For each scope.
    unread: Vec<usize>,
    is_read: Vec<bool>,
    /// Zero between calls.
    taken: Vec<usize>,
    work: usize,
}

impl Greedy<'_> {
    /// How many more scopes are open once `scope` is complete.
    fn growth(&mut self, scope: usize) -> isize {
        let Graph { scopes, scopes_of, .. } = self.graph;
        let unread = scopes[scope].iter().filter(|&&variable| !self.is_read[variable]);
        let touched = unread.flat_map(|&variable| &scopes_of[variable]);
        touched.clone().for_each(|&other| self.taken[other] += 1);
        let mut growth = 0;
        for &other in touched {
            self.work += 1;
            let taken = std::mem::take(&mut self.taken[other]);
            if taken > 0 {
                growth += isize::from(taken < self.unread[other])
                    - isize::from(self.unread[other] < scopes[other].len());
            }
        }
        growth
    }
}
