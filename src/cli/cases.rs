//! Answers a file of puzzles: many sets of givens for a few compiled models.

use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::console::say;
use super::flags::Flags;
use super::runner::{count, explanation};
use super::{Failure, Format, Problem, Runner};
use crate::solver::InOrder;
use crate::{Error, IntVar, Options, Outcome, Solver, Stats, Stop, Uniqueness};

/// Puzzles go to threads in groups, since an easy one takes less time than handing it over.
const GROUP: usize = 64;

/// One puzzle of a file: givens for a problem that many puzzles share.
pub struct Case {
    line: usize,
    problem: Result<Arc<Problem>, String>,
    givens: Vec<(IntVar, i64)>,
    notes: Vec<String>,
}

impl Case {
    /// The puzzle that starts at `line` of its file.
    pub fn new(line: usize, problem: &Arc<Problem>, givens: Vec<(IntVar, i64)>) -> Self {
        Self { line, problem: Ok(Arc::clone(problem)), givens, notes: Vec::new() }
    }

    /// Something at `line` that is no puzzle, with the message to print for it.
    pub fn malformed(line: usize, message: impl Display) -> Self {
        Self { line, problem: Err(message.to_string()), givens: Vec::new(), notes: Vec::new() }
    }

    /// Adds a remark, which goes to standard error.
    #[must_use]
    pub fn note(mut self, remark: impl Display) -> Self {
        self.notes.push(remark.to_string());
        self
    }
}

/// What is to be printed for some cases, and how they went.
#[derive(Default)]
struct Answers {
    out: String,
    notes: Vec<String>,
    stats: Stats,
    stopped: Option<Stop>,
    malformed: bool,
    refused: Option<Error>,
}

/// Answers cases on any thread.
struct Answerer {
    flags: Flags,
    options: Options,
    format: Format,
    solvers: Mutex<Vec<(Arc<Problem>, Solver)>>,
}

impl Answerer {
    fn solver(&self, problem: &Arc<Problem>, givens: &[(IntVar, i64)]) -> Result<Solver, Error> {
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        // A problem that only this list holds will not come again.
        solvers.retain(|known| Arc::strong_count(&known.0) > 1);
        let solver = match solvers.iter().find(|known| Arc::ptr_eq(&known.0, problem)) {
            Some(known) => known.1.clone(),
            None => {
                let solver = problem.model.solver_with(self.options.clone())?;
                solver.check_complete()?;
                solvers.push((Arc::clone(problem), solver.clone()));
                solver
            }
        };
        drop(solvers);
        solver.given(givens.iter().copied())
    }

    fn lists(&self) -> bool {
        self.flags.wants_several() && !self.flags.count
    }

    fn is_json(&self) -> bool {
        self.format == Format::Json && !self.flags.count
    }

