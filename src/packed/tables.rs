//! The lanes and rows of one model, built once and shared by every search of it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::pigeonhole;
use super::simd::Block;
use crate::compile::{ConflictGraph, Pairs};
use crate::domain::low_bits;
use crate::model::Model;
use crate::run::{Atom, Decision};

/// A state is `lane_blocks` blocks of lanes, and then a bit per lane that is set while the lane is *open*: none of
/// its pairs has been assigned. The first lanes are the variables, in order. Lanes that only pad a block hold 1.
pub(crate) struct Tables {
    pub graph: Arc<ConflictGraph>,
    pub(super) lane_bits: usize,
    pub(super) lanes: usize,
    pub(super) lane_blocks: usize,
    /// Those of them that hold the lane of a variable.
    pub(super) variable_blocks: usize,
    /// The blocks in a state or a row.
    pub(super) stride: usize,
    /// A row for each pair. It clears the pairs in conflict with it, and closes the lanes that it is in.
    pub(super) rows: Vec<Block>,
    pub(super) root: Vec<Block>,
    /// The pair that each bit of the lanes stands for, and its variable.
    pub(super) meaning: Vec<(u16, u16)>,
    /// The bits that stand for each pair.
    pub(super) bits_of: Vec<SmallVec<[u32; 4]>>,
    /// The lanes in the order in which a count prefers those of one size.
    pub(super) busiest_first: Vec<usize>,
}

#[inline(always)]
pub(super) fn word(blocks: &[Block], index: usize) -> u64 {
    blocks[index / 8].0[index % 8]
}

#[inline(always)]
pub(super) fn clear_bit(blocks: &mut [Block], bit: usize) {
    blocks[bit / 512].0[bit / 64 % 8] &= !(1 << (bit % 64));
}

fn set_bit(blocks: &mut [Block], bit: usize) {
    blocks[bit / 512].0[bit / 64 % 8] |= 1 << (bit % 64);
}

impl Tables {
    /// The bits per lane, the blocks of lanes and the blocks of a state, for these lanes.
    fn layout(pairs: &Pairs, places: &[Vec<usize>]) -> (usize, usize, usize) {
        let sizes = (0..pairs.variable_count())
            .map(|variable| pairs.of(variable).len())
            .chain(places.iter().map(Vec::len));
        let lane_bits = sizes.fold(8, usize::max).next_power_of_two();
        let lanes = pairs.variable_count() + places.len();
        let lane_blocks = (lanes * lane_bits).div_ceil(512);
        (lane_bits, lane_blocks, lane_blocks + lanes.div_ceil(512).max(1))
    }

    /// The bytes that the rows take, for a model with these pairs and places.
    pub fn size(pairs: &Pairs, places: &[Vec<usize>]) -> usize {
        pairs.len() * Self::layout(pairs, places).2 * size_of::<Block>()
    }

