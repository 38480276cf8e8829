//! What a model asks of the search: an objective, an order, and which variables tell solutions apart.

use std::fmt;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Clue, Expr, Model, Solution, Variable};
use crate::domain::{IntVar, saturate};
use crate::propagation::Store;
use crate::run::{Decision, Restarts, ValueOrder, VariableOrder};

#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub term: Expr,
    pub maximise: bool,
    /// Whether it is the cost of the broken preferences.
    pub is_penalty: bool,
}

pub(crate) type Brancher = Arc<dyn Fn(&Store) -> Option<Decision> + Send + Sync>;

/// A stretch of the search, which lasts until it has nothing more to decide.
#[derive(Clone)]
pub(crate) enum Phase {
    Ordered(Arc<[IntVar]>, VariableOrder, ValueOrder),
    Custom(Brancher),
}

impl Phase {
    pub fn variables(&self) -> &[IntVar] {
        if let Self::Ordered(variables, ..) = self { variables } else { &[] }
    }
}

impl fmt::Debug for Phase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Phase").field(&self.variables()).finish()
    }
}

fn integers(variables: impl IntoIterator<Item = impl Variable>) -> Arc<[IntVar]> {
    variables.into_iter().map(|variable| variable.as_int()).collect()
}

impl Model {
    /// Makes a smaller `term` better, for [`Solver::best`](crate::Solver::best). It replaces all earlier objectives,
    /// but not the [preferences](Self::prefer).
    pub fn minimise(&mut self, term: impl Into<Expr>) {
        self.clear_objectives();
        self.then_minimise(term);
    }

    /// Makes a larger `term` better.
    pub fn maximise(&mut self, term: impl Into<Expr>) {
        self.clear_objectives();
        self.then_maximise(term);
    }

