//! Sums and chains of `&` or `|`, which reach the engine only when they are used, so that `sum()` takes linear time.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;

use crate::error::refused;
use crate::term::{Term, apply};

/// A weighted term comes with a 0 beside it.
const MAX_ADDENDS: usize = 2 << 24;

pub enum Formula {
    Number(i64),
    Term(Py<Term>),
    Joined(Arc<Joined>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Sum,
    All,
    Any,
}

pub struct Joined {
    join: Join,
    /// Each after its weight. A part that is joined is joined in the same way, so building needs no recursion.
    parts: [(i64, Formula); 2],
    built: OnceLock<Py<Term>>,
}

impl Formula {
    pub fn joined(py: Python, join: Join, parts: [(i64, &Self); 2]) -> PyResult<Self> {
        let [first, second] = parts.map(|(weight, part)| match part {
            Self::Joined(inner) if inner.join != join => part.term(py).map(|term| (weight, Self::Term(term))),
            _ => Ok((weight, part.clone_ref(py))),
        });
        Ok(Self::Joined(Arc::new(Joined { join, parts: [first?, second?], built: OnceLock::new() })))
    }

    pub fn clone_ref(&self, py: Python) -> Self {
        match self {
            Self::Number(number) => Self::Number(*number),
            Self::Term(term) => Self::Term(term.clone_ref(py)),
            Self::Joined(joined) => Self::Joined(Arc::clone(joined)),
        }
    }

    /// What is built is kept, so that every use of a long sum shares one.
    pub fn term(&self, py: Python) -> PyResult<Py<Term>> {
        match self {
            Self::Number(number) => Py::new(py, Term::from(ferz::Expr::from(*number))),
            Self::Term(term) => Ok(term.clone_ref(py)),
            Self::Joined(joined) => {
                if let Some(term) = joined.built.get() {
                    return Ok(term.clone_ref(py));
                }
                let made = match joined.join {
                    Join::Sum => self.added_up()?,
                    Join::All => apply("all", self.chained())?,
                    Join::Any => apply("any", self.chained())?,
                };
                let made = Py::new(py, made)?;
                Ok(joined.built.get_or_init(|| made).clone_ref(py))
            }
        }
    }

    fn added_up(&self) -> PyResult<Term> {
        let (mut pending, mut terms, mut calls_back) = (vec![(1i64, self)], Vec::new(), false);
        while let Some((weight, part)) = pending.pop() {
            let term = match part {
                Self::Number(number) => &ferz::Expr::from(*number).into(),
                Self::Term(term) => term.get(),
                Self::Joined(inner) => match inner.built.get() {
                    Some(term) => term.get(),
                    None => {
                        for (own, part) in inner.parts.iter().rev() {
                            let too_heavy = || refused("the weight of a term is past the limit of 62 bits");
                            pending.push((weight.checked_mul(*own).ok_or_else(too_heavy)?, part));
                        }
                        continue;
                    }
                },
            };
            calls_back |= term.calls_back;
            terms.push((weight, term.number()));
            if terms.len() > MAX_ADDENDS {
                return Err(refused(
                    "a sum has more terms than the limit of 2**24, counting a shared part at each use",
                ));
            }
        }
        let mut sum = Term::from(ferz::weighted_sum(terms));
        sum.calls_back = calls_back;
        Ok(sum)
    }

    /// One list however long the chain has grown, with a shared part once.
    fn chained(&self) -> Vec<Term> {
        let (mut pending, mut terms, mut seen) = (vec![self], Vec::new(), HashSet::new());
        while let Some(part) = pending.pop() {
            match part {
                Self::Number(number) => terms.push(ferz::Expr::from(*number).into()),
                Self::Term(term) if seen.insert(term.as_ptr().addr()) => terms.push(term.get().clone()),
                Self::Joined(inner) if seen.insert(Arc::as_ptr(inner).addr()) => {
                    pending.extend(inner.parts.iter().rev().map(|part| &part.1));
                }
                _ => {}
            }
        }
        terms
    }
}

impl Joined {
    fn give_up_parts(&mut self, unshared: &mut Vec<Self>) {
        for (_, part) in &mut self.parts {
            if let Formula::Joined(inner) = std::mem::replace(part, Formula::Number(0)) {
                unshared.extend(Arc::into_inner(inner));
            }
        }
    }
}

/// A long sum nests too deeply to be dropped by recursion.
impl Drop for Joined {
    fn drop(&mut self) {
        let mut unshared = Vec::new();
        self.give_up_parts(&mut unshared);
        while let Some(mut inner) = unshared.pop() {
            inner.give_up_parts(&mut unshared);
        }
    }
}
