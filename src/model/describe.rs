//! Constraints in words, for messages.

use super::constraint::{Relation, Rule};
use super::expr::{Operation, Operator, Term};
use super::logic::Connective;
use super::{Constraint, Expr, Objective, Variables};
use crate::domain::IntVar;

/// A list is cut after this many items, and nesting at this depth, so that a description stays a line.
const MAX_ITEMS: usize = 6;
const MAX_DEPTH: usize = 4;

fn list<T>(items: &[T], between: &str, describe: impl Fn(&T) -> String) -> String {
    let mut words: Vec<String> = items.iter().take(MAX_ITEMS).map(describe).collect();
    words.extend((items.len() > MAX_ITEMS).then(|| "...".into()));
    words.join(between)
}

impl Variables {
    /// The name that its author gave a constraint, or else its formula.
    pub(crate) fn describe(&self, constraint: &Constraint) -> String {
        self.condition(constraint, 0)
    }

    /// What an objective asks for.
    pub(crate) fn describe_objective(&self, goal: &Objective) -> String {
        if goal.is_penalty {
            return "minimise the cost of the broken preferences".into();
        }
        format!("{} {}", if goal.maximise { "maximise" } else { "minimise" }, self.term(&goal.term, 0))
    }

    fn condition(&self, constraint: &Constraint, depth: usize) -> String {
        if let Some(name) = &constraint.name {
            return name.to_string();
        }
        let term = |term: &Expr| self.term(term, depth + 1);
        let own = |view: &IntVar| view.offset == 0 && self.owns(*view);
        match &constraint.rule {
            _ if depth > MAX_DEPTH => "...".into(),
            // MiniZinc writes `x != 1` as `-x != -1`.
            Rule::Compare(relation @ (Relation::Equal | Relation::NotEqual), left, right)
                if left.as_negation().is_some() && right.as_constant().is_some() =>
            {
                let plain = left.as_negation().unwrap_or(left).clone();
                self.condition(&Rule::Compare(*relation, plain, -right).into(), depth)
            }
            Rule::Compare(relation, left, right) => {
                let flipped = left.as_constant().is_some();
                let sign = match relation {
                    Relation::Equal => "=",
                    Relation::NotEqual => "!=",
                    Relation::Less => ["<", ">"][usize::from(flipped)],
                    Relation::AtMost => ["<=", ">="][usize::from(flipped)],
                };
                let (left, right) = if flipped { (right, left) } else { (left, right) };
                match (left.as_view().filter(own), right.as_constant()) {
                    (Some(view), Some(value)) => {
                        format!("{} {sign} {}", term(left), self.value_name(view.index(), value))
                    }
                    _ => format!("{} {sign} {}", term(left), term(right)),
                }
            }
            Rule::Member(member, set) => match member.as_view().filter(own) {
                Some(view) if self.has_words(view.index()) => {
                    let values = Vec::from_iter(set.values().take(MAX_ITEMS + 1));
                    let words = list(&values, ", ", |&value| self.word(view.index(), value));
                    format!("{} in {{{words}}}", term(member))
                }
                _ => format!("{} in {set}", term(member)),
            },
            Rule::Logic(logic) => {
                let parts = |between| {
                    list(&logic.parts, between, |part| format!("({})", self.condition(part, depth + 1)))
                };
                match logic.connective {
                    connective if logic.parts.is_empty() => (connective == Connective::All).to_string(),
                    Connective::Not => format!("not {}", parts("")),
                    Connective::All => parts(" and "),
                    Connective::Any => parts(" or "),
                    Connective::Same => parts(" iff "),
                }
            }
            Rule::AllDifferent(terms) => format!("all_different({})", list(terms.written_out(), ", ", term)),
            Rule::Global(terms, rule) => format!("{}({})", rule.name(), list(terms, ", ", term)),
        }
    }

    fn term(&self, term: &Expr, depth: usize) -> String {
        let operation = match &term.0 {
            Term::View(view) => return self.view_name(*view),
            Term::Constant(value) => return value.to_string(),
            Term::Node(node) if depth <= MAX_DEPTH => &node.operation,
            _ => return "...".into(),
        };
        let inner = |term: &Expr| self.term(term, depth + 1);
        let factor = |term: &Expr| {
            let compound = term.as_view().is_some_and(|view| view.offset != 0)
                || matches!(term.operation(), Some(Operation::Sum(..) | Operation::Binary(..)));
            if compound { format!("({})", inner(term)) } else { inner(term) }
        };
        match operation {
            Operation::Sum(terms, constant) => {
                let signed = |&(weight, ref term): &(i64, Expr)| {
                    let sign = if weight < 0 { '-' } else { '+' };
                    match weight.unsigned_abs() {
                        1 => format!("{sign} {}", factor(term)),
                        size => format!("{sign} {size}*{}", factor(term)),
                    }
                };
                let terms = list(terms, " ", signed);
                let terms =
                    terms.strip_prefix("+ ").map_or_else(|| terms.replacen("- ", "-", 1), String::from);
                match constant {
                    0 => terms,
                    ..0 => format!("{terms} - {}", constant.unsigned_abs()),
                    1.. => format!("{terms} + {constant}"),
                }
            }
            Operation::Binary(operator, left, right) => {
                let sign = match operator {
                    Operator::Times => '*',
                    Operator::Divide => '/',
                    Operator::Remainder => '%',
                    Operator::Power => '^',
                };
                format!("{} {sign} {}", factor(left), factor(right))
            }
            Operation::Abs(operand) => format!("abs({})", inner(operand)),
            Operation::Min(terms) => format!("min({})", list(terms, ", ", inner)),
            Operation::Max(terms) => format!("max({})", list(terms, ", ", inner)),
            Operation::Element(entries, index) => {
                format!("[{}][{}]", list(entries, ", ", inner), inner(index))
            }
            Operation::Truth(condition) => format!("({})", self.condition(condition, depth + 1)),
        }
    }
}
