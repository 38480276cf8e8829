//! Branch and cut: the linear relaxation is solved at every node, and chooses the branches.
//!
//! Dives for solutions take turns with the choices that suit a proof. The search claims time by how many of its
//! conflicts the relaxation finds, and gives up where those are next to none.

use std::sync::Arc;

use super::branching::Source;
use super::cdcl::Cdcl;
use super::restarts::Pace;
use super::strategy::{Occasion, Strategy};
use crate::learning::encode::{Cost, Redundant};
use crate::learning::kernel::{Kernel, Term};
use crate::learning::relaxation::{Guidance, Relaxation};
use crate::run::{Meter, Stop};

/// The spells in turn, each with whether it looks only near the bound, where the relaxation prunes most.
const SPELLS: [(Guidance, bool); 4] = [
    (Guidance::Dive, false),
    (Guidance::PseudoCosts, false),
    (Guidance::Values, false),
    (Guidance::PseudoCosts, true),
];
/// The conflicts of the first spell. Later ones grow by this part of all the conflicts so far.
const FIRST_SPELL: u64 = 20;
const GROWTH: u64 = 4;
/// The conflicts of the shortest run, when activity chooses. Otherwise a spell is one run.
const SHORTEST_RUN: u64 = 100;
/// After this many conflicts with a solution to beat, it gives up if its merit is below the next.
const TRIAL: u64 = 300;
const MIN_MERIT: f64 = 0.15;
/// Before its first conflicts its merit is at most this, which it reaches after the next number of steps at the latest.
const TRIAL_MERIT: f64 = 0.7;
const CREDIT_STEPS: f64 = 8e6;
/// From this many steps on, that merit fades.
const PATIENCE_STEPS: f64 = 1e8;

pub(super) struct Relaxed {
    cost: Cost,
    redundant: Arc<Redundant>,
    /// The cost's bound by propagation alone.
    first_bound: i64,
    best: Option<i64>,
    /// The conflicts before there was a solution.
    blind: u64,
    spells: usize,
    spell_end: u64,
}

/// A term's least value at the root.
fn least(term: Term, kernel: &Kernel) -> i64 {
    kernel.trail.root_lower(term.side) + term.offset
}

impl Relaxed {
    pub fn new(cost: &Cost, redundant: &Arc<Redundant>, kernel: &Kernel) -> Self {
        let (first_bound, redundant) = (least(cost.term, kernel), Arc::clone(redundant));
        Self { cost: cost.clone(), redundant, first_bound, best: None, blind: 0, spells: 0, spell_end: 0 }
    }

    fn next_spell(&mut self, cdcl: &mut Cdcl) {
        let (guidance, is_near) = SPELLS[self.spells % SPELLS.len()];
        self.spells += 1;
        // The root has other solutions by now, which other cuts may cut off.
        if let Some(relaxation) =
            cdcl.relaxation.as_mut().filter(|_| self.spells > 2 && self.spells.is_power_of_two())
        {
            relaxation.cut_again();
        }
        self.spell_end = cdcl.kernel.conflicts + FIRST_SPELL + cdcl.kernel.conflicts / GROWTH;
        cdcl.relaxation.iter_mut().for_each(|relaxation| relaxation.guidance = guidance);
        cdcl.restarts.pace =
            Pace::Luby(if guidance == Guidance::Values { SHORTEST_RUN } else { self.spell_end });
        let bound = least(self.cost.term, &cdcl.kernel);
        let near = self.cost.term.at_most(bound + self.best.map_or(0, |best| best / 4 - bound / 4));
        cdcl.branching.prefer(Vec::from_iter(is_near.then_some(near)));
    }
}

impl Strategy for Relaxed {
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        let conflicts = cdcl.kernel.conflicts;
        if self.best.is_none() {
            self.blind = conflicts;
        }
        if let Occasion::Improved { cost, .. } = occasion {
            self.best = Some(cost);
        }
        if cdcl.relaxation.is_none() && cdcl.kernel.propagate(meter)? {
            let relaxation = Relaxation::new(&mut cdcl.kernel, Some(&self.cost), &self.redundant);
            cdcl.relaxation = Some(Box::new(relaxation.with_cuts(&mut cdcl.kernel)));
        }
        if conflicts > self.blind + TRIAL && self.merit(cdcl) < MIN_MERIT {
            return Err(Stop::GaveUp);
        }
        if conflicts >= self.spell_end {
            self.next_spell(cdcl);
        }
        cdcl.branching.source = Source::Target;
        cdcl.deadline = cdcl.deadline.min(self.spell_end);
        Ok(())
    }

    fn merit(&self, cdcl: &Cdcl) -> f64 {
        let Some(relaxation) = &cdcl.relaxation else { return 0.0 };
        let gain = relaxation.root_cost - self.first_bound as f64;
        // The share of the first gap that the relaxation closes.
        let closed =
            self.best.map_or(0.5, |best| (gain / (best as f64 - self.first_bound as f64).max(1.0)).min(1.0));
        if gain < 0.5 {
            relaxation.share() / 4.0
        } else if cdcl.kernel.conflicts < self.blind + FIRST_SPELL {
            // A large program takes long to show its worth, but must not hold the others up for ever.
            let steps = cdcl.kernel.steps as f64;
            (steps / CREDIT_STEPS).sqrt().max(closed).min((PATIENCE_STEPS / steps).sqrt()).min(1.0)
                * TRIAL_MERIT
        } else {
            relaxation.share().sqrt() * (0.4 + 0.6 * closed)
        }
    }
}
