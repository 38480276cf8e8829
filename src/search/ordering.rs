//! What the orders of variables and of values mean, for every search that follows one.

use std::cmp::Ordering;

use crate::domain::nth_in;
use crate::run::{Ties, ValueOrder, VariableOrder};

/// A domain larger than this is halved where that keeps the order, since values would be refuted one by one.
const MAX_ENUMERATED: u64 = 1 << 12;

/// What an order may ask about an open variable.
pub(crate) trait Candidate {
    fn size(&self) -> u64;
    fn min(&self) -> i64;
    fn max(&self) -> i64;
    /// The values left, as ascending inclusive ranges.
    fn ranges(&self) -> impl Iterator<Item = (i64, i64)>;
    fn degree(&self) -> f64;
    /// The degree, raised by each conflict (Boussemart et al., 2004).
    fn weight(&self) -> f64;

    /// The second lowest value, or the lowest if it is alone.
    fn second(&self) -> i64 {
        self.ranges().flat_map(|(low, high)| low..=high).nth(1).unwrap_or(self.min())
    }

    /// Where the lower half of its range ends.
    fn middle(&self) -> i64 {
        self.min() + (self.max() - self.min()) / 2
    }

    /// Whether it has too many values to try one by one.
    fn is_large(&self) -> bool {
        self.max().abs_diff(self.min()) > MAX_ENUMERATED && self.size() > MAX_ENUMERATED
    }
}

/// What a search tries first of a variable's values.
pub(crate) enum First {
    Value(i64),
    LowerHalf,
    UpperHalf,
}

/// Twice the point that `order` aims at, as a middle may lie between two values. Nearer values come first, and of two
/// equally near the lower. A search that has no meaning of its own for an order takes the lowest.
pub(super) fn doubled_aim(order: ValueOrder, open: &impl Candidate) -> i64 {
    match order {
        ValueOrder::Max | ValueOrder::UpperHalf => 2 * open.max(),
        ValueOrder::Middle => open.min() + open.max(),
        ValueOrder::Median => 2 * nth_in(open.ranges(), (open.size() - 1) / 2),
        _ => 2 * open.min(),
    }
}

/// What `order` tries first, in a search that takes one decision at a time.
#[inline]
pub(crate) fn first(order: ValueOrder, open: &impl Candidate, random: &mut fastrand::Rng) -> First {
    match order {
        ValueOrder::LowerHalf => First::LowerHalf,
        ValueOrder::UpperHalf => First::UpperHalf,
        ValueOrder::Auto | ValueOrder::Min | ValueOrder::LeastConstraining if open.is_large() => {
            First::LowerHalf
        }
        ValueOrder::Max if open.is_large() => First::UpperHalf,
        ValueOrder::Random => First::Value(nth_in(open.ranges(), random.u64(..open.size()))),
        ValueOrder::Middle => {
            let aim = doubled_aim(order, open);
            let nearest = open.ranges().map(|(low, high)| aim.div_euclid(2).clamp(low, high));
            First::Value(nearest.min_by_key(|value| aim.abs_diff(2 * value)).expect("it has values"))
        }
        _ => First::Value(doubled_aim(order, open) / 2),
    }
}

/// Evaluates `$body` with `$key` as the function whose least value `$order` prefers, in that order's own type.
macro_rules! with_key {
    ($key:ident = $function:expr, $body:expr) => {{
        let $key = $function;
        $body
    }};
    ($order:expr, $candidate:ty, $input:expr, |$key:ident| $body:expr) => {
        match $order {
            VariableOrder::Input => $input,
            VariableOrder::Smallest => with_key!($key = |open: &$candidate| open.size(), $body),
            VariableOrder::Largest => with_key!($key = |open: &$candidate| !open.size(), $body),
            VariableOrder::LowestMin => with_key!($key = |open: &$candidate| open.min(), $body),
            VariableOrder::HighestMax => with_key!($key = |open: &$candidate| -open.max(), $body),
            VariableOrder::Regret => with_key!($key = |open: &$candidate| open.min() - open.second(), $body),
            VariableOrder::Degree => with_key!($key = |open: &$candidate| -open.degree(), $body),
            VariableOrder::Auto | VariableOrder::Weighted => {
                with_key!($key = |open: &$candidate| open.size() as i64 as f64 / open.weight(), $body)
            }
        }
    };
}

/// The first of `candidates` that is best under `order`, and then under each of `ties`.
#[inline(always)]
pub(crate) fn best<C: Candidate>(
    order: VariableOrder,
    ties: &Ties,
    mut candidates: impl Iterator<Item = C>,
) -> Option<C> {
    if ties.is_empty() {
        return with_key!(order, C, candidates.next(), |key| least(candidates, key));
    }
    candidates.min_by(|earlier, later| {
        // In input order the earlier one wins, so no order after that has a say.
        let compare =
            |order| with_key!(order, C, Some(Ordering::Less), |key| key(earlier).partial_cmp(&key(later)));
        let mut verdicts = [order].into_iter().chain(ties.iter()).filter_map(compare);
        verdicts.find(|verdict| verdict.is_ne()).unwrap_or(Ordering::Equal)
    })
}

#[inline(always)]
fn least<C, K: PartialOrd>(candidates: impl Iterator<Item = C>, key: impl Fn(&C) -> K) -> Option<C> {
    let keyed = candidates.map(|candidate| (key(&candidate), candidate));
    keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|best| best.1)
}
