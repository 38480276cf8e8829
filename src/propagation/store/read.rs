//! Questions about domains.

use super::{NARROW, Store};
use crate::domain::{BoolVar, Domain, IntVar, low_bits, shift};
use crate::run::{Atom, Decision};

impl Store {
    /// The smallest value left.
    #[inline(always)]
    pub fn min(&self, variable: IntVar) -> i64 {
        self.cell(variable).min + variable.offset
    }

    /// The largest value left.
    #[inline(always)]
    pub fn max(&self, variable: IntVar) -> i64 {
        self.cell(variable).max + variable.offset
    }

    /// The smallest and the largest value left.
    #[inline(always)]
    pub fn bounds(&self, variable: IntVar) -> (i64, i64) {
        (self.min(variable), self.max(variable))
    }

    /// Whether one value is left.
    #[inline(always)]
    pub fn is_fixed(&self, variable: IntVar) -> bool {
        let cell = self.cell(variable);
        cell.min == cell.max
    }

    /// The value, if only one is left.
    #[inline(always)]
    pub fn value(&self, variable: IntVar) -> Option<i64> {
        self.is_fixed(variable).then(|| self.min(variable))
    }

    /// Whether a flag is true or false, if that is decided.
    #[inline(always)]
    pub fn truth(&self, flag: BoolVar) -> Option<bool> {
        self.value(flag.variable()).map(|value| (value != 0) != flag.negated)
    }

    /// How many values are left.
    #[inline(always)]
    pub fn size(&self, variable: IntVar) -> u64 {
        let cell = self.cell(variable);
        if cell.wide == NARROW {
            cell.bits.count_ones().into()
        } else {
            cell.max.abs_diff(cell.min) + 1 - cell.bits
        }
    }

    /// Whether `value` is left.
    #[inline(always)]
    pub fn contains(&self, variable: IntVar, value: i64) -> bool {
        let cell = self.cell(variable);
        let place = value.wrapping_sub(cell.min + variable.offset) as u64;
        if cell.wide == NARROW {
            (place < 64) & (cell.bits.wrapping_shr(place as u32) & 1 != 0)
        } else {
            place <= (cell.max - cell.min) as u64
                && (cell.bits == 0 || !self.holes(cell).contains(cell.min + place as i64))
        }
    }

    /// Whether a decision is already true, or already false.
    #[inline]
    pub(crate) fn decided(&self, decision: Decision) -> Option<bool> {
        let variable = IntVar::at(decision.index());
        let (min, max) = self.bounds(variable);
        let unanimous = decision.allows(min) == decision.allows(max)
            && (min == max
                || matches!(decision.atom, Atom::AtMost | Atom::AtLeast)
                || !self.contains(variable, decision.value));
        unanimous.then(|| decision.allows(min))
    }

    /// The smallest value left that is at least `value`.
    #[inline]
    pub fn next_value(&self, variable: IntVar, value: i64) -> Option<i64> {
        let cell = self.cell(variable);
        let value = variable.unshift(value).max(cell.min);
        if value > cell.max {
            return None;
        }
        let next = match (cell.wide, cell.bits) {
            (NARROW, bits) => value + i64::from((bits >> (value - cell.min)).trailing_zeros()),
            (_, 0) => value,
            _ => self.holes(cell).skip_up(value),
        };
        Some(next + variable.offset)
    }

    /// The values left, in ascending order.
    #[inline]
    pub fn values(&self, variable: IntVar) -> impl Iterator<Item = i64> + '_ {
        let mut base = self.min(variable);
        let mut window = self.mask(variable, base);
        std::iter::from_fn(move || {
            if window == 0 {
                base = self.next_value(variable, base + 64)?;
                window = self.mask(variable, base);
            }
            let value = base + i64::from(window.trailing_zeros());
            window &= window - 1;
            Some(value)
        })
    }

    /// The values left from `base` to `base + 63`, as a word whose bit `i` stands for `base + i`.
    #[inline(always)]
    pub(crate) fn mask(&self, variable: IntVar, base: i64) -> u64 {
        let cell = self.cell(variable);
        if cell.wide == NARROW {
            shift(cell.bits, cell.min + variable.offset - base)
        } else {
            self.wide_mask(variable, base)
        }
    }

    /// The smallest value, and a word of the values from that on, if those are all.
    #[inline(always)]
    pub(crate) fn word(&self, variable: IntVar) -> Option<(i64, u64)> {
        let cell = self.cell(variable);
        (cell.wide == NARROW).then_some((cell.min + variable.offset, cell.bits))
    }

    fn wide_mask(&self, variable: IntVar, base: i64) -> u64 {
        let (mut mask, mut from) = (0, base);
        while let Some((low, high)) = self.next_range(variable, from).filter(|range| range.0 <= base + 63) {
            from = high.min(base + 63) + 1;
            mask |= low_bits((from - low) as u32) << (low - base);
        }
        mask
    }

    /// The first run of consecutive values left that are at least `value`.
    pub(crate) fn next_range(&self, variable: IntVar, value: i64) -> Option<(i64, i64)> {
        let cell = self.cell(variable);
        let low = self.next_value(variable, value)? - variable.offset;
        let high = match (cell.wide, cell.bits) {
            (NARROW, bits) => low + i64::from((bits >> (low - cell.min)).trailing_ones()) - 1,
            (_, 0) => cell.max,
            _ => self.holes(cell).next_hole(low).map_or(cell.max, |hole| cell.max.min(hole - 1)),
        };
        Some((low + variable.offset, high + variable.offset))
    }

    /// The runs of consecutive values left, in ascending order.
    pub(crate) fn ranges(&self, variable: IntVar) -> impl Iterator<Item = (i64, i64)> + '_ {
        std::iter::successors(self.next_range(variable, i64::MIN), move |range| {
            self.next_range(variable, range.1 + 1)
        })
    }

    /// A copy of the values left.
    pub fn domain(&self, variable: IntVar) -> Domain {
        Domain::from_ranges(self.ranges(variable))
    }
}
