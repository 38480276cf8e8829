//! `--shard`, `--checkpoint`, `--estimate`, and the subcommand `merge`.

use std::io::Write;
use std::path::PathBuf;

use super::console::{rough, say};
use super::runner::open;
use super::{Failure, Format, Runner, Tool};
use crate::Solver;
use crate::scale::{Job, MAX_SHARDS, ShardResult, estimate, merge};

#[derive(clap::Args, Clone, Debug)]
#[group(id = "long-count", multiple = true, conflicts_with_all = ["all", "limit"])]
pub(super) struct LongCount {
    /// Count part I of K, from 0, and print a result for `merge`
    #[arg(long, value_name = "I/K", value_parser = shard, allow_hyphen_values = true, help_heading = "Long counts")]
    shard: Option<(usize, usize)>,
    /// Count, saving progress to FILE and resuming from it
    #[arg(long, value_name = "FILE", help_heading = "Long counts")]
    checkpoint: Option<PathBuf>,
    /// Predict the nodes and the time of a count, by sampling
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"], help_heading = "Long counts")]
    estimate: bool,
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let numbers =
        text.split_once('/').and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
    numbers
        .filter(|&(index, of)| index < of && of <= MAX_SHARDS)
        .ok_or_else(|| format!("expected I/K with 0 <= I < K <= {MAX_SHARDS}, such as 0/16"))
}

impl LongCount {
    pub fn is_wanted(&self) -> bool {
        self.shard.is_some() || self.checkpoint.is_some() || self.estimate
    }
}

impl Runner {
    pub(super) fn long_count(&self, solver: &Solver) -> Result<(), Failure> {
        let LongCount { shard, checkpoint, estimate } = &self.flags.long_count;
        solver.check_complete()?;
        self.console.set_reading(false);
        if *estimate {
            return self.print_estimate(solver);
        }
        let job = shard.iter().fold(Job::new(), |job, &(index, of)| job.shard(index, of));
        let outcome = checkpoint.iter().fold(job, Job::checkpoint).run(solver)?;
        self.console.print(if shard.is_some() {
            format!("{}\n", outcome.value)
        } else {
            format!("{}\n", outcome.value.count())
        })?;
        self.conclude(
            &outcome,
            if checkpoint.is_some() {
                "the count is partial: the same command resumes it"
            } else {
                "the count is partial"
            },
        )
    }

    fn print_estimate(&self, solver: &Solver) -> Result<(), Failure> {
        let outcome = estimate(solver);
        let guess = outcome.value;
        if outcome.stopped.is_some() && guess.nodes == 0.0 {
            return self.conclude(&outcome, "no sample was finished, so there is no estimate");
        }
        let figures = [
            ("nodes", guess.nodes, 0),
            ("solutions", guess.solutions, 0),
            ("seconds", guess.seconds, 4),
            ("core_seconds", guess.core_seconds, 4),
        ];
        let figures =
            figures.map(|(key, figure, decimals)| (key, format!("{:.decimals$}", figure.min(f64::MAX))));
        self.console.print(match self.flags.format() {
            Some(Format::Json) => {
                format!("{{{}}}\n", figures.map(|(key, figure)| format!("\"{key}\":{figure}")).join(","))
            }
            _ => figures.map(|(key, figure)| format!("{key}: {figure}\n")).concat(),
        })?;
        self.console.flush()?;
        say(format_args!(
            "an estimate by sampling: the count would take about {} here",
            rough(guess.seconds)
        ));
        self.conclude(&outcome, "the sample is partial, so the estimate is rougher")
    }
}

/// Add up the results of --shard, and print the total
#[derive(clap::Args)]
pub(super) struct Merge {
    /// Files with one or more results each, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Tool for Merge {
    fn run(self) -> Result<(), Failure> {
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for path in &self.files {
            match ShardResult::read(open(path)?) {
                Ok(read) => {
                    results.extend(read.into_iter().map(|result| (path.display().to_string(), result)))
                }
                Err(error) => faults.push(format!("{}: {error}", path.display())),
            }
        }
        match merge(&results) {
            Ok(total) if faults.is_empty() => writeln!(std::io::stdout(), "{total}").map_err(Failure::output),
            total => Err(Failure::input(
                faults
                    .into_iter()
                    .chain(total.err().map(|error| error.to_string()))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )),
        }
    }
}
