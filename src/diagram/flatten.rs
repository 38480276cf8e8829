//! Cuts constraints into those that have machines, over terms that each depend on one variable at most.
//!
//! A term of several variables gets a variable of its own. That is always a function of the model's, so no count changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::compile::LinearForm;
use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::{Connective, Constraint, Expr, Global, Model, Operation, Operator, Relation, Rule};
use crate::{abs, max, min, pow};

/// A formula with at most this many tuples is left whole, and its machine is made from its answers.
const MAX_SMALL_TUPLES: u64 = 1 << 12;
/// The most values of a variable.
pub(super) const MAX_VALUES: u64 = 1 << 16;

/// Weighted terms, and ascending ranges in which their sum must lie.
#[derive(Clone)]
pub(super) struct Total {
    pub terms: Vec<(i128, Expr)>,
    pub allowed: Vec<(i128, i128)>,
}

/// A total over views, in a form that equal ones share.
type NormalForm = (Vec<(i128, u32)>, Vec<(i128, i128)>);

pub(super) enum Flat {
    /// With the flag that tells whether it holds, unless it must.
    Total(Total, Option<IntVar>),
    Global(Vec<Expr>, Arc<dyn Global>),
    /// Known only by its `check`.
    Opaque(Constraint),
}

pub(super) struct Flattener {
    /// The model with the new variables and their definitions, for propagation.
    pub model: Model,
    /// For each variable, the last of the model's own that it depends on.
    pub anchors: Vec<usize>,
    pub flat: Vec<Flat>,
    /// The truth of totals that have been met, so that a rule and a condition that say the same are known to.
    truths: FxHashMap<NormalForm, Expr>,
}

impl Total {
    /// A comparison, a membership or a connective, as a total.
    pub fn of(constraint: &Constraint) -> Option<Self> {
        let mut terms = Vec::new();
        let mut form = LinearForm::default();
        let mut add = |weight, term: &Expr| {
            form.add(weight, term, &mut |_, weight, leaf| terms.push((weight, leaf.clone())))
        };
        let allowed = match &constraint.rule {
            Rule::Compare(relation, left, right) => {
                add(1, left);
                add(-1, right);
                match relation {
                    Relation::Equal => vec![(0, 0)],
                    Relation::NotEqual => vec![(i128::MIN, -1), (1, i128::MAX)],
                    Relation::Less => vec![(i128::MIN, -1)],
                    Relation::AtMost => vec![(i128::MIN, 0)],
                }
            }
            Rule::Member(term, set) => {
                add(1, term);
                set.ranges().iter().map(|&(low, high)| (low.into(), high.into())).collect()
            }
            Rule::Logic(logic) => {
                logic.parts.iter().for_each(|part| add(1, &Expr::from(part)));
                let parts = logic.parts.len() as i128;
                match logic.connective {
                    Connective::Not => vec![(0, 0)],
                    Connective::All => vec![(parts, parts)],
                    Connective::Any => vec![(1, i128::MAX)],
                    Connective::Same => vec![(0, 0), (2, 2)],
                }
            }
            Rule::AllDifferent(_) | Rule::Global(..) => return None,
        };
        Some(Self { terms, allowed: shifted(&allowed, form.constant) })
    }

    fn normal_form(&self) -> Option<NormalForm> {
        let mut terms = Vec::new();
        let mut offset = 0;
        for (weight, term) in &self.terms {
            let view = term.as_view()?;
            terms.push((*weight, view.id));
            offset += weight * i128::from(view.offset);
        }
        terms.sort_unstable();
        Some((terms, shifted(&self.allowed, offset)))
    }
}

fn shifted(ranges: &[(i128, i128)], by: i128) -> Vec<(i128, i128)> {
    ranges.iter().map(|&(low, high)| (low.saturating_sub(by), high.saturating_sub(by))).collect()
}

impl Flattener {
    pub fn new(model: &Model) -> Self {
        let mut flattener = Self {
            model: Model {
                variables: Arc::clone(&model.variables),
                constraints: Arc::clone(&model.constraints),
                ..Model::new()
            },
            anchors: (0..model.variables.len()).collect(),
            flat: Vec::new(),
            truths: FxHashMap::default(),
        };
        for constraint in model.constraints.iter() {
            constraint.visit_shapes(&mut |part, _| {
                if let Some(form) = Total::of(part).and_then(|total| total.normal_form()) {
                    flattener.truths.insert(form, Expr::from(1));
                }
            });
        }
        model.constraints.iter().for_each(|constraint| flattener.require(constraint));
        flattener
    }

    pub fn require(&mut self, constraint: &Constraint) {
        constraint.visit_shapes(&mut |part, _| {
            let flat = match &part.rule {
                Rule::AllDifferent(terms) => {
                    self.global(terms.written_out(), Arc::new(crate::globals::Distinct))
                }
                Rule::Global(terms, rule) => self.global(terms, Arc::clone(rule)),
                _ => self.total(part).map(|total| Flat::Total(total, None)),
            };
            self.flat.push(flat.unwrap_or_else(|| Flat::Opaque(part.clone())));
        });
    }

    /// A new variable, which is a function of those in `scope`.
    pub fn variable(&mut self, values: Domain, scope: &[usize]) -> IntVar {
        self.anchors.push(scope.iter().map(|&variable| self.anchors[variable]).max().unwrap_or(0));
        self.model.int_var("", values)
    }

