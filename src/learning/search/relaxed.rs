//! Branch and cut: the linear relaxation is solved at every node, and chooses the branches.
//!
//! Dives for solutions take turns with the choices that suit a proof. The search claims time by how much of the gap
//! the relaxation closes and how many conflicts it finds, and gives up where it does neither.

use std::sync::Arc;

use super::branching::Source;
use super::cdcl::Cdcl;
use super::restarts::Pace;
use super::strategy::{Occasion, Strategy};
use crate::learning::encode::Encoded;
use crate::learning::knob;
use crate::learning::relaxation::{Guidance, Relaxation};
use crate::run::{Meter, Stop};

/// The conflicts of the first spells. Later ones grow with all the conflicts so far.
const FIRST_SPELL: u64 = 20;
/// After this many conflicts with a solution to beat, it gives up if its merit is below the next.
const TRIAL: u64 = 300;
const MIN_MERIT: f64 = 0.01;

pub(super) struct Relaxed {
    encoded: Arc<Encoded>,
    spells: usize,
    spell_end: u64,
    best: Option<i64>,
    /// The conflicts before there was a solution.
    blind: u64,
}

impl Relaxed {
    pub fn new(encoded: &Arc<Encoded>) -> Self {
        Self { encoded: Arc::clone(encoded), spells: 0, spell_end: 0, best: None, blind: 0 }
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
            let relaxation = Relaxation::new(&mut cdcl.kernel, self.encoded.cost.as_ref(), &self.encoded.redundant);
            cdcl.relaxation = Some(Box::new(relaxation));
        }
        if conflicts > self.blind + TRIAL && self.merit(cdcl) < MIN_MERIT && knob("ONLY", 0.0) == 0.0 {
            return Err(Stop::GaveUp);
        }
        let merit = self.merit(cdcl);
        let Some(relaxation) = &mut cdcl.relaxation else { return Ok(()) };
        if knob("LOG", 0.0) > 0.0 {
            let cost = self.encoded.cost.as_ref().unwrap().term;
            eprintln!("steps {} confl {conflicts} lp {:.2} merit {merit:.2} root {:?} lb {} best {:?} {:?} {}", cdcl.kernel.steps >> 18, relaxation.share, relaxation.root_cost, cdcl.kernel.trail.root_lower(cost.side)+cost.offset, self.best, relaxation.guidance, relaxation.size());
        }
        if conflicts >= self.spell_end {
            let plan = std::env::var("PLAN").unwrap_or("dpvl".into());
            let kind = plan.as_bytes()[self.spells % plan.len()];
            relaxation.guidance = match kind { b'd' | b'k' => Guidance::Dive, b'p' | b'l' => Guidance::PseudoCosts, _ => Guidance::Values };
            // The first dive tells sooner than cuts would whether the relaxation is of use.
            if self.spells == knob("CUTAT", 1.0) as usize {
                relaxation.begin_cutting(&mut cdcl.kernel);
            }
            self.spells += 1;
            self.spell_end = conflicts + FIRST_SPELL + (conflicts as f64 * knob("GROW", 0.25) * if relaxation.guidance == Guidance::Dive { knob("DIVE", 1.0) } else { 1.0 }) as u64;
            let cost = self.encoded.cost.as_ref().unwrap().term;
            let least = cdcl.kernel.trail.root_lower(cost.side) + cost.offset;
            let gap = self.best.map_or(0, |best| best - least);
            cdcl.branching.prefer(Vec::from_iter(matches!(kind, b'l' | b'k' | b'w').then(|| cost.at_most(least + gap / 4))));
            cdcl.restarts.pace = Pace::Luby(if relaxation.guidance == Guidance::Values { 100 } else { 1 << 20 });
        }
        cdcl.branching.source = Source::Target;
        cdcl.deadline = cdcl.deadline.min(self.spell_end);
        Ok(())
    }

    fn merit(&self, cdcl: &Cdcl) -> f64 {
        let Some((relaxation, cost)) = cdcl.relaxation.as_ref().zip(self.encoded.cost.as_ref()) else { return 0.0 };
        let first = self.encoded.kernel.trail.min(cost.term) as f64;
        let gain = (relaxation.root_cost - first).max(0.0);
        let closed = self.best.map_or(f64::from(gain > 0.5), |best| (gain / (best as f64 - first).max(1.0)).min(1.0));
        // A large program takes long to show its worth, so one that has raised the bound gets ever more credit.
        let is_on_trial = gain > 0.5 && cdcl.kernel.conflicts < self.blind + FIRST_SPELL;
        let credit = if is_on_trial { (cdcl.kernel.steps as f64 / knob("CREDIT", 100.0) / 262144.0).min(0.5) } else { 0.0 };
        (relaxation.share * (0.1 + 0.9 * closed)).max(credit)
    }
}