    /// Adds an objective of lower priority: of two solutions that tie on the earlier ones, a smaller `term` is better.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let (small, large) = (model.int_var("small", 0..=20), model.int_var("large", 0..=20));
    /// model.require((2 * small + 5 * large).ge(21));
    /// model.minimise(small + large);
    /// model.then_minimise(2 * small + 5 * large);
    /// assert_eq!(model.solver()?.best().finished()?.unwrap().values([small, large]), [1, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn then_minimise(&mut self, term: impl Into<Expr>) {
        self.add_objective(Objective { term: term.into(), maximise: false, is_penalty: false });
    }

    /// Adds an objective of lower priority, by which a larger `term` is better.
    pub fn then_maximise(&mut self, term: impl Into<Expr>) {
        self.add_objective(Objective { term: term.into(), maximise: true, is_penalty: false });
    }

    fn clear_objectives(&mut self) {
        let mut objectives = self.objective.take().into_iter().chain(std::mem::take(&mut self.tie_breakers));
        self.objective = objectives.find(|goal| goal.is_penalty);
    }

    pub(super) fn add_objective(&mut self, objective: Objective) {
        match self.objective {
            None => self.objective = Some(objective),
            Some(_) => self.tie_breakers.push(objective),
        }
    }

    /// The model, with no objective, of the solutions that tie with `best` on all the objectives.
    pub(crate) fn as_good_as(&self, best: &Solution) -> Self {
        let mut tied = Self { objective: None, tie_breakers: Vec::new(), ..self.clone() };
        for goal in self.objective.iter().chain(&self.tie_breakers) {
            if let Some(optimum) = goal.value_in(&best.values) {
                tied.require(goal.term.eq(optimum).named("the objective is optimal"));
            }
        }
        tied
    }

    /// The model of the solutions that tie with `best` on the objective with the next objective, if there is one.
    pub(crate) fn next_stage(&self, best: &[i64]) -> Option<Self> {
        let goal = self.objective.as_ref()?;
        let (next, later) = self.tie_breakers.split_first()?;
        let mut stage = Self { objective: Some(next.clone()), tie_breakers: later.into(), ..self.clone() };
        stage.require(goal.term.eq(goal.value_in(best)?));
        stage.start =
            best.iter().enumerate().map(|(index, &value)| (self.variables.handle(index), value)).collect();
        Some(stage)
    }

    /// Gives values to try first, such as a known solution, when one solution or the best is wanted.
    ///
    /// They may leave variables out and may break rules: they never change which solutions there are.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let seats = model.int_vars("seat", 3, 1..=3);
    /// model.require(ferz::all_different(&seats));
    /// model.start_from([(seats[0], 3), (seats[1], 1)]);
    /// assert_eq!(model.solver()?.first().finished()?.unwrap().values(&seats), [3, 1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start_from(&mut self, values: impl IntoIterator<Item = impl Clue>) {
        let parts = values.into_iter().map(|clue| clue.parts());
        self.start = parts.map(|(view, value)| (view, saturate(value))).collect();
    }

    /// Adds a phase of the search, which fixes `variables` in this order before any later phase begins.
    ///
    /// Variables in no phase come last. Phases are advice: they never change the solutions. A listing in
    /// lexicographic order ignores them, as does a search whose options set an order, and a count may.
    pub fn branch(
        &mut self,
        variables: impl IntoIterator<Item = impl Variable>,
        variable: VariableOrder,
        value: ValueOrder,
    ) {
        self.phases.push(Phase::Ordered(integers(variables), variable, value));
    }

    /// Adds a phase in which `decide` makes each decision, until it returns `None`.
    ///
    /// The search tries the decision and then its opposite. One that is already true or already false counts as
    /// `None`.
    pub fn branch_with(&mut self, decide: impl Fn(&Store) -> Option<Decision> + Send + Sync + 'static) {
        self.phases.push(Phase::Custom(Arc::new(decide)));
    }

    /// Sets when the search starts afresh.
    pub fn restart(&mut self, restarts: Restarts) {
        self.restarts = restarts;
    }

    /// Makes solutions that agree on `variables` count as one. The other variables only have to have some value.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let (number, factors) = (model.int_var("number", 2..=12), model.int_vars("factor", 2, 2..=6));
    /// model.require((factors[0] * factors[1]).eq(number));
    /// model.project([number]);
    /// let composites: Vec<_> = model.solver()?.solutions().map(|solution| solution.value(number)).collect();
    /// assert_eq!(composites, [4, 6, 8, 9, 10, 12]);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn project(&mut self, variables: impl IntoIterator<Item = impl Variable>) {
        self.projection = Some(integers(variables));
    }

    /// The variables that tell solutions apart.
    pub(crate) fn projected(&self) -> FixedBitSet {
        let mut projected = FixedBitSet::with_capacity(self.variables.len());
        match &self.projection {
            Some(views) => projected.extend(views.iter().map(|view| view.index())),
            None => projected.insert_range(..),
        }
        projected
    }

    /// Whether some variables are left out of the projection.
    pub(crate) fn is_projected(&self) -> bool {
        self.projection.is_some() && !self.projected().is_full()
    }

    /// Whether a phase may decide a variable outside the projection before all those in it.
    pub(crate) fn branches_on_hidden(&self) -> bool {
        let projected = self.projected();
        self.phases.iter().any(|phase| {
            matches!(phase, Phase::Custom(_)) || phase.variables().iter().any(|view| !projected[view.index()])
        })
    }

    /// Whether something is to be minimised or maximised.
    pub fn has_objective(&self) -> bool {
        self.objective.is_some()
    }

    /// The objective's value in `solution`, if there is an objective.
    pub fn objective_value(&self, solution: &Solution) -> Option<i64> {
        self.objective.as_ref().map(|goal| solution.value(&goal.term))
    }
}

impl Objective {
    pub fn value_in(&self, values: &[i64]) -> Option<i64> {
        self.term.evaluate(&|index| values[index]).map(saturate)
    }

    pub fn prefers(&self, value: i64, other: i64) -> bool {
        if self.maximise { value > other } else { value < other }
    }
}
