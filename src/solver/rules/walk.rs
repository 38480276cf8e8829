//! Shows rules to be needed in a conflict by local search, which is far cheaper than a complete search for each.
//!
//! Values that break only one rule of a conflict show that it is needed. A few changes to them often break only
//! another. This extends model rotation (Belov and Marques-Silva, 2011) to more than one change.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;

use super::Rule;
use crate::domain::Lists;
use crate::model::Model;
use crate::run::{Meter, Stop};

/// Each value of a domain up to this size is tried. In a larger one, the nearest that mend a rule are, or the ends.
const MAX_VALUES: u64 = 16;
/// One move looks at this many of a rule's variables at most.
const MAX_VARIABLES: usize = 128;
/// The walk ends when it has failed for this many rules in a row.
const MAX_FAILURES: usize = 2;

/// The rules of a model, with their variables.
pub(super) struct Network<'a> {
    model: &'a Model,
    rules: &'a [Rule],
    scopes: Vec<Vec<usize>>,
    rules_on: Lists<u32>,
}

struct Walk<'a> {
    network: &'a Network<'a>,
    /// The rules that count.
    kept: FixedBitSet,
    values: Vec<i64>,
    /// How far each rule is from holding, and those that do not.
    violations: Vec<u64>,
    broken: IndexSet<usize, rustc_hash::FxBuildHasher>,
    random: fastrand::Rng,
    steps: u64,
}

impl Walk<'_> {
    fn violation(&mut self, rule: usize) -> u64 {
        self.steps += 1 + self.network.scopes[rule].len() as u64 / 8;
        let constraints = self.network.rules[rule].constraints.iter();
        constraints.map(|own| own.distance(&|index| self.values[index])).fold(0, u64::saturating_add)
    }

    fn update(&mut self, rule: usize) {
        self.violations[rule] = self.violation(rule);
        _ = if self.violations[rule] > 0 { self.broken.insert(rule) } else { self.broken.swap_remove(&rule) };
    }

    /// The values of a variable that may help a rule. They leave the variable changed.
    fn options(&mut self, rule: usize, variable: usize) -> Vec<i64> {
        let (domain, own) = (self.network.model.variables.domain(variable), self.values[variable]);
        if domain.size() <= MAX_VALUES {
            return domain.values().collect();
        }
        let mut mends = |value: i64| {
            self.values[variable] = value;
            domain.contains(value) && self.violation(rule) == 0
        };
        let nearest = |mut far: i64| {
            let mut near = if mends(far) { own } else { far };
            while near.abs_diff(far) > 1 {
                let middle = near.midpoint(far);
                *(if mends(middle) { &mut far } else { &mut near }) = middle;
            }
            far
        };
        domain.bounds().into_iter().flat_map(<[i64; 2]>::from).map(nearest).collect()
    }

    /// Makes the best change that helps `rule`, whatever becomes of `ignored`, and gives its variable.
    fn change(&mut self, rule: usize, ignored: usize, latest: Option<usize>) -> Option<usize> {
        let (network, mut best) = (self.network, None);
        let scope = &network.scopes[rule];
        let start = self.random.usize(..scope.len().max(1));
        for &variable in scope[start..]
            .iter()
            .chain(&scope[..start])
            .take(MAX_VARIABLES)
            .filter(|&&own| Some(own) != latest)
        {
            let own = self.values[variable];
            for value in self.options(rule, variable).into_iter().filter(|&value| value != own) {
                self.values[variable] = value;
                if self.violation(rule) >= self.violations[rule] {
                    continue;
                }
                let mut rise = 0;
                for other in network.rules_on.of(variable).iter().map(|&other| other as usize) {
                    if other != ignored && self.kept[other] {
                        rise += i128::from(self.violation(other)) - i128::from(self.violations[other]);
                    }
                }
                let rank = (rise, self.random.u32(..));
                best = best.filter(|&(other, _, _)| other < rank).or(Some((rank, variable, value)));
            }
            self.values[variable] = own;
        }
        let (_, variable, value) = best?;
        self.values[variable] = value;
        for &other in network.rules_on.of(variable) {
            if self.kept[other as usize] {
                self.update(other as usize);
            }
        }
        Some(variable)
    }

    /// Mends the rules other than `ignored` until only one rule is broken that is not yet `needed`, and gives that.
    fn isolate(
        &mut self,
        ignored: usize,
        needed: &FixedBitSet,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        let (end, mut latest) = (meter.steps() + steps, None);
        while meter.steps() < end && !self.broken.is_empty() {
            if self.broken.len() == 1 && !needed[self.broken[0]] {
                return Ok(Some(self.broken[0]));
            }
            let rule = self.broken[self.random.usize(..self.broken.len())];
            if rule != ignored {
                latest = self.change(rule, ignored, latest);
            }
            meter.work(1 + std::mem::take(&mut self.steps))?;
        }
        Ok(None)
    }
}

impl<'a> Network<'a> {
    pub fn new(model: &'a Model, rules: &'a [Rule]) -> Self {
        let scope = |rule: &Rule| rule.constraints.iter().flat_map(|own| own.scope()).unique().collect();
        let scopes: Vec<Vec<usize>> = rules.iter().map(scope).collect();
        let uses = || {
            scopes
                .iter()
                .zip(0..)
                .flat_map(|(scope, rule)| scope.iter().map(move |&variable| (variable, rule)))
        };
        Self { model, rules, rules_on: Lists::grouped(model.variables.len(), uses), scopes }
    }

    /// Adds to the `needed` rules of the conflict `kept`, from values that break only `first`. Each further rule may take
    /// so many `steps`.
    pub fn mark(
        &self,
        (first, values): (usize, Vec<i64>),
        kept: &[usize],
        needed: &mut FixedBitSet,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (violations, random) = (vec![0; self.rules.len()], fastrand::Rng::with_seed(first as u64));
        let mut walk = Walk {
            network: self,
            kept: FixedBitSet::with_capacity(self.rules.len()),
            values,
            violations,
            broken: IndexSet::default(),
            random,
            steps: 0,
        };
        walk.kept.extend(kept.iter().copied());
        walk.update(first);
        needed.insert(first);
        let (mut failures, mut latest, mut others) = (0, Some(first), kept.iter().copied());
        while failures < MAX_FAILURES {
            // A rule next to the latest is quickest to reach.
            let variables = latest.iter().flat_map(|&rule| &self.scopes[rule]);
            let near = variables.flat_map(|&variable| self.rules_on.of(variable)).map(|&rule| rule as usize);
            let Some(next) = near.chain(&mut others).find(|&rule| walk.kept[rule] && !needed[rule]) else {
                break;
            };
            latest = walk.isolate(next, needed, steps, meter)?;
            failures = if latest.is_some() { 0 } else { failures + 1 };
            needed.extend(latest);
        }
        Ok(())
    }
}
