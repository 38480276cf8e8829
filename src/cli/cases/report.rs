//! What is printed for the puzzles of a file.

use std::fmt::{Display, Write};

use serde::Serialize;
use serde_json::value::RawValue;

use super::Case;
use crate::cli::Printed;
use crate::cli::failure::Failure;
use crate::cli::flags::Format;
use crate::cli::problem::Problem;
use crate::{Count, Outcome, Stats, Stop, Uniqueness};

/// One case's object in the JSON list.
#[derive(Serialize)]
#[serde(untagged)]
enum Record<'a> {
    Answered {
        line: usize,
        solutions: &'a [Box<RawValue>],
        status: &'a str,
        #[serde(flatten)]
        second: Option<Second>,
    },
    Malformed {
        line: usize,
        status: &'a str,
        error: &'a str,
    },
}

/// The solution that shows a puzzle to have several, and what it has where it differs from the first.
#[derive(Serialize)]
struct Second {
    other: serde_json::Value,
    differences: Vec<String>,
}

impl Display for Record<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}

/// What is to be printed for some cases, and how they went.
#[derive(Default)]
pub(super) struct Report {
    pub out: String,
    pub notes: Vec<String>,
    /// For the sheet, which is printed at the end.
    pub pictures: Vec<Printed>,
    pub stats: Stats,
    pub stopped: Option<Stop>,
    pub has_malformed: bool,
}

impl Report {
    /// Writes what stands before the `index`th case's answer, and all of the answer if it is malformed.
    pub fn open(&mut self, index: usize, case: &Case, format: Format) {
        self.notes.extend(case.notes.iter().cloned());
        match format {
            Format::Json if index > 0 => self.out.push_str(",\n"),
            Format::Text | Format::Picture if index > 0 => self.out.push('\n'),
            _ => {}
        }
        let Err(message) = &case.problem else { return };
        self.has_malformed = true;
        self.notes.push(format!("error: {message}"));
        match format {
            Format::Svg => {}
            Format::Json => {
                self.out +=
                    &Record::Malformed { line: case.line, status: "error", error: message }.to_string()
            }
            _ => self.out += "error\n",
        }
    }

    pub fn add_count(&mut self, case: &Case, outcome: &Outcome<Count>) {
        let _ = writeln!(self.out, "{}", outcome.value);
        self.add_outcome(case, outcome);
    }

    /// Writes one solution, and whether it is the only one.
    pub fn add_solution(
        &mut self,
        case: &Case,
        problem: &Problem,
        outcome: &Outcome<Uniqueness>,
        format: Format,
    ) -> Result<(), Failure> {
        let (solution, status) = match (&outcome.value, outcome.stopped) {
            (Uniqueness::Multiple(first, _), _) => (Some(first), "multiple"),
            (Uniqueness::Unique(only), None) => (Some(only), "unique"),
            (Uniqueness::Unique(first), Some(_)) => (Some(first), "unknown"),
            (Uniqueness::None, None) => (None, "none"),
            (Uniqueness::None, Some(_)) => (None, "unknown"),
        };
        let printed = || solution.map(|solution| problem.print(solution, &case.givens, format)).transpose();
        let pair = if let Uniqueness::Multiple(first, second) = &outcome.value {
            Some((first, second))
        } else {
            None
        };
        let out = &mut self.out;
        let _ = match format {
            Format::Json => {
                let solutions = solution.map(|solution| problem.to_json(solution));
                let second = pair.map(|(first, second)| Second {
                    other: serde_json::from_str(problem.to_json(second).get()).expect("it is JSON"),
                    differences: problem.model.differences(first, second),
                });
                write!(
                    out,
                    "{}",
                    Record::Answered { line: case.line, solutions: solutions.as_slice(), status, second }
                )
            }
            Format::Svg => {
                self.pictures.extend(printed()?);
                if status != "unique" {
                    self.notes.push(format!("line {}: {status}", case.line));
                }
                Ok(())
            }
            _ => match (printed()?, pair) {
                (None, _) => writeln!(out, "{status}"),
                (Some(printed), _) if status == "unique" => writeln!(out, "{printed}"),
                (Some(printed), _) if format == Format::Line => writeln!(out, "{printed} {status}"),
                (Some(printed), Some((first, second))) => {
                    let differences = problem.model.differences(first, second).join(", ");
                    let second = problem.print(second, &case.givens, format)?;
                    let verdict = "multiple: this puzzle has another solution";
                    writeln!(
                        out,
                        "{printed}\n{verdict}\n{second}\nin which {}",
                        crate::Printable(&differences)
                    )
                }
                (Some(printed), _) => {
                    writeln!(out, "{printed}\nunknown: this puzzle may have another solution")
                }
            },
        };
        self.add_outcome(case, outcome);
        Ok(())
    }

    pub fn add_outcome<T>(&mut self, case: &Case, outcome: &Outcome<T>) {
        self.stats.absorb(&outcome.stats);
        if outcome.stopped.is_some() {
            self.stopped = outcome.stopped;
            self.notes.push(format!("line {}: the answer is partial", case.line));
        }
    }

    /// A node limit holds for each puzzle; any other stop, for the run.
    pub fn ends_run(&self) -> bool {
        self.stopped.is_some_and(|stop| stop != Stop::NodeLimit)
    }
}
