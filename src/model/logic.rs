//! Conditions made of other conditions.

use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use super::constraint::Rule;
use super::expr::{Bulk, Flaw, Term};
use super::{Constraint, Expr};
use crate::domain::BoolVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    /// Of one part.
    Not,
    All,
    Any,
    /// Of two parts.
    Same,
}

#[derive(Clone, Debug)]
pub(crate) struct Logic {
    pub connective: Connective,
    pub parts: Vec<Constraint>,
    pub bulk: Bulk,
}

impl Logic {
    fn with(mut self, parts: impl IntoIterator<Item = Constraint>) -> Constraint {
        for part in parts {
            self.bulk = self.bulk.above(part.bulk());
            self.parts.push(part);
        }
        if self.bulk.is_excessive() {
            Expr(Term::Flawed(Flaw::TooLarge)).eq(0)
        } else {
            Rule::Logic(Arc::new(self)).into()
        }
    }
}

fn connect(connective: Connective, parts: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    let parts = parts.into_iter();
    Logic { connective, parts: Vec::with_capacity(parts.size_hint().0), bulk: Bulk::default() }
        .with(parts.map(Into::into))
}

/// Joins two conditions. If the first is already such a list it grows in place, so that chains do not nest.
fn chain(connective: Connective, first: Constraint, second: Constraint) -> Constraint {
    match first {
        Constraint { rule: Rule::Logic(logic), name: None, strength: None }
            if logic.connective == connective =>
        {
            Arc::unwrap_or_clone(logic).with([second])
        }
        first => connect(connective, [first, second]),
    }
}

/// Every one of `conditions` holds. This is true of an empty list.
pub fn all(conditions: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    connect(Connective::All, conditions)
}

/// At least one of `conditions` holds: a clause. This is false of an empty list.
pub fn any(conditions: impl IntoIterator<Item = impl Into<Constraint>>) -> Constraint {
    connect(Connective::Any, conditions)
}

macro_rules! connectives {
    ($($type:ty),*) => {$(
        impl $type {
            /// Both hold.
            pub fn and(self, other: impl Into<Constraint>) -> Constraint {
                chain(Connective::All, self.into(), other.into())
            }

            /// At least one holds.
            pub fn or(self, other: impl Into<Constraint>) -> Constraint {
                chain(Connective::Any, self.into(), other.into())
            }

            /// If this holds, so does `other`.
            pub fn implies(self, other: impl Into<Constraint>) -> Constraint {
                any([Constraint::from(!self), other.into()])
            }

            /// Both hold, or neither.
            pub fn iff(self, other: impl Into<Constraint>) -> Constraint {
                connect(Connective::Same, [Constraint::from(self), other.into()])
            }
        }

        impl<T: Into<Constraint>> BitAnd<T> for $type {
            type Output = Constraint;

            fn bitand(self, other: T) -> Constraint {
                self.and(other)
            }
        }

        impl<T: Into<Constraint>> BitOr<T> for $type {
            type Output = Constraint;

            fn bitor(self, other: T) -> Constraint {
                self.or(other)
            }
        }
    )*};
}
connectives!(Constraint, BoolVar);

impl Not for Constraint {
    type Output = Self;

    fn not(self) -> Self {
        connect(Connective::Not, [self])
    }
}

impl From<bool> for Constraint {
    fn from(truth: bool) -> Self {
        Expr::from(truth).eq(1)
    }
}

impl From<BoolVar> for Constraint {
    fn from(flag: BoolVar) -> Self {
        flag.variable().eq(i64::from(!flag.negated))
    }
}

impl From<&BoolVar> for Constraint {
    fn from(flag: &BoolVar) -> Self {
        Self::from(*flag)
    }
}
