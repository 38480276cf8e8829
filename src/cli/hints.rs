//! Prints the next deduction of a puzzle, or the whole chain.

use clap::ArgMatches;
use serde::Serialize;

use super::cases::{Case, no_puzzle};
use super::failure::Failure;
use super::flags::{Format, Switch, add_unless_taken};
use super::session::Session;
use super::terminal::say;
use crate::error::Printable;
use crate::{Hint, Solver};

/// Each word for a puzzle's difficulty, with the most rules of its hardest step.
const DIFFICULTIES: [(&str, usize); 4] = [("easy", 3), ("medium", 5), ("hard", 9), ("fiendish", usize::MAX)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hinting {
    Next,
    Chain,
}

impl Hinting {
    const FLAGS: [(Self, Switch); 2] = [
        (
            Self::Next,
            Switch {
                id: "shared-hint",
                long: "hint",
                help: "Print the easiest next deduction, and the fewest rules that force it",
            },
        ),
        (
            Self::Chain,
            Switch {
                id: "shared-steps",
                long: "steps",
                help: "Print every deduction in turn, and the difficulty of the hardest",
            },
        ),
    ];

    pub fn add_to(command: clap::Command) -> clap::Command {
        Self::FLAGS.iter().fold(command, |command, (_, switch)| {
            add_unless_taken(
                command,
                switch.arg().conflicts_with_all(["all", "limit", "count", "long-count"]),
            )
        })
    }

    pub fn read(matches: &ArgMatches) -> Option<Self> {
        Self::FLAGS.into_iter().rfind(|flag| flag.1.is_set(matches)).map(|flag| flag.0)
    }
}

#[derive(Serialize)]
struct Step {
    deductions: Vec<String>,
    rules: Vec<String>,
    easiest: bool,
}

#[derive(Serialize)]
struct Record {
    steps: Vec<Step>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<&'static str>,
}

/// Prints the hints for one puzzle. In JSON they are one object, on one line.
pub(super) fn print(session: &Session, solver: &Solver, hinting: Hinting) -> Result<(), Failure> {
    let (console, format) = (&session.console, session.flags.format().unwrap_or(Format::Text));
    console.set_reading(false);
    let (mut hints, mut steps) = (solver.hints(), Vec::new());
    for (hint, number) in hints.by_ref().take(if hinting == Hinting::Next { 1 } else { usize::MAX }).zip(1..)
    {
        match (format, hinting) {
            (Format::Json, _) => {}
            (Format::Line, _) => console.print(format_args!(
                "{}\n",
                Printable(&format!("{} | {}", hint.deductions.join("; "), hint.rules.join("; ")))
            ))?,
            (_, Hinting::Next) => console.print(&hint)?,
            (_, Hinting::Chain) => {
                let lead = format!("{number}. ");
                let indent = format!("\n{}", " ".repeat(lead.len()));
                console
                    .print(format_args!("{lead}{}\n", hint.to_string().trim_end().replace('\n', &indent)))?
            }
        }
        let Hint { deductions, rules, is_easiest, .. } = hint;
        steps.push(Step { deductions, rules, easiest: is_easiest });
    }
    let outcome = hints.outcome();
    let (status, remark) = match outcome.value {
        _ if outcome.stopped.is_some() => ("unknown", None),
        None => ("none", Some("no solution")),
        Some(0) => ("solved", steps.is_empty().then_some("nothing is left to deduce")),
        Some(_) if hinting == Hinting::Next && !steps.is_empty() => ("open", None),
        Some(_) => ("multiple", Some("no more follows: this puzzle has several solutions")),
    };
    let hardest = steps
        .iter()
        .map(|step| step.rules.len())
        .max()
        .filter(|_| hinting == Hinting::Chain && status == "solved");
    let difficulty =
        hardest.and_then(|rules| DIFFICULTIES.iter().find(|grade| rules <= grade.1)).map(|grade| grade.0);
    if format == Format::Json {
        let record = serde_json::to_string(&Record { steps, status, difficulty }).map_err(Failure::other)?;
        console.print(format_args!("{record}\n"))?;
    } else if let Some((word, rules)) = difficulty.zip(hardest) {
        let plural = if rules == 1 { "" } else { "s" };
        console.print(format_args!("difficulty: {word} (the hardest step takes {rules} rule{plural})\n"))?;
    }
    console.flush()?;
    remark.iter().for_each(say);
    if status == "none" {
        session.explanation(solver).iter().for_each(say);
    }
    session.conclude(&outcome, "the hints are partial")
}

/// Prints the hints for each puzzle of a file, up to the first that is malformed or stopped.
pub(super) fn print_each(
    session: &Session,
    cases: impl Iterator<Item = Case>,
    hinting: Hinting,
) -> Result<(), Failure> {
    let (mut cases, is_text) =
        (cases.peekable(), session.flags.format().is_none_or(|format| format == Format::Text));
    cases.peek().ok_or_else(no_puzzle)?;
    cases.enumerate().try_for_each(|(index, case)| {
        session.console.print(if index > 0 && is_text { "\n" } else { "" })?;
        print(session, &case.into_solver(session)?.1, hinting)
    })
}

#[cfg(test)]
mod tests {
    use super::super::flags::Flags;
    use super::*;

    #[test]
    fn a_program_keeps_its_own_argument_of_the_same_name() {
        let own = clap::Command::new("walk").arg(clap::Arg::new("steps").long("steps"));
        let matches = Flags::add_to(own).try_get_matches_from(["walk", "--steps", "7", "--hint"]).unwrap();
        assert_eq!(matches.get_one::<String>("steps").unwrap(), "7");
        assert_eq!(Hinting::read(&matches), Some(Hinting::Next));
    }
}
