//! What a user calls. A question gets a plan from `plan`, which `execute` runs on the searches that `engines` builds.

mod author;
mod compiled;
mod diverse;
mod each;
mod engines;
mod entrant;
mod execute;
mod filter;
mod generate;
mod hints;
mod in_order;
mod options;
mod orbits;
mod plan;
mod portfolio;
mod priorities;
mod propagated;
mod root;
mod rules;
mod sets;
mod solutions;
mod split;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;

use compiled::{Compiled, build_once};
#[cfg(feature = "cli")]
pub(crate) use each::GROUP;
pub(crate) use execute::{Enumeration, Step};
pub use generate::{ClueSymmetry, Wanted};
pub use hints::{Difficulty, Grade, Hints};
#[cfg(feature = "cli")]
pub(crate) use in_order::InOrder;
use options::RunOptions;
pub use options::{Engine, Options, Propagation};
pub(crate) use orbits::{Split, symmetric_pieces};
pub(crate) use plan::{Leaf, Plan, TURN};
pub use rules::Diagnosis;
pub use solutions::Solutions;
pub(crate) use split::{Piece, split};

use crate::domain::saturate;
use crate::error::{Error, ErrorKind};
use crate::model::{Clue, Model, Solution};
use crate::run::{Decision, Meter, Outcome, Question, Stop};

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
/// assert_eq!(solver.random(7).finished()?.unwrap().values([low, high]), [2, 2]);
/// assert!(matches!(solver.unique().finished()?, Uniqueness::Multiple(..)));
/// assert_eq!(solver.improvements().last().unwrap().value(high), 2);
/// assert_eq!(solver.given([(low, 1)])?.forced().finished()?.unwrap(), [(low, 1), (high, 3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solver {
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) run: Arc<RunOptions>,
    /// In the order in which they were given.
    pub(crate) givens: Arc<[Decision]>,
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
        let Options { search, run } = options;
        self.validate()?;
        run.check()?;
        plan::check_options(self, &search)?;
        if search.up_to_symmetry && !self.has_symmetries() {
            log::warn!("the model declares no symmetry, so each solution is a class of its own");
        }
        self.warn_of_empty_lists();
        log::info!("{} variables and {} constraints", self.variables.len(), self.constraints.len());
        let compiled = Arc::new(Compiled::new(self.clone(), search)?);
        Ok(Solver { compiled, run: Arc::new(run), givens: Arc::default() })
    }
}

