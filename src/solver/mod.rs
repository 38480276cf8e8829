//! What a user calls: compiles a model, picks the engine, splits the tree and runs threads.

mod author;
mod classes;
mod compiled;
mod count;
mod cover;
mod entrant;
mod few;
mod filter;
mod hints;
mod in_order;
#[cfg(feature = "cli")]
mod many;
mod members;
mod options;
mod orbits;
mod plan;
mod portfolio;
mod priorities;
mod product;
mod propagated;
mod rules;
mod solutions;
mod split;
#[cfg(test)]
mod tests;
mod trial;
mod watch;

use std::sync::Arc;

use compiled::Compiled;
use filter::Filter;
pub use hints::{Hint, Hints};
#[cfg(feature = "cli")]
pub(crate) use in_order::InOrder;
pub use options::{Engine, Options, Propagation};
pub(crate) use orbits::symmetric_pieces;
use plan::Method;
use portfolio::Portfolio;
use priorities::Priorities;
pub use solutions::Solutions;
pub(crate) use split::{Piece, split};

use crate::compile::{Group, Permutation};
use crate::domain::saturate;
use crate::error::{Error, ErrorKind};
use crate::model::{Clue, Model, Solution};
use crate::run::{Control, Decision, Meter, Outcome, Question, Search, Stop};

