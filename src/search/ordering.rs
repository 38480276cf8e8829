//! What the variable orders mean, for the general engine and the textbook strategies alike.

use std::cmp::Ordering;

use crate::run::{Ties, VariableOrder};

/// What an order may ask about an open variable.
pub(crate) trait Candidate {
    fn size(&self) -> u64;
    fn min(&self) -> i64;
    fn max(&self) -> i64;
    /// The second lowest value, or the lowest if it is alone.
    fn second(&self) -> i64;
    fn degree(&self) -> f64;
    /// The degree, raised by each conflict (Boussemart et al., 2004).
    fn weight(&self) -> f64;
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
