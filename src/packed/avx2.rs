//! The vector operations for x86-64 CPUs since about 2013.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vector::{Block, Compact, Vector};

/// Proof that the CPU has AVX2, BMI1, BMI2 and POPCNT: only `detect` makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// All ones in each lane that has at most `count` bits set, for both halves of a block.
    #[inline(always)]
    fn sparse_lanes<const BITS: usize>(self, block: &Block, count: u32) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2, and any 64 bytes are two valid vectors.
        unsafe {
            let mut halves = transmute::<Block, [__m256i; 2]>(*block);
            let (zero, minus_one) = (_mm256_setzero_si256(), _mm256_set1_epi8(-1));
            for half in &mut halves {
                for _ in 0..count {
                    let decremented = match BITS {
                        8 => _mm256_add_epi8(*half, minus_one),
                        16 => _mm256_add_epi16(*half, minus_one),
                        32 => _mm256_add_epi32(*half, minus_one),
                        _ => _mm256_add_epi64(*half, minus_one),
                    };
                    *half = _mm256_and_si256(*half, decremented);
                }
                *half = match BITS {
                    8 => _mm256_cmpeq_epi8(*half, zero),
                    16 => _mm256_cmpeq_epi16(*half, zero),
                    32 => _mm256_cmpeq_epi32(*half, zero),
                    _ => _mm256_cmpeq_epi64(*half, zero),
                };
            }
            halves
        }
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn at_most<const BITS: usize>(self, block: &Block, count: u32) -> u64 {
        let [low, high] = self.sparse_lanes::<BITS>(block, count);
        let join = |low: i32, high: i32| u64::from(low as u32) | u64::from(high as u32) << (256 / BITS);
        // SAFETY: `self` proves AVX2.
        unsafe {
            match BITS {
                8 => join(_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)),
                16 => join(
                    _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(
                        low, high,
                    ))),
                    0,
                ),
                32 => join(
                    _mm256_movemask_ps(_mm256_castsi256_ps(low)),
                    _mm256_movemask_ps(_mm256_castsi256_ps(high)),
                ),
                _ => join(
                    _mm256_movemask_pd(_mm256_castsi256_pd(low)),
                    _mm256_movemask_pd(_mm256_castsi256_pd(high)),
                ),
            }
        }
    }

    #[inline(always)]
    fn any_empty<const BITS: usize>(self, blocks: &[Block]) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut found = _mm256_setzero_si256();
            for block in blocks {
                let [low, high] = self.sparse_lanes::<BITS>(block, 0);
                found = _mm256_or_si256(found, _mm256_or_si256(low, high));
            }
            _mm256_movemask_epi8(found) != 0
        }
    }

    #[inline(always)]
    fn gather_bits(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn restrict(self, state: &Compact, row: &Compact) -> (Compact, u32) {
        // SAFETY: `self` proves AVX2, and any 32 bytes are both a valid vector and a valid `Compact`.
        unsafe {
            let lanes =
                _mm256_and_si256(transmute::<Compact, __m256i>(*state), transmute::<Compact, __m256i>(*row));
            let empty = _mm256_movemask_epi8(_mm256_cmpeq_epi16(lanes, _mm256_setzero_si256()));
            (transmute::<__m256i, Compact>(lanes), empty.count_ones())
        }
    }

    #[inline(always)]
    fn smallest(self, state: &Compact) -> usize {
        // SAFETY: `self` proves AVX2, and any 32 bytes are a valid vector.
        unsafe {
            let lanes = transmute::<Compact, __m256i>(*state);
            let ones_in_nibble =
                _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(ones_in_nibble, _mm256_and_si256(lanes, nibble));
            let high =
                _mm256_shuffle_epi8(ones_in_nibble, _mm256_and_si256(_mm256_srli_epi16::<4>(lanes), nibble));
            // The key is 16 × (size − 1) + lane, so an empty lane wraps round to the top.
            let sizes = _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(16));
            let lane =
                _mm256_setr_epi16(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1);
            let keys = _mm256_add_epi16(sizes, lane);
            let half = _mm_min_epu16(_mm256_castsi256_si128(keys), _mm256_extracti128_si256::<1>(keys));
            _mm_cvtsi128_si32(_mm_minpos_epu16(half)) as usize % 16
        }
    }
}
