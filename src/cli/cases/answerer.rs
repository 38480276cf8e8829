//! Asks the solver about the puzzles of a file, on any thread.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Case;
use super::report::Report;
use crate::cli::driver::{Driver, Verdict};
use crate::cli::failure::Failure;
use crate::cli::flags::{Format, Values};
use crate::cli::problem::Problem;
use crate::cli::session::Session;
use crate::cli::values;
use crate::{Error, Options, Question, Solver, Uniqueness};

/// A list that is written as its items come.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

pub(super) struct Answerer {
    session: Session,
    options: Options,
    pub format: Format,
    solvers: Mutex<Vec<(Arc<Problem>, Solver)>>,
}

impl Answerer {
    pub fn new(session: &Session, options: Options) -> Self {
        let format = match session.flags.format().unwrap_or(Format::Text) {
            _ if session.flags.count => Format::Line,
            // Each puzzle's values are a JSON document on a line of its own.
            Format::Json if session.flags.deducing.values().is_some() => Format::Line,
            format => format,
        };
        Self { session: session.clone(), options, format, solvers: Mutex::default() }
    }

    /// The solver that the cases of a problem share.
    fn solver(&self, problem: &Arc<Problem>) -> Result<Solver, Error> {
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        // A problem that only this list holds will not come again.
        solvers.retain(|known| Arc::strong_count(&known.0) > 1);
        if let Some(known) = solvers.iter().find(|known| Arc::ptr_eq(&known.0, problem)) {
            return Ok(known.1.clone());
        }
        let solver = problem.model.solver_with(self.options.clone())?;
        solvers.push((Arc::clone(problem), solver.clone()));
        Ok(solver)
    }

    /// Counts each case's solutions, or finds one and whether it is unique. Each comes with its place in the file.
    pub fn answer(&self, group: &[(usize, Case)]) -> Result<Report, Failure> {
        let mut report = Report::default();
        for cases in group.chunk_by(|first, second| first.1.shares_problem_with(&second.1)) {
            let (index, first) = &cases[0];
            match &first.problem {
                _ if report.ends_run() => break,
                Err(_) => report.open(*index, first, self.format),
                Ok(problem) if self.session.flags.count => self.count(problem, cases, &mut report)?,
                Ok(problem) => match self.session.flags.deducing.values() {
                    Some(wanted) => self.values(wanted, problem, cases, &mut report)?,
                    None => self.solve(problem, cases, &mut report)?,
                },
            }
        }
        Ok(report)
    }

    fn count(
        &self,
        problem: &Arc<Problem>,
        cases: &[(usize, Case)],
        report: &mut Report,
    ) -> Result<(), Failure> {
        let puzzles = Vec::from_iter(cases.iter().map(|(_, case)| &case.givens));
        let counts = self.solver(problem)?.count_each(&puzzles, self.session.flags.limit)?;
        for ((index, case), outcome) in cases.iter().zip(&counts) {
            report.open(*index, case, self.format);
            report.add_count(case, outcome);
            if report.ends_run() {
                break;
            }
        }
        Ok(())
    }

    fn values(
        &self,
        wanted: Values,
        problem: &Arc<Problem>,
        cases: &[(usize, Case)],
        report: &mut Report,
    ) -> Result<(), Failure> {
        let shared = self.solver(problem)?;
        let format = self.session.flags.format().unwrap_or(Format::Text);
        for (index, case) in cases {
            let solver = shared.given(&case.givens)?;
            let outcome = values::answer(wanted, problem, &solver, format)?;
            report.open(*index, case, self.format);
            report.add_outcome(case, &outcome);
            if outcome.value.is_refuted {
                let reasons = ["no solution".into()].into_iter().chain(self.session.explanation(&solver));
                report.notes.extend(reasons.map(|words| format!("line {}: {words}", case.line)));
            }
            match outcome.value.printed {
                Some(picture) if format == Format::Svg => report.pictures.push(picture),
                Some(printed) => report.out += &format!("{printed}\n"),
                None if format == Format::Line => {
                    report.out += if outcome.value.is_refuted { "none\n" } else { "unknown\n" }
                }
                None => {}
            }
            if report.ends_run() {
                break;
            }
        }
        Ok(())
    }

    fn solve(
        &self,
        problem: &Arc<Problem>,
        cases: &[(usize, Case)],
        report: &mut Report,
    ) -> Result<(), Failure> {
        let puzzles = Vec::from_iter(cases.iter().map(|(_, case)| &case.givens));
        let solver = self.solver(problem)?;
        for ((index, case), outcome) in cases.iter().zip(&solver.unique_each(&puzzles)?) {
            report.open(*index, case, self.format);
            if let (Uniqueness::None, None) = (&outcome.value, outcome.stopped) {
                let reasons = self.session.explanation(&solver.given(&case.givens)?);
                report.notes.extend(reasons.iter().map(|words| format!("line {}: {words}", case.line)));
            }
            report.add_solution(case, problem, outcome, self.format)?;
            if report.ends_run() {
                break;
            }
        }
        Ok(())
    }

    /// Streams one case's solutions, and returns what is left to print after them.
    pub fn list(&self, index: usize, case: &Case) -> Result<Report, Failure> {
        let mut report = Report::default();
        report.open(index, case, self.format);
        let Ok(problem) = &case.problem else { return Ok(report) };
        let solver = self.solver(problem)?.given(&case.givens)?;
        solver.check(Question::Unique)?;
        let console = &*self.session.console;
        console.print(std::mem::take(&mut report.out))?;
        let mut driver = Driver::new(&solver, self.session.flags.request());
        let status = |driver: &Driver| match driver.verdict() {
            listing if listing.value == Verdict::Unsatisfiable => "none",
            listing if self.session.flags.sample.is_some() && listing.stopped.is_none() => "sampled",
            listing if listing.stats.solutions > 1 => "multiple",
            listing if listing.value == Verdict::Complete => "unique",
            _ => "unknown",
        };
        let print = |solution| problem.print(&solution, &case.givens, self.format);
        match self.format {
            Format::Json => {
                let mut serializer = serde_json::Serializer::new(console);
                let mut write = || {
                    let mut object = serializer.serialize_map(None)?;
                    object.serialize_entry("line", &case.line)?;
                    let solutions = driver.by_ref().map(|solution| problem.to_json(&solution));
                    object.serialize_entry("solutions", &Streamed(solutions.into()))?;
                    object.serialize_entry("status", status(&driver))?;
                    object.end()
                };
                write().map_err(|error| Failure::output(error.into()))?;
            }
            Format::Svg => {
                for solution in driver.by_ref() {
                    report.pictures.push(print(solution)?);
                    self.session.check_sheet(report.pictures.len(), self.format)?;
                }
                if report.pictures.is_empty() {
                    report.notes.push(format!("line {}: {}", case.line, status(&driver)));
                }
            }
            _ => {
                self.session.print_list(driver.by_ref().map(print), self.format)?;
                if driver.verdict().stats.solutions == 0 {
                    report.out = format!("{}\n", status(&driver));
                }
            }
        }
        report.add_outcome(case, &driver.verdict());
        Ok(report)
    }
}
