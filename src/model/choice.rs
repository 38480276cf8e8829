//! Variables over the user's own values.

use std::fmt::Debug;
use std::sync::Arc;

use super::{Constraint, Expr, Labels, Model, Readable, Solution, element};
use crate::domain::IntVar;

/// A variable over values of your own type, which a [`Solution`] gives back in that type.
///
/// As an [`Expr`] it stands for its value's position in its list, so `all_different` and the other global
/// constraints work on choices that share one list.
///
/// ```
/// let mut model = ferz::Model::new();
/// let flag = model.choices("stripe", 3, ["red", "white", "blue"]);
/// model.require(ferz::all_different(&flag));
/// model.require(flag[0].is(&"blue"));
/// model.require(!flag[1].is(&"red"));
/// assert_eq!(model.solver()?.first().value.unwrap().values(&flag), ["blue", "white", "red"]);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Debug)]
pub struct Choice<T> {
    position: IntVar,
    values: Arc<[T]>,
}

impl<T> Clone for Choice<T> {
    fn clone(&self) -> Self {
        Self { position: self.position, values: Arc::clone(&self.values) }
    }
}

fn distinct<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Arc<[T]> {
    let mut distinct = Vec::new();
    for value in values {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    distinct.into()
}

fn words(values: &[impl Debug]) -> Labels {
    Labels::Words(Arc::new(
        values.iter().map(|value| format!("{value:?}").trim_matches('"').to_owned()).collect(),
    ))
}

impl Model {
    /// Adds a variable over `values`, of which repeats count once.
    pub fn choice<T: PartialEq + Debug>(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = T>,
    ) -> Choice<T> {
        let values = distinct(values);
        let position = self.int_var(name, 0..values.len());
        self.label(&[position], words(&values));
        Choice { position, values }
    }

    /// Adds `count` variables over one list of `values`.
    pub fn choices<T: PartialEq + Debug>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        values: impl IntoIterator<Item = T>,
    ) -> Vec<Choice<T>> {
        let values = distinct(values);
        let positions = self.int_vars(name, count, 0..values.len());
        self.label(&positions, words(&values));
        positions.into_iter().map(|position| Choice { position, values: Arc::clone(&values) }).collect()
    }
}

impl<T: PartialEq> Choice<T> {
    /// The variable that holds its value's position in its list, from 0.
    pub fn position(&self) -> IntVar {
        self.position
    }

    /// It has this value.
    pub fn is(&self, value: &T) -> Constraint {
        self.satisfies(|candidate| candidate == value)
    }

    /// It has a value of which `test` is true.
    pub fn satisfies(&self, test: impl Fn(&T) -> bool) -> Constraint {
        let positions: Vec<_> = (0..self.values.len()).filter(|&at| test(&self.values[at])).collect();
        self.position.is_in(positions)
    }

    /// It has the same value as `other`, whose list may be another.
    pub fn eq(&self, other: &Self) -> Constraint {
        if self.values == other.values {
            return self.position.eq(other.position);
        }
        let here = |value: &T| {
            self.values.iter().position(|own| own == value).map_or(-1, |position| position as i64)
        };
        other.map(here).eq(self.position)
    }

    /// It has another value than `other`.
    pub fn ne(&self, other: &Self) -> Constraint {
        if self.values == other.values { self.position.ne(other.position) } else { !self.eq(other) }
    }

    /// The number that `measure` gives for its value, such as a price or a weight.
    pub fn map<N: Into<Expr>>(&self, measure: impl Fn(&T) -> N) -> Expr {
        element(self.values.iter().map(measure), self.position)
    }
}

impl<T> From<&Choice<T>> for Expr {
    fn from(choice: &Choice<T>) -> Self {
        choice.position.into()
    }
}

impl<T> From<Choice<T>> for Expr {
    fn from(choice: Choice<T>) -> Self {
        choice.position.into()
    }
}

impl<T: Clone> Readable for Choice<T> {
    type Value = T;

    fn read(&self, solution: &Solution) -> T {
        self.values[self.position.read(solution) as usize].clone()
    }
}
