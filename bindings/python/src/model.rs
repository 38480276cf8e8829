//! Models, and the unknowns of puzzles on a grid.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, RwLock};

use ferz::{Cell, Domain, Grid};
use itertools::Itertools;
use pyo3::prelude::*;

use crate::cancellation::Cancellation;
use crate::error::{caught, refused};
use crate::integer::Ranges;
use crate::options::named;
use crate::results::Solution;
use crate::term::{Term, givens, variables};

#[pyclass(module = "ferz._engine")]
#[derive(Clone, Default)]
pub struct Model {
    pub inner: ferz::Model,
    pub calls_back: bool,
    /// The solver of the latest question, with all that it has compiled.
    pub solver: Arc<Mutex<Option<ferz::Solver>>>,
    /// What the values of choices print as. The list only grows, and all choices and all copies of the model share it.
    words: Arc<RwLock<Vec<String>>>,
}

impl From<ferz::Model> for Model {
    fn from(inner: ferz::Model) -> Self {
        Self { inner, ..Self::default() }
    }
}

impl Model {
    fn edit(&mut self) -> &mut ferz::Model {
        self.solver = Arc::default();
        &mut self.inner
    }
}

fn terms<T: Into<Term> + Copy>(variables: &[T]) -> Vec<Term> {
    variables.iter().map(|&variable| variable.into()).collect()
}

#[pymethods]
impl Model {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    /// One variable, a list or a grid, by the length of `shape`. With no `ranges` they are Booleans.
    fn declare(&mut self, name: &str, shape: Vec<usize>, ranges: Option<Ranges>) -> Vec<Term> {
        let model = self.edit();
        match (ranges.map(Domain::from_ranges), &shape[..]) {
            (Some(domain), &[count]) => terms(&model.int_vars(name, count, domain)),
            (Some(domain), &[height, width]) => terms(model.int_grid(name, height, width, domain).cells()),
            (Some(domain), _) => vec![model.int_var(name, domain).into()],
            (None, &[count]) => terms(&model.bool_vars(name, count)),
            (None, &[height, width]) => terms(model.bool_grid(name, height, width).cells()),
            (None, _) => vec![model.bool_var(name).into()],
        }
    }

    /// A variable for each name, whose values are positions from 1 in the model's words, once `new_words` are added.
    fn declare_choices(&mut self, names: Vec<String>, ranges: Ranges, new_words: Vec<String>) -> Vec<Term> {
        self.words.write().expect("no writer panics").extend(new_words);
        let domain = Domain::from_ranges(ranges);
        let declare = |name| {
            let words = Arc::clone(&self.words);
            let name_of = move |value| words.read().ok()?.get((value as usize).wrapping_sub(1)).cloned();
            self.edit().labelled_var(name, domain.clone(), name_of).into()
        };
        names.into_iter().map(declare).collect()
    }

    /// The variables from the one at `first`, in runs that have the same values.
    fn variables(&self, first: usize) -> Vec<(Vec<Term>, Ranges)> {
        let runs = self.inner.variables().skip(first).chunk_by(|variable| variable.1);
        runs.into_iter()
            .map(|(domain, run)| (run.map(|own| own.0.into()).collect(), domain.ranges().into()))
            .collect()
    }

    fn name(&self, variable: Term) -> PyResult<String> {
        Ok(self.inner.name(variable.variable()?))
    }

    fn require(&mut self, condition: Term) {
        self.calls_back |= condition.calls_back;
        self.edit().require(condition.condition());
    }

    fn prefer(&mut self, condition: Term, weight: i64) {
        self.calls_back |= condition.calls_back;
        self.edit().prefer(condition.condition(), weight);
    }

    /// It comes after any earlier objectives in priority.
    fn optimise(&mut self, term: Term, maximise: bool) {
        self.calls_back |= term.calls_back;
        if maximise { self.edit().then_maximise(&term) } else { self.edit().then_minimise(&term) }
    }

    fn branch(&mut self, terms: Vec<Term>, variable: &str, value: &str) -> PyResult<()> {
        self.edit().branch(variables(&terms)?, named(variable)?, named(value)?);
        Ok(())
    }

    fn project(&mut self, terms: Vec<Term>) -> PyResult<()> {
        variables(&terms).map(|variables| self.edit().project(variables))
    }

    fn start_from(&mut self, values: Vec<(Term, i64)>) -> PyResult<()> {
        givens(&values).map(|values| self.edit().start_from(values))
    }

    fn symmetry(&mut self, terms: Vec<Term>, images: HashMap<(usize, i64), (usize, i64)>) -> PyResult<()> {
        let image =
            move |position, value| images.get(&(position, value)).copied().unwrap_or((position, value));
        variables(&terms).map(|variables| self.edit().symmetry(&variables, image))
    }

    fn phrase(&mut self, terms: Vec<Term>, words: HashMap<(usize, i64), String>) -> PyResult<()> {
        variables(&terms).map(|variables| {
            self.edit().phrase(variables, move |position, value| words.get(&(position, value)).cloned())
        })
    }

    fn broken_rules(&self, py: Python, answer: Vec<(Term, i64)>) -> PyResult<Vec<String>> {
        let answer = givens(&answer)?;
        Cancellation::default().run_here(py, || self.inner.broken_rules(answer))?.map_err(refused)
    }

    fn broken_preferences(&self, py: Python, solution: PyRef<Solution>) -> PyResult<Vec<(String, i64)>> {
        let solution = &solution.0;
        Cancellation::default().run_here(py, || caught(|| self.inner.broken_preferences(solution)))?
    }

    fn links(&mut self, name: &str, height: usize, width: usize, are_fences: bool) -> Links {
        let model = self.edit();
        Links(if are_fences { model.fences(name, height, width) } else { model.links(name, height, width) })
    }

    fn islands(&mut self, land: Vec<Vec<Term>>, seeds: Vec<(Cell, Option<usize>)>) -> PyResult<Islands> {
        let flags =
            land.iter().map(|row| row.iter().map(Term::flag).collect()).collect::<PyResult<Vec<Vec<_>>>>()?;
        let width = flags.first().map_or(0, Vec::len);
        let grid = || Grid::from_fn(flags.len(), width, |row, column| flags[row][column]);
        caught(|| Islands(self.edit().islands(&grid(), seeds)))
    }
}

#[pyclass(frozen, module = "ferz._engine")]
pub struct Links(ferz::Links);

#[pymethods]
impl Links {
    fn steps(&self) -> Vec<(Cell, Cell, Term)> {
        self.0.steps().map(|(from, to, flag)| (from, to, flag.into())).collect()
    }

    fn single_loop(&self) -> PyResult<Term> {
        caught(|| self.0.single_loop().into())
    }

    fn single_path(&self, start: Cell, end: Cell) -> PyResult<Term> {
        caught(|| self.0.single_path(start, end).into())
    }
}

#[pyclass(frozen, module = "ferz._engine")]
pub struct Islands(ferz::Islands);

#[pymethods]
impl Islands {
    /// An island's size, and its cells with their flags.
    fn island(&self, island: usize) -> PyResult<(Term, Vec<(Cell, Term)>)> {
        let cells = || self.0.cells(island).map(|(cell, flag)| (cell, flag.into())).collect();
        caught(|| (self.0.size(island).into(), cells()))
    }

    fn is_whole(&self, island: usize) -> PyResult<Term> {
        caught(|| self.0.is_whole(island).into())
    }

    fn cover_the_land(&self) -> Term {
        self.0.cover_the_land().into()
    }

    fn lie_apart(&self) -> Term {
        self.0.lie_apart().into()
    }
}
