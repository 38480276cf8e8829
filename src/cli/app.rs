//! Whole programs: from the process's arguments to its exit status.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Args, FromArgMatches, Subcommand, ValueEnum};

use super::command::Command;
use super::failure::Failure;
use super::flags::{Flags, StudyFlags, Verb};
use super::merge::Merge;
use super::problem::Problem;
use super::reference::Request;
use super::runner::Runner;
use super::session::Session;
use super::study::Study;
use super::terminal::start_logging;
use super::title::title;
use super::{minizinc, sweep};

/// A subcommand that solves nothing, and so has none of the shared flags.
type Tool = Box<dyn Fn(&ArgMatches) -> Result<(), Failure>>;
type Augment = fn(clap::Command) -> clap::Command;
type Action = Box<dyn Fn(&ArgMatches, &Runner) -> Result<(), Failure>>;

/// Turns a model into a whole program, with every flag and verb of `ferz`. Return the result from `main`.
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
    let only = Box::new(move |_: &ArgMatches, runner: &Runner| runner.solve(problem.clone()));
    App { only: Some(only), ..App::new(clap::Command::new("ferz")) }.main()
}

/// The same for a model that has arguments of its own.
pub fn run_command<C: Command>() -> ExitCode {
    App { only: Some(action::<C>()), ..App::new(C::augment_args(clap::Command::new("ferz"))) }.main()
}

fn read<T: FromArgMatches>(matches: &ArgMatches) -> Result<T, Failure> {
    T::from_arg_matches(matches).map_err(Failure::input)
}

fn tool<T: Args + 'static>(name: &'static str, run: fn(T) -> Result<(), Failure>) -> (clap::Command, Tool) {
    (T::augment_args(clap::Command::new(name)), Box::new(move |matches| run(read(matches)?)))
}

fn action<C: Command>() -> Action {
    Box::new(|matches, runner| read::<C>(matches)?.run(runner))
}

/// A program whose subcommands are models, each with all the shared flags and verbs.
#[must_use]
pub struct App {
    root: clap::Command,
    /// Each one's name, and what adds its arguments to a command.
    models: Vec<(&'static str, Augment, Action)>,
    tools: Vec<(clap::Command, Tool)>,
    /// The model of a program that has just one, and so needs no name for it.
    only: Option<Action>,
}

impl App {
    /// A program with the name, version and help of `root`, and no model yet.
    pub fn new(root: clap::Command) -> Self {
        Self { root, models: Vec::new(), tools: vec![tool("merge", Merge::run)], only: None }
    }

    /// Adds a model as the subcommand `name`.
    pub fn model<C: Command>(mut self, name: &'static str) -> Self {
        self.models.push((name, C::augment_args, action::<C>()));
        self
    }

    /// Adds the subcommands `mzn` and `register-minizinc`.
    pub fn with_minizinc(mut self) -> Self {
        self.tools.push(tool("register-minizinc", minizinc::Register::run));
        self.model::<minizinc::Arguments>("mzn")
    }

