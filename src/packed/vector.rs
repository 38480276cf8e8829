//! The few operations that the packed engine needs from a CPU.

/// 512 bits of a state or a row: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Block(pub [u64; 8]);

/// Sixteen domains of sixteen values: one AVX2 register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Compact(pub [u16; 16]);

/// Holding a value of an implementing type proves that the CPU can run it.
pub(super) trait Vector: Copy + Send + 'static {
    /// Runs `work`, which should be inlined, compiled for this instruction set.
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R;

    /// A bit for each lane of `BITS` bits that has at most `count` bits set.
    fn at_most<const BITS: usize>(self, block: &Block, count: u32) -> u64;

    /// Whether any lane of `BITS` bits is zero.
    fn any_empty<const BITS: usize>(self, blocks: &[Block]) -> bool;

    /// The bits of `word` that `mask` selects, moved together at the low end.
    fn gather_bits(self, word: u64, mask: u64) -> u64;

    /// `state` AND `row`, and how many of its lanes are zero, times two.
    fn restrict(self, state: &Compact, row: &Compact) -> (Compact, u32);

    /// The first lane with the fewest bits, among those that are not zero.
    fn smallest(self, state: &Compact) -> usize;
}

#[cfg(all(test, target_arch = "x86_64", not(ferz_portable)))]
mod tests {
    use super::super::{avx2::Avx2, portable::Portable};
    use super::*;

    fn compare_lanes<const BITS: usize>(fast: Avx2, blocks: &[Block]) {
        for count in 0..4 {
            assert_eq!(fast.at_most::<BITS>(&blocks[0], count), Portable.at_most::<BITS>(&blocks[0], count));
        }
        assert_eq!(fast.any_empty::<BITS>(blocks), Portable.any_empty::<BITS>(blocks));
    }

    #[test]
    fn avx2_agrees_with_its_portable_twin() {
        let Some(fast) = Avx2::detect() else { return };
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..5000 {
            let mut word = || (0..round % 8).fold(random.u64(..), |word, _| word & random.u64(..));
            let blocks = [(); 2].map(|()| Block([(); 8].map(|()| word())));
            compare_lanes::<8>(fast, &blocks);
            compare_lanes::<16>(fast, &blocks);
            compare_lanes::<32>(fast, &blocks);
            compare_lanes::<64>(fast, &blocks);
            let [state, row] = [(); 2].map(|()| Compact([(); 16].map(|()| word() as u16)));
            assert_eq!(fast.restrict(&state, &row), Portable.restrict(&state, &row));
            assert_eq!(fast.smallest(&state), Portable.smallest(&state));
            let (bits, mask) = (word(), word());
            assert_eq!(fast.gather_bits(bits, mask), Portable.gather_bits(bits, mask));
        }
    }
}