/// A compiled model, ready for any number of questions. Clones share the compiled form, so they are cheap.
///
/// ```
/// use ferz::Uniqueness;
///
/// let mut model = ferz::Model::new();
/// let (low, high) = (model.int_var("low", 1..=3), model.int_var("high", 1..=3));
/// model.require((low + high).eq(4).and(low.le(high)));
/// model.minimise(high);
/// let solver = model.solver()?;
///
/// let all: Vec<_> = solver.solutions().map(|solution| solution.values([low, high])).collect();
/// assert_eq!(all, [[1, 3], [2, 2]]);
/// assert_eq!(solver.count().finished()?, 2);
/// assert!(all.contains(&solver.first().finished()?.unwrap().values([low, high])));
/// assert!(all.contains(&solver.random(7).finished()?.unwrap().values([low, high])));
/// assert!(matches!(solver.unique().finished()?, Uniqueness::Multiple(..)));
/// assert_eq!(solver.improvements().last().unwrap().value(high), 2);
/// assert_eq!(solver.given([(low, 1)])?.forced().finished()?.unwrap(), [(low, 1), (high, 3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    pub fn given(&self, givens: impl IntoIterator<Item = impl Clue>) -> Result<Self, Error> {
        let (mut solver, givens) = (self.clone(), givens.into_iter());
        solver.givens.reserve(givens.size_hint().0);
        for given in givens {
            solver.givens.push(equality(&self.compiled.model, given)?);
        }
        Ok(solver)
    }

    /// One solution, if there is any. On a large model it may come from local search, and so need not be the first of
    /// [`any_solutions`](Self::any_solutions).
    pub fn first(&self) -> Outcome<Option<Solution>> {
        let mut solutions = Solutions::new(self, Question::One);
        let first = solutions.next();
        solutions.outcome().map(|()| first)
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
    ///
    /// Parts of the model that no constraint joins are counted apart. If their product does not fit, the count stops
    /// with [`Stop::Overflow`].
    pub fn count(&self) -> Outcome<u128> {
        let (mut meter, mut few) = (self.meter(Question::Count), Vec::new());
        if self.expects_few()
            && let listed @ (Ok(true) | Err(_)) = self.list_few(&mut few, &mut meter)
        {
            return Outcome {
                value: few.len() as u128,
                stopped: listed.err(),
                stats: meter.stats(few.len() as u128),
            };
        }
        match self.compiled.components.get_or_init(|| self.components()) {
            Some(components) => self.count_apart(components, &mut meter),
            None => self.count_whole(&mut meter),
        }
    }

    /// Ever better solutions under the model's objectives, lazily. If the search finishes, the
    /// last is optimal. Without an objective there is at most one.
    pub fn improvements(&self) -> Solutions {
        Solutions::new(self, Question::Best)
    }

    /// The best solution: proved optimal if the search finished, and the best so far if it was stopped.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let packed = model.bool_vars("packed", 4);
    /// model.require(ferz::weighted_sum([5, 4, 6, 3].into_iter().zip(&packed)).le(10));
    /// model.maximise(ferz::weighted_sum([10, 40, 30, 50].into_iter().zip(&packed)));
    /// let best = model.solver()?.best().finished()?.unwrap();
    /// assert_eq!(model.objective_value(&best), Some(90));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn best(&self) -> Outcome<Option<Solution>> {
        let mut improvements = self.improvements();
        let best = improvements.by_ref().last();
        improvements.outcome().map(|()| best)
    }

    /// A solution picked by `seed`. Any solution can come up, though not all are equally likely.
    pub fn random(&self, seed: u64) -> Outcome<Option<Solution>> {
        self.inquire(None, |solution, meter| {
            let values = self.find(Question::Random, seed, &[], meter)?;
            *solution = values.map(|values| Solution::new(&self.compiled.model.variables, values));
            Ok(())
        })
    }

    pub(crate) fn model(&self) -> &Model {
        &self.compiled.model
    }

    /// A meter for a new question.
    pub(crate) fn meter(&self, question: Question) -> Meter {
        self.meter_for(self.compiled.plan(question).map_or(Method::General, |plan| plan.leader()))
    }

    fn meter_for(&self, method: Method) -> Meter {
        let mut meter = Meter::new(&Control::new(&self.compiled.options.limits));
        meter.engine = method.engine();
        meter
    }

    /// Why no engine can answer `question`, if so.
    pub(crate) fn check(&self, question: Question) -> Result<(), Error> {
        self.compiled.plan(question).map(drop).map_err(Error::clone)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.compiled.options
    }

    pub(crate) fn decisions(&self) -> &[Decision] {
        &self.givens
    }

    /// The symmetry group's elements, if only one solution of each class is wanted.
    pub(crate) fn classes(&self) -> Option<&[Permutation]> {
        self.compiled.group.as_ref().map(Group::elements)
    }

    pub(crate) fn search(&self, question: Question, meter: &mut Meter) -> Result<Box<dyn Search>, Stop> {
        let search = self.filtered(self.unfiltered(question, self.compiled.options.seed, meter)?, question);
        let has_priorities = question == Question::Best && !self.model().tie_breakers.is_empty();
        Ok(if has_priorities { Box::new(Priorities::new(self, search)) } else { search })
    }

    /// The search that the plan for `question` describes.
    fn unfiltered(&self, question: Question, seed: u64, meter: &mut Meter) -> Result<Box<dyn Search>, Stop> {
        match self.compiled.plan(question) {
            Ok(plan) if plan.members.len() == 1 && !matches!(plan.leader(), Method::Learning(_)) => {
                self.compiled.search(plan.leader(), question, seed, (), meter)
            }
            Ok(plan) => Ok(Box::new(Portfolio::new(&self.compiled, plan, question, seed))),
            Err(error) if error.kind() == ErrorKind::TooLarge => Err(Stop::TooLarge),
            Err(_) => Err(Stop::GaveUp),
        }
    }

    /// An engine's search, with what the user does not want filtered out.
    fn filtered(&self, search: Box<dyn Search>, question: Question) -> Box<dyn Search> {
        let may_repeat = self.compiled.may_repeat(question);
        if may_repeat || (self.compiled.group.is_some() && question != Question::Best) {
            return Box::new(Filter::new(&self.compiled, search, &self.givens, may_repeat));
        }
        search
    }
}

/// The decision that a variable, which must be the model's, has a value.
fn equality(model: &Model, clue: impl Clue) -> Result<Decision, Error> {
    let (view, value) = clue.parts();
    model.variables.view_bounds(view).map_err(|error| error.within("a given"))?;
    Ok(Decision::equal(view, saturate(value)))
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solver").field("options", &self.compiled.options).finish_non_exhaustive()
    }
}
