//! The normal form of a sum: each variable once, with a weight that is not zero, and a constant.

use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::model::{Expr, Operation};

#[derive(Clone, Default)]
pub(crate) struct LinearForm {
    pub terms: SmallVec<[(i128, IntVar); 2]>,
    pub constant: i128,
}

impl LinearForm {
    /// Adds `weight × term`. `add_operand` adds each operand that is neither a number nor a sum, in its own way.
    pub fn add(&mut self, weight: i128, term: &Expr, add_operand: &mut impl FnMut(&mut Self, i128, &Expr)) {
        match (term.as_constant(), term.operation()) {
            (Some(value), _) => self.constant += weight * i128::from(value),
            (_, Some(Operation::Sum(terms, constant))) => {
                self.constant += weight * i128::from(*constant);
                for (inner, term) in terms {
                    self.add(weight * i128::from(*inner), term, add_operand);
                }
            }
            _ => add_operand(self, weight, term),
        }
    }

    /// Merges the terms of each variable, and moves those whose `value` is known into the constant.
    pub fn normalise(&mut self, value: impl Fn(IntVar) -> Option<i64>) {
        let Self { terms, constant } = self;
        terms.sort_by_key(|term| term.1.id);
        terms.dedup_by(|(weight, view), (kept_weight, kept)| {
            if view.id == kept.id {
                *kept_weight += *weight;
                *constant += *weight * (i128::from(view.offset) - i128::from(kept.offset));
            }
            view.id == kept.id
        });
        terms.retain(|&mut (weight, view)| {
            let value = value(view);
            *constant += weight * i128::from(value.unwrap_or(0));
            weight != 0 && value.is_none()
        });
    }

    /// The sum's value, given that of each variable by its index.
    pub fn evaluate(&self, values: &[i64]) -> i128 {
        let product = |&(weight, view): &(i128, IntVar)| {
            weight * (i128::from(values[view.index()]) + i128::from(view.offset))
        };
        self.constant + self.terms.iter().map(product).sum::<i128>()
    }
}
