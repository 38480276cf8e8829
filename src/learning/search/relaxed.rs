//! Branch and cut: the linear relaxation is solved at every node, and chooses the branches.
//!
//! It dives for solutions, and then takes turns with the choices that suit a proof. Where the relaxation prunes
//! little that propagation would not, the search gives up its turns.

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

pub(super) struct Relaxed {
    encoded: Arc<Encoded>,
    spells: usize,
    spell_end: u64,
    best: Option<i64>,
}

impl Relaxed {
    pub fn new(encoded: &Arc<Encoded>) -> Self {
        Self { encoded: Arc::clone(encoded), spells: 0, spell_end: 0, best: None }
    }
}

impl Strategy for Relaxed {
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        if let Occasion::Improved { cost, .. } = occasion {
            self.best = Some(cost);
        }
        if cdcl.relaxation.is_none() && cdcl.kernel.propagate(meter)? {
            let relaxation = Relaxation::new(&mut cdcl.kernel, self.encoded.cost.as_ref(), &self.encoded.redundant);
            cdcl.relaxation = Some(Box::new(relaxation));
        }
        let Some(relaxation) = &mut cdcl.relaxation else { return Ok(()) };
        let conflicts = cdcl.kernel.conflicts;
        if knob("LOG", 0.0) > 0.0 {
            let cost = self.encoded.cost.as_ref().unwrap().term;
            eprintln!("steps {} confl {conflicts} lp {} root {:?} lb {} (first {}) best {:?} {:?} {}", cdcl.kernel.steps >> 18, relaxation.conflicts, relaxation.root_cost, cdcl.kernel.trail.root_lower(cost.side)+cost.offset, self.encoded.kernel.trail.min(cost), self.best, relaxation.guidance, relaxation.size());
        }
        if conflicts >= self.spell_end {
            let plan = std::env::var("PLAN").unwrap_or("dpvl".into());
            let kind = plan.as_bytes()[self.spells % plan.len()];
            relaxation.guidance = match kind { b'd' | b'k' => Guidance::Dive, b'p' | b'l' => Guidance::PseudoCosts, _ => Guidance::Values };
            self.spells += 1;
            self.spell_end = conflicts + FIRST_SPELL + (conflicts as f64 * knob("GROW", 0.1)) as u64;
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
}
