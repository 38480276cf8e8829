//! A value for every variable.

use std::fmt;
use std::sync::Arc;

use super::{Expr, Grid, Variables};
use crate::domain::{BoolVar, IntVar};
use crate::error::Printable;

/// A value for every variable of a model. It prints as `name = value` lines.
#[derive(Clone)]
pub struct Solution {
    pub(crate) values: Box<[i64]>,
    pub(crate) variables: Arc<Variables>,
}

/// Something that has a value in a [`Solution`].
pub trait Readable {
    /// The type of the value.
    type Value;

    /// The value in `solution`.
    fn read(&self, solution: &Solution) -> Self::Value;
}

impl Solution {
    pub(crate) fn new(variables: &Arc<Variables>, values: impl Into<Box<[i64]>>) -> Self {
        Self { values: values.into(), variables: Arc::clone(variables) }
    }

    /// The value of a variable, in the variable's own type.
    ///
    /// # Panics
    ///
    /// If the variable belongs to another model.
    pub fn value<R: Readable>(&self, variable: R) -> R::Value {
        variable.read(self)
    }

    /// The [`value`](Self::value) of each of `variables`.
    pub fn values<R: Readable>(&self, variables: impl IntoIterator<Item = R>) -> Vec<R::Value> {
        variables.into_iter().map(|variable| variable.read(self)).collect()
    }

    /// Where two solutions of one model differ: each such variable with its value here and in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(IntVar, i64, i64)> {
        let both = self.values.iter().zip(&other.values).enumerate();
        both.filter(|(_, (own, other))| own != other)
            .map(|(index, (&own, &other))| (self.variables.handle(index), own, other))
            .collect()
    }

    #[inline]
    fn assert_owns(&self, variable: IntVar) {
        assert!(
            self.variables.owns(variable),
            "the variable belongs to another model than the solution does"
        );
    }
}

impl Readable for IntVar {
    type Value = i64;

    #[inline(always)]
    fn read(&self, solution: &Solution) -> i64 {
        solution.assert_owns(*self);
        let value = solution.values[self.index()]
            .checked_add(self.offset)
            .filter(|_| self.offset != Self::OVERFLOWED);
        value.expect("the view's value overflows")
    }
}

impl Readable for BoolVar {
    type Value = bool;

    fn read(&self, solution: &Solution) -> bool {
        (self.variable().read(solution) != 0) != self.negated
    }
}

impl Readable for Expr {
    type Value = i64;

    /// Panics if the expression has no value, as after a division by zero, or if a solver would refuse it.
    fn read(&self, solution: &Solution) -> i64 {
        solution.variables.bounds(self).unwrap_or_else(|error| panic!("{error}"));
        self.evaluate(&|index| solution.values[index]).expect("the expression has no value in this solution")
            as i64
    }
}

impl<R: Readable> Readable for Grid<R> {
    type Value = Grid<R::Value>;

    fn read(&self, solution: &Solution) -> Self::Value {
        self.map(|cell| cell.read(solution))
    }
}

impl<R: Readable> Readable for &R {
    type Value = R::Value;

    #[inline(always)]
    fn read(&self, solution: &Solution) -> R::Value {
        (**self).read(solution)
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Eq for Solution {}

impl fmt::Debug for Solution {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.to_string().lines()).finish()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values.iter().enumerate().try_for_each(|(index, &value)| {
            let (name, word) = (self.variables.name(index), self.variables.word(index, value));
            writeln!(formatter, "{} = {}", Printable(&name), Printable(&word))
        })
    }
}
