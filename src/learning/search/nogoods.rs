//! The kernel's literals and clauses in terms of the model's own variables.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::Domain;
use crate::learning::kernel::{Kernel, Lit};
use crate::run::Nogood;

/// What the literals of a model's variables say. Any other literal is the encoding's own.
pub(super) struct Glossary {
    variables: usize,
    /// The variable, and the range of its values, that each flag stands for.
    flags: FxHashMap<Lit, (usize, i64, i64)>,
    /// How many variables the kernel had when the flags were listed. It makes more as it goes.
    listed: usize,
}

impl Glossary {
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
                self.flags.extend(
                    values.ranges.iter().map(|within| (within.lit, (variable, within.low, within.high))),
                );
            }
        }
        let within =
            |lit| self.flags.get(&lit).map(|&(variable, low, high)| (variable, Domain::from(low..=high)));
        within(lit).or_else(|| within(!lit).map(|(variable, values)| (variable, values.complement())))
    }

    /// What a clause forbids, while its literals are all false. Each literal of the encoding's own gives way to those
    /// that forced it, so the nogood holds, though it may forbid less than the clause.
    pub fn nogood(&mut self, clause: &[Lit], kernel: &Kernel) -> Nogood {
        let mut pending: Vec<Lit> = clause.iter().map(|&lit| !lit).collect();
        let (mut seen, mut nogood) = (FxHashSet::default(), BTreeMap::new());
        while let Some(lit) = pending.pop() {
            let Some(place) = kernel.trail.cause_of(lit).filter(|_| seen.insert(lit)) else { continue };
            match self.meaning(lit, kernel) {
                Some((variable, allowed)) => {
                    let values =
                        nogood.entry(variable).or_insert_with(|| kernel.values[variable + 1].domain.clone());
                    *values = allowed.intersection(values);
                }
                None => {
                    _ = kernel.explain(lit, kernel.trail.entries[place as usize].reason, place, &mut pending)
                }
            }
        }
        nogood.into_iter().collect()
    }
}
