//! One question to a model, under its own options and givens.

use std::time::Duration;

use ferz::study::{self, Comparison, Goal, Layout, Strategy};
use ferz::{
    Engine, IntVar, Options, Outcome, Propagation, Solver, Stop, Uniqueness, ValueOrder, VariableOrder,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::model::{Model, Ranges};
use crate::picture::Picture;
use crate::refused;
use crate::running::{Brake, call_python, caught};
use crate::stream::{Source, Stream};
use crate::term::{Term, givens, variables};

pub const VARIABLE_ORDERS: [(&str, VariableOrder); 10] = {
    use VariableOrder::*;
    [
        ("auto", Auto),
        ("input", Input),
        ("smallest", Smallest),
        ("mrv", Smallest),
        ("degree", Degree),
        ("weighted", Weighted),
        ("largest", Largest),
        ("lowest-min", LowestMin),
        ("highest-max", HighestMax),
        ("regret", Regret),
    ]
};
pub const VALUE_ORDERS: [(&str, ValueOrder); 10] = {
    use ValueOrder::*;
    [
        ("auto", Auto),
        ("min", Min),
        ("max", Max),
        ("middle", Middle),
        ("random", Random),
        ("least-constraining", LeastConstraining),
        ("lcv", LeastConstraining),
        ("median", Median),
        ("lower-half", LowerHalf),
        ("upper-half", UpperHalf),
    ]
};
const ENGINES: [(&str, Engine); 5] = {
    use Engine::*;
    [("auto", Auto), ("general", General), ("packed", Packed), ("local", Local), ("learning", Learning)]
};
const PROPAGATIONS: [(&str, Propagation); 6] = {
    use Propagation::{Arc, Auto, Domain, Forward};
    [
        ("auto", Auto),
        ("none", Propagation::None),
        ("forward", Forward),
        ("arc", Arc),
        ("ac3", Arc),
        ("domain", Domain),
    ]
};

pub fn chosen<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
        refused(format_args!("{what} is one of {words}, and not {word:?}"))
    })
}

fn with_setting(options: Options, name: &str, value: &Bound<PyAny>) -> PyResult<Options> {
    Ok(match name {
        _ if value.is_none() && name.ends_with("_limit") => options,
        "engine" => options.engine(chosen(name, value.extract()?, &ENGINES)?),
        "propagation" => options.propagation(chosen(name, value.extract()?, &PROPAGATIONS)?),
        "value" => options.value(chosen(name, value.extract()?, &VALUE_ORDERS)?),
        "variable" => {
            value.extract::<&str>()?.split(',').enumerate().try_fold(options, |options, (place, word)| {
                chosen(name, word.trim(), &VARIABLE_ORDERS)
                    .map(|order| if place == 0 { options.variable(order) } else { options.break_ties(order) })
            })?
        }
        "backjump" => options.backjump(value.extract()?),
        "use_symmetry" => options.use_symmetry(value.extract()?),
        "up_to_symmetry" => options.up_to_symmetry(value.extract()?),
        "seed" => options.seed(value.extract()?),
        "threads" => options.threads(value.extract()?),
        "node_limit" => options.node_limit(value.extract()?),
        "time_limit" => options.time_limit(Duration::try_from_secs_f64(value.extract()?).map_err(refused)?),
        _ => return Err(PyTypeError::new_err("there is no such option")),
    })
}

#[pyclass(frozen, module = "ferz._engine")]
pub struct Solution(pub ferz::Solution);

#[pymethods]
impl Solution {
    fn values(&self, terms: Vec<Term>) -> PyResult<Vec<i64>> {
        caught(|| terms.iter().map(|term| self.0.value(term.number())).collect())
    }
}

/// Why a search stopped, if it did; and its engine, solutions, nodes, failures, checks, bound and seconds.
pub type Report = (Option<String>, (&'static str, u128, u64, u64, Option<u64>, Option<i64>, f64));

pub fn report<T>(Outcome { stopped, stats, .. }: &Outcome<T>) -> Report {
    let seconds = stats.time.as_secs_f64();
    (
        stopped.as_ref().map(Stop::to_string),
        (stats.engine, stats.solutions, stats.nodes, stats.failures, stats.checks, stats.bound, seconds),
    )
}

/// An answer, and how its search went.
type Answer<T> = PyResult<(T, Report)>;
type Clues = Option<Vec<(String, i64)>>;

#[pyclass(frozen, module = "ferz._engine")]
pub struct Question {
    model: ferz::Model,
    givens: Vec<(IntVar, i64)>,
    options: Options,
    brake: Brake,
    /// Whether the search must stay on the calling thread.
    calls_back: bool,
}

impl Question {
    fn solver(&self, is_here: bool) -> impl FnOnce() -> Result<Solver, ferz::Error> + Send + use<> {
        let (model, givens, options) = (self.model.clone(), self.givens.clone(), self.options.clone());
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
        if self.calls_back { self.brake.here(py, work) } else { self.brake.aside(py, work) }?.map_err(refused)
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
        let (brake, py) = (Brake::default(), settings.py());
        let options =
            settings.iter().try_fold(Options::new().cancel(&brake.cancel), |options, (name, value)| {
                let name: &str = name.extract()?;
                with_setting(options, name, &value).map_err(|error| {
                    PyErr::from_type(error.get_type(py), format!("the option {name}: {}", error.value(py)))
                })
            })?;
        Ok(Self {
            model: model.inner.clone(),
            givens: givens(&given)?,
            options,
            brake,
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
        let (strategies, mut comparison) =
            (self.with_extras(Strategy::standard(), wants_all), Comparison::default());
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
        Ok(Stream::new(self.brake.here(py, start)?.map_err(refused)?, self.brake.clone()))
    }
}
