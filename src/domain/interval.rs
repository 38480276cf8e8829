//! Interval arithmetic in 128 bits.

use super::MAX_VALUE;

pub(crate) type Interval = (i128, i128);

/// Stands for any magnitude that no variable can hold.
pub(crate) const HUGE: i128 = MAX_VALUE as i128 + 1;

/// The largest absolute value in an interval.
pub(crate) fn magnitude((min, max): Interval) -> i128 {
    min.abs().max(max.abs())
}

pub(crate) fn corners(x: Interval, y: Interval, combine: impl Fn(i128, i128) -> Interval) -> Interval {
    hull([(x.0, y.0), (x.0, y.1), (x.1, y.0), (x.1, y.1)].into_iter().map(|(x, y)| combine(x, y)))
}

pub(crate) fn hull(intervals: impl Iterator<Item = Interval>) -> Interval {
    intervals.fold((i128::MAX, i128::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)))
}

pub(crate) fn product_bounds(x: Interval, y: Interval) -> Interval {
    corners(x, y, |x, y| (x * y, x * y))
}

/// `base` to the power `exponent` for a base that is not negative, or `HUGE` if that is less.
pub(crate) fn capped_power(base: i128, exponent: i128) -> i128 {
    base.checked_pow(exponent.clamp(0, 64) as u32).map_or(HUGE, |power| power.min(HUGE))
}

/// A limit on the magnitude of any power with at most this base and exponent.
pub(crate) fn power_limit(base: i128, exponent: i128) -> i128 {
    capped_power(base, exponent).max(1)
}
