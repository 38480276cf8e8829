//! The vector operations in plain Rust, for any CPU.

use super::vector::{Block, Compact, Vector};
use crate::domain::{low_bits, ones};

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn lanes<const BITS: usize>(block: &Block) -> impl Iterator<Item = u64> + '_ {
    (0..512 / BITS).map(|lane| block.0[lane * BITS / 64] >> (lane * BITS % 64) & low_bits(BITS as u32))
}

impl Vector for Portable {
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn at_most<const BITS: usize>(self, block: &Block, count: u32) -> u64 {
        let excess = |lane: u64| (0..count).fold(lane, |lane, _| lane & lane.wrapping_sub(1));
        lanes::<BITS>(block)
            .enumerate()
            .fold(0, |found, (index, lane)| found | u64::from(excess(lane) == 0) << index)
    }

    #[inline(always)]
    fn any_empty<const BITS: usize>(self, blocks: &[Block]) -> bool {
        // Subtracting one from each lane sets a top bit that was clear only if some lane was zero.
        let lowest = u64::MAX / low_bits(BITS as u32);
        let words = blocks.iter().flat_map(|block| block.0);
        words.fold(0, |found, word| found | (word.wrapping_sub(lowest) & !word)) & lowest << (BITS - 1) != 0
    }

    #[inline(always)]
    fn gather_bits(self, word: u64, mask: u64) -> u64 {
        ones(mask).enumerate().fold(0, |gathered, (to, from)| gathered | (word >> from & 1) << to)
    }

    #[inline(always)]
    fn restrict(self, state: &Compact, row: &Compact) -> (Compact, u32) {
        let lanes: [u16; 16] = std::array::from_fn(|lane| state.0[lane] & row.0[lane]);
        (Compact(lanes), lanes.iter().map(|&lane| u16::from(lane == 0) * 2).sum::<u16>().into())
    }

    #[inline(always)]
    fn smallest(self, state: &Compact) -> usize {
        let key = |lane: usize| (state.0[lane].count_ones() as u16 * 16 + lane as u16).wrapping_sub(16);
        usize::from(std::array::from_fn::<u16, 16, _>(key).into_iter().fold(u16::MAX, u16::min) % 16)
    }
}
