//! Answers a file of puzzles: many sets of givens for a few compiled models.

use std::cell::RefCell;
use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex, PoisonError};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::driver::{Driver, Verdict};
use super::failure::Failure;
use super::flags::Format;
use super::problem::Problem;
use super::session::Session;
use super::solve::count;
use super::terminal::say;
use crate::run::Question;
use crate::solver::InOrder;
use crate::{Error, IntVar, Options, Outcome, Solution, Solver, Stats, Stop, Uniqueness};

/// Puzzles are answered in groups: easy ones share a register, and take less time than handing them to a thread.
const GROUP: usize = 128;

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

    /// The case on its own, after its remarks.
    pub(super) fn into_solver(self, session: &Session) -> Result<(Arc<Problem>, Solver), Failure> {
        let problem = self.problem.map_err(Failure::input)?;
        self.notes.iter().for_each(say);
        let solver = problem.model.solver_with(session.watched_options())?.given(self.givens)?;
        Ok((problem, solver))
    }
}

pub(super) fn no_puzzle() -> Failure {
    Failure::input("the input holds no puzzle")
}

/// One case's object in the JSON list.
#[derive(Serialize)]
#[serde(untagged)]
enum Record<'a> {
    Answered { line: usize, solutions: &'a [Box<RawValue>], status: &'a str },
    Malformed { line: usize, status: &'a str, error: &'a str },
}

impl Display for Record<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}

/// A list that is written as its items come.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// What is to be printed for some cases, and how they went.
#[derive(Default)]
struct Answers {
    out: String,
    notes: Vec<String>,
    /// For the sheet, which is printed at the end.
    pictures: Vec<super::Printed>,
    stats: Stats,
    stopped: Option<Stop>,
    malformed: bool,
    refused: Option<Failure>,
}

/// Answers cases on any thread.
struct Answerer {
    session: Session,
    options: Options,
    format: Format,
    /// Whether there are several cases, which are then tried together first.
    has_many: bool,
    solvers: Mutex<Vec<(Arc<Problem>, Solver)>>,
}

impl Answerer {
    fn compiled(&self, problem: &Arc<Problem>) -> Result<Solver, Error> {
        let mut solvers = self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        // A problem that only this list holds will not come again.
        solvers.retain(|known| Arc::strong_count(&known.0) > 1);
        if let Some(known) = solvers.iter().find(|known| Arc::ptr_eq(&known.0, problem)) {
            return Ok(known.1.clone());
        }
        let solver = problem.model.solver_with(self.options.clone())?;
        solver.check(Question::Count)?;
        solvers.push((Arc::clone(problem), solver.clone()));
        Ok(solver)
    }

    fn is_json(&self) -> bool {
        self.format == Format::Json && !self.session.flags.count
    }

    fn is_sheet(&self) -> bool {
        self.format == Format::Svg && !self.session.flags.count
    }

