//! Whether the variables outside a projection are functions of those in it. Each solution of the projection is then
//! one of the whole model, and an engine may count either.

use super::LinearForm;
use crate::model::{Connective, Constraint, Expr, Model, Relation, Rule};

impl Model {
    pub(crate) fn are_hidden_defined(&self) -> bool {
        let mut is_known = self.projected();
        is_known.extend((0..self.variables.len()).filter(|&index| self.variables.domain(index).size() <= 1));
        let mut definitions = Vec::new();
        let mut waiting_on = vec![Vec::new(); self.variables.len()];
        for constraint in self.constraints.iter() {
            constraint.visit_shapes(&mut |part, _| {
                let unknown =
                    Vec::from_iter(part.scope().into_iter().filter(|&variable| !is_known[variable]));
                unknown.iter().for_each(|&variable| waiting_on[variable].push(definitions.len()));
                definitions.push((part, unknown.len()));
            });
        }
        let mut ready =
            Vec::from_iter((0..definitions.len()).filter(|&position| definitions[position].1 == 1));
        while let Some(position) = ready.pop() {
            let part = definitions[position].0;
            let Some(variable) = part.scope().into_iter().find(|&variable| !is_known[variable]) else {
                continue;
            };
            if self.defines(part, variable) {
                is_known.insert(variable);
                for &other in &waiting_on[variable] {
                    definitions[other].1 -= 1;
                    ready.extend((definitions[other].1 == 1).then_some(other));
                }
            }
        }
        is_known.is_full()
    }

    /// Whether a constraint leaves `variable` one value at most, once its other variables have theirs.
    fn defines(&self, constraint: &Constraint, variable: usize) -> bool {
        let mut uses = 0;
        constraint.visit_views(&mut |view| uses += usize::from(view.index() == variable));
        let is_it = |term: &Expr| term.as_view().is_some_and(|view| view.index() == variable);
        match &constraint.rule {
            _ if uses != 1 => false,
            Rule::Compare(Relation::Equal, left, right) => {
                let mut is_a_term = false;
                for side in [left, right] {
                    LinearForm::default()
                        .add(1, side, &mut |_, weight, term| is_a_term |= weight != 0 && is_it(term));
                }
                is_a_term
            }
            Rule::Logic(logic) if logic.connective == Connective::Same => {
                let domain = self.variables.domain(variable);
                let tells_apart = |part: &Constraint| {
                    part.scope()[..] == [variable]
                        && part.holds(&|_| domain.nth(0)) != part.holds(&|_| domain.nth(1))
                };
                domain.size() == 2 && logic.parts.iter().any(tells_apart)
            }
            _ => false,
        }
    }
}
