//! Any constraint as a machine that reads its variables one by one.
//!
//! The constraint becomes a list of operations, in which equal ones are shared and long sums grow term by term. Each
//! is carried out as soon as its variables have been read, and the state is the results that a later one needs. So
//! `max(a, b, c) - min(a, b, c) = 2` remembers the largest and the least value so far.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::LinearForm;
use crate::machines::{Machine, Numbered};
use crate::model::{Connective, Constraint, Expr, Model, Operation, Operator, Relation, Rule, Term};
use crate::propagators::predicate::Test;

/// The result of a division by zero, or of a look-up past the end of a list.
const UNDEFINED: i128 = i128::MIN;

/// The place of an operation in the list.
type Place = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    /// The value of the variable that is read at this position.
    Read(usize),
    Constant(i128),
    Abs(Place),
    Join(Join, Place, Place),
    /// The entry if the index has this value, and otherwise what was picked earlier.
    Pick {
        index: Place,
        value: i128,
        entry: Place,
        earlier: Place,
    },
    /// The operand, which must lie between these for the constraint to hold.
    Within(Place, i128, i128),
    /// Whether a part that is known only by its `check` holds of these operands.
    Test(usize, Vec<Place>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Join {
    Plus,
    Apply(Operator),
    Min,
    Max,
    Compare(Relation),
}

#[derive(Default)]
struct Formula {
    /// The variables, in the order in which they are read.
    order: Vec<usize>,
    steps: IndexSet<Step, FxBuildHasher>,
    /// For each step, how many variables must have been read.
    levels: Vec<usize>,
    tests: Vec<Test>,
}

/// The order in which to read the variables of constraints that must all hold, and the machine that then accepts just
/// their solutions. They must have some variable.
pub(crate) fn machine_of(model: &Model, constraints: &[Constraint]) -> (Vec<usize>, impl Machine + use<>) {
    let mut formula = Formula::default();
    constraints.iter().for_each(|constraint| formula.require(model, constraint));
    let order = formula.order.clone();
    let [due, kept] = formula.schedule();
    let results = Mutex::new(formula.constants());
    let step = move |state: &SmallVec<[i128; 3]>, position: usize, value: i64| {
        let results = &mut *results.lock().unwrap_or_else(PoisonError::into_inner);
        kept[position].iter().zip(state).for_each(|(&place, &result)| results[place] = result);
        for &place in &due[position + 1] {
            results[place] = formula.evaluate(place, results, value)?;
        }
        Some(kept[position + 1].iter().map(|&place| results[place]).collect())
    };
    (order, Numbered::new(SmallVec::new(), step))
}

impl Step {
    fn operands(&self) -> SmallVec<[Place; 3]> {
        match *self {
            Self::Read(_) | Self::Constant(_) => SmallVec::new(),
            Self::Abs(operand) | Self::Within(operand, ..) => SmallVec::from_slice(&[operand]),
            Self::Join(_, left, right) => SmallVec::from_slice(&[left, right]),
            Self::Pick { index, entry, earlier, .. } => SmallVec::from_slice(&[index, entry, earlier]),
            Self::Test(_, ref operands) => SmallVec::from_slice(operands),
        }
    }
}

impl Join {
    fn apply(self, left: i128, right: i128) -> Option<i128> {
        if left == UNDEFINED || right == UNDEFINED {
            return matches!(self, Self::Compare(_)).then_some(0);
        }
        match self {
            Self::Plus => left.checked_add(right),
            Self::Apply(operator) => operator.apply(left, right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Compare(relation) => Some(relation.holds(left, right).into()),
        }
    }
}

impl Formula {
    fn add(&mut self, step: Step) -> Place {
        let level = match step {
            Step::Read(position) => position + 1,
            // A demand is looked at in some step, even if it is about constants alone.
            _ => step
                .operands()
                .iter()
                .map(|&operand| self.levels[operand])
                .fold(usize::from(matches!(step, Step::Within(..))), usize::max),
        };
        let (place, is_new) = self.steps.insert_full(step);
        if is_new {
            self.levels.push(level);
        }
        place
    }

    fn with_constant(&mut self, join: Join, operand: Place, constant: i128) -> Place {
        let constant = self.add(Step::Constant(constant));
        self.add(Step::Join(join, operand, constant))
    }

    fn weighted(&mut self, weight: i128, term: &Expr) -> Place {
        let term = self.term(term);
        if weight == 1 { term } else { self.with_constant(Join::Apply(Operator::Times), term, weight) }
    }

    /// Joins operands in the order in which they become known. `empty` stands for none.
    fn fold(&mut self, join: Join, mut operands: Vec<Place>, empty: i128) -> Place {
        operands.sort_by_key(|&operand| self.levels[operand]);
        let joined = operands.into_iter().reduce(|so_far, next| self.add(Step::Join(join, so_far, next)));
        joined.unwrap_or_else(|| self.add(Step::Constant(empty)))
    }

    fn terms(&mut self, terms: &[Expr]) -> Vec<Place> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&mut self, term: &Expr) -> Place {
        match &term.0 {
            Term::View(view) => {
                let known = self.order.iter().position(|&variable| variable == view.index());
                let position = known.unwrap_or_else(|| {
                    self.order.push(view.index());
                    self.order.len() - 1
                });
                let read = self.add(Step::Read(position));
                if view.offset == 0 { read } else { self.with_constant(Join::Plus, read, view.offset.into()) }
            }
            Term::Constant(value) => self.add(Step::Constant((*value).into())),
            Term::Flawed(_) => self.add(Step::Constant(UNDEFINED)),
            Term::Node(node) => self.operation(&node.operation),
        }
    }

    fn operation(&mut self, operation: &Operation) -> Place {
        match operation {
            Operation::Sum(terms, constant) => {
                let terms =
                    terms.iter().map(|(weight, term)| self.weighted((*weight).into(), term)).collect();
                let sum = self.fold(Join::Plus, terms, 0);
                self.with_constant(Join::Plus, sum, (*constant).into())
            }
            Operation::Binary(operator, left, right) => {
                let step = Step::Join(Join::Apply(*operator), self.term(left), self.term(right));
                self.add(step)
            }
            Operation::Abs(operand) => {
                let operand = self.term(operand);
                self.add(Step::Abs(operand))
            }
            Operation::Min(operands) | Operation::Max(operands) => {
                let operands = self.terms(operands);
                self.fold(
                    if let Operation::Min(_) = operation { Join::Min } else { Join::Max },
                    operands,
                    UNDEFINED,
                )
            }
            Operation::Element(list, index) => {
                let index = self.term(index);
                let mut entries = Vec::from_iter(self.terms(list).into_iter().zip(0..));
                entries.sort_by_key(|entry| self.levels[entry.0]);
                let nothing = self.add(Step::Constant(0));
                let picked = entries.into_iter().fold(nothing, |earlier, (entry, value)| {
                    self.add(Step::Pick { index, value, entry, earlier })
                });
                // Dividing by the truth of the index's being in range leaves no value if it is not.
                let is_in_range = self.is_within(index, 0, list.len() as i128 - 1);
                self.add(Step::Join(Join::Apply(Operator::Divide), picked, is_in_range))
            }
            Operation::Truth(condition) => self.truth(condition),
        }
    }

    fn is_within(&mut self, operand: Place, low: i128, high: i128) -> Place {
        let low = self.add(Step::Constant(low));
        let above = self.add(Step::Join(Join::Compare(Relation::AtMost), low, operand));
        let below = self.with_constant(Join::Compare(Relation::AtMost), operand, high);
        self.add(Step::Join(Join::Min, above, below))
    }

    fn test(&mut self, terms: &[Expr], test: Test) -> Place {
        self.tests.push(test);
        let step = Step::Test(self.tests.len() - 1, self.terms(terms));
        self.add(step)
    }

    fn truth(&mut self, condition: &Constraint) -> Place {
        match &condition.rule {
            Rule::Compare(relation, left, right) => {
                let step = Step::Join(Join::Compare(*relation), self.term(left), self.term(right));
                self.add(step)
            }
            Rule::Member(term, set) => {
                let set = Arc::clone(set);
                self.test(std::slice::from_ref(term), Arc::new(move |values| set.contains(values[0])))
            }
            Rule::Logic(logic) => {
                let parts = Vec::from_iter(logic.parts.iter().map(|part| self.truth(part)));
                match logic.connective {
                    Connective::All => self.fold(Join::Min, parts, 1),
                    Connective::Any => self.fold(Join::Max, parts, 0),
                    Connective::Same => self.fold(Join::Compare(Relation::Equal), parts, 1),
                    Connective::Not => self.with_constant(Join::Compare(Relation::Equal), parts[0], 0),
                }
            }
            Rule::AllDifferent(terms) => {
                self.test(terms.written_out(), Arc::new(|values| values.iter().all_unique()))
            }
            Rule::Global(terms, rule) => {
                let rule = Arc::clone(rule);
                self.test(terms, Arc::new(move |values| rule.check(values)))
            }
        }
    }

    fn require(&mut self, model: &Model, constraint: &Constraint) {
        if self.require_total(model, constraint).is_none() {
            let truth = self.truth(constraint);
            self.add(Step::Within(truth, 1, 1));
        }
    }

    /// Adds a comparison of sums so that a total ends the machine as soon as the rest cannot make up for it.
    fn require_total(&mut self, model: &Model, constraint: &Constraint) -> Option<()> {
        let Rule::Compare(relation, left, right) = &constraint.rule else { return None };
        let (mut low, mut high) = relation.range()?;
        let mut form = LinearForm::default();
        let mut leaves = Vec::new();
        for (sign, side) in [(1, left), (-1, right)] {
            form.add(sign, side, &mut |_, weight, leaf| leaves.push((weight, leaf.clone())));
        }
        let mut terms = Vec::new();
        for (weight, leaf) in &leaves {
            let (least, most) = model.variables.bounds(leaf).ok()?;
            let ends = [least, most].map(|end| weight * i128::from(end));
            let ends = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            (low, high) = (low.saturating_sub(ends.1), high.saturating_sub(ends.0));
            terms.push((self.weighted(*weight, leaf), ends));
        }
        terms.sort_by_key(|term| self.levels[term.0]);
        let mut total = self.add(Step::Constant(form.constant));
        for (term, (least, most)) in terms {
            (low, high) = (low.saturating_add(most), high.saturating_add(least));
            let sum = self.add(Step::Join(Join::Plus, total, term));
            total = self.add(Step::Within(sum, low, high));
        }
        Some(())
    }

    /// For each number of variables read, the steps that are then due, and those whose results must then be kept.
    fn schedule(&self) -> [Vec<Vec<Place>>; 2] {
        let mut last_use = self.levels.clone();
        for (step, &level) in self.steps.iter().zip(&self.levels) {
            step.operands().into_iter().for_each(|operand| last_use[operand] = last_use[operand].max(level));
        }
        let [mut due, mut kept] = [(); 2].map(|()| vec![Vec::new(); self.order.len() + 1]);
        for (place, &level) in self.levels.iter().enumerate().filter(|entry| *entry.1 > 0) {
            due[level].push(place);
            kept[level..last_use[place]].iter_mut().for_each(|kept| kept.push(place));
        }
        [due, kept]
    }

    /// The results of the steps that need no variable, with room for the others.
    fn constants(&self) -> Vec<i128> {
        let mut results = vec![UNDEFINED; self.steps.len()];
        for place in (0..results.len()).filter(|&place| self.levels[place] == 0) {
            results[place] = self.evaluate(place, &results, 0).expect("only a demand can fail");
        }
        results
    }

    /// `None` if the constraint is broken.
    fn evaluate(&self, place: Place, results: &[i128], read: i64) -> Option<i128> {
        let result = match self.steps[place] {
            Step::Read(_) => Some(read.into()),
            Step::Constant(value) => Some(value),
            Step::Abs(operand) => results[operand].checked_abs(),
            Step::Join(join, left, right) => join.apply(results[left], results[right]),
            Step::Pick { entry, earlier, .. }
                if [entry, earlier].iter().any(|&own| results[own] == UNDEFINED) =>
            {
                None
            }
            Step::Pick { index, value, entry, earlier } => {
                Some(results[if results[index] == value { entry } else { earlier }])
            }
            Step::Within(operand, low, high) => {
                return Some(results[operand])
                    .filter(|result| *result != UNDEFINED && (low..=high).contains(result));
            }
            Step::Test(test, ref operands) => {
                let values = operands.iter().map(|&operand| i64::try_from(results[operand]).ok());
                let values: Option<SmallVec<[i64; 8]>> = values.collect();
                Some(values.is_some_and(|values| self.tests[test](&values)).into())
            }
        };
        Some(result.unwrap_or(UNDEFINED))
    }
}
