//! One question to a model, under its own options and givens.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ferz::Question::{All, Any, Best, Candidates, Count, One, Probe, Random, Sample, Tally, Unique};
use ferz::picture::Drawing;
use ferz::study::{self, Comparison, Goal, Layout, Strategy};
use ferz::{Domain, IntVar, Options, Outcome, Solver, Uniqueness};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cancellation::{Cancellation, call_python};
use crate::error::refused;
use crate::integer::Ranges;
use crate::model::Model;
use crate::options::{named, read_options, time_limit, wanted};
use crate::picture::Picture;
use crate::results::{Report, Solution, report};
use crate::stream::{Source, Stream};
use crate::term::{Term, givens, variables};

/// An answer, and how its search went.
type Answer<T> = PyResult<(T, Report)>;
type Puzzles = Vec<Vec<(Term, i64)>>;
type Clues = Option<Vec<(String, i64)>>;
type Left = Option<Vec<(String, Ranges)>>;
type Diagnosed = (String, Vec<(String, Vec<String>)>, Vec<String>, Vec<String>, bool);
type Tallied = Vec<(String, Vec<(i64, BigUint)>)>;

#[pyclass(frozen, module = "ferz._engine")]
#[derive(Clone)]
pub struct Question {
    model: ferz::Model,
    kept: Arc<Mutex<Option<Solver>>>,
    givens: Vec<(IntVar, i64)>,
    options: Options,
    time_limit: Option<Duration>,
    cancellation: Cancellation,
    /// Whether the search must stay on the calling thread.
    calls_back: bool,
}

impl Question {
    /// A search on the calling thread has to look for signals itself.
    fn options(&self, is_here: bool) -> Options {
        let listen = |_| _ = call_python(|py| py.check_signals().map(|()| true));
        if is_here { self.options.clone().threads(1).on_progress(listen) } else { self.options.clone() }
    }

    fn solver(&self, is_here: bool) -> impl FnOnce() -> Result<Solver, ferz::Error> + Send + use<> {
        let model = self.model.clone();
        let givens = self.givens.clone();
        // What is compiled from a Python function holds its answers, which an exception would have falsified.
        let kept = if self.calls_back { Arc::default() } else { Arc::clone(&self.kept) };
        let options = self.options(is_here);
        move || {
            let lock = || kept.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = lock().clone();
            let solver = match earlier {
                Some(earlier) => earlier.with_options(options)?,
                None => model.solver_with(options)?,
            };
            *lock() = Some(solver.clone());
            solver.given(givens)
        }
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
        question: ferz::Question,
        work: impl FnOnce(Solver) -> Result<Outcome<T>, ferz::Error> + Send + 'static,
        convert: impl FnOnce(T) -> U,
    ) -> Answer<U> {
        let outcome = self.run(py, move |solver| solver.check(question).and_then(|()| work(solver)))?;
        Ok(answer(outcome, convert))
    }

    fn named<T>(&self, pairs: Vec<(IntVar, T)>) -> Vec<(String, T)> {
        pairs.into_iter().map(|(variable, value)| (self.model.name(variable), value)).collect()
    }

    fn listed(&self, left: Option<Vec<(IntVar, Domain)>>) -> Left {
        Some(self.named(left?).into_iter().map(|(name, values)| (name, values.ranges().into())).collect())
    }

    /// A study gives each strategy the solver's time limit. This makes a solver under which they share it.
    fn sharing_time(&self) -> impl Fn(Solver, &[Strategy]) -> Result<Solver, ferz::Error> + Send + use<> {
        let options = self.options(self.calls_back);
        let limit = self.time_limit;
        move |solver, strategies| match limit {
            Some(limit) => solver.with_options(options.clone().time_limit(limit / strategies.len() as u32)),
            None => Ok(solver),
        }
    }
}

/// No solution, the only one, or two.
fn listed(found: Uniqueness) -> Vec<Solution> {
    match found {
        Uniqueness::None => Vec::new(),
        Uniqueness::Unique(only) => vec![Solution(only)],
        Uniqueness::Multiple(first, second) => vec![Solution(first), Solution(second)],
    }
}

