//! When the search starts afresh: as soon as its clauses get worse, or after runs of Luby's lengths.

use crate::search::luby;

/// The conflicts of the shortest run.
const MIN_EAGER_RUN: u64 = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Pace {
    /// When recent clauses have more glue than usual (Audemard and Simon, 2012). This suits proofs.
    #[default]
    Eager,
    /// Luby's sequence times this many conflicts. Long runs suit finding solutions.
    Luby(u64),
}

#[derive(Clone, Default)]
pub(super) struct Restarts {
    pub pace: Pace,
    runs: u64,
    conflicts: u64,
    recent_glue: f64,
    usual_glue: f64,
    seen: f64,
    /// The glue of all the clauses so far.
    pub total_glue: u64,
}

impl Restarts {
    pub fn note_conflict(&mut self, glue: u32) {
        (self.conflicts, self.seen) = (self.conflicts + 1, self.seen + 1.0);
        self.total_glue += u64::from(glue);
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.seen.min(32.0);
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.seen.min(8192.0);
    }

    pub fn is_due(&self) -> bool {
        match self.pace {
            Pace::Eager => self.conflicts >= MIN_EAGER_RUN && self.recent_glue > 1.1 * self.usual_glue,
            Pace::Luby(unit) => self.conflicts >= unit * luby(self.runs + 1),
        }
    }

    pub fn begin_run(&mut self) {
        self.runs += u64::from(self.pace != Pace::Eager && self.is_due());
        self.conflicts = 0;
    }
}
