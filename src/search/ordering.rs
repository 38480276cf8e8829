//! What the variable orders mean, for the general engine and the textbook strategies alike.

use crate::run::VariableOrder;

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

/// The first of `candidates` that is best under `order`.
#[inline(always)]
pub(crate) fn best<C: Candidate>(order: VariableOrder, mut candidates: impl Iterator<Item = C>) -> Option<C> {
    match order {
        VariableOrder::Input => candidates.next(),
        VariableOrder::Smallest => least(candidates, C::size),
        VariableOrder::Largest => least(candidates, |candidate| !candidate.size()),
        VariableOrder::LowestMin => least(candidates, C::min),
        VariableOrder::HighestMax => least(candidates, |candidate| -candidate.max()),
        VariableOrder::Regret => least(candidates, |candidate| candidate.min() - candidate.second()),
        VariableOrder::Degree => least(candidates, |candidate| -candidate.degree()),
        VariableOrder::Auto | VariableOrder::Weighted => {
            least(candidates, |candidate| candidate.size() as i64 as f64 / candidate.weight())
        }
    }
}

#[inline(always)]
fn least<C, K: PartialOrd>(candidates: impl Iterator<Item = C>, key: impl Fn(&C) -> K) -> Option<C> {
    let keyed = candidates.map(|candidate| (key(&candidate), candidate));
    keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|best| best.1)
}