    /// Reads the process's arguments, does what they ask, and gives the status for `main` to return.
    pub fn main(self) -> ExitCode {
        self.execute(std::env::args_os().collect()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    /// `command`, taking any model or only the one that is `named`, and its flags.
    fn with_models(&self, command: clap::Command, studying: bool, named: Option<&str>) -> clap::Command {
        let with_flags = |command: clap::Command| match studying {
            true => command.defer(|command| StudyFlags::augment_args(Flags::augment_args(command))),
            false => command.defer(Flags::augment_args),
        };
        if self.only.is_some() {
            return with_flags(command);
        }
        let models = self.models.iter().filter(|model| named.is_none_or(|name| name == model.0));
        let models = models.map(|(name, augment, _)| with_flags(augment(clap::Command::new(name))));
        command.subcommand_required(true).arg_required_else_help(true).subcommands(models)
    }

    fn parser(&self) -> clap::Command {
        let verbs = Verb::value_variants().iter().filter_map(Verb::to_possible_value).map(|verb| {
            let mut names = ["compare", "trace", "explore"].into_iter();
            let name = names.find(|name| verb.matches(name, false)).unwrap_or_default();
            let command =
                if self.only.is_some() { self.root.clone().name(name) } else { clap::Command::new(name) };
            let about = verb.get_help().cloned().unwrap_or_default();
            self.with_models(command.about(about).long_about(None), true, None)
        });
        let root = self
            .with_models(self.root.clone(), false, None)
            .subcommands(verbs)
            .subcommands(self.tools.iter().map(|tool| tool.0.clone()));
        if self.only.is_none() {
            return Request::augment_subcommands(root);
        }
        root.subcommand_negates_reqs(true).args_conflicts_with_subcommands(true).disable_help_subcommand(true)
    }

    /// The model that the arguments choose, and the arguments that are its own.
    fn chosen<'a>(&'a self, matches: &'a ArgMatches) -> (&'a Action, &'a ArgMatches) {
        match (matches.subcommand(), &self.only) {
            (Some((name, inner)), _) => match self.models.iter().find(|model| model.0 == name) {
                Some((_, _, action)) => (action, inner),
                None => self.chosen(inner),
            },
            (None, only) => (only.as_ref().expect("a subcommand is required"), matches),
        }
    }

    fn execute(&self, arguments: Vec<OsString>) -> Result<(), Failure> {
        let verb = arguments.get(1).and_then(|word| Verb::from_str(word.to_str()?, false).ok());
        let program = match (&self.only, arguments.first()) {
            (Some(_), Some(path)) => Path::new(path).file_stem().map(|name| name.display().to_string()),
            _ => None,
        };
        // Describing every command would take as long as solving a small puzzle.
        let named = self.models.iter().find(|model| arguments.get(1).is_some_and(|word| word == model.0));
        let mut parser = match named {
            Some(model) => self.with_models(self.root.clone(), false, Some(model.0)),
            None => self.parser(),
        };
        let points = if verb == Some(Verb::Compare) {
            let as_typed = parser.try_get_matches_from_mut(&arguments);
            sweep::expand(arguments, &as_typed.map_or(Vec::new(), |matches| paths(self.chosen(&matches).1)))?
        } else {
            vec![(None, arguments)]
        };
        let mut parse = |words| parser.try_get_matches_from_mut(words).unwrap_or_else(|error| error.exit());
        let points = Vec::from_iter(points.into_iter().map(|(parameter, words)| (parameter, parse(words))));

        if let Some((name, matches)) = points[0].1.subcommand()
            && let Some((_, tool)) = self.tools.iter().find(|tool| tool.0.get_name() == name)
        {
            return tool(matches);
        }
        if let Ok(request) = Request::from_arg_matches(&points[0].1) {
            return request.print(self.parser());
        }
        let first = self.chosen(&points[0].1).1;
        let flags = read::<Flags>(first)?;
        flags.check_style(verb)?;
        start_logging(flags.verbose);
        let title = || title(program.as_deref(), &parser, &points[0].1, &points[points.len() - 1].1);
        let study = verb.map(|verb| Study::new(verb, read(first)?, title())).transpose()?;
        let mut runner = Runner::new(Session::new(flags, verb.is_some()), study);
        let result = points.iter().try_for_each(|(parameter, matches)| {
            let (action, matches) = self.chosen(matches);
            runner.session.flags = read(matches)?;
            if let Some(study) = &mut runner.study {
                study.parameter = *parameter;
            }
            action(matches, &runner)
        });
        let finished = runner.study.as_ref().map_or(Ok(()), |study| study.finish_comparison(&runner.session));
        finished.and(runner.session.console.flush()).and(result)
    }
}

/// The arguments that a command takes as paths.
fn paths(matches: &ArgMatches) -> Vec<PathBuf> {
    matches.ids().filter_map(|id| matches.try_get_many(id.as_str()).ok()?).flatten().cloned().collect()
}
