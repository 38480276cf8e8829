//! Prints new puzzles.

use std::collections::HashMap;
use std::sync::Arc;

use super::driver::Verdict;
use super::failure::Failure;
use super::flags::Format;
use super::printed::Printed;
use super::session::Session;
use crate::solver::InOrder;
use crate::{IntVar, Model, Outcome, Stats};

/// Makes `count` puzzles on all threads, each from a seed of its own, and prints them until one does not come.
pub(super) fn print_new<T: Send + 'static>(
    session: &Session,
    (count, format): (usize, Format),
    make: impl Fn(u64) -> Result<Outcome<Option<T>>, Failure> + Send + Sync + 'static,
    print: impl Fn(T) -> Printed,
) -> Result<Outcome<Verdict>, Failure> {
    session.check_sheet(count, format)?;
    session.console.set_reading(false);
    let (mut random, make) = (fastrand::Rng::with_seed(session.flags.seed), Arc::new(make));
    let worker = || {
        let make = Arc::clone(&make);
        move |seed, hand_over: &mut dyn FnMut(_) -> bool| _ = hand_over(make(seed))
    };
    let seeds = (0..count).map(move |_| random.u64(..));
    let puzzles = InOrder::new(seeds, session.options().thread_count(), worker).map_err(Failure::other)?;

    let mut total = Outcome { value: Verdict::Enough, stopped: None, stats: Stats::default() };
    let printed = puzzles.map_while(|outcome| {
        let printed = outcome.map(|outcome| {
            let printed_any = total.stats.solutions > 0;
            total.stats.absorb(&outcome.stats);
            total.stopped = outcome.stopped;
            total.value = match (&outcome.value, printed_any, outcome.stopped) {
                (Some(_), ..) => Verdict::Enough,
                (None, _, None) => Verdict::Unsatisfiable,
                (None, false, _) => Verdict::Unknown,
                _ => Verdict::Partial,
            };
            total.stats.solutions += &u128::from(outcome.value.is_some()).into();
            outcome.value.map(&print)
        });
        printed.transpose()
    });
    session.print_list(printed, format)?;
    total.stats.time = session.console.started.elapsed();
    Ok(total)
}

/// What to say of a list that was stopped.
pub(super) fn partial(session: &Session) -> String {
    let doubt = session
        .flags
        .wanted()
        .difficulty
        .map(|wanted| format!(", and the grade {wanted} may be out of reach at this size"));
    format!("the list is partial{}", doubt.unwrap_or_default())
}

pub(super) fn generate(
    session: &Session,
    model: &Model,
    cells: &[IntVar],
    count: usize,
    print: impl Fn(&[Option<i64>], Format) -> Printed,
) -> Result<(), Failure> {
    let (solver, format) =
        (model.solver_with(session.options())?, session.flags.format().unwrap_or(Format::Line));
    let (shared, wanted) = ((solver.clone(), cells.to_vec()), session.flags.wanted());
    let make = move |seed| {
        let (solver, cells) = &shared;
        let Outcome { value, stopped, stats } = solver.generate_with(cells, seed, wanted)?;
        let (Some(clues), Format::Html) = (&value, format) else {
            return Ok(Outcome { value: value.map(|clues| (clues, None)), stopped, stats });
        };
        let puzzle = solver.given(clues)?;
        let key =
            puzzle.first().finished().and_then(|answer| Ok(answer.zip(Some(puzzle.grade().finished()?))));
        Ok(Outcome { stopped: key.as_ref().err().copied(), value: value.zip(key.ok()), stats })
    };
    let total = print_new(session, (count, format), make, |(clues, key)| {
        let clues: HashMap<IntVar, i64> = clues.into_iter().collect();
        let clues = Vec::from_iter(cells.iter().map(|cell| clues.get(cell).copied()));
        let Some((answer, grade)) = key else { return print(&clues, format) };
        let answer = Vec::from_iter(answer.values(cells).into_iter().map(Some));
        print(&clues, Format::Svg).with_answer(print(&answer, Format::Svg), grade)
    })?;
    if wanted.difficulty.is_some() && total.stopped.is_some() {
        return session.conclude(&total, &partial(session));
    }
    session.conclude_list(&solver, &total, "the list is partial")
}
