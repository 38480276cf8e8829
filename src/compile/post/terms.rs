//! Expressions, each as a view of a variable that propagators keep equal to it.

use std::sync::Arc;

use super::{Guards, Poster, Reification};
use crate::compile::linear::LinearForm;
use crate::domain::interval::magnitude;
use crate::domain::{BoolVar, Domain, IntVar, MAX_VALUE, saturate};
use crate::model::{Expr, Operation, Operator, Relation, Term};
use crate::propagation::{Form, Strength};
use crate::propagators::arithmetic::{Abs, Divide, Power, Remainder, Times};
use crate::propagators::element::{ConstantElement, Element};
use crate::propagators::extremum::Extremum;
use crate::propagators::predicate::Predicate;

/// A function of one variable that spans at most this many values is looked up in a table, at domain strength.
const MAX_TABULATED: i64 = 256;

impl Poster<'_> {
    pub(super) fn views(&mut self, terms: &[Expr], guards: &mut Guards) -> Vec<IntVar> {
        terms.iter().map(|term| self.view(term, guards)).collect()
    }

    pub(super) fn view(&mut self, term: &Expr, guards: &mut Guards) -> IntVar {
        let node = match &term.0 {
            Term::View(view) => return *view,
            Term::Constant(value) => return self.zero + *value,
            Term::Node(node) => node,
            Term::Flawed(_) => unreachable!("the model has been validated"),
        };
        if let Some(&(known, first)) = self.shared.get(&Arc::as_ptr(node)) {
            self.share_with(first);
            return known;
        }
        let count = |guards: &Guards| if let Guards::Collected(flags) = guards { flags.len() } else { 0 };
        let before = count(guards);
        let result =
            self.variable_between(self.variables.bounds(term).expect("the model has been validated"));
        match &node.operation {
            Operation::Truth(condition) => self.reify(condition, Reification::Equals(BoolVar::new(result))),
            Operation::Sum(..) => {
                let mut sum = LinearForm::default();
                self.gather(&mut sum, 1, term, guards);
                sum.terms.push((-1, result));
                self.reify_linear(sum, Relation::Equal, Reification::Is(true));
            }
            operation => self.define(operation, result, guards),
        }
        if Arc::strong_count(node) > 1 && count(guards) == before {
            self.shared.insert(Arc::as_ptr(node), (result, self.builder.origin));
        }
        result
    }

    fn variable_between(&mut self, (min, max): (i64, i64)) -> IntVar {
        self.builder.variable(&Domain::from(min..=max))
    }

    /// `view` where it is in `valid`. In a condition, anywhere else it is `fallback` and the condition is false.
    fn within(&mut self, view: IntVar, valid: &Domain, fallback: i64, guards: &mut Guards) -> IntVar {
        let Guards::Collected(flags) = guards else {
            self.reify_member(view, valid, Reification::Is(true));
            return view;
        };
        let domain = self.builder.store().domain(view);
        let kept = domain.intersection(valid);
        if kept == domain {
            return view;
        }
        let flag = self.new_flag();
        let safe = self.builder.variable(&kept.with(fallback));
        self.reify_member(view, valid, Reification::Equals(flag));
        self.equate(safe, view, Reification::When(flag, true));
        self.equate(safe, self.zero + fallback, Reification::When(!flag, true));
        flags.push(flag);
        safe
    }

    /// Makes `result` the value of a non-linear operation.
    pub(super) fn define(&mut self, operation: &Operation, result: IntVar, guards: &mut Guards) {
        match operation {
            Operation::Binary(operator, left, right) => {
                let (left, right) = (self.view(left, guards), self.view(right, guards));
                self.define_binary(*operator, left, right, result, guards);
            }
            Operation::Abs(operand) if self.post_distance(operand, result).is_some() => {}
            Operation::Abs(operand) => {
                let operand = self.view(operand, guards);
                let strongest = self.builder.strength() == Some(Strength::Domain);
                let is_tabulated = strongest && self.tabulate(operand, result, |value| Some(value.abs()));
                if !is_tabulated && !self.builder.state(0, || Form::Abs { operand, result }) {
                    self.builder.add(Abs(operand, result));
                }
            }
            Operation::Min(terms) | Operation::Max(terms) if terms.is_empty() => {
                self.undefined(result, guards)
            }
            Operation::Min(terms) | Operation::Max(terms) => {
                let operands = self.views(terms, guards);
                let greatest = matches!(operation, Operation::Max(_));
                let form = || Form::Extremum { operands: operands.clone(), result, greatest };
                match greatest {
                    _ if self.builder.state(0, form) => {}
                    true => self.builder.add(Extremum::<true>::new(&operands, result)),
                    false => self.builder.add(Extremum::<false>::new(&operands, result)),
                }
            }
            Operation::Element(list, _) if list.is_empty() => self.undefined(result, guards),
            Operation::Element(list, index) => {
                let (views, index) = (self.views(list, guards), self.view(index, guards));
                let index = self.within(index, &Domain::from(0..list.len()), 0, guards);
                let size = 4 * self.builder.store().encoded_size(&[index]);
                let form = || Form::Element { list: views.clone(), index, result };
                match views.iter().map(|&view| self.builder.store().value(view)).collect::<Option<Vec<_>>>() {
                    Some(values) => ConstantElement::post(&mut self.builder, &values, index, result),
                    None if self.builder.state(size, form) => {}
                    None => self.builder.add(Element::new(views, index, result)),
                }
            }
            Operation::Sum(..) | Operation::Truth(_) => unreachable!("`view` takes these itself"),
        }
    }

    fn undefined(&mut self, result: IntVar, guards: &mut Guards) {
        let nothing = self.within(self.zero, &Domain::default(), 0, guards);
        self.equate(result, nothing, Reification::Is(true));
    }

    fn define_binary(
        &mut self,
        operator: Operator,
        left: IntVar,
        right: IntVar,
        result: IntVar,
        guards: &mut Guards,
    ) {
        let nonzero = Domain::from([0]).complement();
        let right = match operator {
            Operator::Divide | Operator::Remainder => self.within(right, &nonzero, 1, guards),
            Operator::Power => self.safe_exponent(left, right, guards),
            _ => right,
        };
        let apply = move |left: i64, right: i64| operator.apply(left.into(), right.into()).map(saturate);
        let tabulated = match (self.builder.store().value(left), self.builder.store().value(right)) {
            (_, Some(right)) => self.tabulate(left, result, |left| apply(left, right)),
            (Some(left), _) => self.tabulate(right, result, |right| apply(left, right)),
            _ => left == right && self.tabulate(left, result, |value| apply(value, value)),
        };
        match operator {
            _ if tabulated => {}
            Operator::Times if self.state_switch(left, right, result) => return,
            Operator::Times if left == right => self.builder.add(Power(left, self.zero + 2, result)),
            Operator::Times => self.builder.add(Times(left, right, result)),
            Operator::Divide => self.builder.add(Divide(left, right, result)),
            Operator::Power => self.builder.add(Power(left, right, result)),
            Operator::Remainder => {
                // left = quotient × right + result
                let (min, max) = self.builder.store().bounds(left);
                let limit = magnitude((min.into(), max.into())) as i64;
                let [quotient, multiple] = [(); 2].map(|()| self.variable_between((-limit, limit)));
                self.builder.add(Divide(left, right, quotient));
                self.builder.add(Times(quotient, right, multiple));
                self.builder.add(Remainder(left, right, result));
                let terms = [(1, multiple), (1, result), (-1, left)].into_iter().collect();
                self.reify_linear(LinearForm { terms, constant: 0 }, Relation::Equal, Reification::Is(true));
            }
        }
        if !tabulated && operator == Operator::Times {
            self.builder.state(0, || Form::Product { left, right, result });
        }
        if !tabulated && (operator != Operator::Times || self.builder.strength() == Some(Strength::Domain)) {
            let holds = Arc::new(move |values: &[i64]| apply(values[0], values[1]) == Some(values[2]));
            self.add(Predicate::new(&[left, right, result], holds), Reification::Is(true));
        }
    }

    /// Hands the learning search a product with a factor of 0 or 1, as a choice between 0 and the other factor.
    fn state_switch(&mut self, left: IntVar, right: IntVar, result: IntVar) -> bool {
        let mut factors = [(left, right), (right, left)].into_iter();
        let Some((index, other)) = factors.find(|factors| self.builder.store().bounds(factors.0) == (0, 1))
        else {
            return false;
        };
        self.builder.state(0, || Form::Element { list: vec![self.zero, other], index, result })
    }

    /// The exponent, or 0 where a negative one meets a base of 0, which then makes the condition false.
    fn safe_exponent(&mut self, base: IntVar, exponent: IntVar, guards: &mut Guards) -> IntVar {
        let (min, max) = self.builder.store().bounds(exponent);
        let Guards::Collected(flags) = guards else { return exponent };
        if min >= 0 || !self.builder.store().contains(base, 0) {
            return exponent;
        }
        let (defined, safe) = (self.new_flag(), self.variable_between((min, max.max(0))));
        self.reify(&base.ne(0).or(exponent.ge(0)), Reification::Equals(defined));
        self.equate(safe, exponent, Reification::When(defined, true));
        self.equate(safe, self.zero, Reification::When(!defined, true));
        flags.push(defined);
        safe
    }

    /// Makes `result` a function of `operand` by table, if that is small, and tells whether it did.
    fn tabulate(&mut self, operand: IntVar, result: IntVar, function: impl Fn(i64) -> Option<i64>) -> bool {
        let (min, max) = self.builder.store().bounds(operand);
        if max - min >= MAX_TABULATED {
            return false;
        }
        let function = |value| function(value).filter(|result| result.unsigned_abs() <= MAX_VALUE as u64);
        self.builder.restrict(|store| store.retain(operand, |_, value| function(value).is_some()));
        let values: Vec<i64> = (min..=max).map(|value| function(value).unwrap_or(0)).collect();
        ConstantElement::post(&mut self.builder, &values, operand - min, result);
        true
    }
}
