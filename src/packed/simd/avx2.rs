//! The vector operations for x86-64 CPUs since about 2013.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::shuffles::{COMPRESSIONS, Shuffle, from_halves};
use super::vector::{Block, Join, Portable, Supports, Vector};

type Column = [u16; 16];

/// Proof that the CPU has AVX2, BMI1, BMI2 and POPCNT: only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx2 {
    /// AMD's CPUs before Zen 3 take hundreds of cycles over PEXT. They are the ones with SSE4a and no VAES.
    has_slow_pext: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let has_slow_pext = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
        present.then_some(Self { has_slow_pext })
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
    type Column = Column;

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
        if self.has_slow_pext {
            return Portable.gather_bits(word, mask);
        }
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn look_up(self, table: &Supports, indices: Column) -> Column {
        // SAFETY: `self` proves AVX2, and any bytes are valid both as vectors and as numbers.
        unsafe {
            let [low, high] = transmute::<Supports, [__m128i; 2]>(*table);
            let [first, second] = transmute::<[Column; 2], [__m256i; 2]>(from_halves(indices));
            transmute::<__m256i, Column>(_mm256_or_si256(
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), first),
                _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), second),
            ))
        }
    }

    #[inline(always)]
    fn join(self, join: Join, one: Column, other: Column) -> Column {
        // SAFETY: `self` proves AVX2, and any 32 bytes are both a vector and a column.
        unsafe {
            let [one, other] = transmute::<[Column; 2], [__m256i; 2]>([one, other]);
            transmute::<__m256i, Column>(match join {
                Join::And => _mm256_and_si256(one, other),
                Join::Or => _mm256_or_si256(one, other),
                Join::Xor => _mm256_xor_si256(one, other),
                Join::Sum => _mm256_add_epi16(one, other),
                Join::Least => _mm256_min_epu16(one, other),
            })
        }
    }

    #[inline(always)]
    fn occupied(self, column: Column) -> u32 {
        // SAFETY: `self` proves AVX2, and any bytes are valid vectors.
        unsafe {
            let zeros = _mm256_cmpeq_epi16(transmute::<Column, __m256i>(column), _mm256_setzero_si256());
            let [low, high] = transmute::<__m256i, [__m128i; 2]>(zeros);
            (!_mm_movemask_epi8(_mm_packs_epi16(low, high)) as u16).into()
        }
    }

    #[inline(always)]
    fn compress(self, column: Column, mask: u32, room: &mut [u16]) {
        // A shuffle stays within each half of the register, so the halves are written apart.
        let (low, high) = (usize::from(mask as u8), usize::from((mask >> 8) as u8));
        // SAFETY: `self` proves AVX2, and any bytes are valid both as vectors and as numbers.
        let halves = unsafe {
            let shuffles = transmute::<[Shuffle; 2], __m256i>([COMPRESSIONS[low], COMPRESSIONS[high]]);
            transmute::<__m256i, [[u16; 8]; 2]>(_mm256_shuffle_epi8(
                transmute::<Column, __m256i>(column),
                shuffles,
            ))
        };
        room[..8].copy_from_slice(&halves[0]);
        room[low.count_ones() as usize..][..8].copy_from_slice(&halves[1]);
    }
}
