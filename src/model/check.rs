//! What each expression and constraint means. It shares no logic with the propagators, which it judges.

use smallvec::SmallVec;

use super::constraint::{Relation, Rule};
use super::expr::Term;
use super::{Constraint, Expr, Solution};

impl Expr {
    /// The value, given each variable's by its index.
    pub(crate) fn evaluate(&self, value_of: &impl Fn(usize) -> i64) -> i64 {
        match self.0 {
            Term::View(view) => value_of(view.index()) + view.offset,
            Term::Constant(value) => value,
        }
    }
}

impl Constraint {
    /// Whether the constraint holds in `solution`.
    pub fn check(&self, solution: &Solution) -> bool {
        self.visit_views(&mut |view| solution.assert_owns(view));
        self.holds(&|index| solution.values[index])
    }

    pub(crate) fn holds(&self, value_of: &impl Fn(usize) -> i64) -> bool {
        let values = |terms: &[Expr]| {
            terms.iter().map(|term| term.evaluate(value_of)).collect::<SmallVec<[i64; 16]>>()
        };
        match &self.rule {
            Rule::Compare(relation, left, right) => {
                let (left, right) = (left.evaluate(value_of), right.evaluate(value_of));
                match relation {
                    Relation::Equal => left == right,
                    Relation::NotEqual => left != right,
                    Relation::Less => left < right,
                    Relation::AtMost => left <= right,
                }
            }
            Rule::AllDifferent(terms) => {
                let mut values = values(terms);
                values.sort_unstable();
                values.is_sorted_by(|a, b| a < b)
            }
            Rule::Global(terms, rule) => rule.check(&values(terms)),
        }
    }
}
