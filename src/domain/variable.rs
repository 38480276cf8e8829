//! Copyable handles of variables.

use std::num::NonZeroU32;
use std::ops::Not;
use std::sync::atomic::{AtomicU32, Ordering};

/// Tells which model made a variable, so that one model's variable is not mistaken for another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tag(NonZeroU32);

impl Tag {
    /// The tag of variables that compilation adds. No model has it.
    pub(crate) const INTERNAL: Self = Self(NonZeroU32::MIN);

    pub(crate) fn fresh() -> Self {
        static ISSUED: AtomicU32 = AtomicU32::new(0);
        Self(NonZeroU32::MIN.saturating_add(1 + ISSUED.fetch_add(1, Ordering::Relaxed) % (u32::MAX - 1)))
    }
}

/// An integer variable of a [`Model`](crate::Model), or a view of one: `queen + row` is an `IntVar` too,
/// and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntVar {
    /// Added to the variable's value.
    pub(crate) offset: i64,
    pub(crate) id: u32,
    pub(crate) tag: Tag,
}

impl IntVar {
    /// The offset after an overflow. It sticks, so that the solver sees it and refuses the model.
    pub(crate) const OVERFLOWED: i64 = i64::MIN;

    pub(crate) fn new(index: usize, tag: Tag) -> Self {
        Self { offset: 0, id: index as u32, tag }
    }

    /// The variable at a position of the store.
    pub(crate) fn at(index: usize) -> Self {
        Self::new(index, Tag::INTERNAL)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.id as usize
    }

    pub(crate) fn shifted(self, amount: i128) -> Self {
        let sum = i64::try_from(i128::from(self.offset) + amount).ok();
        Self { offset: sum.filter(|_| self.offset != Self::OVERFLOWED).unwrap_or(Self::OVERFLOWED), ..self }
    }

    /// The underlying variable's value when the view has `value`. If this saturates, no domain holds the result.
    #[inline(always)]
    pub(crate) fn unshift(self, value: i64) -> i64 {
        value.saturating_sub(self.offset)
    }
}

/// A Boolean variable of a [`Model`](crate::Model), or its negation `!flag`. In arithmetic it counts as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoolVar {
    id: u32,
    tag: Tag,
    pub(crate) negated: bool,
}

impl BoolVar {
    /// True when `variable`, which is over 0 and 1 and has no offset, is 1.
    pub(crate) fn new(variable: IntVar) -> Self {
        debug_assert_eq!(variable.offset, 0);
        Self { id: variable.id, tag: variable.tag, negated: false }
    }

    /// The underlying 0-or-1 variable, regardless of negation.
    #[inline(always)]
    pub(crate) fn variable(self) -> IntVar {
        IntVar { offset: 0, id: self.id, tag: self.tag }
    }
}

impl Not for BoolVar {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}
