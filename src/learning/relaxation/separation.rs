//! Adds rows that the relaxation's solution breaks, and drops those that have stopped mattering.

use super::cuts::{self, Totals};
use super::line::Line;
use super::{Relaxation, Witness, check, program};
use crate::learning::kernel::{Kernel, Row};
use crate::run::{Meter, Stop};

/// A row is added if the solution is this far on its wrong side, and one round adds at most the next number,
/// or a quarter as many as there are.
const MIN_VIOLATION: f64 = 1e-3;
const MIN_BATCH: usize = 200;
/// The rounds of cuts at the root. They end sooner after the next number in a row that close less than the last share
/// of the gap.
const MAX_ROUNDS: u32 = 40;
const MAX_IDLE_ROUNDS: u32 = 3;
const MIN_GAIN: f64 = 2e-3;

impl Relaxation {
    /// One that adds cuts at the root. The kernel is then to be propagated.
    pub fn with_cuts(mut self, kernel: &mut Kernel) -> Self {
        (self.rounds, self.probes.totals) = (MAX_ROUNDS, Totals::new(&self.program.lines, kernel));
        self
    }

    /// Has it make further rounds of cuts when it is next at the root.
    pub fn cut_again(&mut self) {
        (self.rounds, self.idle_rounds) = (MAX_ROUNDS, 0);
    }

    /// Adds those of some rows that the solution breaks most, and tells whether there are any.
    fn add_broken(&mut self, cuts: Vec<Row>, with_waiting: bool, kernel: &Kernel, witness: Witness) -> bool {
        cuts.iter().for_each(|cut| check(cut, witness));
        let cuts = program::merged(cuts.iter().filter_map(|cut| Line::new(cut, &kernel.trail)));
        let (simplex, mut work) = (&self.program.simplex, 0);
        let lines = cuts.iter().chain(self.waiting.iter().take_while(|_| with_waiting));
        let lines =
            lines.inspect(|line| work += 2 + line.terms.len()).map(|line| (line.violation(simplex), line));
        let mut broken = Vec::from_iter(lines.filter(|own| own.0 > MIN_VIOLATION));
        broken.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.program.simplex.work += work;
        for (_, line) in broken.iter().take(MIN_BATCH.max(self.program.lines.len() / 4)) {
            self.program.add(Line { is_optional: true, ..Line::clone(line) });
        }
        !broken.is_empty()
    }

    /// Adds rows that the optimal solution breaks, and tells whether it has.
    pub(super) fn separate(
        &mut self,
        kernel: &mut Kernel,
        witness: Witness,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let subtours = self.tours.iter().flat_map(|tour| tour.cuts(&mut self.program)).collect();
        if self.add_broken(subtours, true, kernel, witness) {
            return Ok(true);
        }
        if kernel.trail.level() > 0 || self.rounds == 0 {
            return Ok(false);
        }
        let cost = self.program.cost();
        let gain = cost - std::mem::replace(&mut self.before_round, cost);
        let room = self
            .program
            .objective
            .as_ref()
            .map_or(f64::MAX, |own| kernel.trail.max(own.term) as f64 + 1.0 - cost);
        self.idle_rounds =
            if gain < MIN_GAIN * room.min(cost.abs() + 1.0) { self.idle_rounds + 1 } else { 0 };
        self.rounds = if self.idle_rounds > MAX_IDLE_ROUNDS { 0 } else { self.rounds - 1 };
        if self.rounds == 0 {
            self.tidy(kernel);
            return Ok(true);
        }
        self.probes.extend(&self.program, kernel, meter)?;
        let mut cuts = self.probes.cuts(&self.program, kernel);
        cuts.extend(cuts::rounded_rows(&mut self.program, &kernel.trail));
        let is_added = self.add_broken(cuts, false, kernel, witness);
        self.rounds = if is_added { self.rounds } else { 0 };
        Ok(is_added)
    }

    /// Drops the added rows that have slack, and what the root has decided. Only at the root.
    pub(super) fn tidy(&mut self, kernel: &Kernel) {
        self.program.rebuild(&kernel.trail, |line| !line.is_optional);
        self.waiting = self.waiting.iter().filter_map(|line| line.simplified(&kernel.trail)).collect();
        self.program.simplex.work += 64 * self.waiting.len();
        self.built = (self.program.lines.len(), self.program.columns.len());
    }

    pub(super) fn is_untidy(&self, kernel: &Kernel) -> bool {
        let is_open = |column: &&u32| kernel.trail.lower(2 * **column) < kernel.trail.upper(2 * **column);
        let open = self.program.columns.iter().filter(is_open).count();
        self.program.lines.len() > 2 * self.built.0 + MIN_BATCH || 5 * open < 4 * self.built.1
    }
}
