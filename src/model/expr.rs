//! Integer expressions over a model's variables.

use std::ops::{Add, Sub};

use crate::domain::{IntVar, Integer, saturate};

/// An integer that depends on a model's variables: a view or a constant.
#[derive(Clone, Debug)]
pub struct Expr(pub(crate) Term);

#[derive(Clone, Debug)]
pub(crate) enum Term {
    View(IntVar),
    Constant(i64),
}

impl Expr {
    pub(crate) fn as_view(&self) -> Option<IntVar> {
        if let Term::View(view) = self.0 { Some(view) } else { None }
    }

    pub(crate) fn visit_views(&self, visit: &mut impl FnMut(IntVar)) {
        self.as_view().into_iter().for_each(visit);
    }
}

impl From<IntVar> for Expr {
    fn from(view: IntVar) -> Self {
        Self(Term::View(view))
    }
}

impl From<&IntVar> for Expr {
    fn from(view: &IntVar) -> Self {
        Self::from(*view)
    }
}

impl<T: Integer> From<T> for Expr {
    fn from(value: T) -> Self {
        Self(Term::Constant(saturate(value.widen())))
    }
}

impl<T: Integer> Add<T> for IntVar {
    type Output = Self;

    fn add(self, amount: T) -> Self {
        self.shifted(amount.widen())
    }
}

impl<T: Integer> Sub<T> for IntVar {
    type Output = Self;

    fn sub(self, amount: T) -> Self {
        self.shifted(-amount.widen())
    }
}
