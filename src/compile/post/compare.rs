//! Comparisons, as a weighted sum against zero. The shape of the sum picks the propagator.

use super::{Guards, Poster, Reification};
use crate::compile::{LinearForm, MAX_COMBINED, Sum, sets_with_sum};
use crate::domain::{Domain, IntVar, MAX_VALUE, ones, saturate};
use crate::model::{Expr, Operation, Relation};
use crate::propagation::{Form, Strength};
use crate::propagators::all_different::word_base;
use crate::propagators::compare::{AtMost, Equal};
use crate::propagators::linear::{Combination, Linear, LinearSupports, Plus, PlusByValue};

/// A sum looks at all its terms when one changes, so one of more than `LONG_SUM` is cut into parts of `PART`.
const LONG_SUM: usize = 1024;
const PART: usize = 128;
/// An equation with more combinations of values than this is learned from by its bounds alone.
const MAX_SUPPORTS: u64 = 1 << 12;

impl Poster<'_> {
    /// Adds `weight × term` to `sum`.
    pub(super) fn gather(&mut self, sum: &mut LinearForm, weight: i128, term: &Expr, guards: &mut Guards) {
        sum.add(weight, term, &mut |sum, weight, operand| match (operand.as_view(), operand.operation()) {
            // A compared view may pass the limit on values, which its variable never does.
            (Some(view), _) if self.variables.view_bounds(view).is_err() => {
                sum.constant += weight * i128::from(view.offset);
                sum.terms.push((weight, IntVar { offset: 0, ..view }));
            }
            (_, Some(Operation::Truth(condition))) => {
                let flag = self.flag(condition);
                sum.constant += if flag.negated { weight } else { 0 };
                sum.terms.push((if flag.negated { -weight } else { weight }, flag.variable()));
            }
            _ => sum.terms.push((weight, self.view(operand, guards))),
        });
    }

    pub(super) fn reify_linear(&mut self, mut sum: LinearForm, relation: Relation, mode: Reification) {
        sum.normalise(|view| self.builder.store().value(view));
        // From here on the condition is `terms = bound`, or else `terms ≤ bound`.
        let equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let mode = if relation == Relation::NotEqual { mode.negated() } else { mode };
        let bound = -sum.constant - i128::from(relation == Relation::Less);
        let mut terms = sum.terms;
        let divisor = terms.iter().fold(0, |divisor, term| num_integer::gcd(divisor, term.0));
        if divisor == 0 || (equality && bound % divisor != 0) {
            return self.reify_truth(divisor == 0 && if equality { bound == 0 } else { bound >= 0 }, mode);
        }
        for term in terms.iter_mut() {
            term.0 /= divisor;
        }
        let bound = bound.div_euclid(divisor);

        if let [(weight, view)] = terms[..] {
            let value = saturate(bound * weight);
            let set = match (equality, weight) {
                (true, _) => value..=value,
                (false, 1) => i64::MIN..=value,
                (false, _) => value..=i64::MAX,
            };
            return self.reify_member(view, &Domain::from(set), mode);
        }
        let required = matches!(mode, Reification::Is(true));
        let sides = self.as_two_views(&terms, bound);
        if required && !equality {
            self.orders.extend(sides);
        }
        let wants_supports = required && equality && self.builder.strength() == Some(Strength::Domain);
        if self.builder.is_learning() && terms.iter().all(|term| term.0.abs() <= MAX_VALUE.into()) {
            if wants_supports {
                self.state_supports(&terms, bound);
            }
            let terms = terms.iter().map(|&(weight, view)| (weight as i64, view)).collect();
            self.builder.state(0, || Form::Linear { terms, bound, equality, mode });
            return;
        }
        if let Some((x, y)) = sides {
            return if equality { self.add(Equal(x, y), mode) } else { self.add(AtMost(x, y), mode) };
        }
        if wants_supports {
            LinearSupports::post(&mut self.builder, &terms, bound);
        }
        if required
            && equality
            && let Some(plus) = self.as_plus(&terms, bound)
        {
            let is_by_value = self.is_by_value(&[plus.0, plus.1, plus.2]);
            return if is_by_value { self.builder.add(PlusByValue(plus)) } else { self.builder.add(plus) };
        }
        if required && equality && self.post_combination(&terms, bound).is_some() {
            return;
        }
        while terms.len() > LONG_SUM
            && let Some(totals) = terms.chunks(PART).map(|part| self.total(part)).collect()
        {
            terms = totals;
        }
        match Linear::<i64>::new(&mut self.builder, &terms, bound, equality) {
            Some(linear) => self.add(linear, mode),
            None => {
                let wide = Linear::<i128>::new(&mut self.builder, &terms, bound, equality);
                self.add(wide.expect("validation keeps sums within 128 bits"), mode);
            }
        }
    }

    /// Posts a short sum of variables that differ as a choice among sets, unless there are too many.
    fn post_combination(&mut self, terms: &[(i128, IntVar)], bound: i128) -> Option<()> {
        if terms.len() > MAX_COMBINED
            || self.builder.strength().is_some()
            || self.groups.of(terms[0].1.index()).is_empty()
        {
            return None;
        }
        let terms = Vec::from_iter(terms.iter().map(|&(weight, view)| (saturate(weight), view)));
        let Sum { variables, total } =
            Sum::of_equation(&terms, bound).filter(|sum| self.groups.all_differ(&sum.variables))?;
        let (views, store) = (Vec::from_iter(variables.into_iter().map(IntVar::at)), self.builder.store());
        let base = word_base(store, &views)?;
        let values = ones(views.iter().fold(0, |values, &view| values | store.mask(view, base)));
        let sets = sets_with_sum(&Vec::from_iter(values.map(|bit| base + bit as i64)), views.len(), total)?;
        let masks = sets.iter().map(|set| set.iter().map(|value| 1 << (value - base)).sum());
        self.sharers.insert(self.builder.origin);
        Combination::post(&mut self.builder, &views, base, masks);
        Some(())
    }

    /// Reifies `x = y`.
    pub(super) fn equate(&mut self, x: IntVar, y: IntVar, mode: Reification) {
        if !self.builder.is_learning() {
            return self.add(Equal(x, y), mode);
        }
        let terms = [(1, x), (-1, y)].into_iter().collect();
        self.reify_linear(LinearForm { terms, constant: 0 }, Relation::Equal, mode);
    }

    /// A new term that equals the sum of `terms`, unless that may pass the limit on values.
    fn total(&mut self, terms: &[(i128, IntVar)]) -> Option<(i128, IntVar)> {
        let store = self.builder.store();
        let size = |&(weight, view): &(i128, IntVar)| {
            weight.abs() * i128::from(store.min(view).abs().max(store.max(view).abs()))
        };
        let limit =
            i64::try_from(terms.iter().map(size).sum::<i128>()).ok().filter(|&limit| limit <= MAX_VALUE)?;
        let total = self.builder.variable(&Domain::from(-limit..=limit));
        let terms = terms.iter().copied().chain([(-1, total)]).collect();
        self.reify_linear(LinearForm { terms, constant: 0 }, Relation::Equal, Reification::Is(true));
        Some((1, total))
    }

    /// `view + amount`, if that stays within the limit on values.
    fn shifted(&self, view: IntVar, amount: i128) -> Option<IntVar> {
        let (min, max) = self.builder.store().bounds(view);
        let fits = |end: i64| (i128::from(end) + amount).abs() <= MAX_VALUE.into();
        (fits(min) && fits(max)).then(|| view.shifted(amount))
    }

    /// The two sides, if the sum and its bound compare one view with another.
    pub(super) fn as_two_views(&self, terms: &[(i128, IntVar)], bound: i128) -> Option<(IntVar, IntVar)> {
        let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)]) = terms else { return None };
        Some((x, self.shifted(y, bound)?))
    }

    /// The equation as `x + y = z`, if it has that shape.
    fn as_plus(&self, terms: &[(i128, IntVar)], bound: i128) -> Option<Plus> {
        let sign: i128 = terms.iter().map(|term| term.0).sum();
        if terms.len() != 3 || sign.abs() != 1 || terms.iter().any(|term| term.0.abs() != 1) {
            return None;
        }
        let lone = terms.iter().position(|term| term.0 != sign)?;
        let total = self.shifted(terms[lone].1, sign * bound)?;
        Some(Plus(terms[(lone + 1) % 3].1, terms[(lone + 2) % 3].1, total))
    }

    /// Hands the learning search a small equation over three variables as a table too, which is domain consistent.
    fn state_supports(&mut self, terms: &[(i128, IntVar)], bound: i128) {
        let store = self.builder.store();
        let Ok(mut terms) = <[_; 3]>::try_from(terms) else { return };
        terms.sort_by_key(|term| store.size(term.1));
        let [(a, x), (b, y), (c, z)] = terms;
        if store.size(x).saturating_mul(store.size(y)) > MAX_SUPPORTS {
            return;
        }
        let mut cells = Vec::new();
        for first in store.values(x) {
            for second in store.values(y) {
                let rest = bound - a * i128::from(first) - b * i128::from(second);
                if rest % c == 0 && store.contains(z, saturate(rest / c)) {
                    cells.extend([first, second, saturate(rest / c)]);
                }
            }
        }
        let totals: Domain = cells.iter().copied().skip(2).step_by(3).collect();
        self.builder.restrict(|store| store.intersect(z, &totals));
        let size = 4 * cells.len() as u64;
        self.builder.state(size, || Form::Table { variables: vec![x, y, z], cells, allowed: true });
    }
}
