//! Comparisons, as a weighted sum against zero. The shape of the sum picks the propagator.

use smallvec::SmallVec;

use super::{Guards, Poster, Tie};
use crate::domain::{Domain, IntVar, MAX_VALUE, saturate};
use crate::model::Expr;
use crate::model::constraint::Relation;
use crate::model::expr::{Operation, Term};
use crate::propagation::Strength;
use crate::propagators::compare::{AtMost, Equal};
use crate::propagators::linear::{Linear, LinearSupports, Plus};

/// A comparison's left side minus its right.
#[derive(Default)]
pub(super) struct Difference {
    pub terms: SmallVec<[(i128, IntVar); 4]>,
    pub constant: i128,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 {
        a.abs()
    } else if a == 1 {
        1
    } else {
        gcd(b, a % b)
    }
}

impl Poster<'_> {
    /// Adds `weight × term` to `sum`.
    pub(super) fn gather(&mut self, sum: &mut Difference, weight: i128, term: &Expr, guards: &mut Guards) {
        match (&term.0, term.operation()) {
            (Term::Constant(value), _) => sum.constant += weight * i128::from(*value),
            // A compared view may pass the limit on values, which its variable never does.
            (Term::View(view), _) if self.variables.view_bounds(*view).is_err() => {
                sum.constant += weight * i128::from(view.offset);
                sum.terms.push((weight, IntVar { offset: 0, ..*view }));
            }
            (_, Some(Operation::Sum(terms, constant))) => {
                sum.constant += weight * i128::from(*constant);
                terms
                    .iter()
                    .for_each(|(inner, term)| self.gather(sum, weight * i128::from(*inner), term, guards));
            }
            (_, Some(Operation::Truth(condition))) => {
                let flag = self.flag(condition);
                sum.constant += if flag.negated { weight } else { 0 };
                sum.terms.push((if flag.negated { -weight } else { weight }, flag.variable()));
            }
            _ => {
                let view = self.view(term, guards);
                sum.terms.push((weight, view));
            }
        }
    }

    /// Leaves each open variable once, with a weight that is not zero.
    fn normalise(&self, sum: &mut Difference) {
        let Difference { terms, constant } = sum;
        terms.sort_by_key(|term| term.1.id);
        terms.dedup_by(|(weight, view), (kept_weight, kept)| {
            if view.id == kept.id {
                *kept_weight += *weight;
                *constant += *weight * (i128::from(view.offset) - i128::from(kept.offset));
            }
            view.id == kept.id
        });
        terms.retain(|&mut (weight, view)| {
            let value = self.builder.store().value(view);
            *constant += weight * i128::from(value.unwrap_or(0));
            weight != 0 && value.is_none()
        });
    }

    pub(super) fn tie_difference(&mut self, mut sum: Difference, relation: Relation, tie: Tie) {
        self.normalise(&mut sum);
        // From here on the condition is `terms = bound`, or else `terms ≤ bound`.
        let equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let tie = if relation == Relation::NotEqual { tie.negated() } else { tie };
        let bound = -sum.constant - i128::from(relation == Relation::Less);
        let mut terms = sum.terms;
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.0));
        if divisor == 0 || (equality && bound % divisor != 0) {
            return self.tie_truth(divisor == 0 && if equality { bound == 0 } else { bound >= 0 }, tie);
        }
        terms.iter_mut().for_each(|term| term.0 /= divisor);
        let bound = bound.div_euclid(divisor);

        match (&terms[..], tie) {
            (&[(weight, view)], _) => {
                let value = saturate(bound * weight);
                let set = match (equality, weight) {
                    (true, _) => value..=value,
                    (false, 1) => i64::MIN..=value,
                    (false, _) => value..=i64::MAX,
                };
                return self.tie_member(view, &Domain::from(set), tie);
            }
            (&[(1, x), (-1, y)] | &[(-1, y), (1, x)], _) => match self.shifted(y, bound) {
                Some(y) if equality => return self.add(Equal(x, y), tie),
                Some(y) => {
                    self.orders.extend(matches!(tie, Tie::Is(true)).then_some((x, y)));
                    return self.add(AtMost(x, y), tie);
                }
                None => {}
            },
            _ => {}
        }
        let required = equality && matches!(tie, Tie::Is(true));
        if required && self.builder.strength() == Some(Strength::Domain) {
            LinearSupports::post(&mut self.builder, &terms, bound);
        }
        if required && let Some(plus) = self.as_plus(&terms, bound) {
            return self.builder.add(plus);
        }
        match Linear::<i64>::new(&mut self.builder, &terms, bound, equality) {
            Some(linear) => self.add(linear, tie),
            None => {
                let wide = Linear::<i128>::new(&mut self.builder, &terms, bound, equality);
                self.add(wide.expect("validation keeps sums within 128 bits"), tie);
            }
        }
    }

    /// `view + amount`, if that stays within the limit on values.
    fn shifted(&self, view: IntVar, amount: i128) -> Option<IntVar> {
        let (min, max) = self.builder.store().bounds(view);
        [min, max]
            .iter()
            .all(|&end| (i128::from(end) + amount).abs() <= MAX_VALUE.into())
            .then(|| view.shifted(amount))
    }

    /// The equation as `x + y = z`, if it has that shape.
    fn as_plus(&self, terms: &[(i128, IntVar)], bound: i128) -> Option<Plus> {
        let sign: i128 = terms.iter().map(|term| term.0).sum();
        if terms.len() != 3 || sign.abs() != 1 || terms.iter().any(|term| term.0.abs() != 1) {
            return None;
        }
        let lone = terms.iter().position(|term| term.0 != sign)?;
        Some(Plus(
            terms[(lone + 1) % 3].1,
            terms[(lone + 2) % 3].1,
            self.shifted(terms[lone].1, sign * bound)?,
        ))
    }
}
