//! `--shard`, `--checkpoint` and `--estimate`.

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::failure::Failure;
use super::flags::{Format, LongCount};
use super::session::Session;
use super::terminal::{rough, say};
use crate::Solver;
use crate::run::Question;
use crate::scale::{Job, estimate};

pub(super) fn long_count(session: &Session, solver: &Solver) -> Result<(), Failure> {
    let LongCount { shard, checkpoint, format_version, estimate } = &session.flags.long_count;
    solver.check(Question::Count)?;
    session.console.set_reading(false);
    if *estimate {
        return print_estimate(session, solver);
    }
    let (index, of) = shard.unwrap_or((0, 1));
    let (mut job, mut partial) = (Job::new().shard(index, of), "the count is partial");
    if let Some(path) = checkpoint {
        (job, partial) = (job.checkpoint(path), "the count is partial: the same command resumes it");
    }
    if let Some(version) = format_version {
        job = job.format_version(*version);
    }
    let outcome = job.run(solver)?;
    let answer = if shard.is_some() { outcome.value.to_string() } else { outcome.value.count().to_string() };
    session.console.print(answer + "\n")?;
    session.conclude(&outcome, partial)
}

fn print_estimate(session: &Session, solver: &Solver) -> Result<(), Failure> {
    let outcome = estimate(solver);
    let guess = outcome.value;
    if outcome.stopped.is_some() && guess.nodes == 0.0 {
        return session.conclude(&outcome, "no sample was finished, so there is no estimate");
    }
    let figures = [
        ("nodes", guess.nodes, 0),
        ("solutions", guess.solutions, 0),
        ("seconds", guess.seconds, 4),
        ("core_seconds", guess.core_seconds, 4),
    ];
    let figures =
        figures.map(|(key, figure, decimals)| (key, format!("{:.decimals$}", figure.min(f64::MAX))));
    session.console.print(match session.flags.format() {
        Some(Format::Json) => {
            let numbers = figures.map(|(key, figure)| (key, RawValue::from_string(figure).ok()));
            serde_json::to_string(&IndexMap::from(numbers)).map_err(Failure::other)? + "\n"
        }
        _ => figures.map(|(key, figure)| format!("{key}: {figure}\n")).concat(),
    })?;
    session.console.flush()?;
    say(format_args!("an estimate by sampling: the count would take about {} here", rough(guess.seconds)));
    session.conclude(&outcome, "the sample is partial, so the estimate is rougher")
}
