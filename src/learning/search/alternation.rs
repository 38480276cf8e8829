//! The main strategy: spells of the model's own search, of eager restarts and of long runs, in turn.
//!
//! Once there is a solution it guides the choice of values (Demirović, Chu and Stuckey, 2018). While solutions come
//! easily, the cost is probed by ever longer strides, so that a wide range is not walked a value at a time.

use std::sync::Arc;

use super::branching::{Origin, Source};
use super::cdcl::Cdcl;
use super::overloads::Overloads;
use super::restarts::Pace;
use super::strategy::{Occasion, Strategy};
use crate::learning::encode::{Cost, Encoded, Redundant};
use crate::learning::kernel::Lit;
use crate::learning::relaxation::RootSum;
use crate::run::{Meter, Stop};

/// The conflicts of the first spells. Later ones grow with the square root of all the conflicts so far.
const FIRST_SPELL: u64 = 100;
/// The lengths of the other spells, beside one of eager restarts.
const STABLE_SHARE: f64 = 0.6;
const BOLD_SHARE: f64 = 4.0;
const MIN_STEERED_SHARE: f64 = 1.0 / 16.0;
/// The conflicts of the shortest run in a spell of long ones.
const STABLE_RUN: u64 = 100;
/// After this many such spells without a better solution there is probably none, and few start elsewhere.
const LONG_STALL: usize = 12;
/// The conflicts after which a probe, or a starting solution, is given up.
const PROBE_BUDGET: u64 = 100;
const START_BUDGET: u64 = 1000;
/// An easy problem is over in fewer conflicts than this, and needs no relaxation.
const RELAXATION_DELAY: u64 = 1000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Spell {
    Steered,
    Eager,
    #[default]
    Stable,
    /// The cost's terms are taken greedily, which on a large problem gives a good start.
    Frugal,
    /// Once there is a solution, one search with no guide aims straight at the bound. A tight problem can be easier
    /// than a loose one, as propagation then says more.
    Bold,
}

#[derive(Default)]
pub(super) struct Alternation {
    /// Whether the model's own search is always followed.
    is_obedient: bool,
    spell: Spell,
    spell_end: u64,
    was_bold: bool,
    /// The conflicts and their total glue when the spell began, and the mean glue of the last spell of activity.
    spell_start: (u64, u64),
    free_glue: f64,
    /// How long a spell of the model's own search is, beside the others.
    steered_share: f64,
    /// The spells of long runs since the last solution.
    fruitless: usize,
    cost: Option<Cost>,
    redundant: Arc<Redundant>,
    relaxation: Option<RootSum>,
    best: Option<i64>,
    /// By how much the next probe tries to beat the best.
    stride: i64,
    /// The conflict at which the preferred literals are dropped.
    preference_end: u64,
}

impl Alternation {
    pub fn new(is_obedient: bool, encoded: &Encoded) -> Self {
        Self {
            is_obedient,
            cost: encoded.cost.clone(),
            redundant: Arc::clone(&encoded.redundant),
            free_glue: f64::INFINITY,
            steered_share: 1.0,
            stride: 1,
            preference_end: START_BUDGET,
            ..Self::default()
        }
    }

    /// The model's own search gets less time while its clauses are worse than those that activity leads to.
    fn judge_spell(&mut self, cdcl: &Cdcl) {
        let now = (cdcl.kernel.conflicts, cdcl.restarts.total_glue);
        let (conflicts, glue) = std::mem::replace(&mut self.spell_start, now);
        let glue = (now.1 - glue) as f64 / (now.0 - conflicts).max(1) as f64;
        match self.spell {
            Spell::Steered => {
                let factor = if glue > self.free_glue { 0.5 } else { 2.0 };
                self.steered_share = (self.steered_share * factor).clamp(MIN_STEERED_SHARE, 1.0);
            }
            Spell::Eager => self.free_glue = glue,
            Spell::Stable | Spell::Frugal | Spell::Bold => {}
        }
    }

