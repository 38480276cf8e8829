//! Follows a model's own phases with the kernel's literals.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::learning::kernel::{Kernel, Lit, Term};
use crate::model::{Model, Phase};
use crate::run::{Ties, ValueOrder, VariableOrder};
use crate::search::{Candidate, Orders, best};

/// A wider domain is halved where that keeps the order, since values would be refuted one by one.
const MAX_ENUMERATED: i64 = 1 << 12;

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

    /// The values that are left with their literals, if each value has one.
    fn choices(&self) -> Option<impl DoubleEndedIterator<Item = (i64, Lit)>> {
        let values = &self.kernel.values[self.variable()];
        let left = values.ranges.iter().filter(|within| !self.kernel.trail.is_false(within.lit));
        values.is_listed.then(|| left.map(|within| (within.low + self.view.offset, within.lit)))
    }

    fn is_fixed(&self) -> bool {
        self.min() == self.max()
    }

    fn decision(&self, order: ValueOrder, random: &mut fastrand::Rng) -> Lit {
        let (term, min, max, size) = (Term::from(self.view), self.min(), self.max(), self.size());
        let middle = min + (max - min) / 2;
        let is_halved =
            matches!(order, ValueOrder::LowerHalf | ValueOrder::UpperHalf) || max - min > MAX_ENUMERATED;
        let is_high = matches!(order, ValueOrder::Max | ValueOrder::UpperHalf);
        if let Some(mut choices) =
            self.choices().filter(|_| !(is_halved && self.kernel.is_ordered(self.variable())))
        {
            let choice = match order {
                _ if is_high => choices.next_back(),
                ValueOrder::Middle => choices.min_by_key(|&(value, _)| ((value - min) - (max - value)).abs()),
                ValueOrder::Median => choices.nth((size as usize - 1) / 2),
                ValueOrder::Random => choices.nth(random.u64(..size) as usize),
                _ => choices.next(),
            };
            return choice.expect("it is open").1;
        }
        match order {
            ValueOrder::Random => {
                let is_low = term.at_most(random.i64(min..max));
                if random.bool() { is_low } else { !is_low }
            }
            ValueOrder::Middle | ValueOrder::Median if middle > min => term.at_least(middle),
            _ if is_high => term.at_least(if is_halved { middle + 1 } else { max }),
            _ => term.at_most(if is_halved { middle } else { min }),
        }
    }
}

impl Candidate for Open<'_> {
    fn size(&self) -> u64 {
        self.choices().map_or_else(|| self.max().abs_diff(self.min()) + 1, |choices| choices.count() as u64)
    }

    fn min(&self) -> i64 {
        let listed = self.choices().filter(|_| !self.kernel.is_ordered(self.variable()));
        listed
            .and_then(|mut choices| choices.next())
            .map_or(self.kernel.trail.min(self.view.into()), |first| first.0)
    }

    fn max(&self) -> i64 {
        let listed = self.choices().filter(|_| !self.kernel.is_ordered(self.variable()));
        listed
            .and_then(|mut choices| choices.next_back())
            .map_or(self.kernel.trail.max(self.view.into()), |last| last.0)
    }

    fn second(&self) -> i64 {
        self.choices().and_then(|mut choices| choices.nth(1)).map_or(self.min() + 1, |second| second.0)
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
