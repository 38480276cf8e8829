//! What a user calls: compiles a model, picks the engine, splits the tree and runs threads.

mod compiled;
mod count;
mod in_order;
mod options;
mod orbits;
mod solutions;
mod split;

use std::sync::Arc;

use compiled::{Compiled, Question};
#[cfg(feature = "cli")]
pub(crate) use in_order::InOrder;
pub use options::{Engine, Options, Propagation};
pub use solutions::Solutions;

use crate::domain::{IntVar, Integer, saturate};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::run::{Atom, Decision, Outcome};

/// A compiled model, ready for any number of questions. Clones share the compiled form, so they are cheap.
#[derive(Clone)]
pub struct Solver {
    compiled: Arc<Compiled>,
    givens: Vec<Decision>,
}

/// Whether a model has no solution, one, or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness {
    /// There is no solution.
    None,
    /// This is the only solution.
    Unique(Solution),
    /// Here are two different solutions.
    Multiple(Solution, Solution),
}

impl Model {
    /// Checks and compiles the model, with the default [`Options`].
    pub fn solver(&self) -> Result<Solver, Error> {
        self.solver_with(Options::new())
    }

    /// Checks and compiles the model.
    pub fn solver_with(&self, options: Options) -> Result<Solver, Error> {
        Ok(Solver { compiled: Arc::new(Compiled::new(self, options)?), givens: Vec::new() })
    }
}

impl Solver {
    /// A solver for the same model in which some more variables have given values. Nothing is compiled again.
    ///
    /// ```
    /// # use ferz::{Model, all_different};
    /// let mut model = Model::new();
    /// let seats = model.int_vars("seat", 3, 1..=3);
    /// model.require(all_different(&seats));
    /// let solver = model.solver()?;
    /// assert_eq!(solver.given([(seats[0], 2)])?.count().finished()?, 2);
    /// assert_eq!(solver.given([(seats[0], 2), (seats[1], 2)])?.count().finished()?, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn given(&self, givens: impl IntoIterator<Item = (IntVar, impl Integer)>) -> Result<Self, Error> {
        let mut solver = self.clone();
        for (view, value) in givens {
            self.compiled.model.validate_view(view).map_err(|error| error.within("a given"))?;
            solver.givens.push(Decision::new(
                view.index(),
                Atom::Equal,
                view.unshift(saturate(value.widen())),
            ));
        }
        Ok(solver)
    }

    /// Every solution, lazily, in lexicographic order of the variables unless the options set another order.
    pub fn solutions(&self) -> Solutions {
        Solutions::new(self, Question::All)
    }

    /// Every solution, lazily, in whatever repeatable order is quick. Use it to take a few solutions of a large
    /// problem, whose lexicographically first may be out of reach.
    pub fn any_solutions(&self) -> Solutions {
        Solutions::new(self, Question::Any)
    }

    /// One solution, if there is any: the first of [`any_solutions`](Self::any_solutions).
    pub fn first(&self) -> Outcome<Option<Solution>> {
        let mut solutions = self.any_solutions();
        let first = solutions.next();
        solutions.outcome().map(|()| first)
    }

    /// Whether there is exactly one solution. After a stop, the value tells only what was found until then.
    pub fn unique(&self) -> Outcome<Uniqueness> {
        let mut solutions = self.any_solutions();
        let uniqueness = match (solutions.next(), solutions.next()) {
            (Some(first), Some(second)) => Uniqueness::Multiple(first, second),
            (Some(only), None) => Uniqueness::Unique(only),
            (None, _) => Uniqueness::None,
        };
        solutions.outcome().map(|()| uniqueness)
    }

    /// The number of solutions. After a stop, the value is a lower bound.
    pub fn count(&self) -> Outcome<u128> {
        count::count(self)
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solver").field("options", &self.compiled.options).finish_non_exhaustive()
    }
}