    fn tuples(&self, scope: &[usize]) -> u64 {
        scope
            .iter()
            .map(|&variable| self.model.variables.domain(variable).size())
            .fold(1, u64::saturating_mul)
    }

    fn global(&mut self, terms: &[Expr], rule: Arc<dyn Global>) -> Option<Flat> {
        let is_changed = terms.iter().any(|term| term.scope().len() > 1);
        let terms: Vec<Expr> = terms.iter().map(|term| self.term(term)).collect::<Option<_>>()?;
        if is_changed {
            self.model.require(Rule::Global(terms.as_slice().into(), Arc::clone(&rule)));
        }
        Some(Flat::Global(terms, rule))
    }

    /// `None` if it is better left whole, or has a term that may have no value.
    fn total(&mut self, constraint: &Constraint) -> Option<Total> {
        let Total { terms, allowed } = Total::of(constraint)?;
        if terms.iter().any(|term| term.1.scope().len() > 1)
            && self.tuples(&constraint.scope()) <= MAX_SMALL_TUPLES
        {
            return None;
        }
        let terms = terms.iter().map(|(weight, term)| Some((*weight, self.term(term)?)));
        Some(Total { terms: terms.collect::<Option<_>>()?, allowed })
    }

    /// An equal term of one variable at most, unless it may have no value or is out of reach.
    fn term(&mut self, term: &Expr) -> Option<Expr> {
        let Some(operation) = term.operation() else { return Some(term.clone()) };
        let scope = term.scope();
        match operation {
            Operation::Truth(_) if scope.len() <= 1 => Some(term.clone()),
            Operation::Truth(condition) => Some(self.truth(condition)),
            _ if scope.len() <= 1 => self.values(term, &scope).map(|_| term.clone()),
            Operation::Sum(..) => {
                let Total { mut terms, allowed } = self.total_equal_to_zero(term)?;
                let (low, high) = self.model.variables.bounds(term).ok()?;
                let sum = self.define(Domain::from(low..=high), term);
                terms.push((-1, sum.into()));
                self.flat.push(Flat::Total(Total { terms, allowed }, None));
                Some(sum.into())
            }
            _ if self.tuples(&scope) <= MAX_SMALL_TUPLES => self.tabulated(term),
            Operation::Abs(operand) => self.term(operand).map(abs),
            Operation::Binary(operator, left, right) => {
                let [left, right] = [self.term(left)?, self.term(right)?];
                self.tabulated(&match operator {
                    Operator::Times => left * right,
                    Operator::Divide => left / right,
                    Operator::Remainder => left % right,
                    Operator::Power => pow(left, right),
                })
            }
            Operation::Min(operands) | Operation::Max(operands) => {
                let extremum =
                    |pair: [Expr; 2]| if let Operation::Min(_) = operation { min(pair) } else { max(pair) };
                let first = self.term(operands.first()?)?;
                operands[1..].iter().try_fold(first, |so_far, next| {
                    let next = self.term(next)?;
                    self.tabulated(&extremum([so_far, next]))
                })
            }
            Operation::Element(..) => self.tabulated(term),
        }
    }

    fn total_equal_to_zero(&mut self, sum: &Expr) -> Option<Total> {
        let mut leaves = Vec::new();
        let mut form = LinearForm::default();
        form.add(1, sum, &mut |_, weight, leaf| leaves.push((weight, leaf.clone())));
        let terms = leaves.iter().map(|(weight, leaf)| Some((*weight, self.term(leaf)?)));
        Some(Total { terms: terms.collect::<Option<_>>()?, allowed: vec![(-form.constant, -form.constant)] })
    }

    fn truth(&mut self, condition: &Constraint) -> Expr {
        let total = self.total(condition);
        let form = total.as_ref().and_then(Total::normal_form);
        if let Some(known) = form.as_ref().and_then(|form| self.truths.get(form)) {
            return known.clone();
        }
        let truth = Expr::from(condition);
        let flag = self.define(Domain::from(0..=1), &truth);
        self.flat
            .push(total.map_or_else(|| Flat::Opaque(flag.eq(truth)), |total| Flat::Total(total, Some(flag))));
        self.truths.extend(form.map(|form| (form, flag.into())));
        flag.into()
    }

    fn define(&mut self, values: Domain, term: &Expr) -> IntVar {
        let variable = self.variable(values, &term.scope());
        self.model.require(variable.eq(term));
        variable
    }

    fn tabulated(&mut self, term: &Expr) -> Option<Expr> {
        let variable = self.define(self.values(term, &term.scope())?, term);
        self.flat.push(Flat::Opaque(variable.eq(term)));
        Some(variable.into())
    }

    /// The values of a term, if it has one for each of its tuples and those are few enough to try.
    fn values(&self, term: &Expr, scope: &[usize]) -> Option<Domain> {
        let tuples = self.tuples(scope);
        if tuples > MAX_VALUES {
            return None;
        }
        let domains = Vec::from_iter(scope.iter().map(|&variable| self.model.variables.domain(variable)));
        let value = |mut tuple: u64| {
            let mut values = Vec::new();
            for domain in &domains {
                values.push(domain.nth(tuple % domain.size()));
                tuple /= domain.size();
            }
            let value =
                term.evaluate(&|variable| values[scope.partition_point(|&other| other < variable)])?;
            (value.abs() <= MAX_VALUE.into()).then_some(value as i64)
        };
        (0..tuples).map(value).collect()
    }
}
