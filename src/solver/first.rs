//! One solution. On a large model of a simple shape, local and complete search take turns.
//!
//! Local search goes first, and usually ends the matter before the general engine has been built. Each turn is longer
//! than the last, so the pair costs a small multiple of whichever is better.

use super::{Engine, Propagation, Solver};
use crate::error::{Error, ErrorKind};
use crate::local::{MinConflicts, Patience};
use crate::model::Solution;
use crate::run::{Meter, Outcome, Search, Stop};
use crate::search::{Orders, Question};

/// A model with fewer variables is left to complete search.
const MIN_VARIABLES: usize = 32;
/// The general engine's first turn is this many nodes, and two for each variable.
const FIRST_TURN: u64 = 20_000;
/// Where a complete search would not fit, propagation alone is tried if the variables, times one more than the number
/// of fixed ones, are at most this many.
const MAX_PROPAGATED: usize = 4_000_000;

impl Solver {
    /// One solution, if there is any. On a large model it may come from local search, and so need not be the first of
    /// [`any_solutions`](Self::any_solutions).
    pub fn first(&self) -> Outcome<Option<Solution>> {
        let compiled = &self.compiled;
        let mut meter = compiled.meter(Question::Any);
        meter.whole_tree = true;
        let result = self.first_values(&mut meter);
        let (stopped, values) = (result.as_ref().err().copied(), result.ok().flatten());
        debug_assert!(
            values.iter().all(|values| compiled.accepts(&self.givens, values)),
            "{values:?} is no solution"
        );
        let stats = meter.stats(values.is_some().into());
        Outcome {
            value: values.map(|values| Solution::new(&compiled.model.variables, values)),
            stopped,
            stats,
        }
    }

    fn first_values(&self, meter: &mut Meter) -> Result<Option<Box<[i64]>>, Stop> {
        if self.leaves_choice_open() {
            let mut local = MinConflicts::new(self.model(), self.compiled.options.seed, Patience::BRIEF);
            local.start(&self.givens, meter)?;
            let fits = self.compiled.check_size().is_ok();
            if !fits && local.is_contradictory() {
                return Ok(None);
            } else if !fits {
                return self.without_complete_search(local, meter);
            } else if local.is_incremental() {
                return self.take_turns(local, meter);
            }
        }
        let mut search = self.search(Question::Any, meter)?;
        self.first_of(&mut *search, meter)
    }

    /// Whether [`first`](Self::first) can do without a complete search.
    #[cfg(feature = "cli")]
    pub(crate) fn may_search_locally(&self) -> bool {
        self.compiled.options.engine == Engine::Local || self.leaves_choice_open()
    }

    /// Why there can be no complete search, if so.
    pub(crate) fn check_complete(&self) -> Result<(), Error> {
        if self.compiled.options.engine == Engine::Local {
            let reason =
                "the local engine only finds one solution: it cannot count, list or prove uniqueness";
            return Err(Error::new(ErrorKind::Unsupported, reason));
        }
        self.compiled.check_size()
    }

    fn leaves_choice_open(&self) -> bool {
        let (compiled, options) = (&self.compiled, &self.compiled.options);
        (options.engine, options.propagation, options.orders)
            == (Engine::Auto, Propagation::Auto, Orders::default())
            && compiled.model.variables.len() >= MIN_VARIABLES
            && compiled.model.phases.is_empty()
            && compiled.group.is_none()
            && !compiled.is_packed(Question::Any)
    }

    fn first_of(&self, search: &mut dyn Search, meter: &mut Meter) -> Result<Option<Box<[i64]>>, Stop> {
        search.start(&self.givens, meter)?;
        Ok(search.next(meter)?.map(Box::from))
    }

    fn take_turns(&self, mut local: MinConflicts, meter: &mut Meter) -> Result<Option<Box<[i64]>>, Stop> {
        let (mut general, mut nodes) = (None, FIRST_TURN + 2 * self.model().variables.len() as u64);
        loop {
            if let Some(values) = local_turn(&mut local, meter)? {
                return Ok(Some(values));
            }
            meter.engine = "general";
            let general = match &mut general {
                Some(general) => general,
                None => general.insert(self.search(Question::Any, meter)?),
            };
            if let Some(answer) = meter.with_budget(nodes, |meter| self.first_of(&mut **general, meter))? {
                return Ok(answer);
            }
            (local.patience, nodes) = (local.patience.times(4), nodes.saturating_mul(4));
        }
    }

    fn without_complete_search(
        &self,
        mut local: MinConflicts,
        meter: &mut Meter,
    ) -> Result<Option<Box<[i64]>>, Stop> {
        if let Some(values) = local_turn(&mut local, meter)? {
            return Ok(Some(values));
        }
        if self.model().variables.len().saturating_mul(local.fixed_count() + 1) <= MAX_PROPAGATED {
            meter.engine = "general";
            if !self.compiled.general(Question::Any, 0, meter)?.start(&self.givens, meter)? {
                return Ok(None);
            }
        }
        local.patience = self.compiled.options.patience();
        local_turn(&mut local, meter)?.map(Some).ok_or(Stop::GaveUp)
    }
}

/// A solution, or `None` if local search runs out of patience.
fn local_turn(local: &mut MinConflicts, meter: &mut Meter) -> Result<Option<Box<[i64]>>, Stop> {
    meter.engine = "local";
    match local.next(meter) {
        Err(Stop::GaveUp) => Ok(None),
        result => Ok(result?.map(Box::from)),
    }
}
