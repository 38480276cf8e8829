//! The kernel's literals and clauses in terms of the model's own variables.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::domain::Domain;
use crate::learning::kernel::{Kernel, Lit};
use crate::run::Nogood;

/// What the literals of a model's variables say. Any other literal is the encoding's own.
pub(in crate::learning) struct ModelLiterals {
    variables: usize,
    /// The variable, and the range of its values, that each flag stands for.
    flags: FxHashMap<Lit, (usize, i64, i64)>,
    /// How many variables the kernel had when the flags were listed. It makes more as it goes.
    listed: usize,
}

impl ModelLiterals {
    pub fn new(variables: usize) -> Self {
        Self { variables, flags: FxHashMap::default(), listed: 0 }
    }

    /// The model's variable that a literal speaks of, and the values that it allows.
    pub fn meaning(&mut self, lit: Lit, kernel: &Kernel) -> Option<(usize, Domain)> {
        if (1..=self.variables).contains(&lit.variable()) {
            let allowed = if lit.side & 1 == 0 { lit.bound..=i64::MAX } else { i64::MIN..=-lit.bound };
            return Some((lit.variable() - 1, allowed.into()));
        }
        if std::mem::replace(&mut self.listed, kernel.trail.variables()) != self.listed {
            for (variable, values) in kernel.values[1..=self.variables].iter().enumerate() {
                for within in &values.ranges {
                    self.flags.insert(within.lit, (variable, within.low, within.high));
                }
            }
        }
        let within =
            |lit| self.flags.get(&lit).map(|&(variable, low, high)| (variable, Domain::from(low..=high)));
        within(lit).or_else(|| within(!lit).map(|(variable, values)| (variable, values.complement())))
    }

    /// A clause over the model's variables alone that follows from `clause`, whose literals must all be false. Its first
    /// literal is the only one of its level, and its second is the latest of the rest.
    ///
    /// Going back along the trail, a literal gives way to those that forced it if it is the encoding's own, or if it would
    /// be first and shares its level. So this is the first unique implication point that the model can name.
    pub fn restated(&mut self, clause: &[Lit], kernel: &Kernel) -> Vec<Lit> {
        let trail = &kernel.trail;
        let level = |place: u32| trail.entries[place as usize].level;
        let mut because: Vec<Lit> = clause.iter().map(|&lit| !lit).collect();
        let mut pending = BTreeSet::new();
        let mut restated: Vec<Lit> = Vec::new();
        loop {
            pending.extend(because.drain(..).filter_map(|lit| Some((trail.cause_of(lit)?, lit))));
            let Some((place, lit)) = pending.pop_last() else { return restated };
            // Of several bounds on one side the strongest comes first, and stands for the rest.
            while pending.last().is_some_and(|&(next, _)| next == place) {
                pending.pop_last();
            }
            if restated.iter().any(|kept| (!*kept).side == lit.side) {
                continue;
            }
            let shares_level = pending.last().is_some_and(|&(next, _)| level(next) == level(place));
            if self.meaning(lit, kernel).is_none() || (restated.is_empty() && shares_level) {
                _ = kernel.explain(lit, trail.entries[place as usize].reason, place, &mut because);
            } else {
                restated.push(!lit);
            }
        }
    }

    /// What a clause forbids, while its literals are all false. It may forbid more, by the encoding's own literals.
    pub fn nogood(&mut self, clause: &[Lit], kernel: &Kernel) -> Nogood {
        let mut nogood = BTreeMap::new();
        for lit in self.restated(clause, kernel) {
            let (variable, allowed) = self.meaning(!lit, kernel).expect("it is on the model's variable");
            let values = nogood.entry(variable).or_insert_with(|| kernel.values[variable + 1].domain.clone());
            *values = allowed.intersection(values);
        }
        nogood.into_iter().collect()
    }
}
