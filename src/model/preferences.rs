//! Rules that may be broken, at a price.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Constraint, Expr, Model, Objective, Solution};
use crate::domain::{Integer, saturate};

#[derive(Clone, Debug)]
pub(crate) struct Preference {
    pub rule: Constraint,
    pub weight: i64,
}

impl Model {
    /// Adds a rule that a solution may break at the cost of `weight`. The total cost is an objective, to be made least.
    ///
    /// Among other objectives it ranks where the first preference was stated. A negative weight is an error.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let [ann, bo, cy] = ["Ann", "Bo", "Cy"].map(|name| model.int_var(name, 1..=2));
    /// model.prefer(ann.ne(bo).named("Ann and Bo apart"), 5);
    /// model.prefer(bo.ne(cy).named("Bo and Cy apart"), 3);
    /// model.prefer(ann.ne(cy).named("Ann and Cy apart"), 2);
    /// let best = model.solver()?.best().finished()?.unwrap();
    /// assert_eq!(model.broken_preferences(&best), [("Ann and Cy apart".to_string(), 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prefer(&mut self, rule: impl Into<Constraint>, weight: impl Integer) {
        let (rule, weight) = (rule.into(), saturate(weight.widen()));
        let cost = Expr::from(!rule.clone()) * weight;
        Arc::make_mut(&mut self.preferences).push(Preference { rule, weight });
        match self.objective.iter_mut().chain(&mut self.tie_breakers).find(|goal| goal.is_penalty) {
            Some(goal) => goal.term += cost,
            None => self.add_objective(Objective { term: cost, maximise: false, is_penalty: true }),
        }
    }

    /// The name and the cost of each preference that a solution of this model breaks. Those that share a name are
    /// added up.
    pub fn broken_preferences(&self, solution: &Solution) -> Vec<(String, i64)> {
        let mut broken = IndexMap::<String, i64>::new();
        for Preference { rule, weight } in self.preferences.iter().filter(|own| !own.rule.check(solution)) {
            let cost = broken.entry(self.variables.describe(rule)).or_default();
            *cost = cost.saturating_add(*weight);
        }
        broken.into_iter().collect()
    }
}
