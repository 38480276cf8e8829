//! The forms of constraint whose violation can be kept up to date as single variables change.

use super::linear::LinearForm;
use crate::domain::{Domain, IntVar, saturate};
use crate::model::{Connective, Constraint, Expr, Model, Relation, Rule, Views};

/// The most variables, values in all, and tuples of one constraint, of a model whose formulas are best evaluated.
const MAX_EVALUATED: (usize, u64, u64) = (100, 5000, 10_000_000);

pub(crate) enum Shape<'a> {
    /// A variable keeps only these values.
    Within(usize, Domain),
    /// Two views of different variables differ.
    Differ(IntVar, IntVar),
    /// These all differ.
    Distinct(Views<'a>),
    /// The same, but for those that have this value. It is known by its name, so it must prove nothing.
    DistinctExcept(Views<'a>, i64),
    Linear(Comparison),
    Other,
}

/// The comparison of a sum of views with zero.
pub(crate) struct Comparison {
    pub sum: LinearForm,
    pub relation: Relation,
}

impl Comparison {
    pub fn new(relation: Relation, left: &Expr, right: &Expr) -> Option<Self> {
        let (mut sum, mut is_linear) = (LinearForm::default(), true);
        let mut add_view = |sum: &mut LinearForm, weight, operand: &Expr| match operand.as_view() {
            Some(view) => sum.terms.push((weight, view)),
            None => is_linear = false,
        };
        sum.add(1, left, &mut add_view);
        sum.add(-1, right, &mut add_view);
        sum.normalise(|_| None);
        is_linear.then_some(Self { sum, relation })
    }

    pub fn is_equation(&self) -> bool {
        self.relation == Relation::Equal
    }

    /// How far a total, which includes the constant, is from one that obeys the comparison.
    #[inline]
    pub fn distance(&self, total: i128) -> i128 {
        match self.relation {
            Relation::Equal => total.abs(),
            Relation::NotEqual => (total == 0).into(),
            Relation::Less => (total + 1).max(0),
            Relation::AtMost => total.max(0),
        }
    }

    fn as_restriction(&self) -> Option<Shape<'static>> {
        let [(weight @ (1 | -1), view)] = self.sum.terms[..] else { return None };
        let root = saturate(-self.sum.constant * weight - i128::from(view.offset));
        let sides = [(i64::MIN, root.saturating_sub(1)), (root, root), (root.saturating_add(1), i64::MAX)];
        let allowed = sides.into_iter().zip([-weight, 0, weight]).filter(|side| self.distance(side.1) == 0);
        Some(Shape::Within(view.index(), Domain::from_ranges(allowed.map(|side| side.0))))
    }
}

impl Constraint {
    fn shape(&self) -> Shape<'_> {
        if let Some((x, y)) = self.as_difference().filter(|(x, y)| x.id != y.id) {
            return Shape::Differ(x, y);
        }
        match &self.rule {
            Rule::Compare(relation, left, right) => Comparison::new(*relation, left, right)
                .map_or(Shape::Other, |linear| linear.as_restriction().unwrap_or(Shape::Linear(linear))),
            Rule::Member(term, set) => term.as_view().map_or(Shape::Other, |view| {
                let ranges = set.ranges().iter().map(|&(low, high)| (view.unshift(low), view.unshift(high)));
                Shape::Within(view.index(), Domain::from_ranges(ranges))
            }),
            Rule::AllDifferent(terms) => terms.as_views().map_or(Shape::Other, Shape::Distinct),
            Rule::Global(terms, rule) if rule.name() == "all_different_except" => Views::of(terms)
                .zip(rule.parameters().first())
                .map_or(Shape::Other, |(views, &exempt)| Shape::DistinctExcept(views, exempt)),
            _ => Shape::Other,
        }
    }

    /// Visits this constraint with its shape or, if it is a conjunction, each of its parts.
    pub(crate) fn visit_shapes<'a>(&'a self, visit: &mut impl FnMut(&'a Self, Shape<'a>)) {
        self.visit_conjuncts(&mut |part| visit(part, part.shape()));
    }

    pub(crate) fn visit_conjuncts<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match &self.rule {
            Rule::Logic(logic) if logic.connective == Connective::All => {
                logic.parts.iter().for_each(|part| part.visit_conjuncts(visit));
            }
            _ => visit(self),
        }
    }
}

fn has_inner_node(term: &Expr) -> bool {
    let mut found = false;
    if let Some(operation) = term.operation() {
        operation.visit_operands(&mut |operand| found |= operand.operation().is_some());
    }
    found
}

/// What local search would find in a model.
pub(crate) struct Census {
    /// Whether every constraint on several variables has a shape that can be followed move by move.
    pub is_incremental: bool,
    /// The variables, and each one's part in each constraint.
    pub size: u64,
    /// How many variables are declared with one value, or required to have it.
    pub fixed: usize,
}

impl Census {
    pub fn of(model: &Model) -> Self {
        let constants = model.variables.blocks().iter().filter(|block| block.domain.size() == 1);
        let fixed = constants.map(|block| block.count as usize).sum();
        let mut census = Self { is_incremental: true, size: model.variables.len() as u64, fixed };
        for constraint in model.constraints.iter() {
            constraint.visit_shapes(&mut |part, shape| match shape {
                Shape::Within(_, allowed) => census.fixed += usize::from(allowed.size() == 1),
                Shape::Differ(..) => census.size += 2,
                Shape::Distinct(terms) | Shape::DistinctExcept(terms, _) => census.size += terms.len() as u64,
                Shape::Linear(linear) => census.size += linear.sum.terms.len() as u64,
                Shape::Other => {
                    let arity = part.scope().len() as u64;
                    census.size += arity;
                    census.is_incremental &= arity <= 1;
                }
            });
        }
        census
    }
}

impl Model {
    /// Whether it has a nonlinear formula of three or more variables, and domains so small that evaluating that for each
    /// value of its last variable is quicker than propagating its inner nodes.
    pub(crate) fn has_small_formulas(&self) -> bool {
        let (max_variables, max_values, max_tuples) = MAX_EVALUATED;
        if self.variables.len() > max_variables
            || self.variables.domains().map(Domain::size).fold(0, u64::saturating_add) > max_values
        {
            return false;
        }
        let mut has_formula = false;
        let mut is_small = true;
        for constraint in self.constraints.iter() {
            constraint.visit_shapes(&mut |part, shape| {
                let scope = part.scope();
                if scope.len() > 2 && !matches!(shape, Shape::Distinct(_)) {
                    let sizes = scope.iter().map(|&variable| self.variables.domain(variable).size());
                    is_small &= sizes.fold(1, u64::saturating_mul) <= max_tuples;
                    has_formula |= matches!((&part.rule, shape), (Rule::Compare(..), Shape::Other))
                        && part.operands().any(has_inner_node);
                }
            });
        }
        has_formula && is_small
    }

    /// The most values that all-different constraints can remove along one branch of a complete search.
    pub(crate) fn removable_values(&self) -> u64 {
        let pairs = self.constraints.iter().map(Constraint::part_count).fold(0, u64::saturating_add);
        let blocks = self.variables.blocks().iter();
        let values = blocks.map(|block| block.domain.size().saturating_mul(block.count.into()));
        pairs.min(values.fold(0, u64::saturating_add))
    }
}
