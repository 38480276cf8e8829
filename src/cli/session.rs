//! What every way of answering shares: the flags, the console, lists, and the closing words.

use std::sync::{Arc, OnceLock};

use super::book::{Heading, book};
use super::console::Console;
use super::driver::Verdict;
use super::failure::Failure;
use super::flags::{Flags, Format};
use super::printed::Printed;
use super::terminal::{progress_bar, say};
use crate::{Engine, Options, Outcome, Solver};

const MAX_SHEET: usize = 1000;

#[derive(Clone)]
pub(super) struct Session {
    pub flags: Flags,
    pub console: Arc<Console>,
    pub heading: OnceLock<Heading>,
    /// In a study each search has the time limit to itself. Otherwise the console keeps it, for the whole run.
    is_study: bool,
}

impl Session {
    pub fn new(flags: Flags, is_study: bool) -> Self {
        let console = Console::open(flags.time_limit.filter(|_| !is_study), Failure::STOPPED);
        Self { flags, console, heading: OnceLock::new(), is_study }
    }

    pub fn options(&self) -> Options {
        let options = self.flags.options().cancel(&self.console.cancel);
        match self.flags.time_limit {
            // Local search that knows of a limit goes on until then.
            Some(limit) if self.is_study || options.search.engine == Engine::Local => {
                options.time_limit(limit)
            }
            _ => options,
        }
    }

    /// The options for a search that has the terminal to itself.
    pub fn watched_options(&self) -> Options {
        match progress_bar() {
            Some(bar) if !self.is_study && self.flags.is_about_all() => self.options().on_progress(bar),
            _ => self.options(),
        }
    }

    /// Refuses more pictures than a sheet holds.
    pub fn check_sheet(&self, pictures: usize, format: Format) -> Result<(), Failure> {
        if format.is_sheet() && pictures > MAX_SHEET {
            return Err(Failure::input(format_args!(
                "a sheet or a book holds at most {MAX_SHEET} pictures; ask for fewer, as with --limit"
            )));
        }
        Ok(())
    }

    /// Streams a list whose items are already in `format`. A sheet is printed only when all its pictures are there.
    pub fn print_list(
        &self,
        items: impl Iterator<Item = Result<Printed, Failure>>,
        format: Format,
    ) -> Result<(), Failure> {
        if format.is_sheet() {
            let pictures = items.take(MAX_SHEET + 1).collect::<Result<Vec<_>, _>>()?;
            self.check_sheet(pictures.len(), format)?;
            if format == Format::Html {
                return self.console.print(if pictures.is_empty() {
                    String::new()
                } else {
                    book(self.heading.get(), &pictures)
                });
            }
            return self.console.print(
                Printed::sheet(pictures)
                    .ok_or_else(|| Failure::input("this program does not draw these as SVG"))?,
            );
        }
        let (open, between, end, close) = format.list_marks();
        self.console.print(open)?;
        for (index, item) in items.enumerate() {
            let before = if index == 0 { "" } else { between };
            self.console.print(format_args!("{before}{}{end}", item?))?;
        }
        self.console.print(close)
    }

    /// Ends a list. `partial` says what is missing if it was stopped after some solutions.
    pub fn conclude_list(
        &self,
        solver: &Solver,
        outcome: &Outcome<Verdict>,
        partial: &str,
    ) -> Result<(), Failure> {
        match outcome.value {
            Verdict::Unsatisfiable => {
                say("no solution");
                self.explanation(solver).iter().for_each(say);
                self.conclude(outcome, partial)
            }
            Verdict::Unknown => {
                self.conclude(outcome, "the search is partial: whether there is a solution is unknown")
            }
            Verdict::BestWithinLimit | Verdict::Unbounded => {
                self.conclude(outcome, partial)?;
                say(format_args!("a variable without bounds has reached the limit on values; {partial}"));
                Err(Failure::silent(Failure::STOPPED))
            }
            Verdict::Complete | Verdict::Enough | Verdict::Partial => self.conclude(outcome, partial),
        }
    }

    /// Prints the statistics, and says so with the words `partial` if the search was stopped.
    pub fn conclude<T>(&self, outcome: &Outcome<T>, partial: &str) -> Result<(), Failure> {
        self.console.flush()?;
        let stats = &outcome.stats;
        if self.flags.stats {
            say(format_args!(
                "engine: {}\nsolutions: {}\nnodes: {}",
                stats.engine, stats.solutions, stats.nodes
            ));
            say(format_args!("failures: {}", stats.failures));
            if let Some(checks) = stats.checks {
                say(format_args!("consistent: {}\nchecks: {checks}", stats.consistent()));
            }
            say(format_args!("seconds: {:.6}", stats.time.as_secs_f64()));
            if let Some(simd) = self.flags.simd.available().filter(|_| stats.engine == "packed") {
                say(format_args!("simd: {simd}"));
            }
        }
        let Some(stop) = outcome.stopped else { return Ok(()) };
        say(format_args!("{}; {partial}", self.console.cause(stop)));
        Err(Failure::silent(Failure::STOPPED))
    }

    /// The lines that say why there is no solution, if the flags ask for them.
    pub fn explanation(&self, solver: &Solver) -> Vec<String> {
        let diagnosis = self.flags.explain.then(|| solver.diagnose().value).flatten();
        diagnosis.map_or_else(Vec::new, |diagnosis| diagnosis.to_string().lines().map(String::from).collect())
    }
}
