//! Shows rules to be needed in a conflict without a search, by model rotation (Belov and Marques-Silva, 2011).
//!
//! Values that break only one rule of a conflict show that it is needed. If a change to one variable mends that rule
//! and breaks only one other, that is needed too, and so on.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Rule;
use crate::domain::Lists;
use crate::model::Model;
use crate::run::{Meter, Stop};

/// Each value of a domain up to this size is tried. In a larger one, the nearest that mend the rule are.
const MAX_TRIED: u64 = 16;
/// A rule on more variables than this would take longer to mend than to leave out and search.
const MAX_SCOPE: usize = 256;

pub(super) struct Rotation<'a> {
    model: &'a Model,
    rules: &'a [Rule],
    scopes: Vec<Vec<usize>>,
    /// The rules on each variable.
    rules_on: Lists<u32>,
}

/// A change that is yet to be tried, or one that is to be taken back.
enum Step {
    Try { broken: usize, variable: usize },
    Set { variable: usize, value: i64, breaks: Option<usize> },
}

impl<'a> Rotation<'a> {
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

    fn holds(&self, rule: usize, values: &[i64], steps: &mut u64) -> bool {
        *steps += 1 + self.scopes[rule].len() as u64 / 4;
        self.rules[rule].constraints.iter().all(|constraint| constraint.holds(&|index| values[index]))
    }

    /// Values of a variable that mend a rule.
    fn repairs(&self, rule: usize, variable: usize, values: &mut [i64], steps: &mut u64) -> Vec<i64> {
        let (domain, own) = (self.model.variables.domain(variable), values[variable]);
        let mut mends = |value: i64| {
            values[variable] = value;
            let is_mended = domain.contains(value) && self.holds(rule, values, steps);
            values[variable] = own;
            is_mended
        };
        if domain.size() <= MAX_TRIED {
            return domain.values().filter(|&value| mends(value)).collect();
        }
        let nearest = |end: i64| {
            let (mut near, mut far) = (own, Some(end).filter(|&end| mends(end))?);
            while near.abs_diff(far) > 1 {
                let middle = near.midpoint(far);
                *(if mends(middle) { &mut far } else { &mut near }) = middle;
            }
            Some(far)
        };
        domain.bounds().into_iter().flat_map(<[i64; 2]>::from).filter_map(nearest).collect()
    }

    /// Adds to the `needed` rules of the conflict `kept`, from values that may break only one of its `suspects`.
    pub fn mark(
        &self,
        mut values: Vec<i64>,
        suspects: &[usize],
        kept: &[usize],
        needed: &mut FixedBitSet,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut steps = 0;
        let Ok(&first) =
            suspects.iter().filter(|&&rule| !self.holds(rule, &values, &mut steps)).exactly_one()
        else {
            return Ok(());
        };
        let tries = |broken: usize| {
            let scope = self.scopes[broken].iter().filter(move |_| self.scopes[broken].len() <= MAX_SCOPE);
            scope.map(move |&variable| Step::Try { broken, variable })
        };
        needed.insert(first);
        let mut stack = Vec::from_iter(tries(first));
        while let Some(step) = stack.pop() {
            meter.work(std::mem::take(&mut steps))?;
            match step {
                Step::Set { variable, value, breaks } => {
                    values[variable] = value;
                    stack.extend(breaks.into_iter().flat_map(tries));
                }
                Step::Try { broken, variable } => {
                    let own = values[variable];
                    stack.push(Step::Set { variable, value: own, breaks: None });
                    for value in self.repairs(broken, variable, &mut values, &mut steps) {
                        values[variable] = value;
                        let others = self.rules_on.of(variable).iter().map(|&rule| rule as usize);
                        let others =
                            others.filter(|rule| *rule != broken && kept.binary_search(rule).is_ok());
                        let only =
                            others.filter(|&rule| !self.holds(rule, &values, &mut steps)).exactly_one().ok();
                        if only.is_some_and(|rule| !needed.put(rule)) {
                            stack.push(Step::Set { variable, value, breaks: only });
                        }
                    }
                    values[variable] = own;
                }
            }
        }
        Ok(())
    }
}
