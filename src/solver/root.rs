//! The root of the general engine's searches: the model's constraints, propagated once for them all.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Propagation;
use super::compiled::{Compiled, build_once};
use crate::compile::{Posted, post};
use crate::domain::IntVar;
use crate::learning::{Learner, Role};
use crate::run::{Advance, Cause, Meter, Observer, Search, Stop};
use crate::search::propagate_watched;

/// A copy of the root nearly doubles the memory of a search. So a model with more variables and constraints than this
/// keeps one only once a second search has needed it.
const MAX_SMALL_ITEMS: u64 = 10_000;

#[derive(Default)]
pub(super) struct Root {
    /// `None` if propagation found a conflict.
    kept: OnceLock<Option<Posted>>,
    was_needed: AtomicBool,
}

impl Compiled {
    /// The constraints at `positions`, propagated. Under an observer that is done afresh, so that it is seen.
    pub(super) fn root<O: Observer>(
        &self,
        root: &Root,
        positions: impl Iterator<Item = usize>,
        optimising: bool,
        observer: &mut O,
        meter: &mut Meter,
    ) -> Result<Option<Posted>, Stop> {
        let build = || {
            let strongest = self.options.propagation == Propagation::Domain;
            let Some(mut posted) = post(&self.model, positions, strongest, optimising) else {
                observer.fail(Cause::default(), None);
                return Ok(None);
            };
            let variables = self.model.variables.len();
            let budget = if O::ACTIVE { u64::MAX } else { self.facts.propagation_budget() };
            let mut settled = meter.with_budget(budget, |meter| {
                propagate_watched(&mut posted.space, variables, observer, meter)
            });
            if settled == Err(Stop::GaveUp) {
                if !self.leap(&mut posted, meter)? {
                    return Ok(None);
                }
                settled = propagate_watched(&mut posted.space, variables, observer, meter);
            }
            Ok(settled?.is_ok().then_some(posted))
        };
        let is_kept =
            !O::ACTIVE && (self.facts.items <= MAX_SMALL_ITEMS || root.was_needed.swap(true, Relaxed));
        if is_kept { build_once(&root.kept, build).cloned() } else { build() }
    }

    /// Gives a space whose bounds are creeping those that a short learning search reaches. `false` is a conflict.
    fn leap(&self, posted: &mut Posted, meter: &mut Meter) -> Result<bool, Stop> {
        let encoded = match self.encoded(false, meter) {
            Ok(Some(encoded)) => encoded,
            Ok(None) => return Ok(false),
            Err(Stop::TooLarge) => return Ok(true),
            Err(stop) => return Err(stop),
        };
        let mut learner = Learner::new(encoded, &self.model, Role::Free, 0)?;
        match meter.with_budget(self.facts.propagation_budget(), |meter| learner.advance(meter)) {
            Ok(Advance::Exhausted) => return Ok(false),
            Ok(_) | Err(Stop::GaveUp | Stop::TooLarge) => {}
            Err(stop) => return Err(stop),
        }
        let store = &mut posted.space.store;
        Ok((0..self.model.variables.len())
            .all(|index| store.intersect(IntVar::at(index), &encoded.domain(index)).is_ok()))
    }
}
