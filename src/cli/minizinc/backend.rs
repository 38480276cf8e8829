//! `fzn-ferz`: the standard FlatZinc interface, which MiniZinc drives.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;

use crate::cli::console::Console;
use crate::cli::driver::{Driver, Request, Verdict};
use crate::cli::failure::Failure;
use crate::cli::flags::number_in;
use crate::cli::input::open;
use crate::cli::terminal::start_logging;
use crate::flatzinc::{Program, Purpose};
use crate::{Model, Options, Solution, Stats};

const UNKNOWN: &str = "=====UNKNOWN=====\n";
const SOLUTION_END: &str = "----------\n";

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
    /// Treat the search annotations as one way among others
    #[arg(short, long = "free-search")]
    free: bool,
    /// Threads; with -a and -f, several list in lexicographic order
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
    let console = Console::open(time_limit, 0);
    console.set_last_words(|| UNKNOWN.into());
    let result = arguments.solve(&console).and_then(|()| console.flush());
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Arguments {
    fn solve(&self, console: &Console) -> Result<(), Failure> {
        let limit = match self.limit {
            Some(0) => usize::MAX,
            None if self.all => usize::MAX,
            limit => limit.unwrap_or(1),
        };
        let read = Program::read(open(&self.file)?, if limit > 1 { Purpose::Distinct } else { Purpose::One });
        let Program { model, outputs } =
            read.map_err(|error| Failure::input(format_args!("{}: {error}", self.file.display())))?;
        let options = Options::new()
            .threads(self.parallel)
            .seed(self.random_seed as u64)
            .cancel(&console.cancel)
            .free_search(self.free);
        let solver = model.solver_with(options)?;
        console.set_reading(false);
        let loaded = console.started.elapsed();

        let request = match model.objective {
            Some(_) => Request::Best,
            None => Request::Solutions { limit, in_order: self.free && self.all && self.parallel != 1 },
        };
        let streaming = model.objective.is_none() || self.all || self.intermediate || self.limit.is_some();
        let (mut driver, outputs) = (Driver::new(&solver, request), Arc::new(outputs));
        for solution in driver.by_ref() {
            if streaming {
                console.print(outputs.to_text(&solution) + SOLUTION_END)?;
                // A listing may have millions, and the console flushes by itself in a moment.
                if model.objective.is_some() {
                    console.flush()?;
                }
            } else {
                let outputs = Arc::clone(&outputs);
                console.set_last_words(move || outputs.to_text(&solution) + SOLUTION_END);
            }
        }
        if let Some(best) = driver.best().filter(|_| !streaming) {
            console.print(outputs.to_text(best) + SOLUTION_END)?;
        }

        let outcome = driver.verdict();
        console.print(match outcome.value {
            Verdict::Unsatisfiable => "=====UNSATISFIABLE=====\n",
            Verdict::Complete => "==========\n",
            Verdict::Unknown => UNKNOWN,
            Verdict::Unbounded => "=====UNBOUNDED=====\n",
            Verdict::BestWithinLimit => {
                "% not proved optimal: a variable without bounds has reached the limit on values\n"
            }
            Verdict::Enough | Verdict::Partial => "",
        })?;
        if self.statistics {
            console.print(statistics(&model, &outcome.stats, driver.best(), loaded))?;
        }
        // Freeing a large model piece by piece would only delay the exit.
        std::mem::forget(driver);
        std::mem::forget((solver, model));
        Ok(())
    }
}

fn statistics(model: &Model, stats: &Stats, last: Option<&Solution>, loaded: Duration) -> String {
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
    entries.extend(stats.bound.map(|bound| format!("objectiveBound={bound}")));
    entries.iter().map(|entry| format!("%%%mzn-stat: {entry}\n")).collect::<String>() + "%%%mzn-stat-end\n"
}
