//! Integer expressions over a model's variables.

use std::sync::Arc;

use super::{Constraint, Scope};
use crate::domain::{BoolVar, IntVar, Integer};

/// The deepest nesting of expressions and conditions, which keeps every walk over them well within a thread's stack.
/// Chains of `+`, of `and` and of `or` do not nest.
pub const MAX_NESTING: usize = 200;
/// The most operands in one expression, where a shared part counts each time that it is used.
const MAX_OPERANDS: u32 = 1 << 26;

/// An integer that depends on a model's variables. Clones are cheap.
///
/// `+`, `-`, `*`, `/` and `%` work between variables, expressions and numbers, and conditions count as 0 or 1.
/// Division and remainder are Rust's: they round toward zero. Where an expression has no value, after a division by
/// zero or an index out of range, the comparison around it is false.
///
/// ```
/// let mut model = ferz::Model::new();
/// let (x, y) = (model.int_var("x", 1..=9), model.int_var("y", 1..=9));
/// model.require((10 * x + y).eq(2 * x * y));
/// assert_eq!(model.solver()?.first().value.unwrap().values([x, y]), [3, 6]);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Expr(pub(crate) Term);

#[derive(Clone, Debug)]
pub(crate) enum Term {
    View(IntVar),
    Constant(i64),
    Node(Arc<Node>),
    /// Stating rules cannot fail, so a mistake is carried along until the solver refuses it.
    Flawed(Flaw),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    Overflow,
    TooLarge,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub operation: Operation,
    bulk: Bulk,
}

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    /// Weighted terms, none of them a constant or a sum, and a constant.
    Sum(Vec<(i64, Expr)>, i64),
    Binary(Operator, Expr, Expr),
    Abs(Expr),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    /// A list, and an index into it from 0.
    Element(Arc<[Expr]>, Expr),
    Truth(Box<Constraint>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Times,
    Divide,
    Remainder,
    Power,
}

/// How much work and stack a walk over an expression or a condition takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bulk {
    depth: u32,
    operands: u32,
    /// Whether it has the least or the greatest of an empty list, which is seldom meant.
    pub has_empty_extremum: bool,
}

impl Bulk {
    pub fn of_views(count: usize) -> Self {
        let operands = count.try_into().unwrap_or(u32::MAX);
        Self { depth: operands.min(1), operands, has_empty_extremum: false }
    }

    /// This, with one more operand directly below it.
    pub fn above(self, operand: Self) -> Self {
        let operands = self.operands.saturating_add(operand.operands).saturating_add(1);
        let has_empty_extremum = self.has_empty_extremum || operand.has_empty_extremum;
        Self { depth: self.depth.max(operand.depth + 1), operands, has_empty_extremum }
    }

    pub fn is_excessive(self) -> bool {
        self.depth as usize > MAX_NESTING || self.operands > MAX_OPERANDS
    }
}

impl Operation {
    /// Visits the expressions directly below. Those of a condition are its own to visit.
    pub fn visit_operands<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Sum(terms, _) => terms.iter().map(|term| &term.1).for_each(visit),
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(visit),
            Self::Abs(operand) => visit(operand),
            Self::Min(operands) | Self::Max(operands) => operands.iter().for_each(visit),
            Self::Element(list, index) => list.iter().chain([index]).for_each(visit),
            Self::Truth(_) => {}
        }
    }
}

impl Expr {
    pub(crate) fn new(operation: Operation) -> Self {
        let mut bulk = match &operation {
            Operation::Truth(condition) => Bulk::default().above(condition.bulk()),
            Operation::Min(terms) | Operation::Max(terms) => {
                Bulk { has_empty_extremum: terms.is_empty(), ..Bulk::default() }
            }
            _ => Bulk::default(),
        };
        operation.visit_operands(&mut |operand| bulk = bulk.above(operand.bulk()));
        Self(if bulk.is_excessive() {
            Term::Flawed(Flaw::TooLarge)
        } else {
            Term::Node(Arc::new(Node { operation, bulk }))
        })
    }

    pub(crate) fn bulk(&self) -> Bulk {
        if let Term::Node(node) = &self.0 { node.bulk } else { Bulk::default() }
    }

    pub(crate) fn operation(&self) -> Option<&Operation> {
        if let Term::Node(node) = &self.0 { Some(&node.operation) } else { None }
    }

    pub(crate) fn as_view(&self) -> Option<IntVar> {
        if let Term::View(view) = self.0 { Some(view) } else { None }
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        if let Term::Constant(value) = self.0 { Some(value) } else { None }
    }

    /// The operand, if this is only its negation.
    pub(super) fn as_negation(&self) -> Option<&Self> {
        let Operation::Sum(terms, 0) = self.operation()? else { return None };
        if let [(-1, operand)] = &terms[..] { Some(operand) } else { None }
    }

    /// Its variables, in ascending order.
    pub(crate) fn scope(&self) -> Scope {
        super::constraint::scope_of(|visit| self.visit_views(visit))
    }

