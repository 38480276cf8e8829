//! Which lane the packed engine branches on.

use super::Tables;
use super::simd::{Block, Vector};
use super::tables::{lane, set_bit, word};
use crate::domain::ones;
use crate::run::VariableOrder;

/// More candidates save fewer nodes than weighing them costs.
const MAX_WEIGHED: usize = 12;

/// A bit for each open lane, among the `group`th 64, that has at most `count` pairs.
#[inline(always)]
pub(super) fn small_lanes<V: Vector, const BITS: usize>(
    vector: V,
    (lanes, open): (&[Block], &[Block]),
    group: usize,
    count: u32,
) -> u64 {
    let mut small = 0;
    for index in 0..BITS / 8 {
        if let Some(block) = lanes.get(group * (BITS / 8) + index) {
            small |= vector.at_most::<BITS>(block, count) << (index * (512 / BITS));
        }
    }
    small & word(open, group)
}

pub(super) struct Brancher {
    pub order: VariableOrder,
    /// In the variables' lanes, the pairs that are one of two in any lane. Removing one of them forces the other.
    brittle: Vec<Block>,
}

impl Brancher {
    pub fn new(order: VariableOrder, tables: &Tables) -> Self {
        let blocks = (tables.graph.pairs.variable_count() * tables.lane_bits).div_ceil(512);
        Self { order, brittle: vec![Block::default(); blocks] }
    }

    /// An open lane of a propagated state, unless all are closed. It is one of the smallest, but in input order.
    #[inline(always)]
    pub fn choose<V: Vector, const BITS: usize>(
        &mut self,
        vector: V,
        tables: &Tables,
        state: &[Block],
        weighs: bool,
    ) -> Option<usize> {
        let (lanes, open) = state.split_at(tables.lane_blocks);
        let is_free = self.order == VariableOrder::Auto;
        let candidates = if is_free { tables.lanes } else { tables.graph.pairs.variable_count() };
        let groups = 0..candidates.div_ceil(64);
        let mut open_lanes =
            groups.clone().flat_map(|group| ones(word(open, group)).map(move |bit| group * 64 + bit));
        if self.order == VariableOrder::Input {
            return open_lanes.next();
        }
        if is_free && weighs {
            if let Some(best) = self.heaviest_double::<V, BITS>(vector, tables, state) {
                return Some(best);
            }
        } else {
            for group in groups {
                let doubles = small_lanes::<V, BITS>(vector, (lanes, open), group, 2);
                let first = group * 64 + doubles.trailing_zeros() as usize;
                if doubles != 0 && first < candidates {
                    return Some(first);
                }
            }
        }
        let mut best = (u32::MAX, None);
        for index in open_lanes.take_while(|&index| index < candidates) {
            let size = lane::<BITS>(lanes, index).count_ones();
            if size < best.0 {
                best = (size, Some(index));
            }
        }
        best.1
    }

    /// Of the first lanes with two pairs, the one in which both remove much, as look-ahead SAT solvers choose. A
    /// brittle pair counts three times.
    #[inline(always)]
    fn heaviest_double<V: Vector, const BITS: usize>(
        &mut self,
        vector: V,
        tables: &Tables,
        state: &[Block],
    ) -> Option<usize> {
        let (mut doubles, mut count) = ([(0, [0; 2]); MAX_WEIGHED + 1], 0);
        self.brittle.fill(Block::default());
        for group in 0..tables.lanes.div_ceil(64) {
            for bit in ones(small_lanes::<V, BITS>(vector, state.split_at(tables.lane_blocks), group, 2)) {
                let (index, bits) = (group * 64 + bit, lane::<BITS>(state, group * 64 + bit));
                let pairs = [bits.trailing_zeros(), (bits | 1).ilog2()]
                    .map(|rank| usize::from(tables.meaning[index * BITS + rank as usize].0));
                for pair in pairs {
                    set_bit(&mut self.brittle, tables.homes[pair] as usize);
                }
                doubles[count] = (index, pairs);
                count = MAX_WEIGHED.min(count + 1);
            }
        }
        let mut best = (0, None);
        for &(index, pairs) in &doubles[..count] {
            let mut weight = 1;
            for pair in pairs {
                let mut removed = [0u64; 8];
                for ((live, brittle), row) in state.iter().zip(&self.brittle).zip(tables.row(pair)) {
                    for (place, removed) in removed.iter_mut().enumerate() {
                        let gone = |block: &Block| u64::from((block.0[place] & !row.0[place]).count_ones());
                        *removed += gone(live) + 2 * gone(brittle);
                    }
                }
                weight *= removed.iter().sum::<u64>();
            }
            if weight > best.0 {
                best = (weight, Some(index));
            }
        }
        best.1
    }
}
