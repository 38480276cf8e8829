//! Answers a problem as the flags ask.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

use super::console::{Console, say};
use super::flags::Flags;
use super::study::Study;
use super::{Failure, Format, Problem};
use crate::{Options, Outcome, Solution, Solver};

/// Solves problems as the shared flags ask, and prints the answers.
pub struct Runner {
    pub(super) flags: Flags,
    pub(super) study: Option<Study>,
    pub(super) console: Arc<Console>,
    pub(super) reads_terminal: Cell<bool>,
}

impl Runner {
    pub(super) fn new(flags: Flags, study: Option<Study>) -> Self {
        let time_limit = flags.time_limit.filter(|_| study.is_none());
        Self { console: Console::open(time_limit, None), flags, study, reads_terminal: Cell::new(false) }
    }

    /// Opens an input file, or standard input for `-`.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
        self.reads_terminal.set(path == Path::new("-") && io::stdin().is_terminal());
        open(path)
    }

    pub(super) fn options(&self) -> Options {
        let options = self.flags.options().cancel(&self.console.cancel);
        // In a study each search has the time limit to itself. Otherwise the console keeps it, for the whole run.
        self.flags
            .time_limit
            .filter(|_| self.study.is_some() || self.is_local())
            .into_iter()
            .fold(options, Options::time_limit)
    }

    /// The options for a search that has the terminal to itself.
    pub(super) fn watched_options(&self) -> Options {
        let bar = self
            .console
            .progress_bar()
            .filter(|_| self.study.is_none() && (self.flags.count || self.flags.long_count.is_wanted()));
        bar.into_iter().fold(self.options(), Options::on_progress)
    }

    /// Whether the flags ask for a count or a list rather than for one solution.
    pub fn wants_several(&self) -> bool {
        self.flags.wants_several()
    }

    /// The value of `--seed`.
    pub fn seed(&self) -> u64 {
        self.flags.seed
    }

    /// Prints one solution, several, or their number. With an objective, only optimal solutions count.
    pub fn solve(&self, problem: impl Into<Problem>) -> Result<(), Failure> {
        let mut problem = problem.into();
        let format = self.flags.format().unwrap_or(problem.default_format);
        if let Some(goal) = problem.model.objective.clone() {
            if self.wants_several() {
                if let Some(optimum) = self.optimum(&problem.model)? {
                    problem.model.require(goal.term.eq(optimum).named("the objective is optimal"));
                }
                problem.model.objective = None;
            } else if self.study.is_none() {
                return self.print_best(&problem, format);
            }
        }
        if let Some(study) = &self.study {
            return self.study(study, &problem, &problem.model.solver_with(self.options())?);
        }
        let solver = problem.model.solver_with(self.watched_options().for_one_question())?;
        self.check_answerable(&solver)?;
        self.console.set_reading(false);
        if self.flags.long_count.is_wanted() {
            return self.long_count(&solver);
        }
        if self.flags.count {
            let outcome = count(&solver, self.flags.limit);
            self.console.print(format_args!("{}\n", outcome.value))?;
            if outcome.value == 0 && outcome.stopped.is_none() {
                explanation(&self.flags, &solver).iter().for_each(say);
            }
            return self.conclude(&outcome, "the count is partial: there are at least that many solutions");
        }
        let outcome = self.list(&problem, &solver, format)?;
        self.finish_list(&solver, format, &outcome, "the list is partial")
    }

    pub(super) fn finish_list(
        &self,
        solver: &Solver,
        format: Format,
        outcome: &Outcome<()>,
        partial: &str,
    ) -> Result<(), Failure> {
        if format == Format::Json {
            self.console.print("\n")?;
        }
        match (outcome.stats.solutions, outcome.stopped) {
            (0, None) if self.flags.limit != Some(0) => {
                say("no solution");
                explanation(&self.flags, solver).iter().for_each(say);
            }
            (0, Some(_)) => {
                return self
                    .conclude(outcome, "the search is partial: whether there is a solution is unknown");
            }
            _ => {}
        }
        self.conclude(outcome, partial)
    }

    /// Streams the solutions that the flags ask for.
    pub(super) fn list(
        &self,
        problem: &Problem,
        solver: &Solver,
        format: Format,
    ) -> Result<Outcome<()>, Failure> {
        if self.wants_one() {
            return self.print_first(problem, solver, format);
        }
        let mut solutions = if self.flags.all { solver.solutions() } else { solver.any_solutions() };
        let limit = self.flags.limit.unwrap_or(if self.flags.all { usize::MAX } else { 1 });
        self.print_list(problem, solutions.by_ref().take(limit), format)?;
        Ok(solutions.outcome())
    }

    pub(super) fn print_list(
        &self,
        problem: &Problem,
        solutions: impl Iterator<Item = Solution>,
        format: Format,
    ) -> Result<(), Failure> {
        self.print_items(solutions.map(|solution| problem.print(&solution, format)), format)
    }

    pub(super) fn print_items(
        &self,
        items: impl Iterator<Item = String>,
        format: Format,
    ) -> Result<(), Failure> {
        let (open, between, end, close) = match format {
            Format::Text => ("", "\n", "\n", ""),
            Format::Line => ("", "", "\n", ""),
            Format::Json => ("[", ",", "", "]"),
        };
        self.console.print(open)?;
        for (index, item) in items.enumerate() {
            let before = if index == 0 { "" } else { between };
            self.console.print(format_args!("{before}{}{end}", item.trim_end_matches('\n')))?;
        }
        self.console.print(close)
    }

    /// Prints the statistics, and says so with the words `partial` if the search was stopped.
    pub(super) fn conclude<T>(&self, outcome: &Outcome<T>, partial: &str) -> Result<(), Failure> {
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
        }
        let Some(stop) = outcome.stopped else { return Ok(()) };
        say(format_args!("{}; {partial}", self.console.cause(stop)));
        Err(Failure::silent(Failure::STOPPED))
    }
}

/// The number of solutions, up to `limit`.
pub(super) fn count(solver: &Solver, limit: Option<usize>) -> Outcome<u128> {
    let Some(limit) = limit else { return solver.count() };
    let mut solutions = solver.any_solutions();
    let found = solutions.by_ref().take(limit).count();
    solutions.outcome().map(|()| found as u128)
}

/// The lines that say why there is no solution, if the flags ask for them.
pub(super) fn explanation(flags: &Flags, solver: &Solver) -> Vec<String> {
    let Some(Outcome { value: Some(rules), stopped, .. }) = flags.explain.then(|| solver.explain()) else {
        return Vec::new();
    };
    let heading = match stopped {
        None => "these rules conflict, and none of them can be left out:",
        Some(_) => "these rules conflict; the search for fewer was stopped:",
    };
    [heading.to_owned()].into_iter().chain(rules.iter().map(|rule| format!("  {rule}"))).collect()
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match File::open(path) {
        Ok(_) if path.is_dir() => {
            Err(Failure::input(format_args!("{} is a folder, not a file", path.display())))
        }
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Failure::input(format_args!("cannot open {}: {error}", path.display()))),
    }
}
