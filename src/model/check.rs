//! What each expression and constraint means. It is the judge of the propagators.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::constraint::Rule;
use super::expr::{Operation, Operator, Term};
use super::logic::Connective;
use super::{Constraint, Expr, Model, Solution};
use crate::domain::Domain;

/// A rule on one variable is tried on each value of a domain up to this size.
const MAX_TRIED_VALUES: u64 = 1 << 12;

/// Each variable's value, by its index.
type Values<'a> = &'a dyn Fn(usize) -> i64;

impl Expr {
    /// The exact value, or `None` where there is none.
    #[inline]
    pub(crate) fn evaluate(&self, value_of: Values) -> Option<i128> {
        match &self.0 {
            Term::View(view) => Some(i128::from(value_of(view.index())) + i128::from(view.offset)),
            Term::Constant(value) => Some((*value).into()),
            Term::Node(node) => node.operation.evaluate(value_of),
            Term::Flawed(_) => None,
        }
    }
}

impl Operation {
    fn evaluate(&self, value_of: Values) -> Option<i128> {
        let value = |operand: &Expr| operand.evaluate(value_of);
        match self {
            Self::Sum(terms, constant) => {
                terms.iter().try_fold(i128::from(*constant), |total, (weight, term)| {
                    total.checked_add(value(term)?.checked_mul((*weight).into())?)
                })
            }
            Self::Binary(operator, left, right) => operator.apply(value(left)?, value(right)?),
            Self::Abs(operand) => value(operand)?.checked_abs(),
            Self::Min(operands) => operands.iter().map(value).min()?,
            Self::Max(operands) => operands.iter().map(value).reduce(|a, b| Some(a?.max(b?)))?,
            Self::Element(list, index) => {
                let chosen = list.get(usize::try_from(value(index)?).ok()?)?;
                let has_value = |entry: &Expr| entry.operation().is_none() || value(entry).is_some();
                if list.iter().all(has_value) { value(chosen) } else { None }
            }
            Self::Truth(condition) => Some(condition.holds(value_of).into()),
        }
    }
}

impl Operator {
    pub(crate) fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Times => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Power => match (left, right) {
                (_, 0) | (1, _) => Some(1),
                (0, _) => (right > 0).then_some(0),
                (-1, _) => Some(if right % 2 == 0 { 1 } else { -1 }),
                (_, ..0) => Some(0),
                _ => left.checked_pow(right.try_into().ok()?),
            },
        }
    }
}

fn are_distinct(values: &mut [i64]) -> bool {
    let (min, max) =
        values.iter().fold((i64::MAX, i64::MIN), |(min, max), &value| (min.min(value), max.max(value)));
    // Many values that lie close together are ticked off faster than they are sorted.
    if values.len() > 64 && max.abs_diff(min) / 64 < values.len() as u64 {
        let mut seen = FixedBitSet::with_capacity(max.abs_diff(min) as usize + 1);
        return values.iter().all(|value| !seen.put(value.abs_diff(min) as usize));
    }
    values.sort_unstable();
    values.is_sorted_by(|a, b| a < b)
}

impl Model {
    /// Each rule on one variable with a small domain: its position, the variable, and the values that keep it.
    pub(crate) fn unary_rules(&self) -> impl Iterator<Item = (u32, usize, Domain)> {
        self.constraints.iter().zip(0..).filter_map(|(constraint, position)| {
            let [variable] = constraint.scope()[..] else { return None };
            let domain = self.variables.domain(variable);
            let allowed = domain.values().filter(|&value| constraint.holds(&|_| value));
            (domain.size() <= MAX_TRIED_VALUES).then(|| (position, variable, allowed.collect()))
        })
    }
}

impl Constraint {
    /// Whether the constraint holds in `solution`.
    ///
    /// # Panics
    ///
    /// If a solver for the solution's model would refuse the constraint.
    pub fn check(&self, solution: &Solution) -> bool {
        solution.variables.validate_required(self).unwrap_or_else(|error| panic!("{error}"));
        self.holds(&|index| solution.values[index])
    }

    /// Whether it is broken whatever becomes of the variables that have no value yet, as far as plain checking tells.
    pub(crate) fn is_broken_by(&self, partial: &[Option<i64>]) -> bool {
        let value_of = |index: usize| partial[index].unwrap_or(0);
        let mut known = true;
        match &self.rule {
            Rule::Logic(logic) if logic.connective == Connective::All => {
                logic.parts.iter().any(|part| part.is_broken_by(partial))
            }
            Rule::AllDifferent(terms) => {
                let views = terms.written_out().iter().filter_map(Expr::as_view);
                let mut values: SmallVec<[i64; 32]> =
                    views.filter_map(|view| Some(partial[view.index()]? + view.offset)).collect();
                !are_distinct(&mut values)
            }
            _ => {
                self.visit_views(&mut |view| known &= partial[view.index()].is_some());
                known && !self.holds(&value_of)
            }
        }
    }

    /// Zero if the constraint holds. Otherwise one, or for an all-different the number of terms that must change.
    pub(crate) fn violations(&self, value_of: &dyn Fn(usize) -> i64) -> usize {
        let Rule::AllDifferent(terms) = &self.rule else { return usize::from(!self.holds(value_of)) };
        let mut values: SmallVec<[i128; 16]> =
            terms.written_out().iter().filter_map(|term| term.evaluate(value_of)).collect();
        values.sort_unstable();
        values.dedup();
        terms.len() - values.len()
    }

    /// Zero if the constraint holds. Otherwise one, or for a comparison how far its sides are from meeting it.
    pub(crate) fn distance(&self, value_of: Values) -> u64 {
        let gap = || {
            let Rule::Compare(relation, left, right) = &self.rule else { return None };
            let ((least, most), difference) =
                (relation.range()?, left.evaluate(value_of)?.checked_sub(right.evaluate(value_of)?)?);
            Some(difference.abs_diff(difference.clamp(least, most)).try_into().unwrap_or(u64::MAX))
        };
        gap().unwrap_or_else(|| u64::from(!self.holds(value_of)))
    }

    pub(crate) fn holds(&self, value_of: Values) -> bool {
        let value = |term: &Expr| i64::try_from(term.evaluate(value_of)?).ok();
        let values = |terms: &[Expr]| terms.iter().map(value).collect::<Option<SmallVec<[i64; 16]>>>();
        match &self.rule {
            Rule::Compare(relation, left, right) => left
                .evaluate(value_of)
                .zip(right.evaluate(value_of))
                .is_some_and(|(left, right)| relation.holds(left, right)),
            Rule::Member(term, set) => value(term).is_some_and(|value| set.contains(value)),
            Rule::Logic(logic) => {
                let mut truths = logic.parts.iter().map(|part| part.holds(value_of));
                match logic.connective {
                    Connective::Not => !truths.all(|truth| truth),
                    Connective::All => truths.all(|truth| truth),
                    Connective::Any => truths.any(|truth| truth),
                    Connective::Same => truths.next() == truths.next(),
                }
            }
            Rule::AllDifferent(terms) => match terms.as_views() {
                Some(views) => Option::from_iter(
                    views.iter().map(|view| value_of(view.index()).checked_add(view.offset)),
                ),
                None => values(terms.written_out()),
            }
            .is_some_and(|mut values: SmallVec<_>| are_distinct(&mut values)),
            Rule::Global(terms, rule) => values(terms).is_some_and(|values| rule.check(&values)),
        }
    }
}
