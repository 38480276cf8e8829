//! What a command hands its problem to.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::book::Heading;
use super::cases::{self, Case};
use super::failure::Failure;
use super::flags::Format;
use super::input::open;
use super::printed::Printed;
use super::problem::Problem;
use super::session::Session;
use super::study::Study;
use super::terminal::say;
use super::{generate, hints, scale, solve, values};
use crate::{Cancel, IntVar, Model, Options, Outcome, Question, Stats, Stop, Wanted};

/// Solves problems as the shared flags ask, and prints the answers.
pub struct Runner {
    pub(super) session: Session,
    pub(super) study: Option<Study>,
    reads_terminal: Cell<bool>,
}

impl Runner {
    pub(super) fn new(session: Session, study: Option<Study>) -> Self {
        Self { session, study, reads_terminal: Cell::new(false) }
    }

    /// Opens an input file, or standard input for `-`.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
        self.reads_terminal.set(path == Path::new("-") && io::stdin().is_terminal());
        open(path)
    }

    /// Whether the flags ask for a count, a list, a tally or a sample rather than for one solution.
    pub fn wants_several(&self) -> bool {
        self.session.flags.wants_several()
    }

    /// Whether the flags ask for a hint, the steps or the grade.
    pub fn wants_hints(&self) -> bool {
        self.session.flags.deducing.wants_hints()
    }

    /// What `--difficulty` and `--clue-symmetry` ask of new puzzles.
    pub fn wanted(&self) -> Wanted {
        self.session.flags.wanted()
    }

    /// Gives a book of new puzzles its title and its rules.
    pub fn head_book(&self, title: impl Display, rules: impl Display) {
        _ = self.session.heading.set(Heading { title: title.to_string(), rules: rules.to_string() });
    }

    /// The format in which `--format` asks for solutions to be printed, if it does.
    pub fn format(&self) -> Option<Format> {
        self.session.flags.format().filter(|_| self.study.is_none() && !self.session.flags.count)
    }

    /// The value of `--seed`.
    pub fn seed(&self) -> u64 {
        self.session.flags.seed
    }

    /// The options that the flags set, for a question of your own.
    pub fn options(&self) -> Options {
        self.session.console.set_reading(false);
        self.session.options()
    }

    /// Writes a line to standard error.
    pub fn remark(&self, remark: impl Display) {
        say(remark);
    }

    /// Writes text of your own to standard output.
    pub fn print(&self, text: impl Display) -> Result<(), Failure> {
        self.session.console.print(text)?;
        self.session.console.flush()
    }

    /// Prints the answer to a question of your own, and any statistics. After a stop it fails, with the words `partial`.
    pub fn conclude(&self, outcome: Outcome<impl Display>, partial: &str) -> Result<(), Failure> {
        self.print(&outcome.value)?;
        self.session.conclude(&outcome, partial)
    }

    /// Prints one solution, several, or their number. With an objective, only optimal solutions count.
    pub fn solve(&self, problem: impl Into<Problem>) -> Result<(), Failure> {
        let (session, mut problem) = (&self.session, problem.into());
        session.flags.check_not_generating()?;
        let format = session.flags.format().unwrap_or(problem.default_format);
        if (self.wants_several() || session.flags.deducing.wants_hints()) && problem.model.has_objective() {
            match solve::optimal_solution(session, &problem.model)? {
                Some(best) => problem.model = problem.model.as_good_as(&best),
                None => problem.model = Model { objective: None, tie_breakers: Vec::new(), ..problem.model },
            }
        }
        if let Some(wanted) = session.flags.deducing.values() {
            return values::print(session, wanted, &problem);
        }
        if session.flags.deducing.wants_hints() {
            return hints::print(
                session,
                &problem,
                &problem.model.solver_with(session.options())?,
                Vec::new(),
            );
        }
        match &self.study {
            Some(study) => study.run(session, &problem, &problem.model.solver_with(session.options())?),
            None if problem.model.objective.is_some() => solve::optimise(session, problem, format),
            None => solve::solve(session, &problem, format),
        }
    }

    /// Prints `label` and the number of solutions on one line, as a row of a table of counts.
    pub fn count_as(&self, label: impl Display, model: &Model) -> Result<(), Failure> {
        let flags = &self.session.flags;
        flags.check_not_generating()?;
        if self.study.is_some() || !flags.count || flags.long_count.is_wanted() {
            return Err(Failure::input("a range of sizes goes with a plain --count, or with `compare`"));
        }
        let solver = model.solver_with(self.session.watched_options())?;
        solver.check(Question::Count)?;
        self.session.console.set_reading(false);
        solve::print_count(&self.session, &solver, format_args!("{label} "))
    }

    /// The optimal value of a model's objective, or `None` if it has no solution. Being stopped is a failure.
    pub fn optimum(&self, model: &Model) -> Result<Option<i64>, Failure> {
        Ok(solve::optimal_solution(&self.session, model)?.and_then(|best| model.objective_value(&best)))
    }

    /// Answers each case in turn, with whether its solution is unique, sharing the work among threads.
    ///
    /// A malformed case is reported in its place, and the run then ends with exit status 2.
    pub fn solve_each(&self, mut cases: impl Iterator<Item = Case> + Send + 'static) -> Result<(), Failure> {
        let session = &self.session;
        session.flags.check_not_generating()?;
        if session.flags.deducing.wants_hints() {
            return hints::print_each(session, cases);
        }
        if self.study.is_none() && !session.flags.long_count.is_wanted() {
            return cases::solve_each(session, cases, self.reads_terminal.get());
        }
        let (problem, solver) = cases.next().ok_or_else(cases::no_puzzle)?.into_solver(session)?;
        let has_more = cases.next().is_some();
        match &self.study {
            Some(study) => {
                if has_more {
                    say("only the first puzzle of the input is studied");
                }
                study.run(session, &problem, &solver)
            }
            None if has_more => Err(Failure::input(
                "--shard, --checkpoint and --estimate take one puzzle, and the input has several",
            )),
            None => scale::long_count(session, &solver),
        }
    }

    /// Prints `count` new puzzles, each with one solution and no redundant clue among `cells`.
    /// `print` is given each cell's clue, or `None` for a blank. The flags can ask for a difficulty, a symmetry or a book.
    pub fn generate<P: Into<Printed>>(
        &self,
        model: &Model,
        cells: &[IntVar],
        count: usize,
        print: impl Fn(&[Option<i64>], Format) -> P,
    ) -> Result<(), Failure> {
        self.check_generating()?;
        generate::generate(&self.session, model, cells, count, |clues, format| print(clues, format).into())
    }

    /// Prints `count` puzzles of your own making. `make` is given a seed, the format, and what tells it to stop; it
    /// answers `None` if it was stopped. It should heed what is [`wanted`](Self::wanted).
    pub fn print_puzzles<P: Into<Printed> + Send + 'static>(
        &self,
        count: usize,
        make: impl Fn(u64, Format, &Cancel) -> Result<Option<P>, Failure> + Send + Sync + 'static,
    ) -> Result<(), Failure> {
        self.check_generating()?;
        let (session, format) = (&self.session, self.session.flags.format().unwrap_or(Format::Text));
        let cancel = session.console.cancel.clone();
        let make = move |seed| {
            let value = make(seed, format, &cancel)?;
            Ok(Outcome {
                stopped: value.is_none().then_some(Stop::Cancelled),
                value,
                stats: Stats::default(),
            })
        };
        let total = generate::print_new(session, (count, format), make, P::into)?;
        // The searches are the caller's own, so there are no nodes to report.
        let mut session = session.clone();
        if std::mem::take(&mut session.flags.stats) {
            say(format_args!(
                "solutions: {}\nseconds: {:.6}",
                total.stats.solutions,
                total.stats.time.as_secs_f64()
            ));
        }
        session.conclude(&total, &generate::partial(&session))
    }

    fn check_generating(&self) -> Result<(), Failure> {
        let refusal = if self.wants_several() {
            "--generate prints puzzles, so it cannot go with --all, --limit or --count, a tally or a sample"
        } else if self.study.is_some() {
            "generating cannot be studied; generate a puzzle first, and then study that"
        } else if self.session.flags.deducing.values().is_some() {
            "--propagate-only takes a puzzle; generate one first"
        } else if self.session.flags.deducing.wants_hints() {
            "--hint, --steps and --grade take a puzzle; generate one first"
        } else {
            return Ok(());
        };
        Err(Failure::input(refusal))
    }
}
