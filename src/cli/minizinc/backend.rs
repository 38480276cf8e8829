//! `fzn-ferz`: the standard FlatZinc interface, which MiniZinc drives.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::cli::app::start_logging;
use crate::cli::console::Console;
use crate::cli::runner::open;
use crate::cli::{Failure, number_in};
use crate::flatzinc::{Program, Purpose};
use crate::{MAX_VALUE, Model, Options, Outcome, Restarts, Solution};

/// Solves a FlatZinc file. MiniZinc runs this after `ferz register-minizinc`
#[derive(Parser)]
#[command(name = "fzn-ferz", version)]
struct Arguments {
    /// The FlatZinc file, or - for standard input
    file: PathBuf,
    /// Print all solutions; when optimising, each improving one
    #[arg(short, long = "all-solutions")]
    all: bool,
    /// When optimising, print each improving solution
    #[arg(short, long)]
    intermediate: bool,
    /// Stop after N solutions; 0 is all of them
    #[arg(short = 'n', long = "num-solutions", value_name = "N")]
    limit: Option<usize>,
    /// Ignore the search annotations
    #[arg(short, long = "free-search")]
    free: bool,
    /// Threads; they serve -a together with -f, which then lists in lexicographic order
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = number_in(0..=1024))]
    parallel: usize,
    /// The seed for random choices
    #[arg(short, long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    random_seed: i128,
    /// Print statistics
    #[arg(short, long)]
    statistics: bool,
    /// Stop after this many milliseconds; 0 is no limit
    #[arg(short, long, value_name = "MS", default_value_t = 0)]
    time_limit: u64,
    /// Log to standard error
    #[arg(short, long, action = clap::ArgAction::Count)]
    verbose: u8,
}

/// The whole of the `fzn-ferz` program.
pub fn fzn_main() -> ExitCode {
    let arguments = Arguments::parse();
    start_logging(arguments.verbose);
    let time_limit = (arguments.time_limit > 0).then(|| Duration::from_millis(arguments.time_limit));
    let console = Console::open(time_limit, Some("=====UNKNOWN=====\n"));
    arguments
        .solve(&console)
        .and_then(|()| console.flush())
        .map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Arguments {
    fn solve(&self, console: &Console) -> Result<(), Failure> {
        let limit = self.limit.filter(|&limit| limit > 0).unwrap_or(if self.all || self.limit.is_some() {
            usize::MAX
        } else {
            1
        });
        let read = Program::read(open(&self.file)?, if limit > 1 { Purpose::Distinct } else { Purpose::One });
        let Program { mut model, outputs } =
            read.map_err(|error| Failure::input(format_args!("{}: {error}", self.file.display())))?;
        if self.free {
            (model.phases, model.restarts) = (Vec::new(), Restarts::Auto);
        }
        let options = Options::new()
            .threads(self.parallel)
            .seed(self.random_seed as u64)
            .cancel(&console.cancel)
            .for_one_question();
        let solver = model.solver_with(options)?;
        console.set_reading(false);
        let loaded = console.started.elapsed();

        let optimising = model.objective.is_some();
        let mut solutions = match (optimising, self.free && self.all && self.parallel != 1) {
            (true, _) => solver.improvements(),
            (false, true) => solver.solutions(),
            (false, false) => solver.any_solutions(),
        };
        let limit = if optimising { usize::MAX } else { limit };
        let print = |solution: &Solution| {
            console.print(outputs.to_text(solution) + "----------\n").and_then(|()| console.flush())
        };
        let streaming = !optimising || self.all || self.intermediate || self.limit.is_some();
        let mut last = None;
        for solution in solutions.by_ref().take(limit) {
            if streaming {
                print(&solution)?;
            }
            last = Some(solution);
        }
        last.iter().filter(|_| !streaming).try_for_each(print)?;

        let outcome = solutions.outcome();
        console.print(match (&last, outcome.stopped) {
            (None, None) => "=====UNSATISFIABLE=====\n",
            (None, Some(_)) => "=====UNKNOWN=====\n",
            (Some(best), None) if is_at_the_limit(&model, best) => "=====UNBOUNDED=====\n",
            (Some(_), None) if outcome.stats.solutions < limit as u128 => "==========\n",
            _ => "",
        })?;
        if self.statistics {
            console.print(statistics(&model, &outcome, last.as_ref(), loaded))?;
        }
        // Freeing a large model piece by piece would only delay the exit.
        std::mem::forget((solutions, solver, model));
        Ok(())
    }
}

/// Whether only the limit on values, and no constraint, keeps an optimum from being better.
fn is_at_the_limit(model: &Model, best: &Solution) -> bool {
    let pressed = |value: &i64| value.abs() > MAX_VALUE - (1 << 32);
    let declared_freely = |index: usize| {
        model.variables.domain(index).bounds().is_some_and(|(min, max)| pressed(&min) && pressed(&max))
    };
    model.objective_value(best).is_some_and(|value| value.abs() > 1 << 40)
        && best.values.iter().enumerate().any(|(index, value)| pressed(value) && declared_freely(index))
}

fn statistics(model: &Model, outcome: &Outcome<()>, last: Option<&Solution>, loaded: Duration) -> String {
    let stats = &outcome.stats;
    let mut entries = vec![
        format!("initTime={:.6}", loaded.as_secs_f64()),
        format!("solveTime={:.6}", stats.time.as_secs_f64()),
        format!("engine=\"{}\"", stats.engine),
        format!("solutions={}", stats.solutions),
        format!("variables={}", model.variables.len()),
        format!("nodes={}", stats.nodes),
        format!("failures={}", stats.failures),
    ];
    entries
        .extend(last.and_then(|last| model.objective_value(last)).map(|value| format!("objective={value}")));
    entries.iter().map(|entry| format!("%%%mzn-stat: {entry}\n")).collect::<String>() + "%%%mzn-stat-end\n"
}
