//! Whether some of a model's rules have a solution.

use std::sync::Arc;

use super::{Rule, with_switches, without_rules};
use crate::domain::BoolVar;
use crate::model::Model;
use crate::run::{Advance, Decision, Meter, Search, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;

/// The steps that each of two searches gets before the other has its turn.
const TURN: u64 = 1 << 16;

/// A solution, if there is one.
type Verdict = Option<Vec<i64>>;

/// Solves one part of a model's rules after another.
pub(super) struct Parts<'a> {
    model: &'a Model,
    rules: &'a [Rule],
    /// A solver in which each rule holds only if its switch is on, so that what it learns serves every part. It is
    /// built for the first part that is hard, unless a rule would overflow when it may be false.
    switched: Option<Option<(Solver, Vec<BoolVar>)>>,
}

impl<'a> Parts<'a> {
    pub fn new(model: &'a Model, rules: &'a [Rule]) -> Self {
        Self { model, rules, switched: None }
    }

    fn with_switches(&self) -> Option<(Solver, Vec<BoolVar>)> {
        let (model, switches) = with_switches(self.model, self.rules);
        model.validate().ok()?;
        Some((Solver::derived(model).ok()?, switches))
    }

    /// The part by itself propagates more strongly than it does under switches, so the two take turns.
    pub fn solve(&mut self, part: &[usize], meter: &mut Meter) -> Result<Verdict, Stop> {
        let mut model = without_rules(self.model);
        for constraint in part.iter().flat_map(|&rule| &self.rules[rule].constraints) {
            model.require(constraint.clone());
        }
        let solver = Solver::derived(model)?;
        let mut alone = solver.unfiltered(&Arc::new(Leaf::for_one_probe(&solver.compiled)), meter)?;
        alone.start(&[], meter)?;
        let mut switched = None;
        loop {
            if let Some(verdict) = take_turn(&mut *alone, meter)? {
                return Ok(verdict);
            }
            if self.switched.is_none() {
                self.switched = Some(self.with_switches());
            }
            let Some(Some((solver, switches))) = &self.switched else { continue };
            let search = match &mut switched {
                Some(search) => search,
                None => {
                    let is_on = |rule: usize| part.binary_search(&rule).is_ok().into();
                    let settings = switches
                        .iter()
                        .enumerate()
                        .map(|(rule, switch)| Decision::equal(switch.variable(), is_on(rule)));
                    let search = switched.insert(solver.unfiltered(&Arc::new(Leaf::for_switches()), meter)?);
                    search.start(&settings.collect::<Vec<_>>(), meter)?;
                    search
                }
            };
            match take_turn(&mut **search, meter) {
                Ok(Some(verdict)) => return Ok(verdict),
                Err(Stop::TooLarge) => self.switched = Some(None),
                other => _ = other?,
            }
        }
    }
}

/// The verdict, if one more turn gives it.
fn take_turn(search: &mut dyn Search, meter: &mut Meter) -> Result<Option<Verdict>, Stop> {
    let advance = meter.with_turn(TURN, |meter| search.advance(meter))?;
    Ok((advance != Advance::Paused)
        .then(|| (advance == Advance::Solution).then(|| search.solution().to_vec())))
}