    /// Writes what stands before the `index`th case's answer, and all of the answer if it is malformed.
    fn open<'a>(&self, index: usize, case: &'a Case, answers: &mut Answers) -> Option<&'a Arc<Problem>> {
        answers.notes.extend(case.notes.iter().cloned());
        if index > 0 && self.is_json() {
            answers.out.push_str(",\n");
        } else if index > 0
            && matches!(self.format, Format::Text | Format::Picture)
            && !self.session.flags.count
        {
            answers.out.push('\n');
        }
        match &case.problem {
            Ok(problem) => return Some(problem),
            Err(message) => {
                answers.malformed = true;
                answers.notes.push(format!("error: {message}"));
                let record = Record::Malformed { line: case.line, status: "error", error: message };
                if !self.is_sheet() {
                    answers.out += &if self.is_json() { record.to_string() } else { "error\n".into() };
                }
            }
        }
        None
    }

    /// The problem's solver with the case's givens, unless that is refused.
    fn solver(&self, problem: &Arc<Problem>, case: &Case, answers: &mut Answers) -> Option<Solver> {
        let solver = self.compiled(problem).and_then(|solver| solver.given(case.givens.iter().copied()));
        solver.map_err(|error| answers.refused = Some(error.into())).ok()
    }

    /// Counts a case's solutions, or finds one and whether it is unique, unless its `sole` one is known.
    fn answer(&self, index: usize, case: &Case, sole: Option<Outcome<Solution>>, answers: &mut Answers) {
        let Some(problem) = self.open(index, case, answers) else { return };
        let (flags, record_count) = (&self.session.flags, |outcome: Outcome<u128>, answers: &mut Answers| {
            let _ = writeln!(answers.out, "{}", outcome.value);
            answers.record(case, &outcome);
        });
        let outcome = match sole {
            Some(sole) if flags.count => return record_count(sole.map(|_| 1), answers),
            Some(sole) => sole.map(Uniqueness::Unique),
            None => {
                let Some(solver) = self.solver(problem, case, answers) else { return };
                if flags.count {
                    return record_count(count(&solver, flags.limit), answers);
                }
                let outcome = solver.unique();
                if (&outcome.value, outcome.stopped) == (&Uniqueness::None, None) {
                    let reasons = self.session.explanation(&solver);
                    answers.notes.extend(reasons.iter().map(|words| format!("line {}: {words}", case.line)));
                }
                outcome
            }
        };
        let (solution, status) = match (&outcome.value, outcome.stopped) {
            (Uniqueness::Multiple(first, _), _) => (Some(first), "multiple"),
            (Uniqueness::Unique(only), None) => (Some(only), "unique"),
            (Uniqueness::Unique(first), Some(_)) => (Some(first), "unknown"),
            (Uniqueness::None, None) => (None, "none"),
            (Uniqueness::None, Some(_)) => (None, "unknown"),
        };
        let printed = solution
            .filter(|_| !self.is_json())
            .map(|solution| problem.print(solution, &case.givens, self.format));
        let printed = match printed.transpose() {
            Ok(printed) => printed,
            Err(failure) => return answers.refused = Some(failure),
        };
        let out = &mut answers.out;
        let _ = match (self.format, printed, status) {
            (Format::Svg, printed, _) => {
                answers.pictures.extend(printed);
                answers.notes.extend((status != "unique").then(|| format!("line {}: {status}", case.line)));
                Ok(())
            }
            (Format::Json, ..) => {
                let solutions = solution.map(|solution| problem.to_json(solution));
                write!(
                    out,
                    "{}",
                    Record::Answered { line: case.line, solutions: solutions.as_slice(), status }
                )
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

    /// Streams one case's solutions, and returns what is left to print after them.
    fn list(&self, index: usize, case: &Case) -> Result<Answers, Failure> {
        let (console, mut answers) = (&*self.session.console, Answers::default());
        let Some(problem) = self.open(index, case, &mut answers) else { return Ok(answers) };
        let Some(solver) = self.solver(problem, case, &mut answers) else { return Ok(answers) };
        console.print(std::mem::take(&mut answers.out))?;
        let mut driver = Driver::new(&solver, self.session.flags.request());
        let status = |outcome: Outcome<Verdict>| match (outcome.stats.solutions, outcome.value) {
            (_, Verdict::Unsatisfiable) => "none",
            (1, Verdict::Complete) => "unique",
            (0 | 1, _) => "unknown",
            _ => "multiple",
        };
        if self.is_json() {
            let mut serializer = serde_json::Serializer::new(console);
            let mut write = || {
                let mut object = serializer.serialize_map(None)?;
                object.serialize_entry("line", &case.line)?;
                let solutions = driver.by_ref().map(|solution| problem.to_json(&solution));
                object.serialize_entry("solutions", &Streamed(solutions.into()))?;
                object.serialize_entry("status", status(driver.verdict()))?;
                object.end()
            };
            write().map_err(|error| Failure::output(error.into()))?;
        } else if self.is_sheet() {
            for solution in driver.by_ref() {
                answers.pictures.push(problem.print(&solution, &case.givens, self.format)?);
                self.session.check_sheet(answers.pictures.len(), self.format)?;
            }
            answers.notes.extend(
                answers
                    .pictures
                    .is_empty()
                    .then(|| format!("line {}: {}", case.line, status(driver.verdict()))),
            );
        } else {
            let solutions =
                driver.by_ref().map(|solution| problem.print(&solution, &case.givens, self.format));
            self.session.print_list(solutions, self.format)?;
            if driver.verdict().stats.solutions == 0 {
                answers.out = format!("{}\n", status(driver.verdict()));
            }
        }
        answers.record(case, &driver.verdict());
        Ok(answers)
    }

    /// What trying cases of one problem together proves. It may leave any out.
    fn sole_solutions(&self, cases: &[(usize, Case)]) -> Option<Vec<Option<Outcome<Solution>>>> {
        let is_wanted = self.has_many && self.session.flags.limit != Some(0);
        let solver = self.compiled(cases[0].1.problem.as_ref().ok().filter(|_| is_wanted)?).ok()?;
        solver.sole_solutions(cases.iter().map(|(_, case)| &case.givens[..]))
    }

    fn answer_group(&self, group: &[(usize, Case)]) -> Answers {
        let (mut answers, problem) =
            (Answers::default(), |case: &Case| case.problem.as_ref().ok().map(Arc::as_ptr));
        for cases in group.chunk_by(|first, second| problem(&first.1) == problem(&second.1)) {
            let mut proved = self.sole_solutions(cases).into_iter().flatten();
            for (index, case) in cases {
                self.answer(*index, case, proved.next().flatten(), &mut answers);
                if answers.ends_run() {
                    return answers;
                }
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

/// Answers each case in turn. Someone who `is_typing` them wants each answer before the next question.
pub(super) fn solve_each(
    session: &Session,
    cases: impl Iterator<Item = Case> + Send + 'static,
    is_typing: bool,
) -> Result<(), Failure> {
    let (console, mut cases) = (Arc::clone(&session.console), cases.enumerate().fuse());
    let mut groups = std::iter::from_fn(move || {
        console.set_reading(true);
        let group: Vec<_> = cases.by_ref().take(if is_typing { 1 } else { GROUP }).collect();
        console.set_reading(false);
        (!group.is_empty()).then_some(group)
    });
    let first = groups.next().ok_or_else(no_puzzle)?;

    let (flags, threads) = (&session.flags, session.options().thread_count());
    let lists = flags.wants_several() && !flags.count;
    // A lone puzzle keeps the threads for itself. A few hard ones are shared out singly.
    let has_many = first.len() > 1;
    let shared = threads > 1 && has_many && !lists;
    let first = if shared { first.into_iter().map(|case| vec![case]).collect() } else { vec![first] };
    let groups = first.into_iter().chain(groups);
    let answerer = Arc::new(Answerer {
        session: session.clone(),
        options: Options {
            is_puzzle: true,
            ..if shared { session.options().threads(1) } else { session.watched_options() }
        },
        format: flags.format().unwrap_or(Format::Text),
        has_many,
        solvers: Mutex::default(),
    });

    let (open, _, _, close) = if answerer.is_json() { Format::Json } else { Format::Line }.list_marks();
    session.console.print(open)?;
    let mut total = if lists {
        deliver(session, groups.flatten().map(|(index, case)| answerer.list(index, &case)))?
    } else if shared {
        let worker = || {
            let answerer = Arc::clone(&answerer);
            move |group: Vec<_>, hand_over: &mut dyn FnMut(Answers) -> bool| {
                _ = hand_over(answerer.answer_group(&group))
            }
        };
        deliver(session, InOrder::new(groups, threads, worker).map_err(Failure::other)?.map(Ok))?
    } else {
        deliver(session, groups.map(|group| Ok(answerer.answer_group(&group))))?
    };
    session.console.print(close)?;
    if answerer.is_sheet() {
        session.print_list(total.pictures.drain(..).map(Ok), Format::Svg)?;
    }

    total.stats.time = session.console.started.elapsed();
    session.conclude(
        &Outcome { value: (), stopped: total.stopped, stats: total.stats },
        "the answers are partial",
    )?;
    if total.malformed { Err(Failure::silent(Failure::BAD_INPUT)) } else { Ok(()) }
}

/// Prints answers as they come, and returns how they went in all.
fn deliver(
    session: &Session,
    answers: impl Iterator<Item = Result<Answers, Failure>>,
) -> Result<Answers, Failure> {
    let mut total = Answers::default();
    for answers in answers {
        let mut answers = answers?;
        if let Some(failure) = answers.refused {
            return Err(failure);
        }
        total.pictures.append(&mut answers.pictures);
        session.check_sheet(total.pictures.len(), Format::Svg)?;
        session.console.print(&answers.out)?;
        if !answers.notes.is_empty() {
            session.console.flush()?;
            answers.notes.iter().for_each(say);
        }
        total.stats.absorb(&answers.stats);
        total.stopped = answers.stopped.or(total.stopped);
        total.malformed |= answers.malformed;
        if answers.ends_run() {
            break;
        }
    }
    Ok(total)
}
