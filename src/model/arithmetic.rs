//! The operators and functions that build expressions.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Rem, Sub, SubAssign};

use super::expr::{Operation, Operator, Summing};
use super::{Constraint, Expr};
use crate::domain::{BoolVar, IntVar, Integer};

/// The sum of `terms`. Conditions and Boolean variables count as 0 or 1.
pub fn sum(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    weighted_sum(terms.into_iter().map(|term| (1, term)))
}

/// The sum of each `(weight, term)`'s product.
pub fn weighted_sum(terms: impl IntoIterator<Item = (impl Integer, impl Into<Expr>)>) -> Expr {
    let terms = terms.into_iter();
    let mut sum = Summing::with_capacity(terms.size_hint().0);
    for (weight, term) in terms {
        let weight = sum.fit(weight.widen());
        sum.add(weight, term.into());
    }
    sum.finish()
}

/// The absolute value.
pub fn abs(term: impl Into<Expr>) -> Expr {
    Expr::new(Operation::Abs(term.into()))
}

/// `base` to the power of `exponent`. 0⁰ is 1, and a negative exponent means `1 / base^|exponent|`.
pub fn pow(base: impl Into<Expr>, exponent: impl Into<Expr>) -> Expr {
    base.into().binary(Operator::Power, exponent.into())
}

/// The least of `terms`. An empty list has none.
pub fn min(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::new(Operation::Min(terms.into_iter().map(Into::into).collect()))
}

/// The greatest of `terms`. An empty list has none.
pub fn max(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::new(Operation::Max(terms.into_iter().map(Into::into).collect()))
}

/// `list[index]`, counting from 0, where the index is itself unknown.
///
/// ```
/// let mut model = ferz::Model::new();
/// let month = model.int_var("month", 0..6);
/// model.require(ferz::element([31, 28, 31, 30, 31, 30], month).eq(30));
/// assert_eq!(model.solver()?.count().value, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn element(list: impl IntoIterator<Item = impl Into<Expr>>, index: impl Into<Expr>) -> Expr {
    Expr::element(&list.into_iter().map(Into::into).collect(), index.into())
}

// A variable plus or minus a number stays a view.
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

impl<T: Integer> Add<T> for &IntVar {
    type Output = IntVar;

    fn add(self, amount: T) -> IntVar {
        *self + amount
    }
}

impl<T: Integer> Sub<T> for &IntVar {
    type Output = IntVar;

    fn sub(self, amount: T) -> IntVar {
        *self - amount
    }
}

impl<T: Into<Expr>> AddAssign<T> for Expr {
    fn add_assign(&mut self, other: T) {
        *self = std::mem::replace(self, 0.into()).plus(1, other.into());
    }
}

impl<T: Into<Expr>> SubAssign<T> for Expr {
    fn sub_assign(&mut self, other: T) {
        *self = std::mem::replace(self, 0.into()).plus(-1, other.into());
    }
}

macro_rules! operator {
    ($trait:ident $method:ident, $combine:ident($how:expr), [$($generics:tt)*] $left:ty, $right:ty) => {
        impl<$($generics)*> $trait<$right> for $left {
            type Output = Expr;

            fn $method(self, other: $right) -> Expr {
                Expr::from(self).$combine($how, other.into())
            }
        }
    };
}

macro_rules! additive {
    ($($operands:tt)*) => {
        operator!(Add add, plus(1), $($operands)*);
        operator!(Sub sub, plus(-1), $($operands)*);
    };
}

macro_rules! multiplicative {
    ($($operands:tt)*) => {
        operator!(Mul mul, binary(Operator::Times), $($operands)*);
        operator!(Div div, binary(Operator::Divide), $($operands)*);
        operator!(Rem rem, binary(Operator::Remainder), $($operands)*);
    };
}

macro_rules! operands {
    ($($type:ty),*) => {$(
        multiplicative!([T: Into<Expr>] $type, T);
        // One type of number on the left, so that a bare literal there needs no suffix.
        additive!([] i64, $type);
        multiplicative!([] i64, $type);
        additive!([] IntVar, $type);
        additive!([] &IntVar, $type);

        impl Neg for $type {
            type Output = Expr;

            fn neg(self) -> Expr {
                Expr::from(0).plus(-1, self.into())
            }
        }
    )*};
}
operands!(IntVar, &IntVar, BoolVar, &BoolVar, Expr, &Expr, Constraint);
additive!([T: Into<Expr>] BoolVar, T);
additive!([T: Into<Expr>] &BoolVar, T);
additive!([T: Into<Expr>] Expr, T);
additive!([T: Into<Expr>] &Expr, T);
additive!([T: Into<Expr>] Constraint, T);
