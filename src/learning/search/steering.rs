//! Follows a model's own phases with the kernel's literals.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::learning::kernel::{Kernel, Lit, Term};
use crate::model::{Model, Phase};
use crate::run::{Ties, ValueOrder, VariableOrder};
use crate::search::{Candidate, First, Orders, best, first};

/// The phases that say more than activity would.
#[derive(Clone, Default)]
pub(super) struct Steering(Vec<(Arc<[IntVar]>, VariableOrder, ValueOrder)>);

/// Everything before this place is fixed.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    phase: usize,
    first_open: usize,
}

#[derive(Clone, Copy)]
struct Open<'a> {
    view: IntVar,
    kernel: &'a Kernel,
}

impl Open<'_> {
    fn variable(&self) -> usize {
        Term::from(self.view).variable()
    }

    /// The values that are left, if each value has a literal.
    fn listed(&self) -> Option<impl DoubleEndedIterator<Item = i64>> {
        let values = &self.kernel.values[self.variable()];
        let left = values.ranges.iter().filter(|within| !self.kernel.trail.is_false(within.lit));
        values.is_listed.then(|| left.map(|within| within.low + self.view.offset))
    }

    fn is_fixed(&self) -> bool {
        self.min() == self.max()
    }

    fn decision(&self, order: ValueOrder, random: &mut fastrand::Rng) -> Lit {
        let term = Term::from(self.view);
        let values = &self.kernel.values[self.variable()];
        if order == ValueOrder::Random && !values.is_listed {
            let is_low = term.at_most(random.i64(self.min()..self.max()));
            return if random.bool() { is_low } else { !is_low };
        }
        let value = match first(order, self, random) {
            First::LowerHalf if values.is_ordered => return term.at_most(self.middle()),
            First::UpperHalf if values.is_ordered => return !term.at_most(self.middle()),
            First::LowerHalf => self.min(),
            First::UpperHalf => self.max(),
            First::Value(value) => value,
        };
        // Without a literal for the value, a bound leads towards it.
        match values.find(self.view.unshift(value), self.view.unshift(value)) {
            Some(lit) if values.is_listed => lit,
            _ if value == self.min() => term.at_most(value),
            _ => term.at_least(value),
        }
    }
}

impl Candidate for Open<'_> {
    fn size(&self) -> u64 {
        self.listed().map_or_else(|| self.max().abs_diff(self.min()) + 1, |listed| listed.count() as u64)
    }

    fn min(&self) -> i64 {
        if self.kernel.is_ordered(self.variable()) {
            return self.kernel.trail.min(self.view.into());
        }
        self.listed().and_then(|mut listed| listed.next()).expect("it has a value")
    }

    fn max(&self) -> i64 {
        if self.kernel.is_ordered(self.variable()) {
            return self.kernel.trail.max(self.view.into());
        }
        self.listed().and_then(|mut listed| listed.next_back()).expect("it has a value")
    }

    fn ranges(&self) -> impl Iterator<Item = (i64, i64)> {
        let whole = self.listed().is_none().then(|| (self.min(), self.max()));
        self.listed().into_iter().flatten().map(|value| (value, value)).chain(whole)
    }

    fn degree(&self) -> f64 {
        1.0
    }

    fn weight(&self) -> f64 {
        1.0
    }
}

impl Steering {
    pub fn of(model: &Model) -> Self {
        let steers = |phase: &Phase| match phase {
            Phase::Ordered(_, VariableOrder::Auto, _) | Phase::Custom(_) => None,
            Phase::Ordered(views, variable, value) => Some((Arc::clone(views), *variable, *value)),
        };
        Self(model.phases.iter().filter_map(steers).collect())
    }

    /// Takes the first `variables` in these orders.
    pub fn in_orders(variables: usize, orders: Orders) -> Self {
        Self(vec![((0..variables).map(IntVar::at).collect(), orders.variable, orders.value)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn decide(&self, place: &mut Place, kernel: &mut Kernel, random: &mut fastrand::Rng) -> Option<Lit> {
        while let Some((views, variable, value)) = self.0.get(place.phase) {
            let rest = views[place.first_open..].iter().map(|&view| Open { view, kernel });
            if let Some(skipped) = rest.clone().position(|open| !open.is_fixed()) {
                place.first_open += skipped;
                let chosen =
                    best(*variable, &Ties::NONE, rest.skip(skipped).filter(|open| !open.is_fixed()))?;
                let decision = chosen.decision(*value, random);
                let looked_at =
                    if *variable == VariableOrder::Input { 1 } else { views.len() - place.first_open };
                let each = 4 + kernel.values[chosen.variable()].ranges.len();
                kernel.ticks += ((skipped + looked_at) * each) as u64;
                return Some(decision);
            }
            *place = Place { phase: place.phase + 1, first_open: 0 };
        }
        None
    }
}
