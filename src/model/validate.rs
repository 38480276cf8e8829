//! Finds the mistakes in a model, so that nothing after this point can overflow or index out of range.

use super::constraint::{Relation, Rule};
use super::expr::{Flaw, Operation, Operator, Term};
use super::{Constraint, Expr, MAX_NESTING, MAX_VARIABLES, Model, Preference, Variables, Views};
use crate::domain::interval::{Interval, magnitude, power_limit, product_bounds};
use crate::domain::{IntVar, MAX_VALUE};
use crate::error::{Error, ErrorKind};

/// A sum that is only compared is worked out in 128 bits, so it may go this far.
const MAX_COMPARED_SUM: i128 = 1 << 122;

impl Model {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let variables = &self.variables;
        if let Some(name) = &variables.refused {
            let message = format!("`{name}` takes the model past {MAX_VARIABLES} variables");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        for block in variables.blocks() {
            let (min, max) = block.domain.bounds().unwrap_or_default();
            fit((min.into(), max.into()))
                .map_err(|error| error.within(format_args!("variable `{}`", block.name)))?;
        }
        for constraint in self.constraints.iter() {
            let result = variables.validate_required(constraint);
            result.map_err(|error| {
                error.within(format_args!("constraint `{}`", variables.describe(constraint)))
            })?;
        }
        for Preference { rule, weight } in self.preferences.iter() {
            let place =
                |error: Error| error.within(format_args!("preference `{}`", variables.describe(rule)));
            variables.bounds(&rule.clone().into()).map_err(place)?;
            if !(0..=MAX_VALUE).contains(weight) {
                return Err(place(Error::new(
                    ErrorKind::Malformed,
                    format!("a weight is from 0 to {MAX_VALUE}"),
                )));
            }
        }
        for objective in self.objective.iter().chain(&self.tie_breakers) {
            variables.bounds(&objective.term).map_err(|error| error.within("the objective"))?;
        }
        for symmetry in &self.symmetries {
            variables.range(symmetry.variables()).map_err(|error| error.within("a symmetry"))?;
        }
        let phased =
            self.phases.iter().flat_map(|phase| phase.variables()).map(|view| (view, "a search phase"));
        let projected =
            self.projection.iter().flat_map(|views| views.iter()).map(|view| (view, "the projection"));
        let started = self.start.iter().map(|(view, _)| (view, "the starting solution"));
        let phrased =
            self.phrases.iter().flat_map(|phrases| phrases.variables.iter()).map(|view| (view, "a phrase"));
        for (&view, place) in phased.chain(projected).chain(started).chain(phrased) {
            variables.view_bounds(view).map_err(|error| error.within(place))?;
        }
        Ok(())
    }

    /// Names the first rule in which a comparison is false only because a list is empty.
    pub(crate) fn warn_of_empty_lists(&self) {
        if let Some(constraint) =
            self.constraints.iter().find(|constraint| constraint.bulk().has_empty_extremum)
        {
            log::warn!(
                "`{}` has the min or max of an empty list, which has no value and makes the comparison around it false",
                self.variables.describe(constraint)
            );
        }
    }
}

impl Variables {
    /// A product that is required to equal something needs no variable of its own, so its own bounds do not matter.
    pub(crate) fn validate_required(&self, constraint: &Constraint) -> Result<(), Error> {
        match constraint.as_definition() {
            Some((Operation::Binary(_, left, right), result)) => {
                [left, right, result].into_iter().try_for_each(|term| self.bounds(term).map(drop))
            }
            _ => self.validate(constraint),
        }
    }

    pub(crate) fn validate(&self, constraint: &Constraint) -> Result<(), Error> {
        match &constraint.rule {
            Rule::Compare(_, left, right) => {
                // A view that is only compared may pass the limit on values.
                let is_moderate = |view: IntVar| self.owns(view) && view.offset.unsigned_abs() < 1 << 61;
                let is_compared = constraint.as_definition().is_none();
                [left, right].into_iter().try_for_each(|side| match (&side.0, side.operation()) {
                    (_, Some(sum @ Operation::Sum(..))) => self.operation_bounds(sum).map(drop),
                    (Term::Constant(_), _) => Ok(()),
                    (Term::View(view), _) if is_compared && is_moderate(*view) => Ok(()),
                    _ => self.bounds(side).map(drop),
                })
            }
            Rule::Member(term, _) => self.bounds(term).map(drop),
            Rule::Logic(logic) => logic.parts.iter().try_for_each(|part| self.validate(part)),
            Rule::AllDifferent(terms) => match terms.as_views() {
                Some(views) => self.range(views).map(drop),
                None => terms.written_out().iter().try_for_each(|term| self.bounds(term).map(drop)),
            },
            Rule::Global(terms, rule) => {
                let bounds = terms.iter().map(|term| self.bounds(term)).collect::<Result<Vec<_>, _>>()?;
                rule.validate(&bounds).map_err(|reason| Error::new(ErrorKind::Malformed, reason))
            }
        }
    }