    fn next_spell(&mut self, cdcl: &mut Cdcl) {
        self.judge_spell(cdcl);
        let has_terms = self.cost.as_ref().is_some_and(|cost| cost.penalties.len() > 1);
        self.spell = match self.spell {
            Spell::Stable if self.spell_end == 0 && has_terms => Spell::Frugal,
            _ if self.best.is_some() && !std::mem::replace(&mut self.was_bold, true) => Spell::Bold,
            Spell::Bold => Spell::Eager,
            Spell::Stable | Spell::Frugal if !cdcl.branching.steering.is_empty() => Spell::Steered,
            Spell::Stable | Spell::Frugal | Spell::Steered => Spell::Eager,
            Spell::Eager => Spell::Stable,
        };
        let share = match self.spell {
            Spell::Steered => self.steered_share,
            Spell::Eager | Spell::Frugal => 1.0,
            Spell::Stable => STABLE_SHARE,
            Spell::Bold => BOLD_SHARE,
        };
        let length = (FIRST_SPELL + 10 * cdcl.kernel.conflicts.isqrt()) as f64 * share;
        self.spell_end = cdcl.kernel.conflicts + length as u64;
        cdcl.branching.is_frugal = self.spell == Spell::Frugal;
        cdcl.branching.is_steered = self.is_obedient || self.spell == Spell::Steered;
        let is_eager = self.spell == Spell::Eager && !self.is_obedient;
        cdcl.restarts.pace = if is_eager { Pace::Eager } else { Pace::Luby(STABLE_RUN) };
        cdcl.branching.source = if self.best.is_some() { Source::Guide } else { Source::Saved };
        cdcl.record = None;
        if let Some(cost) = self.cost.as_ref().filter(|_| self.spell == Spell::Bold) {
            cdcl.backtrack(0);
            cdcl.branching.retarget(Origin::Ideal, &cdcl.kernel.trail);
            cdcl.branching.prefer(vec![cost.term.at_most(cdcl.kernel.trail.min(cost.term))]);
            (cdcl.branching.source, self.preference_end) = (Source::Saved, self.spell_end);
        }
        if self.spell == Spell::Stable {
            self.fruitless += 1;
            let period = if self.best.is_some() && self.fruitless > LONG_STALL { 10 } else { 2 };
            let starts_elsewhere = self.fruitless.is_multiple_of(period);
            if starts_elsewhere {
                self.retarget(self.fruitless / 2, cdcl);
            }
            if starts_elsewhere || self.best.is_none() {
                (cdcl.branching.source, cdcl.record) = (Source::Target, Some(0));
            }
        }
    }

    /// Every other new target is near the relaxation's solution, if that has been of use.
    fn retarget(&self, attempt: usize, cdcl: &mut Cdcl) {
        let relaxation = self.relaxation.as_ref().filter(|_| attempt % 2 == 1);
        let rounded = relaxation.and_then(|relaxation| relaxation.rounded(&mut cdcl.branching.random));
        let origin = [Origin::Random, Origin::Opposite, Origin::Ideal]
            [if rounded.is_some() { 2 } else { attempt % 3 }];
        cdcl.branching.retarget(origin, &cdcl.kernel.trail);
        cdcl.branching.set_targets(rounded.unwrap_or_default());
    }

    /// Works on the linear relaxation, when the search has earned that. The first time it also looks for overloads.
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
            Some(relaxation) => relaxation.attempt(kernel, cdcl.witness.as_deref(), meter)?,
            None => {
                self.relaxation = Some(RootSum::new(kernel, cost, &self.redundant));
                cdcl.overloads = Overloads::new(&self.redundant.apart, kernel);
            }
        }
        Ok(())
    }

    fn probe(&mut self, cdcl: &mut Cdcl) {
        let mut probe: Vec<Lit> = Vec::new();
        if let Some((cost, best)) = self.cost.as_ref().map(|cost| cost.term).zip(self.best) {
            self.stride = self.stride.min((best - cdcl.kernel.trail.min(cost)) / 2).max(1);
            probe.extend((self.stride > 1).then(|| cost.at_most(best - self.stride)));
        }
        self.preference_end = if probe.is_empty() { u64::MAX } else { cdcl.kernel.conflicts + PROBE_BUDGET };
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
            if is_own && self.spell == Spell::Steered {
                self.steered_share = 1.0;
            }
            if let Some(relaxation) = &mut self.relaxation {
                relaxation.charge_slacks(&mut cdcl.kernel);
            }
            if self.spell == Spell::Bold && !is_own {
                cdcl.branching.retarget(Origin::Ideal, &cdcl.kernel.trail);
            } else {
                (cdcl.record, cdcl.branching.source, self.fruitless) = (None, Source::Guide, 0);
                self.probe(cdcl);
            }
        } else if cdcl.kernel.conflicts >= self.preference_end {
            cdcl.backtrack(0);
            self.stride /= 4;
            self.probe(cdcl);
        }
        self.relax(cdcl, meter)?;
        if cdcl.kernel.conflicts >= self.spell_end {
            self.next_spell(cdcl);
        }
        cdcl.branching.is_greedy = cdcl.branching.source == Source::Guide && cdcl.branching.random.bool();
        cdcl.deadline = cdcl.deadline.min(self.spell_end).min(self.preference_end);
        Ok(())
    }
}
