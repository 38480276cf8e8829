//! Puts a count together from the counts of its parts.

use std::sync::Arc;

use super::Step;
use crate::compile::Components;
use crate::domain::Domain;
use crate::model::Model;
use crate::run::{Advance, Count, Decision, Meter, Question, Stop};
use crate::solver::compiled::Compiled;
use crate::solver::options::SearchOptions;
use crate::solver::plan::{Plan, TURN};
use crate::solver::{Engine, Solver};

/// Only this many components inherit phases and symmetries, since each reads the lists of the whole model.
const MAX_HINTED: usize = 32;

/// A count; or a lower bound, with what stopped it.
pub(crate) type Counted = (Count, Option<Stop>);

/// Counts, or estimates, by a plan that has no parts.
type CountWhole<'a> = &'a mut dyn FnMut(&Solver, &Plan, &mut Meter) -> Counted;

fn nothing(stop: Stop) -> Counted {
    (Count::default(), Some(stop))
}

impl Solver {
    /// Runs a plan that has no parts to its end, or until it has found `enough`.
    pub(in crate::solver) fn count_whole(
        &self,
        plan: &Plan,
        enough: Option<u128>,
        meter: &mut Meter,
    ) -> Counted {
        let mut execution = match self.execute(plan, Question::Count, meter) {
            Ok(execution) => execution,
            Err(stop) => return nothing(stop),
        };
        let turn = if enough.is_some() { TURN } else { u64::MAX };
        loop {
            match meter.with_turn(turn, |meter| execution.advance(meter)) {
                Ok(Step::Paused) if enough.is_none_or(|enough| execution.found() < enough) => {}
                end => return (execution.found(), end.err()),
            }
        }
    }

    pub(crate) fn count_by(&self, count_whole: CountWhole, meter: &mut Meter) -> Counted {
        let plan = match self.plan_for(Question::Count, meter) {
            Ok(plan) => plan,
            Err(stop) => return nothing(stop),
        };
        match &*plan {
            Plan::Rewritten { compiled, .. } => self.on(compiled).count_by(count_whole, meter),
            Plan::Burnside(fixed) => self.mean(fixed, count_whole, meter),
            Plan::Product(components) => {
                let mut factors = Factors::default();
                let stopped =
                    self.with_sorted_givens().multiply(components, &mut factors, count_whole, meter).err();
                (factors.product(), stopped)
            }
            whole => count_whole(self, whole, meter),
        }
    }

    /// A solver for the solutions that a symmetry fixes. Any engine may take them.
    pub(in crate::solver) fn of_fixed(&self, fixed: &Model) -> Result<Self, Stop> {
        let options = SearchOptions { up_to_symmetry: false, engine: Engine::Auto, ..self.compiled.options };
        Ok(self.on(&Arc::new(Compiled::derived(fixed.clone(), options)?)))
    }

    fn mean(&self, fixed: &[Model], count_whole: CountWhole, meter: &mut Meter) -> Counted {
        let mut total = Count::default();
        let mut engine = None;
        for model in fixed {
            let (count, stopped) =
                self.of_fixed(model).map_or_else(nothing, |solver| solver.count_by(count_whole, meter));
            total += &count;
            meter.engine = engine.get_or_insert(meter.engine);
            if stopped.is_some() || total == 0 {
                return (total.div_ceil(fixed.len()), stopped);
            }
        }
        (total.div_ceil(fixed.len()), None)
    }

    pub(in crate::solver) fn with_sorted_givens(&self) -> Self {
        let mut givens = self.givens.to_vec();
        givens.sort_by_key(|given| given.variable);
        Self { givens: givens.into(), ..self.clone() }
    }

    /// The givens must be sorted.
    fn givens_on(&self, variable: usize) -> impl Iterator<Item = &Decision> {
        let first = self.givens.partition_point(|given| given.index() < variable);
        self.givens[first..].iter().take_while(move |given| given.index() == variable)
    }

