//! The absolute value of a difference, as one propagator.
//!
//! FlatZinc states it in two constraints, with a variable of the model for the difference. Where that is outside the
//! projection and is used nowhere else, the two are joined again.

use rustc_hash::FxHashSet;

use super::Poster;
use crate::compile::{Comparison, LinearForm};
use crate::domain::{IntVar, MAX_VALUE};
use crate::model::{Expr, Model, Operation, Phase, Relation, Rule};
use crate::propagators::distance::Distance;

impl Poster<'_> {
    /// Notes the differences that [`post_distance`](Self::post_distance) will take in, and gives the positions of their equations.
    pub(super) fn inline_differences(&mut self, model: &Model, positions: &[usize]) -> FxHashSet<usize> {
        let mut inlined = FxHashSet::default();
        if !model.is_projected() {
            return inlined;
        }
        let constraints = || positions.iter().map(|&position| (position, &model.constraints[position]));
        let mut operands = FxHashSet::from_iter(constraints().filter_map(|(_, constraint)| {
            let (Operation::Abs(operand), _) = constraint.as_definition()? else { return None };
            operand
                .as_view()
                .filter(|view| view.offset == 0 && constraint.strength.is_none())
                .map(|view| view.id)
        }));
        if operands.is_empty() {
            return inlined;
        }
        let mut uses = vec![0u8; model.variables.len()];
        let mut note_use = |view: IntVar| uses[view.index()] = uses[view.index()].saturating_add(1);
        model.constraints.iter().for_each(|constraint| constraint.visit_views(&mut note_use));
        model.objective.iter().for_each(|goal| goal.term.visit_views(&mut note_use));
        for phase in &model.phases {
            let Phase::Ordered(views, ..) = phase else { return inlined };
            views.iter().copied().for_each(&mut note_use);
        }
        let projected = model.projected();
        operands.retain(|&variable| uses[variable as usize] == 2 && !projected[variable as usize]);

        for (position, constraint) in constraints().filter(|(_, constraint)| constraint.strength.is_none()) {
            if let Rule::Compare(Relation::Equal, left, right) = &constraint.rule
                && let Some(equation) = Comparison::new(Relation::Equal, left, right)
                && let Some(place) = equation.sum.terms.iter().position(|term| operands.contains(&term.1.id))
                && let Some((variable, sides)) = self.solved_for(equation.sum, place)
            {
                self.differences.insert(variable.id, sides);
                inlined.insert(position);
            }
        }
        inlined
    }

    /// `x` and `y`, if a sum is `x - y`.
    fn sides(&self, sum: &LinearForm) -> Option<(IntVar, IntVar)> {
        sum.terms.iter().try_for_each(|term| self.variables.view_bounds(term.1).ok().map(drop))?;
        self.as_two_views(&sum.terms, -sum.constant)
    }

    /// The variable at `place` of a sum that is 0, if it is one view less another and its own domain forbids nothing.
    fn solved_for(&self, mut sum: LinearForm, place: usize) -> Option<(IntVar, (IntVar, IntVar))> {
        let (sign @ (1 | -1), view) = sum.terms.remove(place) else { return None };
        sum.terms.iter_mut().for_each(|term| term.0 *= -sign);
        sum.constant = -sign * sum.constant - i128::from(view.offset);
        let (x, y) = self.sides(&sum)?;
        let (store, variable) = (self.builder.store(), IntVar::at(view.index()));
        let (least, most) = (store.min(x) - store.max(y), store.max(x) - store.min(y));
        let allowed = store.next_range(variable, least)?;
        (allowed.0 == least && allowed.1 >= most).then_some((variable, (x, y)))
    }

    /// Makes `distance` the absolute value of `operand`, if that is one view less another.
    pub(super) fn post_distance(&mut self, operand: &Expr, distance: IntVar) -> Option<()> {
        let difference = operand.as_view();
        let (x, y) = match difference {
            Some(view) => *self.differences.get(&view.id)?,
            None if self.builder.is_learning() || self.builder.strength().is_some() => return None,
            None => self.sides(&Comparison::new(Relation::Equal, operand, &0.into())?.sum)?,
        };
        self.builder.restrict(|store| store.set_bounds(distance, 0, MAX_VALUE));
        if difference.is_some() {
            self.sharers.insert(self.builder.origin);
        }
        let is_by_value = self.is_by_value(&[x, y, distance]);
        self.builder.add(Distance { x, y, distance, difference, is_by_value });
        Some(())
    }
}
