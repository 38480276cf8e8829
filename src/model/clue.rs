//! Variables of any kind, and values for them.

use crate::domain::{BoolVar, IntVar, Integer};

/// A variable of any kind.
pub trait Variable {
    /// The integer variable behind it, which a Boolean shares with its negation.
    fn as_int(&self) -> IntVar;

    /// Whether it is a negated Boolean, which is true when that integer is 0.
    fn is_negated(&self) -> bool {
        false
    }
}

impl Variable for IntVar {
    fn as_int(&self) -> IntVar {
        *self
    }
}

impl Variable for BoolVar {
    fn as_int(&self) -> IntVar {
        self.variable()
    }

    fn is_negated(&self) -> bool {
        self.negated
    }
}

impl<T: PartialEq> Variable for super::Choice<T> {
    fn as_int(&self) -> IntVar {
        self.position()
    }
}

impl<V: Variable> Variable for &V {
    fn as_int(&self) -> IntVar {
        (**self).as_int()
    }

    fn is_negated(&self) -> bool {
        (**self).is_negated()
    }
}

/// A variable with a value: a `(variable, value)` pair, or a reference to one. The value of a Boolean may be a `bool`,
/// and that of a choice is its position.
pub trait Clue {
    /// The integer variable, and the value that it has.
    #[doc(hidden)]
    fn parts(&self) -> (IntVar, i128);
}

impl<V: Variable, N: Integer> Clue for (V, N) {
    fn parts(&self) -> (IntVar, i128) {
        (self.0.as_int(), if self.0.is_negated() { 1 - self.1.widen() } else { self.1.widen() })
    }
}

impl<V: Variable> Clue for (V, bool) {
    fn parts(&self) -> (IntVar, i128) {
        (&self.0, u8::from(self.1)).parts()
    }
}

impl<C: Clue> Clue for &C {
    fn parts(&self) -> (IntVar, i128) {
        (**self).parts()
    }
}
