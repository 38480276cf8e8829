//! Constraints, and the comparisons that make the simplest ones.

use std::sync::Arc;

use smallvec::SmallVec;

use super::expr::Bulk;
use super::logic::Logic;
use super::{Expr, Global, Terms, Views};
use crate::domain::{BoolVar, Domain, IntVar};
use crate::propagation::Strength;

/// A rule about some variables, for [`Model::require`](crate::Model::require).
///
/// Any constraint is also a condition: it combines with `and`, `or`, `implies`, `iff` and `!`, and counts as 0 or 1
/// in arithmetic.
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
    Member(Expr, Arc<Domain>),
    Logic(Arc<Logic>),
    AllDifferent(Terms),
    Global(Arc<[Expr]>, Arc<dyn Global>),
}

/// `>` and `≥` are stored with their sides exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
}

impl Relation {
    #[inline]
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
        }
    }

    /// The least and the greatest difference of its two sides, if it allows all between.
    pub fn range(self) -> Option<(i128, i128)> {
        match self {
            Self::Equal => Some((0, 0)),
            Self::NotEqual => None,
            Self::Less => Some((i128::MIN / 2, -1)),
            Self::AtMost => Some((i128::MIN / 2, 0)),
        }
    }
}

/// The distinct variables of a constraint, by index, ascending.
pub(crate) type Scope = SmallVec<[usize; 4]>;

/// The scope of the views that `visit_views` visits.
pub(super) fn scope_of(visit_views: impl FnOnce(&mut dyn FnMut(IntVar))) -> Scope {
    let mut scope = Scope::new();
    visit_views(&mut |view| scope.push(view.index()));
    scope.sort_unstable();
    scope.dedup();
    scope
}

impl Constraint {
    /// Gives the constraint a name for messages.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// Asks for a strength, where the constraint has several. The solutions are the same with any.
    pub fn strength(self, strength: Strength) -> Self {
        Self { strength: Some(strength), ..self }
    }

    /// The expressions directly below. Those of the parts of a combination are theirs to give.
    pub(crate) fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (list, ends): (&[Expr], _) = match &self.rule {
            Rule::Compare(_, left, right) => (&[], [Some(left), Some(right)]),
            Rule::Member(term, _) => (&[], [Some(term), None]),
            Rule::AllDifferent(terms) => (terms.written_out(), [None, None]),
            Rule::Global(terms, _) => (terms, [None, None]),
            Rule::Logic(_) => (&[], [None, None]),
        };
        list.iter().chain(ends.into_iter().flatten())
    }

    /// The views, if this says that they all differ.
    pub(crate) fn as_distinct_views(&self) -> Option<Views<'_>> {
        if let Rule::AllDifferent(terms) = &self.rule { terms.as_views() } else { None }
    }

    pub(crate) fn bulk(&self) -> Bulk {
        if let Some(views) = self.as_distinct_views() {
            return Bulk::of_views(views.len());
        }
        let own = if let Rule::Logic(logic) = &self.rule { logic.bulk } else { Bulk::default() };
        self.operands().fold(own, |bulk, operand| bulk.above(operand.bulk()))
    }

    pub(crate) fn visit_views(&self, visit: &mut dyn FnMut(IntVar)) {
        if let Some(views) = self.as_distinct_views() {
            return views.iter().for_each(visit);
        }
        if let Rule::Logic(logic) = &self.rule {
            for part in logic.parts.iter() {
                part.visit_views(visit);
            }
        }
        for operand in self.operands() {
            operand.visit_views(visit);
        }
    }

    pub(crate) fn scope(&self) -> Scope {
        scope_of(|visit| self.visit_views(visit))
    }
}

impl From<Rule> for Constraint {
    fn from(rule: Rule) -> Self {
        Self { rule, name: None, strength: None }
    }
}

macro_rules! comparisons {
    ($($type:ty),*) => {$(
        /// Comparisons are methods because Rust's `==` and `<` must return a `bool`.
        impl $type {
            /// The constraint `self = other`.
            pub fn eq(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::Equal, self.into(), other.into()).into()
            }

            /// The constraint `self ≠ other`.
            pub fn ne(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::NotEqual, self.into(), other.into()).into()
            }

            /// The constraint `self < other`.
            pub fn lt(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::Less, self.into(), other.into()).into()
            }

            /// The constraint `self ≤ other`.
            pub fn le(&self, other: impl Into<Expr>) -> Constraint {
                Rule::Compare(Relation::AtMost, self.into(), other.into()).into()
            }

            /// The constraint `self > other`.
            pub fn gt(&self, other: impl Into<Expr>) -> Constraint {
                other.into().lt(self)
            }

            /// The constraint that `self` is one of `values`.
            pub fn is_in(&self, values: impl Into<Domain>) -> Constraint {
                Rule::Member(self.into(), Arc::new(values.into())).into()
            }

            /// The constraint `self ≥ other`.
            pub fn ge(&self, other: impl Into<Expr>) -> Constraint {
                other.into().le(self)
            }
        }
    )*};
}
comparisons!(IntVar, BoolVar, Expr);
