//! The packed engine's search for hard or wide constraints. It [propagates further](super::propagation) than the search
//! by masks alone, and branches where it has met conflicts before.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::filters::Filters;
use super::propagation::{Culprit, Propagation, at_most};
use super::residual::Residual;
use super::simd::{Block, Vector};
use crate::domain::{Domain, ones};
use crate::run::{Advance, Decision, Meter, Search, Stop, VariableOrder};

/// The conflicts before the first restart, and how many times longer each later run is.
const FIRST_RUN: u64 = 100;
const RUN_GROWTH: u64 = 4;
/// A run that has finished this share of its tree goes on.
const WORTH_FINISHING: f64 = 0.03;
/// Two places of a value weigh this much of their two variables.
const PLACES_WEIGHT: f32 = 0.4;
/// All weights are halved when one comes to this, so that a further conflict still counts.
const MAX_WEIGHT: f32 = 1e6;

/// A choice point, whose first branch has a pair and whose second has not.
struct Frame {
    pair: usize,
    /// Its lane, with the ranks that have not been tried there.
    lane: usize,
    untried: u64,
    /// The share of the whole tree that is taken to lie in the second.
    share: f64,
}

pub(super) struct Weighted<V> {
    vector: V,
    filters: Arc<Filters>,
    propagation: Propagation<V>,
    order: VariableOrder,
    /// The state of each choice point, and then the current one.
    states: Vec<Block>,
    stack: Vec<Frame>,
    /// Whether the current state is consistent and has not been looked at.
    fresh: bool,
    /// For each variable, how much it has had to do with conflicts.
    weights: Vec<f32>,
    /// The conflicts of this run, and how many it may have. A solution ends the restarts.
    conflicts: u64,
    run_length: u64,
    /// The pairs of the solutions so far, if it is to prefer others.
    seen: Option<FixedBitSet>,
    /// The shares of the tree that are finished, and that lie below the current state.
    done: f64,
    share: f64,
    values: Vec<i64>,
}

impl<V: Vector> Weighted<V> {
    pub fn new(
        vector: V,
        filters: Arc<Filters>,
        residual: Option<Residual>,
        order: VariableOrder,
        seeks_variety: bool,
    ) -> Self {
        let pairs = &filters.tables.graph.pairs;
        Self {
            vector,
            propagation: Propagation::new(vector, &filters, residual),
            order,
            states: Vec::new(),
            stack: Vec::new(),
            fresh: false,
            weights: filters.degrees.clone(),
            conflicts: 0,
            run_length: 0,
            seen: seeks_variety.then(|| FixedBitSet::with_capacity(pairs.len())),
            done: 0.0,
            share: 1.0,
            values: vec![0; pairs.variable_count()],
            filters,
        }
    }

    /// Where the current state lies among the states.
    #[inline(always)]
    fn current(&self) -> std::ops::Range<usize> {
        let stride = self.filters.tables.stride;
        self.stack.len() * stride..(self.stack.len() + 1) * stride
    }

    #[inline(always)]
    fn ranks(&self, lane: usize) -> u64 {
        self.filters.tables.lane(&self.states[self.current()], lane)
    }

    /// The lane to branch on, unless all are closed: by default that with the most weight for each pair it has to spare.
    #[inline(always)]
    fn choose(&self) -> Option<usize> {
        let (tables, state) = (&self.filters.tables, &self.states[self.current()]);
        let (mut best, mut best_score) = (None, f32::MIN);
        for block in 0..tables.variable_blocks {
            for variable in ones(tables.open_lanes(state, block)).map(|lane| tables.first_lane(block) + lane)
            {
                let Some(&weight) = self.weights.get(variable) else { break };
                let size = tables.lane(state, variable).count_ones() as f32;
                let score = match self.order {
                    VariableOrder::Input => return Some(variable),
                    VariableOrder::Smallest => -size,
                    _ => weight / (size - 1.0),
                };
                if score > best_score {
                    (best, best_score) = (Some(variable), score);
                }
            }
        }
        if self.order != VariableOrder::Auto || tables.lane(state, best?).count_ones() == 2 {
            return best;
        }
        for block in tables.variable_blocks - 1..tables.lane_blocks {
            let doubles =
                at_most(self.vector, tables.lane_bits, &state[block], 2) & tables.open_lanes(state, block);
            for lane in ones(doubles).map(|lane| tables.first_lane(block) + lane) {
                let ranks = tables.lane(state, lane);
                let weight = |rank: u32| {
                    self.weights[usize::from(tables.meaning[lane * tables.lane_bits + rank as usize].1)]
                };
                let score = PLACES_WEIGHT * (weight(ranks.trailing_zeros()) + weight(ranks.ilog2()));
                if score > best_score {
                    (best, best_score) = (Some(lane), score);
                }
            }
        }
        best
    }

    /// Opens a choice point on some of a lane's ranks, and takes its first branch. It gives that branch's pair.
    #[inline(always)]
    fn descend(&mut self, lane: usize, ranks: u64) -> usize {
        let (tables, parent) = (&self.filters.tables, self.current());
        let pair_at = |rank: usize| usize::from(tables.meaning[lane * tables.lane_bits + rank].0);
        let unseen = self.seen.as_ref().and_then(|seen| ones(ranks).find(|&rank| !seen[pair_at(rank)]));
        let rank = unseen.unwrap_or(ranks.trailing_zeros() as usize);
        let pair = pair_at(rank);
        let first_share = self.share / f64::from(ranks.count_ones());
        self.stack.push(Frame { pair, lane, untried: ranks ^ 1 << rank, share: self.share - first_share });
        self.share = first_share;
        if self.states.len() == parent.end {
            self.states.resize(parent.end + tables.stride, Block::default());
        }
        let (parent, child) = self.states[parent.start..].split_at_mut(tables.stride);
        self.propagation.start_from(parent);
        for ((child, parent), mask) in child.iter_mut().zip(&*parent).zip(tables.row(pair)) {
            *child = Block(std::array::from_fn(|index| parent.0[index] & mask.0[index]));
        }
        self.propagation.residual.iter_mut().for_each(Residual::push);
        pair
    }

