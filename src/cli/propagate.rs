//! `--propagate-only`: what is left before the first guess.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::failure::Failure;
use super::flags::Format;
use super::session::Session;
use super::terminal::say;
use crate::error::Printable;
use crate::{Domain, IntVar, Solver};

/// A longer run of values is printed by its ends.
const MAX_LISTED_RUN: u64 = 100;

/// A value, or with a second the ends of a run.
fn items(domain: &Domain, may_shorten: bool) -> impl Iterator<Item = (i64, Option<i64>)> {
    domain.ranges().iter().flat_map(move |&(low, high)| {
        let end = (may_shorten && high.abs_diff(low) >= MAX_LISTED_RUN).then_some(high);
        (low..=if end.is_some() { low } else { high }).map(move |value| (value, end))
    })
}

pub(super) fn print(session: &Session, solver: &Solver) -> Result<(), Failure> {
    session.console.set_reading(false);
    let (outcome, variables) = (solver.propagated()?, &solver.model().variables);
    let listed = |(variable, domain): &(IntVar, Domain)| {
        let index = variable.index();
        (variables.name(index), index, Vec::from_iter(items(domain, !variables.is_labelled(index))))
    };
    let left = outcome.value.as_ref().map(|left| left.iter().map(listed));
    if session.flags.format() == Some(Format::Json) {
        let entry = |(name, index, items): (String, usize, Vec<(i64, Option<i64>)>)| {
            let item = |(value, end): (i64, Option<i64>)| {
                end.map_or(variables.typed(index, value), |end| json!([value, end]))
            };
            (name, Value::from_iter(items.into_iter().map(item)))
        };
        let object = left.map(|left| IndexMap::<_, _>::from_iter(left.map(entry)));
        session
            .console
            .print(format_args!("{}\n", serde_json::to_string(&object).map_err(Failure::other)?))?;
    } else {
        for (name, index, items) in left.into_iter().flatten() {
            let word = |(value, end): (i64, Option<i64>)| {
                end.map_or(variables.word(index, value), |end| format!("{value}..{end}"))
            };
            let values = Vec::from_iter(items.into_iter().map(word)).join(", ");
            session.console.print(format_args!("{} in {{{}}}\n", Printable(&name), Printable(&values)))?;
        }
    }
    if outcome.value.is_none() {
        say("no solution");
        session.explanation(solver).iter().for_each(say);
    }
    session.conclude(&outcome, "propagation is unfinished, so more may be left than should be")
}
