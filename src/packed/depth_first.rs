//! The packed engine's search for pairwise constraints: a copy of the state for each choice point, and a branch for each pair of a lane.

use std::sync::Arc;

use super::Tables;
use super::batch::Batch;
use super::simd::{Block, Vector};
use super::tables::{lane, word};
use crate::domain::{Domain, ones};
use crate::run::{Advance, Atom, Decision, Meter, Search, Stop, VariableOrder};

/// A choice point.
#[derive(Clone, Copy)]
struct Frame {
    lane: usize,
    untried: u64,
}

pub(super) struct DepthFirst<V, const BITS: usize> {
    vector: V,
    tables: Arc<Tables>,
    order: VariableOrder,
    /// The state of each choice point, and then the current one.
    states: Vec<Block>,
    stack: Vec<Frame>,
    /// Whether the current state is consistent and has not been looked at.
    fresh: bool,
    /// The pairs that one round of propagation assigns.
    forced: Vec<u16>,
    /// The round in which each variable was last forced, since several lanes may force it at once.
    forced_in: Vec<u64>,
    round: u64,
    batch: Option<Batch>,
    /// Whether the batch counter has a subtree to finish.
    in_batch: bool,
    values: Vec<i64>,
}

impl<V: Vector, const BITS: usize> DepthFirst<V, BITS> {
    pub fn new(vector: V, tables: Arc<Tables>, order: VariableOrder) -> Self {
        let variables = tables.graph.pairs.variable_count();
        Self {
            vector,
            order,
            states: Vec::with_capacity(8 * tables.stride),
            stack: Vec::new(),
            fresh: false,
            forced: vec![0; variables + 1],
            forced_in: vec![0; variables],
            round: 0,
            batch: None,
            in_batch: false,
            values: vec![0; variables],
            tables,
        }
    }

    #[inline(always)]
    fn state(&self) -> &[Block] {
        &self.states[self.stack.len() * self.tables.stride..][..self.tables.stride]
    }

    /// A bit for each open lane, among the `group`th 64, that has at most `count` pairs.
    #[inline(always)]
    fn small_lanes(vector: V, lanes: &[Block], open: &[Block], group: usize, count: u32) -> u64 {
        let mut small = 0;
        for index in 0..BITS / 8 {
            if let Some(block) = lanes.get(group * (BITS / 8) + index) {
                small |= vector.at_most::<BITS>(block, count) << (index * (512 / BITS));
            }
        }
        small & word(open, group)
    }

    /// Assigns every lane that has one pair left, round after round. `false` is a wipe-out.
    #[inline(always)]
    fn propagate(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let tables = &*self.tables;
        let state = &mut self.states[self.stack.len() * tables.stride..][..tables.stride];
        loop {
            let (lanes, open) = state.split_at(tables.lane_blocks);
            if self.vector.any_empty::<BITS>(lanes) {
                return Ok(false);
            }
            self.round += 1;
            let mut count = 0;
            for group in 0..tables.lanes.div_ceil(64) {
                let singles = Self::small_lanes(self.vector, lanes, open, group, 1);
                for single in ones(singles).map(|bit| group * 64 + bit) {
                    let (pair, variable) =
                        tables.meaning[single * BITS + lane::<BITS>(lanes, single).trailing_zeros() as usize];
                    self.forced[count] = pair;
                    let last_forced =
                        std::mem::replace(&mut self.forced_in[usize::from(variable)], self.round);
                    count += usize::from(last_forced != self.round);
                }
            }
            if count == 0 {
                return Ok(true);
            }
            meter.add_nodes(count as u64)?;
            meter.work(((count + 2) * tables.stride / 16) as u64)?;
            // Pairs that conflict clear each other's lanes, which the next round sees.
            tables.assign(state, &self.forced[..count]);
        }
    }

    /// The lane to branch on, unless all are closed.
    #[inline(always)]
    fn choose(&self, is_counting: bool) -> Option<usize> {
        let (lanes, open) = self.state().split_at(self.tables.lane_blocks);
        let candidates =
            if self.order == VariableOrder::Auto { self.tables.lanes } else { self.values.len() };
        let groups = 0..candidates.div_ceil(64);
        let mut open_lanes =
            groups.clone().flat_map(|group| ones(word(open, group)).map(move |bit| group * 64 + bit));
        if self.order == VariableOrder::Input {
            return open_lanes.next();
        }
        for group in groups {
            let doubles = Self::small_lanes(self.vector, lanes, open, group, 2);
            let first = group * 64 + doubles.trailing_zeros() as usize;
            if doubles != 0 && first < candidates {
                return Some(first);
            }
        }
        let size = |&index: &usize| lane::<BITS>(lanes, index).count_ones();
        if !is_counting {
            return open_lanes.take_while(|&index| index < candidates).min_by_key(size);
        }
        let preferred = self.tables.busiest_first[..candidates].iter().copied();
        preferred.filter(|index| word(open, index / 64) >> (index % 64) & 1 != 0).min_by_key(size)
    }

