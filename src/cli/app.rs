//! A program whose subcommands are models.

use std::process::ExitCode;

use clap::{ArgMatches, Args, FromArgMatches};

use super::flags::Flags;
use super::{Failure, Problem, Runner};

/// One model's own arguments, and how they become a problem. Its doc comment is the command's help.
pub trait Command: Args {
    /// Builds the problem and hands it to `runner`.
    fn run(self, runner: &Runner) -> Result<(), Failure>;
}

type Action = Box<dyn FnOnce(&ArgMatches, &Runner) -> Result<(), Failure>>;

/// Turns a model into a whole program, with every flag of `ferz`. Return the result from `main`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let mut model = ferz::Model::new();
///     let seats = model.int_vars("seat", 3, 1..=3);
///     model.require(ferz::all_different(&seats));
///     ferz::cli::run(model)
/// }
/// ```
pub fn run(problem: impl Into<Problem>) -> ExitCode {
    let problem = problem.into();
    run_alone(clap::Command::new("ferz"), Box::new(|_, runner| runner.solve(problem)))
}

/// The same for a model that has arguments of its own.
pub fn run_command<C: Command>() -> ExitCode {
    run_alone(C::augment_args(clap::Command::new("ferz")), action::<C>())
}

fn run_alone(command: clap::Command, action: Action) -> ExitCode {
    execute(&with_flags(command).get_matches(), action)
}

fn action<C: Command>() -> Action {
    Box::new(|matches, runner| C::from_arg_matches(matches).map_err(Failure::input)?.run(runner))
}

fn with_flags(command: clap::Command) -> clap::Command {
    command.defer(Flags::augment_args)
}

fn execute(matches: &ArgMatches, action: Action) -> ExitCode {
    let flags = Flags::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    start_logging(flags.verbose);
    let runner = Runner::new(flags);
    let result = action(matches, &runner);
    runner.console.flush().and(result).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// A program whose subcommands are models, each with all the shared flags.
#[must_use]
pub struct App {
    root: clap::Command,
    models: Vec<(clap::Command, Action)>,
}

impl App {
    /// A program with the name, version and help of `root`, and no model yet.
    pub fn new(root: clap::Command) -> Self {
        Self { root, models: Vec::new() }
    }

    /// Adds a model as the subcommand `name`.
    pub fn model<C: Command>(mut self, name: &'static str) -> Self {
        self.models.push((with_flags(C::augment_args(clap::Command::new(name))), action::<C>()));
        self
    }

    /// Reads the process's arguments, does what they ask, and gives the status for `main` to return.
    pub fn main(self) -> ExitCode {
        let root = self.root.subcommand_required(true).arg_required_else_help(true);
        let matches = root.subcommands(self.models.iter().map(|model| model.0.clone())).get_matches();
        let (name, matches) = matches.subcommand().expect("a subcommand is required");
        let (_, action) = self
            .models
            .into_iter()
            .find(|model| model.0.get_name() == name)
            .expect("every subcommand is a model");
        execute(matches, action)
    }
}

fn start_logging(verbosity: u8) {
    let level = ["warn", "info", "debug", "trace"][usize::from(verbosity).min(3)];
    // A program that has a logger of its own keeps it.
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level)).try_init();
}
