//! The steps that lead from the root of a search to one of its nodes.

use crate::domain::{Domain, IntVar};

/// How a decision relates its variable to its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    Equal,
    NotEqual,
    AtMost,
    AtLeast,
}

/// One variable's comparison with one value: a step of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub(crate) variable: u32,
    pub(crate) atom: Atom,
    pub(crate) value: i64,
}

impl Decision {
    /// `variable = value`.
    pub fn equal(variable: IntVar, value: i64) -> Self {
        Self::new(variable.index(), Atom::Equal, variable.unshift(value))
    }

    /// `variable ≤ value`.
    pub fn at_most(variable: IntVar, value: i64) -> Self {
        Self::new(variable.index(), Atom::AtMost, variable.unshift(value))
    }
    pub(crate) fn new(variable: usize, atom: Atom, value: i64) -> Self {
        Self { variable: variable as u32, atom, value }
    }

    pub(crate) fn index(self) -> usize {
        self.variable as usize
    }

    /// The decision that holds exactly when this one does not.
    #[must_use]
    pub fn opposite(self) -> Self {
        let (atom, value) = match self.atom {
            Atom::Equal => (Atom::NotEqual, self.value),
            Atom::NotEqual => (Atom::Equal, self.value),
            Atom::AtMost => (Atom::AtLeast, self.value.saturating_add(1)),
            Atom::AtLeast => (Atom::AtMost, self.value.saturating_sub(1)),
        };
        Self { atom, value, ..self }
    }

    pub(crate) fn allows(self, value: i64) -> bool {
        match self.atom {
            Atom::Equal => value == self.value,
            Atom::NotEqual => value != self.value,
            Atom::AtMost => value <= self.value,
            Atom::AtLeast => value >= self.value,
        }
    }

    pub(crate) fn allowed(self) -> Domain {
        match self.atom {
            Atom::Equal => Domain::from([self.value]),
            Atom::NotEqual => Domain::from([self.value]).complement(),
            Atom::AtMost => Domain::from(i64::MIN..=self.value),
            Atom::AtLeast => Domain::from(self.value..=i64::MAX),
        }
    }
}