fn answer<T, U>(outcome: Outcome<T>, convert: impl FnOnce(T) -> U) -> (U, Report) {
    let report = report(&outcome);
    (convert(outcome.value), report)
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
            kept: Arc::clone(&model.solver),
            givens: givens(&given)?,
            options: read_options(settings)?.cancel(&cancellation.cancel),
            time_limit: time_limit(settings.get_item("time_limit")?.and_then(|limit| limit.extract().ok()))?,
            cancellation,
            calls_back: model.calls_back,
        })
    }

    fn plan(&self, py: Python, question: &str) -> PyResult<String> {
        let question = named(question)?;
        self.run(py, move |solver| solver.check(question).map(|()| solver.plan(question)))?.map_err(refused)
    }

    fn count(&self, py: Python, limit: Option<usize>) -> Answer<BigUint> {
        let count =
            move |solver: Solver| Ok(limit.map_or_else(|| solver.count(), |limit| solver.count_up_to(limit)));
        self.ask(py, Count, count, BigUint::from)
    }

    /// The same question about the optimal solutions alone, under the time that is left.
    fn optimal(&self, py: Python) -> Answer<Self> {
        let optimal = self.run(py, |solver| Ok(solver.optimal()))?;
        let time_limit = self.time_limit.map(|limit| limit.saturating_sub(optimal.stats.time));
        Ok(answer(optimal, |solver| Self {
            model: solver.model().clone(),
            kept: Arc::default(),
            options: time_limit.into_iter().fold(self.options.clone(), Options::time_limit),
            time_limit,
            ..self.clone()
        }))
    }

    fn tally(&self, py: Python) -> Answer<Tallied> {
        let big = |(value, count): &(i64, ferz::Count)| (*value, count.clone().into());
        let listed = |tally: ferz::Tally| {
            self.named(
                tally
                    .entries()
                    .map(|(variable, counts)| (variable, counts.iter().map(big).collect()))
                    .collect(),
            )
        };
        self.ask(py, Tally, |solver| Ok(solver.tally()), listed)
    }

    /// As SVG, and in box-drawing characters.
    fn heat_map(&self, py: Python, picture: PyRef<Picture>) -> Answer<Option<(String, String)>> {
        let picture = picture.0.clone();
        let both = |drawing: Option<Drawing>| drawing.map(|drawing| (drawing.to_svg(), drawing.to_string()));
        self.ask(py, Tally, move |solver| picture.heat_map(&solver), both)
    }

    fn candidates(&self, py: Python) -> Answer<Left> {
        self.ask(py, Candidates, |solver| Ok(solver.candidates()), |left| self.listed(left))
    }

    fn sample(&self, py: Python, draws: usize, seed: u64) -> Answer<Vec<Solution>> {
        let sample = move |solver: Solver| Ok(solver.sample(draws, seed));
        self.ask(py, Sample, sample, |drawn| drawn.into_iter().map(Solution).collect())
    }

    fn diverse(&self, py: Python, count: usize) -> Answer<Vec<Solution>> {
        let diverse = move |solver: Solver| Ok(solver.diverse(count));
        self.ask(py, Any, diverse, |found| found.into_iter().map(Solution).collect())
    }

    fn count_each(
        &self,
        py: Python,
        puzzles: Puzzles,
        limit: Option<usize>,
    ) -> PyResult<Vec<(BigUint, Report)>> {
        let puzzles = puzzles.iter().map(|puzzle| givens(puzzle)).collect::<PyResult<Vec<_>>>()?;
        let outcomes = self.run(py, move |solver| solver.count_each(&puzzles, limit))?;
        Ok(outcomes.into_iter().map(|outcome| answer(outcome, BigUint::from)).collect())
    }

    /// The best solution, if there is an objective.
    fn solve(&self, py: Python) -> Answer<Option<Solution>> {
        let question = if self.model.has_objective() { Best } else { One };
        let solve = move |solver: Solver| Ok(if question == Best { solver.best() } else { solver.first() });
        self.ask(py, question, solve, |found| found.map(Solution))
    }

    fn random(&self, py: Python, seed: u64) -> Answer<Option<Solution>> {
        self.ask(py, Random, move |solver| Ok(solver.random(seed)), |found| found.map(Solution))
    }

    fn unique(&self, py: Python) -> Answer<Vec<Solution>> {
        self.ask(py, Unique, |solver| Ok(solver.unique()), listed)
    }

    fn unique_each(&self, py: Python, puzzles: Puzzles) -> PyResult<Vec<(Vec<Solution>, Report)>> {
        let puzzles = puzzles.iter().map(|puzzle| givens(puzzle)).collect::<PyResult<Vec<_>>>()?;
        let outcomes = self.run(py, move |solver| solver.unique_each(&puzzles))?;
        Ok(outcomes.into_iter().map(|outcome| answer(outcome, listed)).collect())
    }

    fn explain(&self, py: Python) -> Answer<Option<Vec<String>>> {
        self.ask(py, Probe, |solver| Ok(solver.explain()), |rules| rules)
    }

    fn diagnose(&self, py: Python) -> Answer<Option<Diagnosed>> {
        let parts = |own: ferz::Diagnosis| {
            (own.to_string(), own.families(), own.conflict, own.to_drop, own.is_fewest)
        };
        self.ask(py, Probe, |solver| Ok(solver.diagnose()), |diagnosis| diagnosis.map(parts))
    }

    fn forced(&self, py: Python) -> Answer<Clues> {
        self.ask(py, Probe, |solver| Ok(solver.forced()), |forced| forced.map(|forced| self.named(forced)))
    }

    fn generate(
        &self,
        py: Python,
        cells: Vec<Term>,
        seed: u64,
        difficulty: Option<&str>,
        symmetry: &str,
    ) -> Answer<Clues> {
        let (cells, wanted) = (variables(&cells)?, wanted(difficulty, symmetry)?);
        self.ask(
            py,
            Probe,
            move |solver| solver.generate_with(cells, seed, wanted),
            |clues| clues.map(|clues| self.named(clues)),
        )
    }

    fn grade(&self, py: Python) -> Answer<Option<(String, f64)>> {
        self.ask(
            py,
            Probe,
            |solver| Ok(solver.grade()),
            |grade| grade.map(|grade| (grade.difficulty.to_string(), grade.score)),
        )
    }

    /// The steps from a player's marks, lazily.
    fn hints(&self, py: Python, marks: Vec<(Term, Vec<i64>)>) -> PyResult<Stream> {
        let marks = marks
            .iter()
            .map(|(term, values)| Ok((term.variable()?, Domain::from(&values[..]))))
            .collect::<PyResult<Vec<_>>>()?;
        let solver = self.solver(true);
        let hints = self.cancellation.run_here(py, || solver()?.hints_from(marks))?.map_err(refused)?;
        Ok(Stream::new(Source::Hints(hints.into()), self.cancellation.clone()))
    }

    fn propagated(&self, py: Python) -> Answer<Left> {
        self.ask(py, Probe, |solver| solver.propagated(), |left| self.listed(left))
    }

    /// The rows as JSON.
    fn compare(&self, py: Python, wants_all: bool) -> PyResult<String> {
        let share = self.sharing_time();
        let rows = self.run(py, move |solver| {
            let strategies = Strategy::for_table(&solver, goal(wants_all));
            study::compare(&share(solver, &strategies)?, goal(wants_all), &strategies)
        })?;
        let mut comparison = Comparison::default();
        comparison.add(None, rows);
        Ok(comparison.to_json())
    }

    fn explore(
        &self,
        py: Python,
        wants_all: bool,
        picture: Option<PyRef<Picture>>,
        title: String,
    ) -> PyResult<String> {
        let layout = picture.map_or_else(Layout::default, |picture| picture.0.clone().into());
        let share = self.sharing_time();
        self.run(py, move |solver| {
            let strategies = Strategy::for_page(&solver, goal(wants_all), false)?;
            study::explore(&share(solver, &strategies)?, goal(wants_all), &strategies, &layout, &title)
        })
    }

    /// A lazy search, on the thread that asks for its items.
    fn stream(&self, py: Python, kind: &str, wants_all: bool) -> PyResult<Stream> {
        let solver = self.solver(true);
        let start = || {
            let solver = solver()?;
            Ok::<_, ferz::Error>(match kind {
                "ordered" => solver.check(All).map(|()| Source::Solutions(solver.solutions().into()))?,
                "improving" => {
                    solver.check(Best).map(|()| Source::Solutions(solver.improvements().into()))?
                }
                "steps" => Source::Steps(study::trace(&solver, goal(wants_all))?.into()),
                "arcs" => Source::Steps(study::trace_arcs(&solver, goal(wants_all))?.into()),
                _ => solver.check(Any).map(|()| Source::Solutions(solver.any_solutions().into()))?,
            })
        };
        Ok(Stream::new(self.cancellation.run_here(py, start)?.map_err(refused)?, self.cancellation.clone()))
    }
}
