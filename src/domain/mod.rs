//! Sets of integers, and the handles of the variables that range over them.

pub(crate) mod interval;
mod lists;
mod set;
mod variable;

pub(crate) use lists::Lists;
pub use set::Domain;
pub(crate) use set::nth_in;
pub(crate) use variable::Tag;
pub use variable::{BoolVar, IntVar};

/// The largest value that a variable or an expression can take; the smallest is its negation.
///
/// It leaves room to add or subtract any two values without overflow.
pub const MAX_VALUE: i64 = (1 << 62) - 1;

/// A primitive integer type or a reference to one, so that models need no casts between `usize`, `i32` and `i64`.
pub trait Integer: Copy + sealed::Sealed {
    /// The same number, in a type that holds them all.
    #[doc(hidden)]
    fn widen(self) -> i128;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl sealed::Sealed for $type {}
        impl Integer for $type {
            fn widen(self) -> i128 {
                self as i128
            }
        }
        impl sealed::Sealed for &$type {}
        impl Integer for &$type {
            fn widen(self) -> i128 {
                *self as i128
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// The nearest `i64`. Where that is not the number itself, it is beyond [`MAX_VALUE`] too.
pub(crate) fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// A word whose lowest `count` bits are set, for a `count` from 1 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: u32) -> u64 {
    u64::MAX >> (64 - count)
}

/// `word` moved up by `distance` bits, or down if that is negative. Which it is is a coin toss, so there is no branch.
#[inline(always)]
pub(crate) fn shift(word: u64, distance: i64) -> u64 {
    let distance = distance.clamp(-64, 64);
    word.unbounded_shl(distance as u32) | word.unbounded_shr(-distance as u32)
}