    fn pop(&mut self) -> Option<Frame> {
        let frame = self.stack.pop()?;
        self.propagation.residual.iter_mut().for_each(Residual::pop);
        Some(frame)
    }

    /// Leaves a finished state for the second branch of the latest choice point, if there is one, and gives its pair.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<usize> {
        self.done += std::mem::take(&mut self.share);
        while self.stack.last()?.untried == 0 {
            self.pop();
        }
        let Frame { pair, lane, untried, share } = self.pop()?;
        self.share = share;
        // Other propagators are too slow to be run for one pair less, so the lane's next pair is tried at once.
        if self.propagation.residual.is_some() {
            return Some(self.descend(lane, untried));
        }
        let current = self.current();
        self.propagation.start_from(&self.states[current.clone()]);
        self.filters.tables.remove(&mut self.states[current], pair);
        Some(pair)
    }

    /// Blames the variables of the culprit, and that of the latest choice.
    #[inline(always)]
    fn blame(&mut self, culprit: Culprit, pair: usize) {
        let variables = match &culprit {
            Culprit::Lane(lane) if *lane < self.weights.len() => std::slice::from_ref(lane),
            Culprit::Filter(filter) => &self.filters.filters[*filter].variables,
            _ => &[],
        };
        let chosen = self.filters.tables.graph.pairs.variable(pair);
        variables.iter().chain([&chosen]).for_each(|&variable| self.weights[variable] += 1.0);
        if self.weights[chosen] > MAX_WEIGHT {
            self.weights.iter_mut().for_each(|weight| *weight /= 2.0);
        }
        self.conflicts += 1;
    }

    /// The first choices matter most, and were made with nothing known. So it starts afresh a few times.
    fn end_run(&mut self) {
        (self.conflicts, self.run_length) = (0, self.run_length.saturating_mul(RUN_GROWTH));
        if self.done < WORTH_FINISHING {
            while self.pop().is_some() {}
            (self.done, self.share) = (0.0, 1.0);
        }
    }

    /// Goes on to the next solution or, with a `total`, adds all the solutions to that.
    #[inline(always)]
    fn search(&mut self, mut total: Option<&mut u128>, meter: &mut Meter) -> Result<Advance, Stop> {
        while !meter.is_turn_over() {
            let pair = if std::mem::take(&mut self.fresh) {
                if self.conflicts >= self.run_length {
                    self.end_run();
                }
                let Some(lane) = self.choose() else {
                    self.run_length = u64::MAX;
                    let Some(total) = &mut total else { return Ok(Advance::Solution) };
                    **total += 1;
                    continue;
                };
                meter.add_nodes(1)?;
                self.descend(lane, self.ranks(lane))
            } else {
                let Some(pair) = self.backtrack() else { return Ok(Advance::Exhausted) };
                // Only an assignment is a node.
                meter.add_nodes(self.propagation.residual.is_some().into())?;
                pair
            };
            let current = self.current();
            match self.propagation.run(&mut self.states[current], meter)? {
                None => self.fresh = true,
                Some(culprit) => {
                    meter.failures += 1;
                    self.blame(culprit, pair);
                }
            }
        }
        Ok(Advance::Paused)
    }

    /// A listing and a count share one copy of the loop, with the processor's instructions.
    #[inline(never)]
    fn run(&mut self, total: Option<&mut u128>, meter: &mut Meter) -> Result<Advance, Stop> {
        self.vector.enabled(
            #[inline(always)]
            || self.search(total, meter),
        )
    }
}

impl<V: Vector> Search for Weighted<V> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.fresh = false;
        self.stack.clear();
        self.propagation.reset();
        (self.done, self.share) = (0.0, 1.0);
        self.conflicts = 0;
        self.run_length = if self.order == VariableOrder::Auto { FIRST_RUN } else { u64::MAX };
        self.states.clone_from(&self.filters.tables.root);
        self.vector.enabled(
            #[inline(always)]
            || {
                self.fresh = self.filters.tables.apply(&mut self.states, path)
                    && self.propagation.run(&mut self.states, meter)?.is_none();
                Ok(self.fresh)
            },
        )
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let advance = self.run(None, meter)?;
        if advance == Advance::Solution {
            let pairs = &self.filters.tables.graph.pairs;
            for variable in 0..self.values.len() {
                let pair = pairs.of(variable).start + self.ranks(variable).trailing_zeros() as usize;
                self.values[variable] = pairs.value(pair);
                self.seen.iter_mut().for_each(|seen| seen.insert(pair));
            }
        }
        Ok(advance)
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn count(&mut self, total: &mut u128, meter: &mut Meter) -> Result<Advance, Stop> {
        self.run(Some(total), meter)
    }

    fn fraction_done(&self) -> f64 {
        self.done
    }

    fn progress(&self) -> f64 {
        self.done
    }

    fn domain(&self, variable: usize) -> Domain {
        let pairs = &self.filters.tables.graph.pairs;
        ones(self.ranks(variable)).map(|rank| pairs.value(pairs.of(variable).start + rank)).collect()
    }
}