impl Solver {
    /// A solver for the same model and givens under other options. Nothing is compiled again if they differ only in
    /// the limits, the seed and the threads.
    pub fn with_options(&self, options: Options) -> Result<Self, Error> {
        if options.search != self.compiled.options {
            return Ok(Self { givens: Arc::clone(&self.givens), ..self.model().solver_with(options)? });
        }
        options.run.check()?;
        Ok(Self { run: Arc::new(options.run), ..self.clone() })
    }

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
        let added = givens.into_iter().map(|given| equality(self.model(), given));
        Ok(self.with_givens(added.collect::<Result<Vec<_>, _>>()?))
    }

    fn with_givens(&self, added: impl IntoIterator<Item = Decision>) -> Self {
        Self { givens: self.givens.iter().copied().chain(added).collect(), ..self.clone() }
    }

    /// Why no engine that the options allow can answer `question`, if so. Asking it anyway ends in a [`Stop`].
    pub fn check(&self, question: Question) -> Result<(), Error> {
        match self.compiled.leaf(question) {
            Ok(_) => Ok(()),
            Err(Stop::TooLarge) => self.compiled.facts.check_size(),
            Err(stop) => Err(Error::new(ErrorKind::Unsupported, stop.to_string())),
        }
    }

    /// How `question` is answered and why, as a tree with a line for each node. The words are for people, and may change.
    ///
    /// ```
    /// let solver = ferz::models::queens::Queens::new(8).model.solver()?;
    /// assert!(solver.plan(ferz::Question::Count)?.contains("packed: the domains are small"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn plan(&self, question: Question) -> Result<String, Stop> {
        self.describe_plan(question, &mut self.meter(question))
    }

    /// One solution, if there is any. On a large model it may come from local search, and so need not be the first of
    /// [`any_solutions`](Self::any_solutions).
    pub fn first(&self) -> Outcome<Option<Solution>> {
        self.last_of(Question::One)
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
        let sole = self.sole_solutions(&[&[]]).pop().flatten();
        sole.map_or_else(|| self.unique_by_plan(), |sole| sole.map(Uniqueness::Unique))
    }

    fn unique_by_plan(&self) -> Outcome<Uniqueness> {
        let mut solutions = Solutions::new(self, Question::Unique);
        let uniqueness = match (solutions.next(), solutions.next()) {
            (Some(first), Some(second)) => Uniqueness::Multiple(first, second),
            (Some(only), None) => Uniqueness::Unique(only),
            (None, _) => Uniqueness::None,
        };
        solutions.outcome().map(|()| uniqueness)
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
        self.last_of(Question::Best)
    }

    fn last_of(&self, question: Question) -> Outcome<Option<Solution>> {
        let mut solutions = Solutions::new(self, question);
        let last = solutions.by_ref().last();
        solutions.outcome().map(|()| last)
    }

    /// A solver on one thread for a valid model that the solver itself has made.
    fn derived(model: Model) -> Result<Self, Stop> {
        let Options { search, run } = Options::new().threads(1);
        Ok(Self {
            compiled: Arc::new(Compiled::derived(model, search)?),
            run: Arc::new(run),
            givens: Arc::default(),
        })
    }

    /// The same with this solver's givens and seed, for a model over the same variables.
    fn of_derived(&self, model: Model) -> Result<Self, Stop> {
        Ok(Self {
            givens: Arc::clone(&self.givens),
            ..Self::derived(model)?.with_run(|run| run.seed = self.run.seed)
        })
    }

    /// A solver with the same givens and limits for another model.
    fn on(&self, compiled: &Arc<Compiled>) -> Self {
        Self { compiled: Arc::clone(compiled), ..self.clone() }
    }

    pub(crate) fn with_run(&self, change: impl FnOnce(&mut RunOptions)) -> Self {
        let mut solver = self.clone();
        change(Arc::make_mut(&mut solver.run));
        solver
    }

    /// The model that it solves.
    pub fn model(&self) -> &Model {
        &self.compiled.model
    }

    pub(crate) fn options(&self) -> Options {
        Options { search: self.compiled.options, run: RunOptions::clone(&self.run) }
    }

    pub(crate) fn threads(&self) -> usize {
        self.run.thread_count(&self.compiled.options)
    }

    pub(crate) fn decisions(&self) -> &[Decision] {
        &self.givens
    }

    /// A meter for a new question.
    pub(crate) fn meter(&self, question: Question) -> Meter {
        let mut meter = Meter::new(&self.run.limits);
        meter.engine = self.compiled.leaf(question).map_or("general", |leaf| leaf.leader().engine());
        meter
    }

    fn plan_for(&self, question: Question, meter: &mut Meter) -> Result<Arc<Plan>, Stop> {
        let has_givens = !self.givens.is_empty();
        let mut build = || Plan::new(self, question, meter).map(Arc::new);
        if has_givens && Plan::depends_on_givens(&self.compiled) {
            return build();
        }
        build_once(&self.compiled.built.plans[usize::from(has_givens)][question as usize], build).cloned()
    }

    /// Logs the plan, the first time that the model is asked `question`.
    pub(crate) fn log_plan(&self, question: Question, meter: &mut Meter) {
        if log::log_enabled!(log::Level::Info)
            && self.compiled.built.logged[question as usize].set(()).is_ok()
            && let Ok(plan) = self.describe_plan(question, meter)
        {
            log::info!("plan: {plan}");
        }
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
        formatter.debug_struct("Solver").field("options", &self.options()).finish_non_exhaustive()
    }
}
