//! Prints the next deduction of a puzzle, or the whole chain.

use serde::Serialize;

use super::cases::{Case, no_puzzle};
use super::failure::Failure;
use super::flags::Format;
use super::session::Session;
use super::terminal::say;
use crate::error::Printable;
use crate::{Hint, Solver};

/// Each word for a puzzle's difficulty, with the most rules of its hardest step.
const DIFFICULTIES: [(&str, usize); 4] = [("easy", 3), ("medium", 5), ("hard", 9), ("fiendish", usize::MAX)];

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
pub(super) fn print(session: &Session, solver: &Solver) -> Result<(), Failure> {
    let console = &session.console;
    let format = session.flags.format().unwrap_or(Format::Text);
    let wants_all = session.flags.deducing.steps;
    console.set_reading(false);
    let mut hints = solver.hints();
    let mut steps = Vec::new();
    for (hint, number) in hints.by_ref().take(if wants_all { usize::MAX } else { 1 }).zip(1..) {
        match (format, wants_all) {
            (Format::Json, _) => {}
            (Format::Line, _) => console.print(format_args!(
                "{}\n",
                Printable(&format!("{} | {}", hint.deductions.join("; "), hint.rules.join("; ")))
            ))?,
            (_, false) => console.print(&hint)?,
            (_, true) => {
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
        Some(_) if !wants_all && !steps.is_empty() => ("open", None),
        Some(_) => ("multiple", Some("no more follows: this puzzle has several solutions")),
    };
    let is_graded = wants_all && status == "solved";
    let hardest = if is_graded { steps.iter().map(|step| step.rules.len()).max() } else { None };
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
pub(super) fn print_each(session: &Session, cases: impl Iterator<Item = Case>) -> Result<(), Failure> {
    let (mut cases, is_text) =
        (cases.peekable(), session.flags.format().is_none_or(|format| format == Format::Text));
    cases.peek().ok_or_else(no_puzzle)?;
    cases.enumerate().try_for_each(|(index, case)| {
        session.console.print(if index > 0 && is_text { "\n" } else { "" })?;
        print(session, &case.into_solver(session)?.1)
    })
}