    /// A solver for one component, from one with sorted givens. It is built afresh for each use, so that only one takes
    /// memory at a time.
    pub(in crate::solver) fn component(
        &self,
        components: &Components,
        position: usize,
    ) -> Result<Self, Stop> {
        let component = &components.constrained[position];
        let mut model = component.model(self.model(), &components.projected);
        if position < MAX_HINTED {
            component.inherit_hints(&mut model, self.model());
        }
        let on_copy = |(&variable, copy): (&usize, u32)| {
            self.givens_on(variable).map(move |&given| Decision { variable: copy, ..given })
        };
        let givens = component.variables.iter().zip(0..).flat_map(on_copy).collect();
        Ok(Self { givens, ..self.on(&Arc::new(Compiled::derived(model, self.compiled.options)?)) })
    }

    /// Every factor but the first is shown to be positive before any is counted. So no long count is wasted on a model
    /// without solutions, and from the first factor on the product so far is a lower bound.
    fn multiply(
        &self,
        components: &Components,
        factors: &mut Factors,
        count_whole: CountWhole,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Components { constrained, isolated, projected } = components;
        // In how many ways that can be told apart a variable in no constraint can have a value.
        let choices = |variable: usize| {
            let left = self.values_left(variable);
            u128::from(if projected[variable] { left.size() } else { left.size().min(1) })
        };
        if !self.may_have_solutions_beside_largest(components, meter)? {
            return Ok(());
        }
        let (largest, stopped) =
            match constrained.first().map(|_| self.component(components, 0)).transpose()? {
                None => (1.into(), None),
                Some(part) if part.model().projected().is_clear() => {
                    (u128::from(part.may_have_solution(meter)?).into(), None)
                }
                Some(part) => part.count_by(count_whole, meter),
            };
        if largest == 0 {
            return stopped.map_or(Ok(()), Err);
        }
        factors.push(largest)?;
        isolated.ones().try_for_each(|variable| factors.push(choices(variable).into()))?;
        stopped.map_or(Ok(()), Err)?;
        let engine = meter.engine;
        for position in 1..constrained.len() {
            let part = self.component(components, position)?;
            if !part.model().projected().is_clear() {
                let (factor, stopped) = part.count_by(count_whole, meter);
                meter.engine = engine;
                // Stopped before its first solution, it is still known to have one.
                factors.push(if stopped.is_some() { factor.max(1.into()) } else { factor })?;
                stopped.map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    /// The values that the givens, which must be sorted, leave a variable.
    pub(super) fn values_left(&self, variable: usize) -> Domain {
        let declared = self.model().variables.domain(variable).clone();
        self.givens_on(variable).fold(declared, |left, given| left.intersection(&given.allowed()))
    }

    pub(super) fn may_have_solutions_beside_largest(
        &self,
        components: &Components,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        meter.work(1)?;
        if components.isolated.ones().any(|variable| self.values_left(variable).is_empty()) {
            return Ok(false);
        }
        for position in (1..components.constrained.len()).rev() {
            if !self.component(components, position)?.may_have_solution(meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether there is a solution. It is taken that there is if the meter's turn ends first, as in an estimate.
    fn may_have_solution(&self, meter: &mut Meter) -> Result<bool, Stop> {
        let mut search = self.search(self.compiled.leaf(Question::One)?, meter)?;
        Ok(search.start(&self.givens, meter)? && search.advance(meter)? != Advance::Exhausted)
    }
}

/// A product as factors of falling length. Multiplying only numbers of like length keeps a long product quick.
#[derive(Default)]
pub(super) struct Factors(Vec<Count>);

impl Factors {
    pub fn push(&mut self, mut factor: Count) -> Result<(), Stop> {
        if self.0.iter().map(Count::bits).sum::<u64>() + factor.bits() > Count::MAX_BITS {
            return Err(Stop::Overflow);
        }
        while let Some(shorter) = self.0.pop_if(|last| last.bits() <= 2 * factor.bits()) {
            factor = factor * shorter;
        }
        self.0.push(factor);
        Ok(())
    }

    /// With no factor yet, nothing is known but that the count is at least 0.
    pub fn product(self) -> Count {
        self.0.into_iter().rev().reduce(|product, factor| product * factor).unwrap_or_default()
    }
}
