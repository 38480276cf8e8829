//! The values of each variable: those that propagation leaves, those that some solution has, and how many have each.

use std::fmt::Write;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::failure::Failure;
use super::flags::{Format, Values};
use super::printed::Printed;
use super::problem::Problem;
use super::session::Session;
use super::terminal::say;
use crate::error::Printable;
use crate::model::Variables;
use crate::{Count, Domain, IntVar, Outcome, Question, Solver, Tally};

/// A longer run of values is printed by its ends.
const MAX_LISTED_RUN: u64 = 100;

pub(super) struct Answer {
    /// `None` if there is nothing to print in this format.
    pub printed: Option<Printed>,
    pub is_refuted: bool,
}

/// A value, or with a second the ends of a run.
fn items(domain: &Domain, may_shorten: bool) -> impl Iterator<Item = (i64, Option<i64>)> {
    domain.ranges().iter().flat_map(move |&(low, high)| {
        let end = (may_shorten && high.abs_diff(low) >= MAX_LISTED_RUN).then_some(high);
        (low..=if end.is_some() { low } else { high }).map(move |value| (value, end))
    })
}

fn to_json(object: impl Iterator<Item = (String, impl Serialize)>) -> Result<String, Failure> {
    serde_json::to_string(&IndexMap::<_, _>::from_iter(object)).map_err(Failure::other)
}

/// A line for each variable, or with [`Format::Line`] one for all.
fn to_text(
    variables: &Variables,
    words: impl Iterator<Item = (usize, Vec<String>)>,
    format: Format,
) -> String {
    let mut text = String::new();
    for (index, words) in words {
        let between = if format == Format::Line { "; " } else { "\n" };
        let before = if text.is_empty() { "" } else { between };
        _ = write!(
            text,
            "{before}{} in {{{}}}",
            Printable(&variables.name(index)),
            Printable(&words.join(", "))
        );
    }
    text
}

fn print_domains(
    variables: &Variables,
    left: &[(IntVar, Domain)],
    format: Format,
) -> Result<String, Failure> {
    let listed = left.iter().map(|(variable, domain)| {
        (variable.index(), items(domain, !variables.is_labelled(variable.index())))
    });
    if format == Format::Json {
        return to_json(listed.map(|(index, items)| {
            let item = |(value, end): (i64, Option<i64>)| {
                end.map_or(variables.typed(index, value), |end| json!([value, end]))
            };
            (variables.name(index), Value::from_iter(items.map(item)))
        }));
    }
    let words = listed.map(|(index, items)| {
        let word = |(value, end): (i64, Option<i64>)| {
            end.map_or(variables.word(index, value), |end| format!("{value}..{end}"))
        };
        (index, items.map(word).collect())
    });
    Ok(to_text(variables, words, format))
}

fn print_tally(variables: &Variables, tally: &Tally, format: Format) -> Result<String, Failure> {
    let entries = tally.entries().map(|(variable, counts)| (variable.index(), counts));
    if format == Format::Json {
        return to_json(entries.map(|(index, counts)| {
            let entry = |(value, count): &(i64, Count)| {
                (
                    variables.word(index, *value),
                    RawValue::from_string(count.to_string()).expect("digits are JSON"),
                )
            };
            (variables.name(index), IndexMap::<_, _>::from_iter(counts.iter().map(entry)))
        }));
    }
    let words = entries.map(|(index, counts)| {
        let word = |(value, count): &(i64, Count)| format!("{}: {count}", variables.word(index, *value));
        (index, counts.iter().map(word).collect())
    });
    Ok(to_text(variables, words, format))
}

pub(super) fn answer(
    wanted: Values,
    problem: &Problem,
    solver: &Solver,
    format: Format,
) -> Result<Outcome<Answer>, Failure> {
    let variables = &problem.model.variables;
    let print = |left: Option<Vec<(IntVar, Domain)>>| {
        Some(match (&problem.candidates_line, wanted, format) {
            (Some(line), Values::Candidates, Format::Line) => Ok(line(&left?).into()),
            _ => print_domains(variables, &left?, format).map(Printed::from),
        })
    };
    let Outcome { value, stopped, stats } = match wanted {
        Values::Propagated => solver.propagated()?.map(print),
        Values::Candidates => solver.check(Question::Candidates).map(|()| solver.candidates().map(print))?,
        Values::Tally if matches!(format, Format::Picture | Format::Svg) => {
            problem.drawn().heat_map(solver)?.map(|drawing| Some(Ok(Printed::drawing(&drawing?, format))))
        }
        Values::Tally => {
            solver.check(Question::Tally)?;
            let print = |tally: &Tally| print_tally(variables, tally, format).map(Printed::from);
            solver.tally().map(|tally| (*tally.count() > 0).then(|| print(&tally)))
        }
    };
    let is_refuted = value.is_none() && stopped.is_none();
    let printed = value.transpose()?.or_else(|| (format == Format::Json).then(|| "null".to_owned().into()));
    Ok(Outcome { value: Answer { printed, is_refuted }, stopped, stats })
}

pub(super) fn print(session: &Session, wanted: Values, problem: &Problem) -> Result<(), Failure> {
    let solver = problem.model.solver_with(session.watched_options())?;
    session.console.set_reading(false);
    let outcome = answer(wanted, problem, &solver, session.flags.format().unwrap_or(Format::Text))?;
    if let Some(printed) = &outcome.value.printed {
        session.console.print(format_args!("{printed}\n"))?;
    }
    if outcome.value.is_refuted {
        say("no solution");
        session.explanation(&solver).iter().for_each(say);
    }
    let partial = match wanted {
        Values::Propagated => "propagation is unfinished, so more may be left than should be",
        _ => "the values are not known",
    };
    session.conclude(&outcome, partial)
}
