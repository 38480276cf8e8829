//! Restates constraints over other variables.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Constraint, Expr, Logic, Node, Operation, Rule, Term};
use crate::domain::IntVar;

/// Copies constraints with each view replaced. What the originals share, the copies share too.
pub(crate) struct Substitution<F> {
    replace: F,
    nodes: FxHashMap<*const Node, Expr>,
    lists: FxHashMap<*const [Expr], Arc<[Expr]>>,
}

impl<F: Fn(IntVar) -> IntVar> Substitution<F> {
    /// Shared parts are known by their addresses, so the originals must outlive it.
    pub fn new(replace: F) -> Self {
        Self { replace, nodes: FxHashMap::default(), lists: FxHashMap::default() }
    }

    pub fn constraint(&mut self, constraint: &Constraint) -> Constraint {
        let rule = match &constraint.rule {
            Rule::Compare(relation, left, right) => {
                Rule::Compare(*relation, self.term(left), self.term(right))
            }
            Rule::Member(term, set) => Rule::Member(self.term(term), Arc::clone(set)),
            Rule::Logic(logic) => {
                let parts = logic.parts.iter().map(|part| self.constraint(part)).collect();
                Rule::Logic(Arc::new(Logic { parts, ..**logic }))
            }
            Rule::AllDifferent(terms) => {
                Rule::AllDifferent(terms.written_out().iter().map(|term| self.term(term)).collect())
            }
            Rule::Global(terms, rule) => Rule::Global(self.list(terms), Arc::clone(rule)),
        };
        Constraint { rule, name: constraint.name.clone(), strength: constraint.strength }
    }

    fn terms(&mut self, terms: &[Expr]) -> Vec<Expr> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn list(&mut self, list: &Arc<[Expr]>) -> Arc<[Expr]> {
        if let Some(known) = self.lists.get(&Arc::as_ptr(list)) {
            return Arc::clone(known);
        }
        let copy = Arc::from(self.terms(list));
        self.lists.insert(Arc::as_ptr(list), Arc::clone(&copy));
        copy
    }

    fn term(&mut self, term: &Expr) -> Expr {
        let node = match &term.0 {
            Term::View(view) => return (self.replace)(*view).into(),
            Term::Node(node) => node,
            Term::Constant(_) | Term::Flawed(_) => return term.clone(),
        };
        if let Some(known) = self.nodes.get(&Arc::as_ptr(node)) {
            return known.clone();
        }
        let copy = Expr::new(self.operation(&node.operation));
        self.nodes.insert(Arc::as_ptr(node), copy.clone());
        copy
    }

    fn operation(&mut self, operation: &Operation) -> Operation {
        match operation {
            Operation::Sum(terms, constant) => Operation::Sum(
                terms.iter().map(|(weight, term)| (*weight, self.term(term))).collect(),
                *constant,
            ),
            Operation::Binary(operator, left, right) => {
                Operation::Binary(*operator, self.term(left), self.term(right))
            }
            Operation::Abs(operand) => Operation::Abs(self.term(operand)),
            Operation::Min(operands) => Operation::Min(self.terms(operands)),
            Operation::Max(operands) => Operation::Max(self.terms(operands)),
            Operation::Element(list, index) => Operation::Element(self.list(list), self.term(index)),
            Operation::Truth(condition) => Operation::Truth(Box::new(self.constraint(condition))),
        }
    }
}