    pub(crate) fn visit_views(&self, visit: &mut dyn FnMut(IntVar)) {
        match (self.as_view(), self.operation()) {
            (Some(view), _) => visit(view),
            (_, Some(Operation::Truth(condition))) => condition.visit_views(visit),
            (_, Some(operation)) => operation.visit_operands(&mut |operand| operand.visit_views(visit)),
            _ => {}
        }
    }

    /// `self + weight × other`. A sum that is not shared grows in place, so a long chain of `+` is linear.
    pub(crate) fn plus(self, weight: i64, other: Self) -> Self {
        let mut sum = Summing::from(self);
        sum.add(weight, other);
        sum.finish()
    }

    /// `list[index]`, sharing the list.
    pub(crate) fn element(list: &Arc<[Self]>, index: Self) -> Self {
        Self::new(Operation::Element(Arc::clone(list), index))
    }

    pub(crate) fn binary(self, operator: Operator, other: Self) -> Self {
        match (operator, self.as_constant(), other.as_constant()) {
            (Operator::Times, Some(weight), _) => Self::from(0).plus(weight, other),
            (Operator::Times, _, Some(weight)) => Self::from(0).plus(weight, self),
            _ => Self::new(Operation::Binary(operator, self, other)),
        }
    }
}

/// A weighted sum that is being put together.
#[derive(Default)]
pub(crate) struct Summing {
    terms: Vec<(i64, Expr)>,
    constant: i64,
    bulk: Bulk,
    overflowed: bool,
}

impl From<Expr> for Summing {
    fn from(first: Expr) -> Self {
        let mut sum = Self::default();
        match first.0 {
            Term::Node(node) if matches!(node.operation, Operation::Sum(..)) => {
                if let Node { operation: Operation::Sum(terms, constant), bulk } = Arc::unwrap_or_clone(node)
                {
                    sum = Self { terms, constant, bulk, overflowed: false };
                }
            }
            term => sum.add(1, Expr(term)),
        }
        sum
    }
}

impl Summing {
    pub fn with_capacity(terms: usize) -> Self {
        Self { terms: Vec::with_capacity(terms), ..Self::default() }
    }
    pub fn add(&mut self, weight: i64, term: Expr) {
        match (term.as_constant(), term.operation()) {
            (Some(value), _) => {
                self.constant = self.fit(i128::from(self.constant) + i128::from(weight) * i128::from(value));
            }
            (_, Some(Operation::Sum(terms, _)))
                if self.terms.len() + terms.len() > MAX_OPERANDS as usize / 4 =>
            {
                self.add(1, Expr(Term::Flawed(Flaw::TooLarge)));
            }
            (_, Some(Operation::Sum(terms, constant))) => {
                self.add(weight, (*constant).into());
                for (inner, operand) in terms {
                    let weight = self.fit(i128::from(weight) * i128::from(*inner));
                    self.add(weight, operand.clone());
                }
            }
            _ => {
                self.bulk = self.bulk.above(term.bulk());
                self.terms.push((weight, term));
            }
        }
    }

    pub fn fit(&mut self, number: i128) -> i64 {
        self.overflowed |= i64::try_from(number).is_err();
        number as i64
    }

    pub fn finish(mut self) -> Expr {
        Expr(match &self.terms[..] {
            _ if self.overflowed => Term::Flawed(Flaw::Overflow),
            _ if self.bulk.is_excessive() => Term::Flawed(Flaw::TooLarge),
            [] => Term::Constant(self.constant),
            [(1, Expr(Term::View(view)))] if self.constant.unsigned_abs() < 1 << 32 => {
                Term::View(*view + self.constant)
            }
            [(1, _)] if self.constant == 0 => self.terms.remove(0).1.0,
            _ => Term::Node(Arc::new(Node {
                operation: Operation::Sum(self.terms, self.constant),
                bulk: self.bulk,
            })),
        })
    }
}

impl From<IntVar> for Expr {
    fn from(view: IntVar) -> Self {
        Self(Term::View(view))
    }
}

impl From<BoolVar> for Expr {
    fn from(flag: BoolVar) -> Self {
        if flag.negated { Self::from(1).plus(-1, flag.variable().into()) } else { flag.variable().into() }
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Self {
        u8::from(truth).into()
    }
}

impl From<Constraint> for Expr {
    fn from(condition: Constraint) -> Self {
        Self::new(Operation::Truth(Box::new(condition)))
    }
}

impl<T: Integer> From<T> for Expr {
    fn from(value: T) -> Self {
        Self(i64::try_from(value.widen()).map_or(Term::Flawed(Flaw::Overflow), Term::Constant))
    }
}

macro_rules! from_references {
    ($($type:ty),*) => {$(
        impl From<&$type> for Expr {
            fn from(operand: &$type) -> Self {
                Clone::clone(operand).into()
            }
        }
    )*};
}
from_references!(IntVar, BoolVar, Constraint, Expr);
