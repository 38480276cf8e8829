//! A set of integers as a sorted list of ranges.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::{Integer, saturate};

/// A set of integers: the values that a variable may take.
///
/// Ranges, arrays, slices and vectors of any integer type convert into one, and iterators collect into one.
///
/// ```
/// use ferz::Domain;
///
/// assert_eq!(Domain::from(1..4), Domain::from([3, 1, 2]));
/// assert_eq!(Domain::from([1, 2, 3, 7]).to_string(), "{1..3, 7}");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Domain {
    /// Inclusive and ascending, with a gap between any two.
    ranges: SmallVec<[(i64, i64); 1]>,
}

impl Domain {
    /// The union of inclusive ranges, given in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut ranges: SmallVec<[(i64, i64); 1]> =
            ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        ranges.shrink_to_fit();
        Self { ranges }
    }

    /// The values as inclusive ranges: ascending, with a gap between any two.
    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.ranges
    }

    /// The smallest and the largest value, unless the set is empty.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.ranges.first()?.0, self.ranges.last()?.1))
    }

    /// How many values there are, saturating for the set of every `i64`.
    pub fn size(&self) -> u64 {
        self.ranges
            .iter()
            .fold(0, |size: u64, &(low, high)| size.saturating_add(high.abs_diff(low)).saturating_add(1))
    }

    /// Whether there is no value.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Whether `value` is in the set.
    pub fn contains(&self, value: i64) -> bool {
        let position = self.ranges.partition_point(|&(_, high)| high < value);
        self.ranges.get(position).is_some_and(|&(low, _)| low <= value)
    }

    /// The value, if there is just one.
    pub(crate) fn single(&self) -> Option<i64> {
        self.bounds().filter(|(min, max)| min == max).map(|bounds| bounds.0)
    }

    /// The values in ascending order.
    pub fn values(&self) -> impl Iterator<Item = i64> + '_ {
        self.ranges.iter().flat_map(|&(low, high)| low..=high)
    }

    /// The value with `rank` smaller ones, for a rank below the size.
    pub(crate) fn nth(&self, rank: u64) -> i64 {
        nth_in(self.ranges.iter().copied(), rank)
    }

    /// The ranges that are missing between the bounds.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.ranges.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1))
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let overlaps = self.ranges.iter().flat_map(|&(low, high)| {
            let first = other.ranges.partition_point(|range| range.1 < low);
            let overlapping = other.ranges[first..].iter().take_while(move |range| range.0 <= high);
            overlapping.map(move |range| (range.0.max(low), range.1.min(high)))
        });
        Self::from_ranges(overlaps)
    }

    /// The same with one more value.
    pub(crate) fn with(&self, value: i64) -> Self {
        Self::from_ranges(self.ranges.iter().copied().chain([(value, value)]))
    }

    /// Whether `other` has every one of its values.
    pub(crate) fn is_within(&self, other: &Self) -> bool {
        let covering = |low| other.ranges.get(other.ranges.partition_point(|range| range.1 < low));
        self.ranges
            .iter()
            .all(|&(low, high)| covering(low).is_some_and(|range| range.0 <= low && high <= range.1))
    }

    /// Every other `i64`.
    pub(crate) fn complement(&self) -> Self {
        let Some((min, max)) = self.bounds() else { return Self::from(i64::MIN..=i64::MAX) };
        let below = min.checked_sub(1).map(|high| (i64::MIN, high));
        let above = max.checked_add(1).map(|low| (low, i64::MAX));
        Self::from_ranges(self.gaps().chain(below).chain(above))
    }

    /// The values from `low` to `high`, which may lie outside `i64`.
    fn between(low: i128, high: i128) -> Self {
        Self::from_ranges((low <= high).then(|| (saturate(low), saturate(high))))
    }
}

/// The value of ascending `ranges` with `rank` smaller ones, for a rank below their size.
pub(crate) fn nth_in(ranges: impl Iterator<Item = (i64, i64)>, mut rank: u64) -> i64 {
    for (low, high) in ranges {
        match rank.checked_sub(high.abs_diff(low) + 1) {
            Some(beyond) => rank = beyond,
            None => return low + rank as i64,
        }
    }
    unreachable!("the rank is below the size")
}

impl<T: Integer> From<Range<T>> for Domain {
    fn from(range: Range<T>) -> Self {
        Self::between(range.start.widen(), range.end.widen() - 1)
    }
}

impl<T: Integer> From<RangeInclusive<T>> for Domain {
    fn from(range: RangeInclusive<T>) -> Self {
        Self::between(range.start().widen(), range.end().widen())
    }
}

impl<T: Integer> FromIterator<T> for Domain {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::from_ranges(values.into_iter().map(|value| saturate(value.widen())).map(|value| (value, value)))
    }
}

impl<T: Integer, const N: usize> From<[T; N]> for Domain {
    fn from(values: [T; N]) -> Self {
        values.into_iter().collect()
    }
}

impl<T: Integer> From<&[T]> for Domain {
    fn from(values: &[T]) -> Self {
        values.iter().copied().collect()
    }
}

impl<T: Integer> From<Vec<T>> for Domain {
    fn from(values: Vec<T>) -> Self {
        values.into_iter().collect()
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |&(low, high): &(i64, i64)| match high.abs_diff(low) {
            0 => low.to_string(),
            1 => format!("{low}, {high}"),
            _ => format!("{low}..{high}"),
        };
        write!(formatter, "{{{}}}", self.ranges.iter().map(range).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn behaves_like_a_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut draw = || (0..random.usize(..12)).map(|_| random.i64(-8..8)).collect::<BTreeSet<_>>();
            let (left, right) = (draw(), draw());
            let domain = |set: &BTreeSet<i64>| set.iter().copied().collect::<Domain>();
            assert!(domain(&left).values().eq(left.iter().copied()));
            assert_eq!(domain(&left).size(), left.len() as u64);
            assert_eq!(domain(&left).intersection(&domain(&right)), domain(&(&left & &right)));
            assert_eq!(domain(&left).intersection(&domain(&right).complement()), domain(&(&left - &right)));
            assert_eq!(domain(&left).is_within(&domain(&right)), left.is_subset(&right));
            assert!((-9..9).all(|value| domain(&left).contains(value) == left.contains(&value)));
        }
    }
}