    /// Goes on to the next solution. With a `total`, subtrees that fit the batch counter are added to it instead.
    #[inline(always)]
    fn search(&mut self, mut total: Option<&mut u128>, meter: &mut Meter) -> Result<Advance, Stop> {
        let stride = self.tables.stride;
        while !meter.is_turn_over() {
            if let (true, Some(batch), Some(total)) = (self.in_batch, &mut self.batch, &mut total) {
                self.in_batch = batch.count(self.vector, total, meter)? == Advance::Paused;
                continue;
            }
            if std::mem::take(&mut self.fresh) {
                let Some(chosen) = self.choose(total.is_some()) else { return Ok(Advance::Solution) };
                let state = &self.states[self.stack.len() * stride..][..stride];
                if total.is_some()
                    && let Some(variables) = Batch::fitting::<BITS>(&self.tables, state)
                {
                    let batch = self.batch.get_or_insert_with(Batch::new);
                    batch.load::<V, BITS>(self.vector, &self.tables, state, &variables);
                    self.in_batch = true;
                    continue;
                }
                self.stack.push(Frame { lane: chosen, untried: lane::<BITS>(state, chosen) });
                if self.states.len() <= self.stack.len() * stride {
                    self.states.resize((self.stack.len() + 1) * stride, Block::default());
                }
            }
            while self.stack.pop_if(|frame| frame.untried == 0).is_some() {}
            let depth = self.stack.len();
            let Some(frame) = self.stack.last_mut() else { return Ok(Advance::Exhausted) };
            let (pair, _) = self.tables.meaning[frame.lane * BITS + frame.untried.trailing_zeros() as usize];
            frame.untried &= frame.untried - 1;
            meter.add_nodes(1)?;
            let (parent, child) = self.states[(depth - 1) * stride..][..2 * stride].split_at_mut(stride);
            for ((child, parent), mask) in child.iter_mut().zip(&*parent).zip(self.tables.row(pair.into())) {
                *child = Block(std::array::from_fn(|index| parent.0[index] & mask.0[index]));
            }
            self.fresh = self.propagate(meter)?;
            meter.failures += u64::from(!self.fresh);
        }
        Ok(Advance::Paused)
    }
}

impl<V: Vector, const BITS: usize> Search for DepthFirst<V, BITS> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        (self.fresh, self.in_batch) = (false, false);
        self.stack.clear();
        self.states.clone_from(&self.tables.root);
        self.vector.enabled(
            #[inline(always)]
            || {
                self.fresh = self.tables.apply(&mut self.states, path) && self.propagate(meter)?;
                Ok(self.fresh)
            },
        )
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let advance = self.vector.enabled(
            #[inline(always)]
            || self.search(None, meter),
        )?;
        if advance == Advance::Solution {
            let state = &self.states[self.stack.len() * self.tables.stride..];
            for (variable, value) in self.values.iter_mut().enumerate() {
                let (pair, _) = self.tables.meaning
                    [variable * BITS + lane::<BITS>(state, variable).trailing_zeros() as usize];
                *value = self.tables.graph.pairs.value(pair.into());
            }
        }
        Ok(advance)
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn count(&mut self, total: &mut u128, meter: &mut Meter) -> Result<Advance, Stop> {
        // The batch counter has its own order.
        let batched = self.order != VariableOrder::Input;
        self.vector.enabled(
            #[inline(always)]
            || {
                loop {
                    match self.search(batched.then_some(total), meter)? {
                        Advance::Solution => *total += 1,
                        end => return Ok(end),
                    }
                }
            },
        )
    }

    fn fraction_done(&self) -> f64 {
        let batch = self.batch.as_ref().filter(|_| self.in_batch);
        let frames = self.stack.iter().zip(self.states.chunks(self.tables.stride));
        frames.rev().fold(batch.map_or(0.0, Batch::fraction_done), |below, (frame, state)| {
            let branches = f64::from(lane::<BITS>(state, frame.lane).count_ones());
            (branches - f64::from(frame.untried.count_ones()) - 1.0 + below).max(0.0) / branches
        })
    }

    fn branches(&self) -> Option<Vec<Decision>> {
        let chosen = self.choose(true).filter(|_| self.order != VariableOrder::Input)?;
        let branch = |rank: usize| {
            let (pair, variable) = self.tables.meaning[chosen * BITS + rank];
            Decision::new(variable.into(), Atom::Equal, self.tables.graph.pairs.value(pair.into()))
        };
        Some(ones(lane::<BITS>(self.state(), chosen)).map(branch).collect())
    }

    fn domain(&self, variable: usize) -> Domain {
        let pairs = &self.tables.graph.pairs;
        ones(lane::<BITS>(self.state(), variable))
            .map(|rank| pairs.value(pairs.of(variable).start + rank))
            .collect()
    }
}
