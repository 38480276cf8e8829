//! Literals: a bound on a variable, or on its negation. A Boolean is a variable over 0 and 1.
//!
//! A literal is its own name, so a wide domain costs nothing until a clause speaks of it (Bit-Monnot, 2023).

use std::ops::{Neg, Not};

use crate::domain::{BoolVar, IntVar, MAX_VALUE, saturate};

/// A variable's number times two, plus one for its negation. So an upper bound is a lower bound of the other side.
pub(crate) type Side = u32;

/// `side ≥ bound`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub(crate) struct Lit {
    pub side: Side,
    pub bound: i64,
}

impl Lit {
    /// Variable 0 is the constant 0.
    pub const TRUE: Self = Self { side: 0, bound: 0 };
    pub const FALSE: Self = Self { side: 1, bound: 1 };

    #[inline(always)]
    pub fn new(side: Side, bound: i64) -> Self {
        Self { side, bound }
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        (self.side >> 1) as usize
    }

    /// Whether it holds when the variables have `values`.
    pub fn holds_in(self, values: &[i64]) -> bool {
        let value = values[self.variable()];
        (if self.side & 1 == 0 { value } else { -value }) >= self.bound
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { side: self.side ^ 1, bound: 1 - self.bound }
    }
}

impl From<BoolVar> for Lit {
    fn from(flag: BoolVar) -> Self {
        let is_set = Term::from(flag.variable()).at_least(1);
        if flag.negated { !is_set } else { is_set }
    }
}

/// `side + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub side: Side,
    pub offset: i64,
}

impl Term {
    pub fn constant(value: i64) -> Self {
        Self { side: 0, offset: value }
    }

    pub fn of_variable(variable: usize) -> Self {
        Self { side: 2 * variable as Side, offset: 0 }
    }

    pub fn variable(self) -> usize {
        (self.side >> 1) as usize
    }

    /// A number as it is, or negated if this is a variable's negation.
    pub fn signed<N: Neg<Output = N>>(self, number: N) -> N {
        if self.side & 1 == 0 { number } else { -number }
    }

    #[inline]
    pub fn at_least(self, value: impl Into<i128>) -> Lit {
        let bound = saturate(value.into() - i128::from(self.offset));
        Lit::new(self.side, bound.clamp(-MAX_VALUE, MAX_VALUE + 1))
    }

    #[inline]
    pub fn at_most(self, value: impl Into<i128>) -> Lit {
        (-self).at_least(-value.into())
    }
}

impl Neg for Term {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { side: self.side ^ 1, offset: -self.offset }
    }
}

/// The store's variables follow the constant, in their order.
impl From<IntVar> for Term {
    #[inline(always)]
    fn from(view: IntVar) -> Self {
        Self { side: 2 * (view.id + 1), offset: view.offset }
    }
}