    pub(crate) fn view_bounds(&self, view: IntVar) -> Result<(i64, i64), Error> {
        if !self.owns(view) {
            return Err(Error::new(ErrorKind::ForeignVariable, "a variable belongs to another model"));
        }
        let (min, max) = self.domain(view.index()).bounds().unwrap_or_default();
        let offset = i128::from(view.offset);
        fit((i128::from(min) + offset, i128::from(max) + offset))
    }

    /// The least and the greatest value of any of `views`, unless one of them is a mistake.
    pub(crate) fn range(&self, views: Views) -> Result<(i64, i64), Error> {
        let widen = |(low, high): (i64, i64), view| {
            self.view_bounds(view).map(|(min, max)| (low.min(min), high.max(max)))
        };
        match views.ends().filter(|ends| ends.iter().all(|&end| self.owns(end))) {
            Some(ends) if std::ptr::eq(self.domain(ends[0].index()), self.domain(ends[1].index())) => {
                ends.into_iter().try_fold((i64::MAX, i64::MIN), widen)
            }
            _ => views.iter().try_fold((i64::MAX, i64::MIN), widen),
        }
    }

    /// Bounds on an expression's value, unless it or any part of it is a mistake.
    pub(crate) fn bounds(&self, term: &Expr) -> Result<(i64, i64), Error> {
        match &term.0 {
            Term::View(view) => self.view_bounds(*view),
            Term::Constant(value) => fit(((*value).into(), (*value).into())),
            Term::Node(node) => fit(self.operation_bounds(&node.operation)?),
            Term::Flawed(Flaw::Overflow) => Err(overflow()),
            Term::Flawed(Flaw::TooLarge) => {
                let message = format!(
                    "an expression nests more than {MAX_NESTING} deep, or has many millions of operands"
                );
                Err(Error::new(ErrorKind::TooLarge, message))
            }
        }
    }

    fn operation_bounds(&self, operation: &Operation) -> Result<Interval, Error> {
        let bounds = |term: &Expr| self.bounds(term).map(|(min, max)| (i128::from(min), i128::from(max)));
        let merge = |terms: &[Expr], low: fn(i128, i128) -> i128, high: fn(i128, i128) -> i128| {
            let join = |a: Interval, b: Interval| (low(a.0, b.0), high(a.1, b.1));
            let all = terms.iter().map(bounds).reduce(|a, b| Ok(join(a?, b?)));
            all.unwrap_or(Ok((0, 0)))
        };
        Ok(match operation {
            Operation::Sum(terms, constant) => {
                let (mut total, mut reach) = ((i128::from(*constant), i128::from(*constant)), 0);
                for (weight, term) in terms {
                    let (min, max) = product_bounds(((*weight).into(), (*weight).into()), bounds(term)?);
                    total = (total.0 + min, total.1 + max);
                    reach += magnitude((min, max)).max(i128::from(*weight).abs());
                    if reach > MAX_COMPARED_SUM {
                        return Err(overflow());
                    }
                }
                total
            }
            Operation::Binary(operator, left, right) => {
                let (left, right) = (bounds(left)?, bounds(right)?);
                let (limit, signed) = match operator {
                    Operator::Times => return Ok(product_bounds(left, right)),
                    Operator::Divide => (magnitude(left), left.0 < 0 || right.0 < 0),
                    Operator::Remainder => (magnitude(left).min((magnitude(right) - 1).max(0)), left.0 < 0),
                    Operator::Power => (power_limit(magnitude(left), right.1), left.0 < 0),
                };
                (if signed { -limit } else { 0 }, limit)
            }
            Operation::Abs(operand) => (0, magnitude(bounds(operand)?)),
            Operation::Min(terms) => merge(terms, i128::min, i128::min)?,
            Operation::Max(terms) => merge(terms, i128::max, i128::max)?,
            Operation::Element(list, index) => bounds(index).and(merge(list, i128::min, i128::max))?,
            Operation::Truth(condition) => self.validate(condition).map(|()| (0, 1))?,
        })
    }
}

impl Constraint {
    /// The operation and the term, if this says that a non-linear operation equals a variable or a number.
    pub(crate) fn as_definition(&self) -> Option<(&Operation, &Expr)> {
        let Rule::Compare(Relation::Equal, left, right) = &self.rule else { return None };
        let (operation, result) = match left.operation() {
            Some(operation) => (operation, right),
            None => (right.operation()?, left),
        };
        let plain = result.as_view().is_some()
            || result.as_constant().is_some_and(|value| value.unsigned_abs() <= MAX_VALUE as u64);
        (plain && !matches!(operation, Operation::Sum(..) | Operation::Truth(_)))
            .then_some((operation, result))
    }
}

fn overflow() -> Error {
    Error::new(ErrorKind::Overflow, format!("overflow: a value could lie beyond the limit of ±{MAX_VALUE}"))
}

fn fit((min, max): Interval) -> Result<(i64, i64), Error> {
    if magnitude((min, max)) <= MAX_VALUE.into() { Ok((min as i64, max as i64)) } else { Err(overflow()) }
}
