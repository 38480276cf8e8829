//! Counts a model's independent components apart, and multiplies their counts.

use fixedbitset::FixedBitSet;

use super::{Engine, Solver};
use crate::compile::{Component, Components};
use crate::model::Phase;
use crate::run::{Decision, Meter, Outcome, Question, Stop};

/// Only this many components inherit phases and symmetries, since each reads the lists of the whole model.
const MAX_HINTED: usize = 32;

struct Product<'a> {
    whole: &'a Solver,
    components: &'a Components,
    projected: FixedBitSet,
    /// Sorted by variable.
    givens: Vec<Decision>,
    /// A number of solutions that the model is known to reach.
    total: u128,
}

impl Solver {
    /// The components, if there are several and the count may be taken apart.
    pub(super) fn components(&self) -> Option<Components> {
        let compiled = &self.compiled;
        // Classes of symmetric solutions do not multiply, a search that can be traced must walk the tree that its trace
        // shows, and a user's own branching knows only the whole model.
        let is_indivisible = compiled.group.is_some()
            || compiled.options.engine == Engine::General
            || compiled.options.propagation.lookahead().is_some()
            || compiled.model.phases.iter().any(|phase| matches!(phase, Phase::Custom(_)))
            || compiled.plan(Question::Count).is_err();
        if is_indivisible {
            return None;
        }
        Components::of(&compiled.model)
    }

    pub(super) fn count_apart(&self, components: &Components, meter: &mut Meter) -> Outcome<u128> {
        log::info!(
            "counting {} components and {} unconstrained variables apart",
            components.constrained.len(),
            components.isolated.count_ones(..)
        );
        let mut givens = self.givens.clone();
        givens.sort_by_key(|given| given.variable);
        let mut product =
            Product { whole: self, components, projected: self.model().projected(), givens, total: 0 };
        let stopped = product.count(meter).err();
        Outcome { value: product.total, stopped, stats: meter.stats(product.total) }
    }

    fn has_solution(&self, meter: &mut Meter) -> Result<bool, Stop> {
        let mut search = self.search(Question::One, meter)?;
        Ok(search.start(&self.givens, meter)? && search.next(meter)?.is_some())
    }
}

impl Product<'_> {
    /// Every factor but the first is shown to be positive before any is counted. So no long count is wasted on a model
    /// without solutions, and from the first factor on the product so far is a lower bound.
    fn count(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let Components { constrained, isolated } = self.components;
        meter.work(1)?;
        if isolated.ones().any(|variable| self.choices(variable) == 0) {
            return Ok(());
        }
        for position in (1..constrained.len()).rev() {
            if !self.solver(position)?.has_solution(meter)? {
                return Ok(());
            }
        }

        let (first, stopped) = if constrained.is_empty() { (1, None) } else { self.factor(0, meter)? };
        self.total = first;
        let engine = meter.engine;
        for variable in isolated.ones() {
            self.multiply(self.choices(variable).into())?;
        }
        if first == 0 || stopped.is_some() {
            return stopped.map_or(Ok(()), Err);
        }
        for position in 1..constrained.len() {
            let (factor, stopped) = self.factor(position, meter)?;
            meter.engine = engine;
            self.multiply(factor.max(1))?;
            stopped.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn multiply(&mut self, factor: u128) -> Result<(), Stop> {
        let product = self.total.checked_mul(factor);
        self.total = product.unwrap_or(u128::MAX);
        product.map(drop).ok_or(Stop::Overflow)
    }

    fn givens_on(&self, variable: usize) -> impl Iterator<Item = &Decision> {
        let first = self.givens.partition_point(|given| given.index() < variable);
        self.givens[first..].iter().take_while(move |given| given.index() == variable)
    }

    /// In how many ways that can be told apart a variable in no constraint can have a value.
    fn choices(&self, variable: usize) -> u64 {
        let declared = self.whole.model().variables.domain(variable).clone();
        let left = self.givens_on(variable).fold(declared, |left, given| left.intersection(&given.allowed()));
        if self.projected[variable] { left.size() } else { left.size().min(1) }
    }

    /// The count of a component, and why it is partial if it is.
    fn factor(&self, position: usize, meter: &mut Meter) -> Result<(u128, Option<Stop>), Stop> {
        let solver = self.solver(position)?;
        if solver.model().projected().is_clear() {
            return Ok(((position > 0 || solver.has_solution(meter)?).into(), None));
        }
        meter.engine = solver.meter(Question::Count).engine;
        let Outcome { value, stopped, .. } = solver.count_whole(meter);
        Ok((value, stopped))
    }

    /// A solver for one component. It is built afresh for each use, so that only one takes memory at a time.
    fn solver(&self, position: usize) -> Result<Solver, Stop> {
        let (component, whole): (&Component, _) =
            (&self.components.constrained[position], self.whole.model());
        let mut model = component.model(whole, &self.projected);
        if position < MAX_HINTED {
            component.inherit_hints(&mut model, whole);
        }
        // Part of a valid model is valid, so only its size can be refused.
        let mut solver = model.solver_with(self.whole.options().clone()).map_err(|_| Stop::TooLarge)?;
        for (&variable, copy) in component.variables.iter().zip(0..) {
            solver.givens.extend(self.givens_on(variable).map(|&given| Decision { variable: copy, ..given }));
        }
        Ok(solver)
    }
}