    pub fn new(model: &Model, graph: &Arc<ConflictGraph>) -> Self {
        let pairs = &graph.pairs;
        let (lane_bits, lane_blocks, stride) = Self::layout(pairs, &graph.places);
        let own_lanes = (0..pairs.variable_count()).map(|variable| pairs.of(variable).collect());
        let lanes: Vec<Vec<usize>> = own_lanes.chain(graph.places.iter().cloned()).collect();
        let open_bit = |lane: usize| lane_blocks * 512 + lane;

        let is_refuted = pigeonhole::refutes(model, graph);
        let mut root = vec![Block::default(); stride];
        let mut meaning = vec![(0, 0); lane_blocks * 512];
        let mut bits_of = vec![SmallVec::new(); pairs.len()];
        for (lane, members) in lanes.iter().enumerate() {
            set_bit(&mut root, open_bit(lane));
            for (bit, &pair) in (lane * lane_bits..).zip(members) {
                meaning[bit] = (pair as u16, pairs.variable(pair) as u16);
                bits_of[pair].push(bit as u32);
                if graph.allowed[pair] && !is_refuted {
                    set_bit(&mut root, bit);
                }
            }
        }
        for bit in (lanes.len() * lane_bits..lane_blocks * 512).step_by(lane_bits) {
            set_bit(&mut root, bit);
        }

        let mut rows = vec![Block([u64::MAX; 8]); pairs.len() * stride];
        for (pair, row) in rows.chunks_exact_mut(stride).enumerate() {
            for other in graph.conflicts[pair].ones() {
                for &bit in bits_of[other].iter() {
                    clear_bit(row, bit as usize);
                }
            }
            for &bit in bits_of[pair].iter() {
                clear_bit(row, open_bit(bit as usize / lane_bits));
            }
        }

        Self {
            graph: Arc::clone(graph),
            lane_bits,
            lanes: lanes.len(),
            lane_blocks,
            variable_blocks: (pairs.variable_count() * lane_bits).div_ceil(512),
            stride,
            rows,
            root,
            meaning,
            bits_of,
            busiest_first: graph
                .busiest_first()
                .into_iter()
                .chain(pairs.variable_count()..lanes.len())
                .collect(),
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, pair: usize) -> &[Block] {
        &self.rows[pair * self.stride..][..self.stride]
    }

    /// The contents of one lane of a state or a row.
    #[inline(always)]
    pub(super) fn lane(&self, blocks: &[Block], lane: usize) -> u64 {
        let bit = lane * self.lane_bits;
        word(blocks, bit / 64) >> (bit % 64) & low_bits(self.lane_bits as u32)
    }

    #[inline(always)]
    pub(super) fn first_lane(&self, block: usize) -> usize {
        block * (512 >> self.lane_bits.trailing_zeros())
    }

    /// A bit for each lane of a block that is open.
    #[inline(always)]
    pub(super) fn open_lanes(&self, state: &[Block], block: usize) -> u64 {
        let first = self.first_lane(block);
        word(&state[self.lane_blocks..], first / 64) >> (first % 64) & low_bits(self.first_lane(1) as u32)
    }

    /// ANDs the rows of `pairs` into a state, a few blocks at a time so that those stay in registers.
    #[inline(always)]
    pub(super) fn assign(&self, state: &mut [Block], pairs: &[u16]) {
        let (chunks, rest) = state.as_chunks_mut::<6>();
        let done = chunks.len() * 6;
        for (index, chunk) in chunks.iter_mut().enumerate() {
            self.assign_blocks(chunk, index * 6, pairs);
        }
        for (index, block) in rest.iter_mut().enumerate() {
            self.assign_blocks(std::array::from_mut(block), done + index, pairs);
        }
    }

    #[inline(always)]
    fn assign_blocks<const N: usize>(&self, blocks: &mut [Block; N], first: usize, pairs: &[u16]) {
        let mut kept = *blocks;
        for &pair in pairs {
            let row = &self.rows[usize::from(pair) * self.stride + first..][..N];
            for (block, mask) in kept.iter_mut().zip(row) {
                *block = Block(std::array::from_fn(|index| block.0[index] & mask.0[index]));
            }
        }
        *blocks = kept;
    }

    /// Applies a path to the root state. `false` means that it assigns a value outside a domain.
    #[inline(always)]
    pub(super) fn apply(&self, state: &mut [Block], path: &[Decision]) -> bool {
        let (pairs, mut assigned) = (&self.graph.pairs, SmallVec::<[u16; 64]>::new());
        for decision in path {
            if decision.atom == Atom::Equal {
                let Some(pair) = pairs.find(decision.index(), decision.value) else { return false };
                assigned.push(pair as u16);
                continue;
            }
            for pair in pairs.of(decision.index()).filter(|&pair| !decision.allows(pairs.value(pair))) {
                self.remove(state, pair);
            }
        }
        self.assign(state, &assigned);
        true
    }

    /// Takes a pair out of all its lanes.
    #[inline(always)]
    pub(super) fn remove(&self, state: &mut [Block], pair: usize) {
        for &bit in self.bits_of[pair].iter() {
            clear_bit(state, bit as usize);
        }
    }
}

/// The contents of one lane.
#[inline(always)]
pub(super) fn lane<const BITS: usize>(blocks: &[Block], lane: usize) -> u64 {
    word(blocks, lane * BITS / 64) >> (lane * BITS % 64) & low_bits(BITS as u32)
}
