//! Answers a file of puzzles as it is read, and prints the answers in its order.

mod answerer;
mod case;
mod report;

use std::sync::Arc;

use answerer::Answerer;
pub use case::Case;
use report::Report;

use super::failure::Failure;
use super::flags::Format;
use super::session::Session;
use super::terminal::say;
use crate::Outcome;
use crate::solver::{GROUP, InOrder};

pub(super) fn no_puzzle() -> Failure {
    Failure::input("the input holds no puzzle")
}

/// Answers each case in turn. Someone who `is_typing` them wants each answer before the next question.
pub(super) fn solve_each(
    session: &Session,
    cases: impl Iterator<Item = Case> + Send + 'static,
    is_typing: bool,
) -> Result<(), Failure> {
    let console = Arc::clone(&session.console);
    let mut cases = cases.enumerate().fuse();
    let mut groups = std::iter::from_fn(move || {
        console.set_reading(true);
        let group: Vec<_> = cases.by_ref().take(if is_typing { 1 } else { GROUP }).collect();
        console.set_reading(false);
        (!group.is_empty()).then_some(group)
    });
    let first = groups.next().ok_or_else(no_puzzle)?;

    let threads = session.options().thread_count();
    let lists =
        session.flags.wants_several() && !session.flags.count && session.flags.deducing.values().is_none();
    // The solver shares a group among threads by itself. In a long file, reading and printing need the threads too.
    let is_long = first.len() == GROUP && threads > 1 && !lists;
    // If the puzzles are hard, the first group may be all that a thread ever gets, so it is handed out singly.
    let first = if is_long { first.into_iter().map(|case| vec![case]).collect() } else { vec![first] };
    let groups = first.into_iter().chain(groups);
    let options = if is_long { session.options().threads(1) } else { session.watched_options() };
    let answerer = Arc::new(Answerer::new(session, options));

    let (open, _, _, close) = answerer.format.list_marks();
    session.console.print(open)?;
    let mut total = if lists {
        deliver(session, groups.flatten().map(|(index, case)| answerer.list(index, &case)))?
    } else if is_long {
        let worker = || {
            let answerer = Arc::clone(&answerer);
            move |group: Vec<_>, hand_over: &mut dyn FnMut(_) -> bool| _ = hand_over(answerer.answer(&group))
        };
        deliver(session, InOrder::new(groups, threads, worker).map_err(Failure::other)?)?
    } else {
        deliver(session, groups.map(|group| answerer.answer(&group)))?
    };
    session.console.print(close)?;
    if answerer.format == Format::Svg {
        session.print_list(total.pictures.drain(..).map(Ok), Format::Svg)?;
    }

    total.stats.time = session.console.started.elapsed();
    session.conclude(
        &Outcome { value: (), stopped: total.stopped, stats: total.stats },
        "the answers are partial",
    )?;
    if total.has_malformed { Err(Failure::silent(Failure::BAD_INPUT)) } else { Ok(()) }
}

/// Prints reports as they come, and returns how they went in all.
fn deliver(
    session: &Session,
    reports: impl Iterator<Item = Result<Report, Failure>>,
) -> Result<Report, Failure> {
    let mut total = Report::default();
    for report in reports {
        let mut report = report?;
        total.pictures.append(&mut report.pictures);
        session.check_sheet(total.pictures.len(), Format::Svg)?;
        session.console.print(&report.out)?;
        if !report.notes.is_empty() {
            session.console.flush()?;
            report.notes.iter().for_each(say);
        }
        total.stats.absorb(&report.stats);
        total.stopped = report.stopped.or(total.stopped);
        total.has_malformed |= report.has_malformed;
        if report.ends_run() {
            break;
        }
    }
    Ok(total)
}
