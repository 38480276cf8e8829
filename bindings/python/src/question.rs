//! One question to a model, under its own options and givens.

use ferz::study::{self, Comparison, Goal, Layout, Strategy};
use ferz::{IntVar, Options, Outcome, Solver, Uniqueness};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cancellation::{Cancellation, call_python};
use crate::error::refused;
use crate::model::{Model, Ranges};
use crate::options::read_options;
use crate::picture::Picture;
use crate::results::{Report, Solution, report};
use crate::stream::{Source, Stream};
use crate::term::{Term, givens, variables};

/// An answer, and how its search went.
type Answer<T> = PyResult<(T, Report)>;
type Clues = Option<Vec<(String, i64)>>;

#[pyclass(frozen, module = "ferz._engine")]
pub struct Question {
    model: ferz::Model,
    givens: Vec<(IntVar, i64)>,
    options: Options,
    cancellation: Cancellation,
    /// Whether the search must stay on the calling thread.
    calls_back: bool,
}

impl Question {
    fn solver(&self, is_here: bool) -> impl FnOnce() -> Result<Solver, ferz::Error> + Send + use<> {
        let model = self.model.clone();
        let givens = self.givens.clone();
        let options = self.options.clone();
        let listening = |options: Options| {
            options.threads(1).on_progress(|_| _ = call_python(|py| py.check_signals().map(|()| true)))
        };
        move || model.solver_with(if is_here { listening(options) } else { options })?.given(givens)
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(Solver) -> Result<T, ferz::Error> + Send + 'static,
    ) -> PyResult<T> {
        let solver = self.solver(self.calls_back);
        let work = move || work(solver()?);
        if self.calls_back {
            self.cancellation.run_here(py, work)
        } else {
            self.cancellation.run_on_worker(py, work)
        }?
        .map_err(refused)
    }

    fn ask<T: Send + 'static, U>(
        &self,
        py: Python,
        work: impl FnOnce(Solver) -> Result<Outcome<T>, ferz::Error> + Send + 'static,
        convert: impl FnOnce(T) -> U,
    ) -> Answer<U> {
        let outcome = self.run(py, work)?;
        let report = report(&outcome);
        Ok((convert(outcome.value), report))
    }

    fn named<T>(&self, pairs: Vec<(IntVar, T)>) -> Vec<(String, T)> {
        pairs.into_iter().map(|(variable, value)| (self.model.name(variable), value)).collect()
    }

    /// Those of `strategies` that suit the goal, with min-conflicts and clause learning if they do.
    fn with_extras(&self, mut strategies: Vec<Strategy>, wants_all: bool) -> Vec<Strategy> {
        strategies.extend((!wants_all && !self.model.has_objective()).then(Strategy::min_conflicts));
        strategies.push(Strategy::clause_learning());
        strategies
    }
}

fn goal(wants_all: bool) -> Goal {
    if wants_all { Goal::all() } else { Goal::one() }
}

#[pymethods]
impl Question {
    #[new]
    fn new(model: PyRef<Model>, given: Vec<(Term, i64)>, settings: &Bound<PyDict>) -> PyResult<Self> {
        let cancellation = Cancellation::default();
        Ok(Self {
            model: model.inner.clone(),
            givens: givens(&given)?,
            options: read_options(settings)?.cancel(&cancellation.cancel),
            cancellation,
            calls_back: model.calls_back,
        })
    }

    fn count(&self, py: Python) -> Answer<u128> {
        self.ask(py, |solver| Ok(solver.count()), |count| count)
    }

    /// The best solution, if there is an objective.
    fn solve(&self, py: Python) -> Answer<Option<Solution>> {
        let optimises = self.model.has_objective();
        self.ask(
            py,
            move |solver| Ok(if optimises { solver.best() } else { solver.first() }),
            |found| found.map(Solution),
        )
    }

    fn random(&self, py: Python, seed: u64) -> Answer<Option<Solution>> {
        self.ask(py, move |solver| Ok(solver.random(seed)), |found| found.map(Solution))
    }

    /// No solution, the only one, or two.
    fn unique(&self, py: Python) -> Answer<Vec<Solution>> {
        self.ask(
            py,
            |solver| Ok(solver.unique()),
            |found| match found {
                Uniqueness::None => Vec::new(),
                Uniqueness::Unique(only) => vec![Solution(only)],
                Uniqueness::Multiple(first, second) => vec![Solution(first), Solution(second)],
            },
        )
    }

    fn explain(&self, py: Python) -> Answer<Option<Vec<String>>> {
        self.ask(py, |solver| Ok(solver.explain()), |rules| rules)
    }

    fn forced(&self, py: Python) -> Answer<Clues> {
        self.ask(py, |solver| Ok(solver.forced()), |forced| forced.map(|forced| self.named(forced)))
    }

    fn generate(&self, py: Python, cells: Vec<Term>, seed: u64) -> Answer<Clues> {
        let cells = variables(&cells)?;
        self.ask(py, move |solver| solver.generate(cells, seed), |clues| clues.map(|clues| self.named(clues)))
    }

    /// Each variable's values, in order of declaration.
    fn propagated(&self, py: Python) -> Answer<Option<Vec<Ranges>>> {
        self.ask(
            py,
            |solver| solver.propagated(),
            |left| left.map(|left| left.iter().map(|left| left.1.ranges().into()).collect()),
        )
    }

    /// The rows as JSON.
    fn compare(&self, py: Python, wants_all: bool) -> PyResult<String> {
        let strategies = self.with_extras(Strategy::standard(), wants_all);
        let mut comparison = Comparison::default();
        comparison
            .add(None, self.run(py, move |solver| study::compare(&solver, goal(wants_all), &strategies))?);
        Ok(comparison.to_json())
    }

    fn explore(
        &self,
        py: Python,
        wants_all: bool,
        picture: Option<PyRef<Picture>>,
        title: String,
    ) -> PyResult<String> {
        let mut strategies =
            self.with_extras([Strategy::standard(), vec![Strategy::arc_by_arc()]].concat(), wants_all);
        // The page opens on the first and the last.
        let forward = strategies.remove(2);
        strategies.push(forward);
        let layout = picture.map_or_else(Layout::default, |picture| picture.0.clone().into());
        self.run(py, move |solver| study::explore(&solver, goal(wants_all), &strategies, &layout, &title))
    }

    /// A lazy search, on the thread that asks for its items.
    fn stream(&self, py: Python, kind: &str, wants_all: bool) -> PyResult<Stream> {
        let solver = self.solver(true);
        let start = || {
            let solver = solver()?;
            Ok::<_, ferz::Error>(match kind {
                "ordered" => Source::Solutions(solver.solutions().into()),
                "improving" => Source::Solutions(solver.improvements().into()),
                "hints" => Source::Hints(solver.hints().into()),
                "steps" => Source::Steps(study::trace(&solver, goal(wants_all))?.into()),
                "arcs" => Source::Steps(study::trace_arcs(&solver, goal(wants_all))?.into()),
                _ => Source::Solutions(solver.any_solutions().into()),
            })
        };
        Ok(Stream::new(self.cancellation.run_here(py, start)?.map_err(refused)?, self.cancellation.clone()))
    }
}
