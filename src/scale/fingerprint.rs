//! Version 1 of the fingerprint that ties stored results to their problem.
//!
//! It covers what a count depends on, and the split: no name, no search option, nothing of the machine.

use sha1_smol::Sha1;

use super::pieces::scramble;
use crate::model::{Connective, Constraint, Expr, Model, Operation, Operator, Relation, Rule};
use crate::run::{Atom, Decision};
use crate::solver::{Piece, Solver};

/// A rule that may be a closure is known by its answers: to every tuple up to this many, or else to a sample.
const MAX_TUPLES: u64 = 4096;
const SAMPLES: u64 = 256;

struct Fingerprint<'a> {
    model: &'a Model,
    hash: Sha1,
}

pub(super) fn fingerprint(solver: &Solver, pieces: &[Piece]) -> String {
    let model = solver.model();
    let mut print = Fingerprint { model, hash: Sha1::new() };
    print.word(&model.key);
    print.list(model.variables.domains(), |print, domain| {
        print.numbers(domain.ranges().iter().flat_map(|range| [range.0, range.1]))
    });
    print.list(model.constraints.iter(), Fingerprint::constraint);
    print.numbers(model.projected().ones().map(|variable| variable as i64));
    print.list(solver.decisions().iter(), Fingerprint::decision);
    print.word(if solver.may_use_symmetry() { "symmetry" } else { "" });
    print.list(solver.compiled.group.iter(), |print, group| {
        let elements = group.elements().unwrap_or(&group.generators);
        print
            .list(elements.iter(), |print, element| print.numbers(element.iter().map(|&image| image.into())));
    });
    print.list(pieces.iter(), |print, piece| {
        print.numbers([piece.weight as i64]);
        print.list(piece.path.iter(), Fingerprint::decision);
    });
    print.hash.digest().to_string()
}

impl Fingerprint<'_> {
    /// Each item is marked, and so is the end, so that no two lists read alike.
    fn list<T>(&mut self, items: impl Iterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        for item in items {
            self.hash.update(&[1]);
            add(self, item);
        }
        self.hash.update(&[0]);
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = i64>) {
        self.list(numbers.into_iter(), |print, number| print.hash.update(&number.to_le_bytes()));
    }

    fn word(&mut self, word: &str) {
        self.list(word.bytes(), |print, byte| print.hash.update(&[byte]));
    }

    fn decision(&mut self, decision: &Decision) {
        self.hash.update(match decision.atom {
            Atom::Equal => b"=",
            Atom::NotEqual => b"!",
            Atom::AtMost => b"<",
            Atom::AtLeast => b">",
        });
        self.hash.update(&decision.variable.to_le_bytes());
        self.hash.update(&decision.value.to_le_bytes());
    }

    fn constraint(&mut self, constraint: &Constraint) {
        match &constraint.rule {
            Rule::Compare(relation, ..) => self.word(match relation {
                Relation::Equal => "=",
                Relation::NotEqual => "!=",
                Relation::Less => "<",
                Relation::AtMost => "<=",
            }),
            Rule::Member(_, set) => {
                self.word("in");
                self.numbers(set.ranges().iter().flat_map(|range| [range.0, range.1]));
            }
            Rule::Logic(logic) => {
                self.word(match logic.connective {
                    Connective::Not => "not",
                    Connective::All => "and",
                    Connective::Any => "or",
                    Connective::Same => "iff",
                });
                self.list(logic.parts.iter(), Self::constraint);
            }
            Rule::AllDifferent(_) => self.word("all_different"),
            Rule::Global(_, rule) => {
                let parameters = rule.parameters();
                self.word(rule.name());
                if parameters.is_empty() {
                    self.answers(constraint);
                }
                self.numbers(parameters);
            }
        }
        self.list(constraint.operands(), Self::term);
    }

    fn answers(&mut self, constraint: &Constraint) {
        let scope = constraint.scope();
        let domains: Vec<_> = scope.iter().map(|&variable| self.model.variables.domain(variable)).collect();
        let tuples = domains.iter().fold(1, |tuples: u64, domain| tuples.saturating_mul(domain.size()));
        let answer = |number: u64| {
            let mut digits = number;
            let pick = |(position, domain): (usize, &&crate::Domain)| {
                let rank = if tuples <= MAX_TUPLES {
                    digits
                } else {
                    scramble(scramble(number).wrapping_add(position as u64))
                };
                digits /= domain.size();
                domain.nth(rank % domain.size())
            };
            let values: Vec<i64> = domains.iter().enumerate().map(pick).collect();
            constraint.holds(&|variable| values[scope.partition_point(|&other| other < variable)])
        };
        let answers: Vec<u8> = (0..if tuples <= MAX_TUPLES { tuples } else { SAMPLES })
            .map(|number| answer(number).into())
            .collect();
        self.numbers([answers.len() as i64]);
        self.hash.update(&answers);
    }

    fn term(&mut self, term: &Expr) {
        let Some(operation) = term.operation() else {
            self.word("");
            return self.numbers(
                term.as_view()
                    .into_iter()
                    .flat_map(|view| [view.id.into(), view.offset])
                    .chain(term.as_constant()),
            );
        };
        self.word(match operation {
            Operation::Sum(..) => "sum",
            Operation::Binary(Operator::Times, ..) => "*",
            Operation::Binary(Operator::Divide, ..) => "/",
            Operation::Binary(Operator::Remainder, ..) => "%",
            Operation::Binary(Operator::Power, ..) => "^",
            Operation::Abs(_) => "abs",
            Operation::Min(_) => "min",
            Operation::Max(_) => "max",
            Operation::Element(..) => "element",
            Operation::Truth(_) => "truth",
        });
        match operation {
            Operation::Sum(terms, constant) => {
                self.numbers(terms.iter().map(|term| term.0).chain([*constant]))
            }
            Operation::Truth(condition) => self.constraint(condition),
            _ => {}
        }
        let mut operands = Vec::new();
        operation.visit_operands(&mut |operand| operands.push(operand));
        self.list(operands.into_iter(), Self::term);
    }
}
