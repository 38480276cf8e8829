//! Inequalities that follow from the model and are applied once, at one node. Each is kept while it is a reason.

use super::linear::Inequality;
use super::{Kernel, Lit, Reason, Row};
use crate::propagation::Conflict;

impl Kernel {
    /// Sets the bounds that a row implies now, and tells whether there are any. Its terms are different variables, with
    /// positive weights and no offsets.
    pub fn apply_lemma(&mut self, row: &Row) -> Result<bool, Conflict> {
        let trail = &mut self.trail;
        let (mut slack, mut widest) = (row.bound, 0);
        for &(weight, term) in &row.terms {
            slack -= i128::from(weight) * i128::from(trail.min(term));
            widest = widest.max(i128::from(weight) * i128::from(trail.max(term) - trail.min(term)));
        }
        self.ticks += row.terms.len() as u64;
        if slack >= widest {
            return Ok(false);
        }
        self.ticks += 8 * row.terms.len() as u64;
        let lemma = Inequality::lemma(row, trail);
        let reason = Reason::Lemma(self.lemmas.len() as u32);
        self.lemmas.push((lemma, trail.level()));
        if slack < 0 {
            trail.raise(Lit::FALSE, reason)?;
        }
        self.lemmas[self.lemmas.len() - 1].0.bound_terms(slack, reason, trail, &mut self.ticks)?;
        Ok(true)
    }
}
