//! The vector operations for registers of 128 bits: SSE4.1, NEON on 64-bit Arm, and WebAssembly's.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "wasm32")]
use std::arch::wasm32::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute;

use super::shuffles::{COMPRESSIONS, Shuffle, from_halves};
use super::vector::{Join, Supports, Vector};

type Column = [u16; 8];

/// Proof that the CPU has such vectors, and on x86-64 POPCNT: only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Bits128(());

#[cfg(target_arch = "x86_64")]
impl Bits128 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline(always)]
    fn shuffle(self, bytes: Column, indices: Shuffle) -> Column {
        // SAFETY: `self` proves SSSE3, and any 16 bytes are both a vector and a column.
        unsafe {
            let [bytes, indices] = transmute::<[Column; 2], [__m128i; 2]>([bytes, indices]);
            transmute::<__m128i, Column>(_mm_shuffle_epi8(bytes, indices))
        }
    }

    #[inline(always)]
    fn zeros(self, column: Column) -> u8 {
        // SAFETY: SSE2 is part of x86-64, and any 16 bytes are a vector.
        unsafe {
            let zeros = _mm_cmpeq_epi16(transmute::<Column, __m128i>(column), _mm_setzero_si128());
            _mm_movemask_epi8(_mm_packs_epi16(zeros, zeros)) as u8
        }
    }
}

#[cfg(target_arch = "aarch64")]
impl Bits128 {
    pub fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }

    #[inline(always)]
    fn shuffle(self, bytes: Column, indices: Shuffle) -> Column {
        // SAFETY: `self` proves NEON, and any 16 bytes are both a vector and a column.
        unsafe {
            let [bytes, indices] = transmute::<[Column; 2], [uint8x16_t; 2]>([bytes, indices]);
            transmute::<uint8x16_t, Column>(vqtbl1q_u8(bytes, indices))
        }
    }

    #[inline(always)]
    fn zeros(self, column: Column) -> u8 {
        // SAFETY: `self` proves NEON, and any 16 bytes are a vector.
        unsafe {
            let [column, bits] =
                transmute::<[Column; 2], [uint16x8_t; 2]>([column, [1, 2, 4, 8, 16, 32, 64, 128]]);
            vaddvq_u16(vandq_u16(vceqzq_u16(column), bits)) as u8
        }
    }
}

/// WebAssembly detects nothing at run time: this is compiled only with the feature `simd128`.
#[cfg(target_arch = "wasm32")]
impl Bits128 {
    pub fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    fn shuffle(self, bytes: Column, indices: Shuffle) -> Column {
        // SAFETY: any 16 bytes are both a vector and a column.
        unsafe {
            let [bytes, indices] = transmute::<[Column; 2], [v128; 2]>([bytes, indices]);
            transmute::<v128, Column>(u8x16_swizzle(bytes, indices))
        }
    }

    #[inline(always)]
    fn zeros(self, column: Column) -> u8 {
        // SAFETY: any 16 bytes are a vector.
        u16x8_bitmask(u16x8_eq(unsafe { transmute::<Column, v128>(column) }, u16x8_splat(0)))
    }
}

impl Vector for Bits128 {
    type Column = Column;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "sse4.1,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn look_up(self, table: &Supports, indices: Column) -> Column {
        let (halves, [first, second]) = (table.as_chunks().0, from_halves(indices));
        self.join(Join::Or, self.shuffle(halves[0], first), self.shuffle(halves[1], second))
    }

    #[inline(always)]
    fn occupied(self, column: Column) -> u32 {
        (!self.zeros(column)).into()
    }

    #[inline(always)]
    fn compress(self, column: Column, mask: u32, room: &mut [u16]) {
        room.copy_from_slice(&self.shuffle(column, COMPRESSIONS[usize::from(mask as u8)]));
    }
}
