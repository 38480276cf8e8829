//! The values missing from a domain that is too wide for a word.

use fixedbitset::FixedBitSet;

use crate::domain::Domain;

/// The widest domain that gets a bit per value, at 8 KB.
const MAX_BITSET_WIDTH: u64 = 1 << 16;

/// Holes outside a domain's current bounds are stale but harmless: nothing asks about them.
#[derive(Clone)]
pub(super) enum Holes {
    /// Bit `i` stands for `base + i`. The set is allocated at the first hole, which many domains never get.
    Bits { base: i64, width: usize, missing: FixedBitSet },
    /// Inclusive and ascending, with a value between any two, so that a growing hole is skipped in one step.
    Ranges(Vec<(i64, i64)>),
}

impl Holes {
    pub fn of(domain: &Domain, min: i64, max: i64) -> Self {
        if max.abs_diff(min) >= MAX_BITSET_WIDTH {
            return Self::Ranges(domain.gaps().collect());
        }
        let mut holes =
            Self::Bits { base: min, width: (max - min + 1) as usize, missing: FixedBitSet::new() };
        for (low, high) in domain.gaps() {
            holes.insert(low, high);
        }
        holes
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        match self {
            Self::Bits { base, missing, .. } => missing.contains((value - base) as usize),
            Self::Ranges(ranges) => from(ranges, value).first().is_some_and(|range| range.0 <= value),
        }
    }

    /// Adds values of which none is a hole yet.
    #[inline]
    pub fn insert(&mut self, low: i64, high: i64) {
        match self {
            Self::Bits { base, width, missing } => {
                missing.grow(*width);
                if low == high {
                    missing.insert((low - *base) as usize);
                } else {
                    missing.insert_range((low - *base) as usize..(high - *base + 1) as usize);
                }
            }
            Self::Ranges(ranges) => {
                let first = ranges.partition_point(|range| range.1 < low - 1);
                let touching = first..ranges.partition_point(|range| range.0 <= high + 1);
                let joined = ranges[touching.clone()]
                    .iter()
                    .fold((low, high), |all, one| (all.0.min(one.0), all.1.max(one.1)));
                ranges.splice(touching, [joined]);
            }
        }
    }

    /// Undoes an `insert` of the same values.
    pub fn remove(&mut self, low: i64, high: i64) {
        match self {
            Self::Bits { base, missing, .. } if low == high => missing.remove((low - *base) as usize),
            Self::Bits { base, missing, .. } => {
                missing.remove_range((low - *base) as usize..(high - *base + 1) as usize)
            }
            Self::Ranges(ranges) => {
                let at = ranges.partition_point(|range| range.1 < low);
                let sides = [(ranges[at].0, low - 1), (high + 1, ranges[at].1)];
                ranges.splice(at..=at, sides.into_iter().filter(|side| side.0 <= side.1));
            }
        }
    }

    /// How many holes lie in a range whose ends cut no hole in two. There must be a hole somewhere.
    pub fn count(&self, low: i64, high: i64) -> u64 {
        match self {
            Self::Bits { base, missing, .. } => {
                missing.count_ones((low - base) as usize..(high - base + 1) as usize) as u64
            }
            Self::Ranges(ranges) => {
                let inside = from(ranges, low).iter().take_while(|range| range.0 <= high);
                inside.map(|range| range.1.abs_diff(range.0) + 1).sum()
            }
        }
    }

    /// The first value from `value` upwards that is not a hole.
    #[inline]
    pub fn skip_up(&self, value: i64) -> i64 {
        match self {
            Self::Bits { base, missing, .. } => {
                base + next_bit(missing, (value - base) as usize, false).unwrap_or(0) as i64
            }
            Self::Ranges(ranges) => match from(ranges, value).first() {
                Some(&(low, high)) if low <= value => high + 1,
                _ => value,
            },
        }
    }

    /// The first value from `value` downwards that is not a hole.
    pub fn skip_down(&self, mut value: i64) -> i64 {
        while self.contains(value) {
            value = match self {
                Self::Bits { .. } => value - 1,
                Self::Ranges(ranges) => from(ranges, value)[0].0 - 1,
            };
        }
        value
    }

    /// The first hole above `value`, which is not a hole itself.
    pub fn next_hole(&self, value: i64) -> Option<i64> {
        match self {
            Self::Bits { base, missing, .. } => {
                next_bit(missing, (value - base) as usize, true).map(|bit| base + bit as i64)
            }
            Self::Ranges(ranges) => from(ranges, value).first().map(|range| range.0),
        }
    }
}

/// The ranges that end at or after `value`.
fn from(ranges: &[(i64, i64)], value: i64) -> &[(i64, i64)] {
    &ranges[ranges.partition_point(|range| range.1 < value)..]
}

/// The first position from `start` whose bit equals `wanted`.
#[inline]
fn next_bit(set: &FixedBitSet, start: usize, wanted: bool) -> Option<usize> {
    const BITS: usize = usize::BITS as usize;
    let mut relevant = usize::MAX << (start % BITS);
    for (index, &block) in set.as_slice().iter().enumerate().skip(start / BITS) {
        let found = relevant & if wanted { block } else { !block };
        if found != 0 {
            return Some(index * BITS + found.trailing_zeros() as usize);
        }
        relevant = usize::MAX;
    }
    None
}
