//! One puzzle of a file.

use std::fmt::Display;
use std::sync::Arc;

use crate::cli::failure::Failure;
use crate::cli::problem::Problem;
use crate::cli::session::Session;
use crate::cli::terminal::say;
use crate::{Domain, IntVar, Solver};

/// One puzzle of a file: givens for a problem that many puzzles share.
pub struct Case {
    pub(super) line: usize,
    pub(super) problem: Result<Arc<Problem>, String>,
    pub(super) givens: Vec<(IntVar, i64)>,
    pub(super) notes: Vec<String>,
    marks: Vec<(IntVar, Domain)>,
}

impl Case {
    /// The puzzle that starts at `line` of its file.
    pub fn new(line: usize, problem: &Arc<Problem>, givens: Vec<(IntVar, i64)>) -> Self {
        Self { line, problem: Ok(Arc::clone(problem)), givens, notes: Vec::new(), marks: Vec::new() }
    }

    /// Something at `line` that is no puzzle, with the message to print for it.
    pub fn malformed(line: usize, message: impl Display) -> Self {
        Self {
            line,
            problem: Err(message.to_string()),
            givens: Vec::new(),
            notes: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Adds a remark, which goes to standard error.
    #[must_use]
    pub fn note(mut self, remark: impl Display) -> Self {
        self.notes.push(remark.to_string());
        self
    }

    /// Has hints start from a player's marks, as [`Solver::hints_from`] does. Other questions pay them no heed.
    #[must_use]
    pub fn with_marks(self, marks: Vec<(IntVar, Domain)>) -> Self {
        Self { marks, ..self }
    }

    pub(in crate::cli) fn take_marks(&mut self) -> Vec<(IntVar, Domain)> {
        std::mem::take(&mut self.marks)
    }

    /// The case on its own, after its remarks.
    pub(in crate::cli) fn into_solver(self, session: &Session) -> Result<(Arc<Problem>, Solver), Failure> {
        let problem = self.problem.map_err(Failure::input)?;
        self.notes.iter().for_each(say);
        let solver = problem.model.solver_with(session.watched_options())?.given(self.givens)?;
        Ok((problem, solver))
    }

    pub(super) fn shares_problem_with(&self, other: &Self) -> bool {
        matches!((&self.problem, &other.problem), (Ok(own), Ok(theirs)) if Arc::ptr_eq(own, theirs))
    }
}
