//! Constraints, and the comparisons that make the simplest ones.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Expr, Global};
use crate::domain::{BoolVar, IntVar};
use crate::propagation::Strength;

/// A rule about some variables, for [`Model::require`](crate::Model::require).
#[derive(Clone, Debug)]
#[must_use = "a constraint does nothing until a model requires it"]
pub struct Constraint {
    pub(crate) rule: Rule,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) strength: Option<Strength>,
}

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Compare(Relation, Expr, Expr),
    AllDifferent(Arc<[Expr]>),
    Global(Arc<[Expr]>, Arc<dyn Global>),
}

/// `>` and `≥` are stored with their sides exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
}

/// The distinct variables of a constraint, by index, ascending.
pub(crate) type Scope = SmallVec<[usize; 4]>;

impl Constraint {
    /// Gives the constraint a name for messages.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// Asks for a strength, where the constraint has several. The solutions are the same with any.
    pub fn strength(self, strength: Strength) -> Self {
        Self { strength: Some(strength), ..self }
    }

    pub(crate) fn visit_operands(&self, visit: &mut impl FnMut(&Expr)) {
        match &self.rule {
            Rule::Compare(_, left, right) => [left, right].into_iter().for_each(visit),
            Rule::AllDifferent(terms) | Rule::Global(terms, _) => terms.iter().for_each(visit),
        }
    }

    pub(crate) fn visit_views(&self, visit: &mut impl FnMut(IntVar)) {
        self.visit_operands(&mut |operand| operand.visit_views(visit));
    }

    pub(crate) fn scope(&self) -> Scope {
        let mut scope = Scope::new();
        self.visit_views(&mut |view| scope.push(view.index()));
        scope.sort_unstable();
        scope.dedup();
        scope
    }
}

impl From<Rule> for Constraint {
    fn from(rule: Rule) -> Self {
        Self { rule, name: None, strength: None }
    }
}

impl From<BoolVar> for Constraint {
    fn from(flag: BoolVar) -> Self {
        flag.variable().eq(i64::from(!flag.negated))
    }
}

macro_rules! comparisons {
    ($($type:ty),*) => {$(
        /// Comparisons are methods because Rust's `==` and `<` must return a `bool`.
        impl $type {
            /// The constraint `self = other`.
            pub fn eq(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::Equal, self.clone().into(), other.into()).into()
            }

            /// The constraint `self ≠ other`.
            pub fn ne(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::NotEqual, self.clone().into(), other.into()).into()
            }

            /// The constraint `self < other`.
            pub fn lt(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::Less, self.clone().into(), other.into()).into()
            }

            /// The constraint `self ≤ other`.
            pub fn le(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::AtMost, self.clone().into(), other.into()).into()
            }

            /// The constraint `self > other`.
            pub fn gt(&self, other: impl Into<Expr>) -> Constraint {
                other.into().lt(self.clone())
            }

            /// The constraint `self ≥ other`.
            pub fn ge(&self, other: impl Into<Expr>) -> Constraint {
                other.into().le(self.clone())
            }
        }
    )*};
}
comparisons!(IntVar, Expr);
