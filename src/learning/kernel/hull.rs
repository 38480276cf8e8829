//! A result is at most the greatest of the alternatives that are still possible.
//!
//! Clauses and edges say that one alternative is chosen and bounds the result. This adds what holds before the
//! choice, for a maximum or an element. A call is linear, and takes constant time while its support lasts.

use super::{Lit, Reason, Term, Trail};
use crate::propagation::Conflict;

/// A result that has fallen this often at one level is creeping, and the choice will settle that sooner.
const MAX_STREAK: u32 = 64;

#[derive(Clone)]
pub(super) struct Hull {
    pub result: Term,
    /// Each alternative's being chosen, and its value.
    pub alternatives: Box<[(Lit, Term)]>,
    /// The alternative that was greatest at the last call.
    pub support: usize,
}

impl Hull {
    pub fn propagate(&mut self, id: u32, trail: &mut Trail, ticks: &mut u64) -> Result<(), Conflict> {
        let (ceiling, (chosen, term)) = (trail.max(self.result), self.alternatives[self.support]);
        if (trail.max(term) >= ceiling && !trail.is_false(chosen))
            || trail.streak(self.result.side ^ 1) > MAX_STREAK
        {
            return Ok(());
        }
        let mut greatest = trail.min(self.result) - 1;
        for (position, &(chosen, term)) in self.alternatives.iter().enumerate() {
            *ticks += 1;
            if !trail.is_false(chosen) && trail.max(term) > greatest {
                (greatest, self.support) = (trail.max(term), position);
                if greatest >= ceiling {
                    return Ok(());
                }
            }
        }
        trail.set(self.result.at_most(greatest), Reason::Hull(id))
    }

    pub fn explain(&self, lit: Lit, trail: &Trail, end: u32, because: &mut Vec<Lit>) {
        let ceiling = self.result.offset - lit.bound;
        for &(chosen, term) in &self.alternatives {
            let is_low = term.at_most(ceiling);
            let by_value = trail.held_before(is_low, end) && !trail.holds_at_root(!chosen);
            because.push(if by_value { is_low } else { !chosen });
        }
    }
}
