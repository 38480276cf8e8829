//! Constraints as plain data, which the learning search takes in place of their propagators.
//!
//! It turns them into clauses and inequalities, whose inner literals make better reasons than any propagator gives.

use super::Store;
use crate::domain::{BoolVar, Domain, IntVar};

/// How a condition is reified.
#[derive(Clone, Copy)]
pub(crate) enum Reification {
    /// It has this truth.
    Is(bool),
    /// It is true exactly when the flag is.
    Equals(BoolVar),
    /// It has this truth whenever the flag is true.
    When(BoolVar, bool),
}

impl Reification {
    /// The same for the opposite condition.
    pub fn negated(self) -> Self {
        match self {
            Self::Is(truth) => Self::Is(!truth),
            Self::Equals(flag) => Self::Equals(!flag),
            Self::When(flag, truth) => Self::When(flag, !truth),
        }
    }
}

/// An automaton whose states count from 0.
pub(crate) struct Moves {
    pub start: usize,
    pub accepting: Vec<usize>,
    /// For each state, the states that it leads to with the value read, in ascending order.
    pub leaving: Vec<Vec<(usize, i64)>>,
}

pub(crate) enum Form {
    /// `Σ weight × variable` equals, or else is at most, the bound. In an equation each variable occurs once.
    Linear {
        terms: Vec<(i64, IntVar)>,
        bound: i128,
        equality: bool,
        mode: Reification,
    },
    Member(IntVar, Domain, Reification),
    Clause(Vec<BoolVar>, Reification),
    /// No two are equal, unless to the exempt value.
    Distinct(Vec<IntVar>, Option<i64>),
    Extremum {
        operands: Vec<IntVar>,
        result: IntVar,
        greatest: bool,
    },
    Abs {
        operand: IntVar,
        result: IntVar,
    },
    /// The index is within the list.
    Element {
        list: Vec<IntVar>,
        index: IntVar,
        result: IntVar,
    },
    Lookup {
        list: Vec<i64>,
        index: IntVar,
        result: IntVar,
    },
    /// The rows are end to end.
    Table {
        variables: Vec<IntVar>,
        cells: Vec<i64>,
        allowed: bool,
    },
    Regular(Vec<IntVar>, Moves),
    Count {
        terms: Vec<IntVar>,
        value: IntVar,
        times: IntVar,
    },
    /// Different values, each with its count.
    Cardinality(Vec<IntVar>, Vec<(i64, IntVar)>),
    /// The forward list and then the backward one, within their range.
    Inverse(Vec<IntVar>),
    Lex {
        pairs: Vec<[IntVar; 2]>,
        strict: bool,
    },
    /// Pairs of tasks, each a start and a duration, of which one ends before the other starts.
    Apart(Vec<[(IntVar, IntVar); 2]>),
    /// The successors of a circuit or a subcircuit. Like the next, it keeps its propagators, and only adds to the
    /// linear relaxation.
    Tour(Vec<IntVar>),
    Product {
        left: IntVar,
        right: IntVar,
        result: IntVar,
    },
}

/// No more literals than about this go into the clauses of one constraint, or of them all.
const MAX_FORM_SIZE: u64 = 1 << 21;
const MAX_TOTAL_SIZE: u64 = 1 << 24;

/// What a builder collects for the learning search.
#[derive(Default)]
pub(crate) struct Statement {
    pub forms: Vec<Form>,
    /// The variables that each remaining propagator may read.
    pub scopes: Vec<Vec<IntVar>>,
    size: u64,
}

impl Statement {
    /// Whether there is room for a form with about this many literals, which it then takes.
    pub(super) fn reserve(&mut self, size: u64) -> bool {
        let fits = size <= MAX_FORM_SIZE && (size == 0 || self.size + size <= MAX_TOTAL_SIZE);
        self.size += if fits { size } else { 0 };
        fits
    }
}

impl Store {
    /// About how many literals it takes to give every value of `variables` its own.
    pub(crate) fn encoded_size(&self, variables: &[IntVar]) -> u64 {
        variables.iter().map(|&variable| self.size(variable)).fold(0, u64::saturating_add).saturating_mul(4)
    }
}
