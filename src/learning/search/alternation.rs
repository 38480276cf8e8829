//! The main strategy: spells of the model's own search, of eager restarts and of long runs, in turn.
//!
//! Once there is a solution it guides the choice of values (Demirović, Chu and Stuckey, 2018). While solutions come
//! easily, the cost is probed by ever longer strides, so that a wide range is not walked a value at a time.

use super::cdcl::Cdcl;
use super::relaxation::Relaxation;
use super::restarts::Pace;
use super::strategy::{Occasion, Strategy};
use crate::learning::encode::Cost;
use crate::learning::kernel::Lit;
use crate::run::{Meter, Stop};

/// The conflicts of the first spells. Later ones grow with the square root of all the conflicts so far.
const FIRST_SPELL: u64 = 100;
/// The conflicts after which a probe, or a starting solution, is given up.
const PROBE_PATIENCE: u64 = 100;
const START_PATIENCE: u64 = 1000;
/// An easy problem is over in fewer conflicts than this, and needs no relaxation.
const RELAXATION_DELAY: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spell {
    Steered,
    Eager,
    Stable,
}

pub(super) struct Alternation {
    /// Whether the model's own search is always followed.
    is_obedient: bool,
    spell: Spell,
    spell_end: u64,
    cost: Option<Cost>,
    relaxation: Option<Relaxation>,
    best: Option<i64>,
    /// By how much the next probe tries to beat the best.
    stride: i64,
    /// The conflict at which the preferred literals are dropped.
    preference_end: u64,
}

impl Alternation {
    pub fn new(is_obedient: bool, cost: Option<Cost>) -> Self {
        Self {
            is_obedient,
            spell: Spell::Stable,
            spell_end: 0,
            cost,
            relaxation: None,
            best: None,
            stride: 1,
            preference_end: START_PATIENCE,
        }
    }

    fn next_spell(&mut self, cdcl: &mut Cdcl) {
        self.spell = match self.spell {
            Spell::Stable if !cdcl.branching.steering.is_empty() => Spell::Steered,
            Spell::Stable | Spell::Steered => Spell::Eager,
            Spell::Eager => Spell::Stable,
        };
        let length = FIRST_SPELL + 10 * cdcl.kernel.conflicts.isqrt();
        self.spell_end = cdcl.kernel.conflicts + length;
        cdcl.branching.is_steered = self.is_obedient || self.spell == Spell::Steered;
        cdcl.restarts.pace =
            if self.spell == Spell::Eager && !self.is_obedient { Pace::Eager } else { Pace::Luby(100) };
        cdcl.record = (self.spell == Spell::Stable && self.best.is_none()).then_some(0);
    }

    /// Works on the linear relaxation, when the search has earned that.
    fn relax(&mut self, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        let steps = cdcl.kernel.steps;
        if !self.relaxation.as_ref().map_or(cdcl.kernel.conflicts >= RELAXATION_DELAY, |lp| lp.is_due(steps))
        {
            return Ok(());
        }
        cdcl.backtrack(0);
        let (kernel, cost) = (&mut cdcl.kernel, self.cost.as_ref());
        match &mut self.relaxation {
            _ if !kernel.propagate(meter)? => {}
            Some(relaxation) => relaxation.attempt(kernel, cost, meter)?,
            None => self.relaxation = Some(Relaxation::new(kernel, cost)),
        }
        Ok(())
    }

    fn probe(&mut self, cdcl: &mut Cdcl) {
        let mut probe: Vec<Lit> = Vec::new();
        if let Some((cost, best)) = self.cost.as_ref().map(|cost| cost.term).zip(self.best) {
            self.stride = self.stride.min((best - cdcl.kernel.trail.min(cost)) / 2).max(1);
            probe.extend((self.stride > 1).then(|| cost.at_most(best - self.stride)));
        }
        self.preference_end =
            if probe.is_empty() { u64::MAX } else { cdcl.kernel.conflicts + PROBE_PATIENCE };
        cdcl.branching.prefer(probe);
    }
}

impl Strategy for Alternation {
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        if let Occasion::Improved { cost, is_own } = occasion {
            let gain = self.best.replace(cost).map_or(0, |before| before - cost);
            if is_own {
                self.stride = if gain >= self.stride { gain.saturating_mul(2) } else { self.stride / 4 };
            }
            cdcl.record = None;
            self.probe(cdcl);
        } else if cdcl.kernel.conflicts >= self.preference_end {
            cdcl.backtrack(0);
            self.stride /= 4;
            self.probe(cdcl);
        }
        self.relax(cdcl, meter)?;
        if cdcl.kernel.conflicts >= self.spell_end {
            self.next_spell(cdcl);
        }
        cdcl.branching.is_guided = self.best.is_some() || self.spell == Spell::Stable;
        cdcl.branching.is_greedy = self.best.is_some() && cdcl.branching.random.bool();
        cdcl.deadline = cdcl.deadline.min(self.spell_end).min(self.preference_end);
        Ok(())
    }
}
