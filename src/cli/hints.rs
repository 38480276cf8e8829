//! Prints the next step of a puzzle, all its steps, or its grade.

use std::cell::LazyCell;

use serde::Serialize;
use serde_json::Value;

use super::cases::{Case, no_puzzle};
use super::failure::Failure;
use super::flags::Format;
use super::printed::Printed;
use super::problem::Problem;
use super::session::Session;
use super::terminal::say;
use crate::error::Printable;
use crate::model::Variables;
use crate::{Domain, Grade, Hint, Hints, IntVar, Reasoning, Solver};

/// Variables by name, each with a value.
type Pairs = Vec<(String, Value)>;

#[derive(Serialize)]
struct Step {
    deductions: Vec<String>,
    rules: Vec<String>,
    easiest: bool,
    technique: String,
    reason: String,
    places: Pairs,
    removes: Pairs,
    cost: u32,
}

impl Step {
    fn new(hint: Hint, variables: &Variables) -> Self {
        let named = |pairs: Vec<(IntVar, i64)>| {
            let pair = |(variable, value): (IntVar, i64)| {
                (variables.name(variable.index()), variables.typed(variable.index(), value))
            };
            pairs.into_iter().map(pair).collect()
        };
        let Hint { deductions, rules, is_easiest, technique, reason, values, removes, cost, .. } = hint;
        Self {
            deductions,
            rules,
            easiest: is_easiest,
            technique,
            reason,
            places: named(values),
            removes: named(removes),
            cost,
        }
    }
}

#[derive(Serialize)]
struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
}

/// Prints the steps that the flags ask for as they come, unless the format is JSON, and gives them.
fn print_steps(
    session: &Session,
    problem: &Problem,
    hints: &mut Hints,
    format: Format,
) -> Result<Vec<Hint>, Failure> {
    let (console, wanted) = (&session.console, &session.flags.deducing);
    let (mut steps, mut pictures) = (Vec::new(), Vec::new());
    let picture = LazyCell::new(|| problem.drawn());
    while let Some(hint) = (wanted.wants_all_steps() || steps.is_empty()).then(|| hints.next()).flatten() {
        match format {
            _ if wanted.grade => {}
            Format::Json => {}
            Format::Svg | Format::Picture => {
                session.check_sheet(pictures.len() + 1, format)?;
                pictures.push(Printed::drawing(&picture.step(&hint, hints)?, format));
            }
            Format::Line => console.print(format_args!(
                "{}\n",
                Printable(&format!("{} | {}", hint.deductions.join("; "), hint.rules.join("; ")))
            ))?,
            _ if wanted.steps => {
                let lead = format!("{}. ", steps.len() + 1);
                let indent = format!("\n{}", " ".repeat(lead.len()));
                console
                    .print(format_args!("{lead}{}\n", hint.to_string().trim_end().replace('\n', &indent)))?
            }
            _ => console.print(&hint)?,
        }
        steps.push(Hint { proof: Vec::new(), ..hint });
    }
    if !pictures.is_empty() {
        session.print_list(pictures.into_iter().map(Ok), format)?;
    }
    Ok(steps)
}

/// Prints the hints for one puzzle, from a player's `marks`. In JSON they are one object, on one line.
pub(super) fn print(
    session: &Session,
    problem: &Problem,
    solver: &Solver,
    marks: Vec<(IntVar, Domain)>,
) -> Result<(), Failure> {
    let (console, wanted) = (&session.console, &session.flags.deducing);
    let format = session.flags.format().unwrap_or(Format::Text);
    console.set_reading(false);
    let mut hints = solver.hints_from(marks)?;
    let steps = print_steps(session, problem, &mut hints, format)?;
    let outcome = hints.outcome();
    let (status, remark) = match outcome.value {
        _ if outcome.stopped.is_some() => ("unknown", None),
        _ if steps.first().is_some_and(|step| step.reasoning == Reasoning::Mistake) => ("mistake", None),
        None => ("none", Some("no solution")),
        Some(0) => ("solved", steps.is_empty().then_some("nothing is left to deduce")),
        Some(_) if !wanted.wants_all_steps() && !steps.is_empty() => ("open", None),
        Some(_) => ("multiple", Some("no more follows: this puzzle has several solutions")),
    };
    let grade = (wanted.wants_all_steps() && status == "solved")
        .then(|| Grade::of(&Vec::from_iter(steps.iter().map(|step| step.cost))));
    match (format, grade) {
        (Format::Json, _) => {
            let steps = steps.into_iter().map(|hint| Step::new(hint, &solver.model().variables));
            let (difficulty, score) = grade.map(|grade| (grade.difficulty.to_string(), grade.score)).unzip();
            let record =
                Record { steps: (!wanted.grade).then(|| steps.collect()), status, difficulty, score };
            console.print(format_args!("{}\n", serde_json::to_string(&record).map_err(Failure::other)?))?;
        }
        (_, Some(grade)) if wanted.grade => console.print(format_args!("{grade}\n"))?,
        _ if wanted.grade => console.print(format_args!("{status}\n"))?,
        (Format::Svg, _) | (_, None) => {}
        (_, Some(Grade { difficulty, score })) => {
            console.print(format_args!("difficulty: {difficulty} (score {score:.2})\n"))?
        }
    }
    console.flush()?;
    remark.iter().filter(|_| !wanted.grade).for_each(say);
    if status == "none" {
        session.explanation(solver).iter().for_each(say);
    }
    session.conclude(&outcome, "the hints are partial")
}

/// Prints the hints for each puzzle of a file, up to the first that is malformed or stopped.
pub(super) fn print_each(session: &Session, cases: impl Iterator<Item = Case>) -> Result<(), Failure> {
    let (mut cases, format) = (cases.enumerate().peekable(), session.flags.format().unwrap_or(Format::Text));
    let has_gaps = matches!(format, Format::Text | Format::Picture) && !session.flags.deducing.grade;
    cases.peek().ok_or_else(no_puzzle)?;
    while let Some((index, mut case)) = cases.next() {
        if format == Format::Svg && cases.peek().is_some() {
            return Err(Failure::input("hints are drawn for one puzzle, and the input has several"));
        }
        session.console.print(if index > 0 && has_gaps { "\n" } else { "" })?;
        let marks = case.take_marks();
        let (problem, solver) = case.into_solver(session)?;
        print(session, &problem, &solver, marks)?;
    }
    Ok(())
}
