//! Prints new puzzles.

use std::collections::HashMap;
use std::sync::Arc;

use super::driver::Verdict;
use super::failure::Failure;
use super::flags::Format;
use super::session::Session;
use crate::solver::InOrder;
use crate::{IntVar, Model, Outcome, Stats};

pub(super) fn generate(
    session: &Session,
    model: &Model,
    cells: &[IntVar],
    count: usize,
    print: impl Fn(&[Option<i64>], Format) -> String,
) -> Result<(), Failure> {
    let (solver, cells) = (model.solver_with(session.options())?, Arc::<[IntVar]>::from(cells));
    session.console.set_reading(false);
    let mut random = fastrand::Rng::with_seed(session.flags.seed);
    let worker = || {
        let (solver, cells) = (solver.clone(), Arc::clone(&cells));
        move |seed, hand_over: &mut dyn FnMut(_) -> bool| _ = hand_over(solver.generate(cells.iter(), seed))
    };
    let seeds = (0..count).map(move |_| random.u64(..));
    let puzzles = InOrder::new(seeds, session.options().thread_count(), worker).map_err(Failure::other)?;

    let format = session.flags.format().unwrap_or(Format::Line);
    let (open, between, end, close) = format.list_marks();
    let mut total = Outcome { value: Verdict::Enough, stopped: None, stats: Stats::default() };
    session.console.print(open)?;
    for (index, outcome) in puzzles.enumerate() {
        let outcome = outcome?;
        total.stats.absorb(&outcome.stats);
        total.stopped = outcome.stopped;
        let Some(clues) = outcome.value else {
            total.value = match (index, outcome.stopped) {
                (_, None) => Verdict::Unsatisfiable,
                (0, _) => Verdict::Unknown,
                _ => Verdict::Partial,
            };
            break;
        };
        total.stats.solutions += 1;
        let clues: HashMap<IntVar, i64> = clues.into_iter().collect();
        let puzzle = print(&cells.iter().map(|cell| clues.get(cell).copied()).collect::<Vec<_>>(), format);
        let before = if index == 0 { "" } else { between };
        session.console.print(format_args!("{before}{}{end}", puzzle.trim_end_matches('\n')))?;
    }
    session.console.print(close)?;
    total.stats.time = session.console.started.elapsed();
    session.conclude_list(&solver, &total, "the list is partial")
}
