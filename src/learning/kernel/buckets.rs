//! Cuts a side's range into a bounded number of buckets, so that what is kept per bound costs the same for any width.

use std::ops::RangeInclusive;

use super::{Side, Trail};

/// The buckets of one side, as consecutive places in some list. They are exact if the range is narrow.
#[derive(Clone, Copy)]
pub(crate) struct Buckets {
    /// The least bound that was not true at the root.
    base: i64,
    first: u32,
    shift: u32,
}

impl Buckets {
    pub const UNUSED: Self = Self { base: i64::MAX, first: 0, shift: 0 };

    /// At most `2^bits` buckets from the place `first` on, and their number. The side must be open at the root.
    pub fn new(trail: &Trail, side: Side, bits: u32, first: usize) -> (Self, usize) {
        let base = trail.root_lower(side) + 1;
        let last = (-trail.root_lower(side ^ 1) - base) as u64;
        let shift = (u64::BITS - last.leading_zeros()).saturating_sub(bits);
        (Self { base, first: first as u32, shift }, (last >> shift) as usize + 1)
    }

    #[inline(always)]
    pub fn is_unused(self) -> bool {
        self.base == i64::MAX
    }

    pub fn is_exact(self) -> bool {
        self.shift == 0
    }

    #[inline(always)]
    pub fn place(self, bound: i64) -> usize {
        self.first as usize + ((bound - self.base) >> self.shift) as usize
    }

    /// The buckets of the bounds above `old` and up to `new`.
    #[inline(always)]
    pub fn between(self, old: i64, new: i64) -> Option<RangeInclusive<usize>> {
        (new >= self.base).then(|| self.place(self.base.max(old + 1))..=self.place(new))
    }
}
