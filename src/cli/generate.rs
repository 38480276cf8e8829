//! Prints new puzzles.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Failure, Format, Runner};
use crate::solver::InOrder;
use crate::{IntVar, Model, Outcome, Stats};

impl Runner {
    /// Prints `count` new puzzles, each with one solution and no redundant clue among `cells`.
    /// `print` is given each cell's clue, or `None` for a blank.
    pub fn generate(
        &self,
        model: &Model,
        cells: &[IntVar],
        count: usize,
        print: impl Fn(&[Option<i64>], Format) -> String,
    ) -> Result<(), Failure> {
        if self.study.is_some() {
            return Err(Failure::input(
                "generating cannot be studied; generate a puzzle first, and then study that",
            ));
        }
        let (solver, cells) = (model.solver_with(self.options())?, Arc::<[IntVar]>::from(cells));
        self.console.set_reading(false);
        let mut random = fastrand::Rng::with_seed(self.flags.seed);
        let worker = || {
            let (solver, cells) = (solver.clone(), Arc::clone(&cells));
            move |seed, hand_over: &mut dyn FnMut(_) -> bool| {
                _ = hand_over(solver.generate(cells.iter(), seed))
            }
        };
        let puzzles =
            InOrder::new((0..count).map(move |_| random.u64(..)), self.options().thread_count(), worker)
                .map_err(Failure::other)?;
        let format = self.flags.format().unwrap_or(Format::Line);
        let (mut total, mut failure) = (Outcome { value: (), stopped: None, stats: Stats::default() }, None);
        let printed = puzzles.map_while(|outcome| {
            let outcome = outcome.map_err(|error| failure = Some(error)).ok()?;
            total.stats.absorb(&outcome.stats);
            total.stopped = outcome.stopped;
            let clues: HashMap<IntVar, i64> = outcome.value?.into_iter().collect();
            total.stats.solutions += 1;
            Some(print(&cells.iter().map(|cell| clues.get(cell).copied()).collect::<Vec<_>>(), format))
        });
        self.print_items(printed, format)?;
        failure.map_or(Ok(()), Err)?;
        total.stats.time = self.console.started.elapsed();
        self.finish_list(&solver, format, &total, "the list is partial")
    }
}
