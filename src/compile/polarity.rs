//! Which way the objective wants each variable to go, seen through the equations that define it.

use super::Shape;
use crate::model::{Model, Objective, Operation};

impl Model {
    /// For each variable, whether raising it plainly improves `goal`, or plainly harms it.
    ///
    /// A flattened model's objective is one variable, which an equation ties to the terms that matter.
    pub(crate) fn polarities(&self, goal: &Objective) -> Vec<Option<bool>> {
        let mut wants_high = vec![None; self.variables.len()];
        let whole = [(1, goal.term.clone())];
        let terms =
            if let Some(Operation::Sum(terms, _)) = goal.term.operation() { &terms[..] } else { &whole };
        for (weight, term) in terms {
            if let Some(view) = term.as_view() {
                wants_high[view.index()] = Some((*weight > 0) == goal.maximise);
            }
        }
        let Some(objective) = goal.term.as_view() else { return wants_high };
        let mut definitions = Vec::new();
        for constraint in self.constraints.iter() {
            constraint.visit_shapes(&mut |_, shape| {
                if let Shape::Linear(linear) = shape
                    && linear.is_equation()
                    && let Some(&(weight, _)) = linear.sum.terms.iter().find(|term| term.1.id == objective.id)
                {
                    definitions.push((weight, linear.sum.terms));
                }
            });
        }
        // Of several equations, none is more the definition than another.
        if let [(own, terms)] = &definitions[..] {
            for (weight, view) in terms.iter().filter(|term| term.1.id != objective.id) {
                wants_high[view.index()] = Some((weight.signum() != own.signum()) == goal.maximise);
            }
        }
        wants_high
    }
}