    /// Writes what stands before the `index`th case's answer, and all of the answer if it is malformed.
    fn open<'a>(&self, index: usize, case: &'a Case, answers: &mut Answers) -> Option<(&'a Problem, Solver)> {
        answers.notes.extend(case.notes.iter().cloned());
        if self.is_json() {
            let _ = write!(answers.out, "{}{{\"line\":{},", if index == 0 { "" } else { ",\n" }, case.line);
        } else if index > 0 && self.format == Format::Text && !self.flags.count {
            answers.out.push('\n');
        }
        match &case.problem {
            Ok(problem) => match self.solver(problem, &case.givens) {
                Ok(solver) => return Some((problem, solver)),
                Err(error) => answers.refused = Some(error),
            },
            Err(message) => {
                answers.malformed = true;
                answers.notes.push(format!("error: {message}"));
                let json = || {
                    format!("\"status\":\"error\",\"error\":{}}}", serde_json::Value::from(message.as_str()))
                };
                answers.out += &if self.is_json() { json() } else { "error\n".into() };
            }
        }
        None
    }

    /// Counts a case's solutions, or finds one and whether it is unique.
    fn answer(&self, index: usize, case: &Case, answers: &mut Answers) {
        let Some((problem, solver)) = self.open(index, case, answers) else { return };
        if self.flags.count {
            let outcome = count(&solver, self.flags.limit);
            let _ = writeln!(answers.out, "{}", outcome.value);
            return answers.record(case, &outcome);
        }
        let outcome = solver.unique();
        let (solution, status) = match (&outcome.value, outcome.stopped) {
            (Uniqueness::Multiple(first, _), _) => (Some(first), "multiple"),
            (Uniqueness::Unique(only), None) => (Some(only), "unique"),
            (Uniqueness::Unique(first), Some(_)) => (Some(first), "unknown"),
            (Uniqueness::None, None) => (None, "none"),
            (Uniqueness::None, Some(_)) => (None, "unknown"),
        };
        if status == "none" {
            answers.notes.extend(
                explanation(&self.flags, &solver).iter().map(|words| format!("line {}: {words}", case.line)),
            );
        }
        let out = &mut answers.out;
        let _ = match (self.format, solution.map(|solution| problem.print(solution, self.format)), status) {
            (Format::Json, printed, _) => {
                write!(out, "\"solutions\":[{}],\"status\":\"{status}\"}}", printed.unwrap_or_default())
            }
            (_, None, _) => writeln!(out, "{status}"),
            (_, Some(printed), "unique") => writeln!(out, "{printed}"),
            (Format::Line, Some(printed), _) => writeln!(out, "{printed} {status}"),
            (_, Some(printed), "multiple") => {
                writeln!(out, "{printed}\nmultiple: this puzzle has another solution")
            }
            (_, Some(printed), _) => {
                writeln!(out, "{printed}\nunknown: this puzzle may have another solution")
            }
        };
        answers.record(case, &outcome);
    }

    fn answer_group(&self, group: &[(usize, Case)]) -> Answers {
        let mut answers = Answers::default();
        for (index, case) in group {
            self.answer(*index, case, &mut answers);
            if answers.ends_run() {
                break;
            }
        }
        answers
    }
}

impl Answers {
    fn record<T>(&mut self, case: &Case, outcome: &Outcome<T>) {
        self.stats.absorb(&outcome.stats);
        if outcome.stopped.is_some() {
            self.stopped = outcome.stopped;
            self.notes.push(format!("line {}: the answer is partial", case.line));
        }
    }

    /// A node limit holds for each puzzle; any other stop, for the run.
    fn ends_run(&self) -> bool {
        self.refused.is_some() || self.stopped.is_some_and(|stop| stop != Stop::NodeLimit)
    }
}

