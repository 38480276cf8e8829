//! The forms of constraint whose violation can be kept up to date as single variables change.

use smallvec::SmallVec;

use super::constraint::{Relation, Rule};
use super::logic::Connective;
use super::{Constraint, Expr, Model, Operation};
use crate::domain::{Domain, IntVar, saturate};

pub(crate) enum Shape<'a> {
    /// A variable keeps only these values.
    Within(usize, Domain),
    /// Two views of different variables differ.
    Differ(IntVar, IntVar),
    /// These terms, each a view, all differ.
    Distinct(&'a [Expr]),
    Linear(Linear),
    Other,
}

/// The comparison of a weighted sum of variables, and a constant, with zero.
pub(crate) struct Linear {
    /// Each variable once, with a weight that is not zero.
    pub terms: SmallVec<[(usize, i128); 2]>,
    pub constant: i128,
    relation: Relation,
}

impl Linear {
    fn new(relation: Relation, left: &Expr, right: &Expr) -> Option<Self> {
        let mut linear = Self { terms: SmallVec::new(), constant: 0, relation };
        linear.add(1, left)?;
        linear.add(-1, right)?;
        linear.terms.sort_unstable();
        linear.terms.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        linear.terms.retain(|term| term.1 != 0);
        Some(linear)
    }

    fn add(&mut self, weight: i128, term: &Expr) -> Option<()> {
        match (term.as_view(), term.operation()) {
            // Beyond this, the parts of a view's value could overflow where the value itself does not.
            (Some(view), _) if (weight * i128::from(view.offset)).abs() > 1 << 96 => return None,
            (Some(view), _) => {
                self.terms.push((view.index(), weight));
                self.constant += weight * i128::from(view.offset);
            }
            (_, Some(Operation::Sum(terms, constant))) => {
                self.constant += weight * i128::from(*constant);
                terms.iter().try_for_each(|(inner, term)| self.add(weight * i128::from(*inner), term))?;
            }
            _ => self.constant += weight * i128::from(term.as_constant()?),
        }
        Some(())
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
        let [(variable, weight @ (1 | -1))] = self.terms[..] else { return None };
        let root = saturate(-self.constant * weight);
        let sides = [(i64::MIN, root.saturating_sub(1)), (root, root), (root.saturating_add(1), i64::MAX)];
        let allowed = sides.into_iter().zip([-weight, 0, weight]).filter(|side| self.distance(side.1) == 0);
        Some(Shape::Within(variable, Domain::from_ranges(allowed.map(|side| side.0))))
    }
}

impl Constraint {
    fn shape(&self) -> Shape<'_> {
        if let Some((x, y)) = self.as_difference().filter(|(x, y)| x.id != y.id) {
            return Shape::Differ(x, y);
        }
        match &self.rule {
            Rule::Compare(relation, left, right) => Linear::new(*relation, left, right)
                .map_or(Shape::Other, |linear| linear.as_restriction().unwrap_or(Shape::Linear(linear))),
            Rule::Member(term, set) => term.as_view().map_or(Shape::Other, |view| {
                let ranges = set.ranges().iter().map(|&(low, high)| (view.unshift(low), view.unshift(high)));
                Shape::Within(view.index(), Domain::from_ranges(ranges))
            }),
            Rule::AllDifferent(terms) if terms.iter().all(|term| term.as_view().is_some()) => {
                Shape::Distinct(terms)
            }
            _ => Shape::Other,
        }
    }

    /// Visits this constraint with its shape or, if it is a conjunction, each of its parts.
    pub(crate) fn visit_shapes<'a>(&'a self, visit: &mut impl FnMut(&'a Self, Shape<'a>)) {
        match &self.rule {
            Rule::Logic(logic) if logic.connective == Connective::All => {
                logic.parts.iter().for_each(|part| part.visit_shapes(visit));
            }
            _ => visit(self, self.shape()),
        }
    }

    /// Zero if the constraint holds. Otherwise one, or for an all-different the number of terms that must change.
    pub(crate) fn violations(&self, value_of: &dyn Fn(usize) -> i64) -> usize {
        let Rule::AllDifferent(terms) = &self.rule else { return usize::from(!self.holds(value_of)) };
        let mut values: SmallVec<[i128; 16]> =
            terms.iter().filter_map(|term| term.evaluate(value_of)).collect();
        values.sort_unstable();
        values.dedup();
        terms.len() - values.len()
    }
}

impl Model {
    /// The most values that all-different constraints can remove along one branch of a complete search.
    pub(crate) fn removable_values(&self) -> u64 {
        let pairs = self.constraints.iter().map(Constraint::part_count).fold(0, u64::saturating_add);
        let blocks = self.variables.blocks().iter();
        let values = blocks.map(|block| block.domain.size().saturating_mul(block.count.into()));
        pairs.min(values.fold(0, u64::saturating_add))
    }
}
