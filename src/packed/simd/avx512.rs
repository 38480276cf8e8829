//! The vector operations for Intel's CPUs since Ice Lake, and AMD's since Zen 4.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vector::{Block, Join, Supports, Vector};

type Column = [u16; 32];

/// Proof that the CPU has the features that `enabled` names: only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

#[inline(always)]
fn register(column: Column) -> __m512i {
    // SAFETY: any 64 bytes are a vector.
    unsafe { transmute(column) }
}

#[inline(always)]
fn column(register: __m512i) -> Column {
    // SAFETY: any 64 bytes are a column.
    unsafe { transmute(register) }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && super::avx2::Avx2::detect().is_some();
        present.then_some(Self(()))
    }
}

impl Vector for Avx512 {
    type Column = Column;

    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn at_most<const BITS: usize>(self, block: &Block, count: u32) -> u64 {
        // SAFETY: `self` proves AVX-512BW, and any 64 bytes are a vector.
        unsafe {
            let (mut lanes, minus_one) = (transmute::<Block, __m512i>(*block), _mm512_set1_epi8(-1));
            for _ in 0..count {
                let decremented = match BITS {
                    8 => _mm512_add_epi8(lanes, minus_one),
                    16 => _mm512_add_epi16(lanes, minus_one),
                    32 => _mm512_add_epi32(lanes, minus_one),
                    _ => _mm512_add_epi64(lanes, minus_one),
                };
                lanes = _mm512_and_si512(lanes, decremented);
            }
            match BITS {
                8 => _mm512_testn_epi8_mask(lanes, lanes),
                16 => _mm512_testn_epi16_mask(lanes, lanes).into(),
                32 => _mm512_testn_epi32_mask(lanes, lanes).into(),
                _ => _mm512_testn_epi64_mask(lanes, lanes).into(),
            }
        }
    }

    #[inline(always)]
    fn any_empty<const BITS: usize>(self, blocks: &[Block]) -> bool {
        let mut found = 0;
        for block in blocks {
            found |= self.at_most::<BITS>(block, 0);
        }
        found != 0
    }

    #[inline(always)]
    fn gather_bits(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn look_up(self, table: &Supports, indices: Column) -> Column {
        // SAFETY: `self` proves AVX-512BW, and any 32 bytes are a vector.
        unsafe {
            let table = _mm512_zextsi256_si512(transmute::<Supports, __m256i>(*table));
            column(_mm512_permutexvar_epi16(register(indices), table))
        }
    }

    #[inline(always)]
    fn join(self, join: Join, one: Column, other: Column) -> Column {
        let (one, other) = (register(one), register(other));
        // SAFETY: `self` proves AVX-512BW.
        column(unsafe {
            match join {
                Join::And => _mm512_and_si512(one, other),
                Join::Or => _mm512_or_si512(one, other),
                Join::Xor => _mm512_xor_si512(one, other),
                Join::Sum => _mm512_add_epi16(one, other),
                Join::Least => _mm512_min_epu16(one, other),
            }
        })
    }

    #[inline(always)]
    fn occupied(self, domains: Column) -> u32 {
        // SAFETY: `self` proves AVX-512BW.
        unsafe { _mm512_test_epi16_mask(register(domains), register(domains)) }
    }

    #[inline(always)]
    fn compress(self, domains: Column, mask: u32, room: &mut [u16]) {
        // Many columns share a mask, so the places are compressed once, and each column costs only a permutation.
        let places = register(std::array::from_fn(|place| place as u16));
        // SAFETY: `self` proves AVX-512BW and VBMI2.
        let kept =
            unsafe { _mm512_permutexvar_epi16(_mm512_maskz_compress_epi16(mask, places), register(domains)) };
        room.copy_from_slice(&column(kept));
    }
}