impl Runner {
    /// Answers each case in turn, with whether its solution is unique, sharing the work among threads.
    ///
    /// A malformed case is reported in its place, and the run then ends with exit status 2.
    pub fn solve_each(&self, mut cases: impl Iterator<Item = Case> + Send + 'static) -> Result<(), Failure> {
        if self.study.is_some() || self.flags.long_count.is_wanted() {
            let case = cases.next().ok_or_else(|| Failure::input("the input holds no puzzle"))?;
            let problem = case.problem.map_err(Failure::input)?;
            case.notes.iter().for_each(say);
            let (solver, several) = (
                problem.model.solver_with(self.watched_options())?.given(case.givens)?,
                cases.next().is_some(),
            );
            return match &self.study {
                Some(study) => {
                    several
                        .then_some("only the first puzzle of the input is studied")
                        .into_iter()
                        .for_each(say);
                    self.study(study, &problem, &solver)
                }
                None if several => Err(Failure::input(
                    "--shard, --checkpoint and --estimate take one puzzle, and the input has several",
                )),
                None => self.long_count(&solver),
            };
        }
        let console = Arc::clone(&self.console);
        // Someone who types puzzles wants each answer before the next question.
        let size = if self.reads_terminal.get() { 1 } else { GROUP };
        let mut numbers = 0..;
        let mut groups = std::iter::from_fn(move || {
            console.set_reading(true);
            let group: Vec<_> =
                cases.by_ref().take(size).zip(&mut numbers).map(|(case, index)| (index, case)).collect();
            console.set_reading(false);
            (!group.is_empty()).then_some(group)
        })
        .fuse();
        let first = groups.next().ok_or_else(|| Failure::input("the input holds no puzzle"))?;

        let threads = self.options().thread_count();
        let format = self.flags.format().unwrap_or(Format::Text);
        let mut answerer = Answerer {
            flags: self.flags.clone(),
            options: self.watched_options(),
            format,
            solvers: Mutex::default(),
        };
        // A lone puzzle keeps the threads for itself. A few hard ones are shared out singly.
        let shared = threads > 1 && first.len() > 1 && !answerer.lists();
        if shared {
            answerer.options = self.options().threads(1);
        }
        let groups = first.into_iter().map(|case| vec![case]).chain(groups);
        let answerer = Arc::new(answerer);

        let mut total = Answers::default();
        self.console.print(if answerer.is_json() { "[" } else { "" })?;
        if answerer.lists() {
            self.deliver(
                groups.flatten().map(|(index, case)| self.list_case(&answerer, index, &case)),
                &mut total,
            )?;
        } else if shared {
            let worker = || {
                let answerer = Arc::clone(&answerer);
                move |group: Vec<_>, hand_over: &mut dyn FnMut(Answers) -> bool| {
                    _ = hand_over(answerer.answer_group(&group))
                }
            };
            self.deliver(InOrder::new(groups, threads, worker).map_err(Failure::other)?.map(Ok), &mut total)?;
        } else {
            self.deliver(groups.map(|group| Ok(answerer.answer_group(&group))), &mut total)?;
        }
        self.console.print(if answerer.is_json() { "]\n" } else { "" })?;

        total.stats.time = self.console.started.elapsed();
        self.conclude(
            &Outcome { value: (), stopped: total.stopped, stats: total.stats },
            "the answers are partial",
        )?;
        if total.malformed { Err(Failure::silent(Failure::BAD_INPUT)) } else { Ok(()) }
    }

    fn deliver(
        &self,
        answers: impl Iterator<Item = Result<Answers, Failure>>,
        total: &mut Answers,
    ) -> Result<(), Failure> {
        for answers in answers {
            let answers = answers?;
            answers.refused.clone().map_or(Ok(()), Err)?;
            self.console.print(&answers.out)?;
            if !answers.notes.is_empty() {
                self.console.flush()?;
                answers.notes.iter().for_each(say);
            }
            total.stats.absorb(&answers.stats);
            total.stopped = answers.stopped.or(total.stopped);
            total.malformed |= answers.malformed;
            if answers.ends_run() {
                break;
            }
        }
        Ok(())
    }

    /// Streams one case's solutions, and returns what is left to print after them.
    fn list_case(&self, answerer: &Answerer, index: usize, case: &Case) -> Result<Answers, Failure> {
        let mut answers = Answers::default();
        let Some((problem, solver)) = answerer.open(index, case, &mut answers) else { return Ok(answers) };
        self.console.print(
            std::mem::take(&mut answers.out) + if answerer.is_json() { "\"solutions\":" } else { "" },
        )?;
        let outcome = self.list(problem, &solver, answerer.format)?;
        let complete = outcome.stopped.is_none()
            && self.flags.limit.is_none_or(|limit| outcome.stats.solutions < limit as u128);
        let status = match (outcome.stats.solutions, complete) {
            (0, true) => "none",
            (1, true) => "unique",
            (0 | 1, false) => "unknown",
            _ => "multiple",
        };
        if answerer.is_json() {
            answers.out = format!(",\"status\":\"{status}\"}}");
        } else if outcome.stats.solutions == 0 {
            answers.out = format!("{status}\n");
        }
        answers.record(case, &outcome);
        Ok(answers)
    }
}
