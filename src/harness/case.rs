//! The random ingredients of one test case.

use std::ops::RangeInclusive;

use crate::domain::{BoolVar, Domain, IntVar};
use crate::model::Model;

/// A source of random variables and numbers from which to make one constraint.
pub struct Case {
    pub(super) model: Model,
    pub(super) random: fastrand::Rng,
    /// Whether some variable was handed out twice.
    pub(super) aliased: bool,
    may_alias: bool,
    /// How far away a stray value lies, which makes a domain a bit set or a range list.
    stray: Option<i64>,
    variables: Vec<IntVar>,
    flags: Vec<BoolVar>,
}

impl Case {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let may_alias = random.u8(..5) == 0;
        let stray = [Some(100), Some(70_000), None, None, None][random.usize(..5)];
        Self {
            model: Model::new(),
            random,
            aliased: false,
            may_alias,
            stray,
            variables: Vec::new(),
            flags: Vec::new(),
        }
    }

    /// A random number.
    pub fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.random.i64(range)
    }

    /// A random length or position.
    pub fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        self.random.usize(range)
    }

    /// A view over some of `values`. Now and then it has a stray value far outside them, or repeats an earlier one.
    pub fn var(&mut self, values: RangeInclusive<i64>) -> IntVar {
        if let Some(earlier) =
            self.random.choice(&self.variables).filter(|_| self.may_alias && self.random.u8(..3) == 0)
        {
            self.aliased = true;
            return *earlier + self.random.i64(-1..=1);
        }
        let sure = self.random.i64(values.clone());
        let density = [0, 5, 7, 10, 10][self.random.usize(..5)];
        let stray = self
            .stray
            .filter(|_| self.random.bool())
            .map(|distance| if self.random.bool() { distance } else { -distance });
        let offset = self.random.i64(-2..=2) + [0, 0, 0, 1 << 33, -(1 << 60)][self.random.usize(..5)];
        let chosen = values.filter(|&value| value == sure || self.random.u8(..10) < density).chain(stray);
        let domain: Domain = chosen.map(|value| value - offset).collect();
        let view = self.model.int_var(format!("x{}", self.model.variables.len()), domain) + offset;
        self.variables.push(view);
        view
    }

    /// Like [`var`](Self::var), but never with a stray value, for constraints whose arguments must stay small.
    pub fn plain_var(&mut self, values: RangeInclusive<i64>) -> IntVar {
        let stray = self.stray.take();
        let view = self.var(values);
        self.stray = stray;
        view
    }

    /// Several of [`var`](Self::var).
    pub fn vars(&mut self, count: usize, values: RangeInclusive<i64>) -> Vec<IntVar> {
        (0..count).map(|_| self.var(values.clone())).collect()
    }

    /// A Boolean variable or its negation. Now and then it repeats an earlier one.
    pub fn flag(&mut self) -> BoolVar {
        let earlier =
            self.random.choice(&self.flags).copied().filter(|_| self.may_alias && self.random.u8(..3) == 0);
        self.aliased |= earlier.is_some();
        let flag = earlier.unwrap_or_else(|| self.model.bool_var(format!("x{}", self.model.variables.len())));
        self.flags.push(flag);
        if self.random.bool() { flag } else { !flag }
    }
}
