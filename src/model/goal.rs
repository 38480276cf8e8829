//! What a model asks of the search: an objective, an order, and which variables tell solutions apart.

use std::fmt;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::expr::Operation;
use super::{Expr, Model, Solution, Variable};
use crate::domain::IntVar;
use crate::propagation::Store;
use crate::run::{Decision, Restarts, ValueOrder, VariableOrder};

#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub term: Expr,
    pub maximise: bool,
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
    /// Makes a smaller `term` better, for [`Solver::best`](crate::Solver::best). It replaces any earlier objective.
    pub fn minimise(&mut self, term: impl Into<Expr>) {
        self.objective = Some(Objective { term: term.into(), maximise: false });
    }

    /// Makes a larger `term` better.
    pub fn maximise(&mut self, term: impl Into<Expr>) {
        self.objective = Some(Objective { term: term.into(), maximise: true });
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

    /// The objective's value in `solution`, if there is an objective.
    pub fn objective_value(&self, solution: &Solution) -> Option<i64> {
        self.objective.as_ref().map(|goal| solution.value(&goal.term))
    }
}

impl Objective {
    /// For each variable, whether raising it plainly improves the objective, or plainly harms it.
    pub fn wants_high(&self, variables: usize) -> Vec<Option<bool>> {
        let mut wants_high = vec![None; variables];
        let mut mark = |weight: i64, term: &Expr| {
            if let Some(view) = term.as_view() {
                wants_high[view.index()] = Some((weight > 0) == self.maximise);
            }
        };
        match self.term.operation() {
            Some(Operation::Sum(terms, _)) => {
                for (weight, term) in terms.iter() {
                    mark(*weight, term);
                }
            }
            _ => mark(1, &self.term),
        }
        wants_high
    }
}
