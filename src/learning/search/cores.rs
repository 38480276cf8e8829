//! Core-guided search: assumes every penalty at its least, and raises the bound for each set that cannot be.
//!
//! Each such core's penalties become one new penalty, their sum, so that the bound keeps what it has gained. The
//! weightiest penalties are assumed first, and a new one only once no more cores are found (Gange et al., 2020).

use super::branching::Source;
use super::cdcl::Cdcl;
use super::strategy::{Occasion, Strategy};
use crate::domain::MAX_VALUE;
use crate::learning::encode::Cost;
use crate::learning::kernel::{Lit, Term};
use crate::run::{Meter, Stop};

/// Beyond this many literals in cores, the sums would outgrow the model.
const MAX_CORE_LITERALS: usize = 1 << 18;
/// A core is solved again by itself, which often shrinks it, at most this often.
const MAX_TRIMS: u32 = 3;

#[derive(Clone, Copy)]
struct Penalty {
    weight: i64,
    term: Term,
    is_held_back: bool,
}

pub(super) struct Cores {
    cost: Term,
    /// The cost equals `constant + Σ weight × term`.
    penalties: Vec<Penalty>,
    constant: i128,
    /// Lighter penalties are not assumed yet.
    stratum: i64,
    assumed: Vec<usize>,
    /// How often the latest core has been solved again.
    trims: u32,
    core_literals: usize,
}

impl Cores {
    pub fn new(cost: &Cost) -> Self {
        let penalty = |&(weight, term): &(i64, Term)| Penalty { weight, term, is_held_back: false };
        Self {
            cost: cost.term,
            penalties: cost.penalties.iter().map(penalty).collect(),
            constant: cost.constant,
            stratum: cost.penalties.iter().map(|penalty| penalty.0).max().unwrap_or(0) / 2 + 1,
            assumed: Vec::new(),
            trims: 0,
            core_literals: 0,
        }
    }

    /// Replaces as much of each penalty in the core as they have in common by their sum.
    fn relax(&mut self, cdcl: &mut Cdcl) -> Result<(), Stop> {
        let clause = cdcl.analysis.clause.clone();
        if let [only] = clause[..] {
            cdcl.conclude(only);
            return Ok(());
        }
        let trail = &cdcl.kernel.trail;
        let terms: Vec<Term> = self.assumed.iter().map(|&at| self.penalties[at].term).collect();
        let rise = clause.iter().map(|lit| lit.bound - trail.lower(lit.side)).min().unwrap_or(0).max(0);
        let least = terms.iter().map(|&term| i128::from(trail.min(term))).sum::<i128>();
        let most = terms.iter().map(|&term| i128::from(trail.max(term))).sum::<i128>();
        self.core_literals += terms.len();
        if most - least > MAX_VALUE.into() || self.core_literals > MAX_CORE_LITERALS {
            return Err(Stop::GaveUp);
        }
        cdcl.kernel.add_with_glue(&clause, 1);
        let weight = self.assumed.iter().map(|&at| self.penalties[at].weight).min().unwrap_or(0);
        // The sum counts from its least. Nothing needs it to be exact: only its being small is ever assumed.
        let sum = cdcl.kernel.new_variable(rise, ((most - least) as i64).max(rise));
        let inequality: Vec<_> = terms.iter().map(|&term| (1, term)).chain([(-1, sum)]).collect();
        cdcl.kernel.add_inequality(Lit::TRUE, &inequality, least);
        self.constant += i128::from(weight) * least;
        for &at in &self.assumed {
            self.penalties[at].weight -= weight;
        }
        self.penalties.push(Penalty { weight, term: sum, is_held_back: true });
        self.penalties.retain(|penalty| penalty.weight > 0);
        Ok(())
    }

    /// Raises the cost to the penalties' least, and keeps each from using more than the gap to the best.
    fn harden(&mut self, cdcl: &mut Cdcl) {
        let floor =
            |penalty: &Penalty| i128::from(penalty.weight) * i128::from(cdcl.kernel.trail.min(penalty.term));
        let bound = self.constant + self.penalties.iter().map(floor).sum::<i128>();
        let gap = i128::from(cdcl.kernel.trail.max(self.cost)) - bound;
        let limit = |&Penalty { weight, term, .. }: &Penalty| {
            term.at_most(i128::from(cdcl.kernel.trail.min(term)) + gap / i128::from(weight))
        };
        let limits: Vec<Lit> = self.penalties.iter().map(limit).collect();
        for lit in [self.cost.at_least(bound)].into_iter().chain(limits) {
            cdcl.conclude(lit);
        }
    }

    fn assume(&mut self, cdcl: &mut Cdcl) {
        let least =
            |&at: &usize| self.penalties[at].term.at_most(cdcl.kernel.trail.min(self.penalties[at].term));
        cdcl.assume(self.assumed.iter().map(least).collect());
    }

    /// Lets more penalties be assumed, now that those that were can all hold.
    fn widen(&mut self) {
        if !self.penalties.iter().any(|penalty| penalty.is_held_back && penalty.weight >= self.stratum) {
            let lighter =
                self.penalties.iter().map(|penalty| penalty.weight).filter(|&weight| weight < self.stratum);
            self.stratum = lighter.max().unwrap_or(0) / 2 + 1;
        }
        for penalty in &mut self.penalties {
            penalty.is_held_back = false;
        }
    }
}

impl Strategy for Cores {
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop> {
        match occasion {
            Occasion::Restart => return Ok(()),
            Occasion::Start => {}
            Occasion::Refuted => {
                let before = self.assumed.len();
                let mut sides: Vec<_> = cdcl.analysis.clause.iter().map(|lit| lit.side).collect();
                sides.sort_unstable();
                self.assumed.retain(|&at| sides.binary_search(&self.penalties[at].term.side).is_ok());
                if self.assumed.len() < before && self.assumed.len() > 1 && self.trims < MAX_TRIMS {
                    self.trims += 1;
                    self.assumed.reverse();
                    self.assume(cdcl);
                    return Ok(());
                }
                self.relax(cdcl)?;
            }
            Occasion::Improved { is_own, .. } => {
                cdcl.branching.source = Source::Guide;
                if is_own {
                    self.widen();
                }
            }
        }
        cdcl.backtrack(0);
        if cdcl.kernel.propagate(meter)? {
            self.harden(cdcl);
        }
        cdcl.kernel.propagate(meter)?;
        let is_due =
            |&at: &usize| self.penalties[at].weight >= self.stratum && !self.penalties[at].is_held_back;
        (self.assumed, self.trims) = ((0..self.penalties.len()).filter(is_due).collect(), 0);
        self.assume(cdcl);
        Ok(())
    }
}
