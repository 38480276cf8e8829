//! Why there is no solution, for a person: the conflict by families of rules, and the fewest rules to drop.

use std::fmt;

use super::families::{families, pattern};
use super::parts::Parts;
use super::{Rule, with_switches};
use crate::error::Printable;
use crate::model::sum;
use crate::run::{Advance, Meter, Outcome, Question, Stop};
use crate::solver::Solver;
use crate::solver::plan::TURN;

/// A list of at most this many rules is printed whole.
const MAX_PRINTED: usize = 12;
/// The search for the fewest rules to drop gets this many steps, or the next multiple of what the conflict took.
const MIN_STEPS: u64 = 100 * TURN;
const PATIENCE: u64 = 2;
/// Before it, this many rules are each dropped alone.
const MAX_TRIED: usize = 4;

/// Why a model has no solution, and what would give it one. It prints as a short report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Rules that conflict, as [`explain`](Solver::explain) gives them.
    pub conflict: Vec<String>,
    /// Whether none of those can be left out. That is so unless the search was stopped.
    pub is_minimal: bool,
    /// Rules without which there is a solution. It is empty if none were found, as after a stop.
    pub to_drop: Vec<String>,
    /// Whether it is proved that no fewer would do.
    pub is_fewest: bool,
}

/// The families among some names, each with its pattern.
fn grouped(names: &[String]) -> Vec<(String, Vec<String>)> {
    let members = |family: Vec<usize>| Vec::from_iter(family.into_iter().map(|place| names[place].clone()));
    families(names.iter().map(String::as_str))
        .into_iter()
        .map(members)
        .map(|own| (pattern(&own), own))
        .collect()
}

fn write_rules(names: &[String], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let whole = names.iter().map(|name| (name.clone(), Vec::new()));
    for (pattern, members) in if names.len() <= MAX_PRINTED { whole.collect() } else { grouped(names) } {
        write!(formatter, "\n  {}", Printable(&pattern))?;
        if let [first, .., last] = &members[..] {
            write!(
                formatter,
                " ({} rules, from “{}” to “{}”)",
                members.len(),
                Printable(first),
                Printable(last)
            )?;
        }
    }
    Ok(())
}

impl Diagnosis {
    /// The conflict as the rules that were stated together, which is told by their names. Each family has a pattern,
    /// with `*` where its names differ.
    pub fn families(&self) -> Vec<(String, Vec<String>)> {
        grouped(&self.conflict)
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.is_minimal {
            true => "these rules conflict, and none of them can be left out:",
            false => "these rules conflict; the search for fewer was stopped:",
        })?;
        write_rules(&self.conflict, formatter)?;
        match (self.to_drop.len(), self.is_fewest) {
            (0, _) => return Ok(()),
            (1, _) => write!(formatter, "\nthere is a solution without this rule:")?,
            (count, true) => write!(
                formatter,
                "\nthere is a solution without these {count} rules, and no fewer would do:"
            )?,
            (count, false) => write!(
                formatter,
                "\nthere is a solution without these {count} rules, and perhaps without fewer:"
            )?,
        }
        write_rules(&self.to_drop, formatter)
    }
}

impl Solver {
    /// What [`explain`](Self::explain) finds, and with it the fewest rules and givens to drop for a solution. The value is
    /// `None` if there is a solution, or after a stop that leaves this open.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let hour = model.int_var("hour", 8..18);
    /// model.require(hour.le(10).named("Ann leaves at 10"));
    /// model.require(hour.ge(13).named("Bo comes at 13"));
    /// model.require(hour.ge(14).named("Cy comes at 14"));
    /// let diagnosis = model.solver()?.diagnose().finished()?.unwrap();
    /// assert_eq!(diagnosis.conflict, ["Ann leaves at 10", "Bo comes at 13"]);
    /// assert_eq!(diagnosis.to_drop, ["Ann leaves at 10"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diagnose(&self) -> Outcome<Option<Diagnosis>> {
        self.inquire(None, |diagnosis, meter| {
            let mut conflict = None;
            let shrunk = self.find_conflict(&mut conflict, meter);
            let Some(conflict) = conflict else { return shrunk };
            let conflict = conflict.into_iter().map(|rule| rule.name).collect();
            let (is_minimal, to_drop, is_fewest) = (shrunk.is_ok(), Vec::new(), false);
            let diagnosis = diagnosis.insert(Diagnosis { conflict, is_minimal, to_drop, is_fewest });
            match shrunk.and_then(|()| self.find_rules_to_drop(diagnosis, meter)) {
                // The model may be past a limit once its rules have switches.
                Err(Stop::TooLarge) if is_minimal => Ok(()),
                end => end,
            }
        })
    }

    /// One rule of the conflict is often enough, and plain searches show that soonest. It tries the last of each family.
    fn one_to_drop(
        &self,
        rules: &[Rule],
        conflict: &[String],
        meter: &mut Meter,
    ) -> Result<Option<String>, Stop> {
        let mut parts = Parts::new(self.model(), rules);
        for (_, mut family) in grouped(conflict).into_iter().rev().take(MAX_TRIED) {
            let Some(dropped) = rules.iter().rposition(|rule| Some(&rule.name) == family.last()) else {
                continue;
            };
            if parts
                .solve(&Vec::from_iter((0..rules.len()).filter(|&rule| rule != dropped)), meter)?
                .is_some()
            {
                return Ok(family.pop());
            }
        }
        Ok(None)
    }

    fn find_rules_to_drop(&self, diagnosis: &mut Diagnosis, meter: &mut Meter) -> Result<(), Stop> {
        let rules = self.all_rules();
        let steps = MIN_STEPS.max(PATIENCE * meter.steps());
        match meter.with_budget(steps, |meter| self.one_to_drop(&rules, &diagnosis.conflict, meter)) {
            Ok(Some(rule)) => {
                (diagnosis.to_drop, diagnosis.is_fewest) = (vec![rule], true);
                return Ok(());
            }
            Ok(None) | Err(Stop::GaveUp) => {}
            Err(stop) => return Err(stop),
        }
        let (mut model, switches) = with_switches(self.model(), &rules);
        let in_conflict = rules.iter().zip(&switches).filter(|own| diagnosis.conflict.contains(&own.0.name));
        model.require(crate::any(in_conflict.map(|(_, &switch)| !switch)));
        model.minimise(sum(switches.iter().map(|&switch| !switch)));
        model.start_from(switches.iter().map(|&switch| (switch, true)));
        if model.validate().is_err() {
            return Ok(());
        }
        let solver = Self::derived(model)?;
        let mut search = solver.unfiltered(solver.compiled.leaf(Question::Best)?, meter)?;
        search.start(&[], meter)?;
        meter.with_own_turn(steps, |meter| {
            loop {
                match search.advance(meter)? {
                    Advance::Solution => {
                        let dropped = rules
                            .iter()
                            .zip(&switches)
                            .filter(|own| search.solution()[own.1.variable().index()] == 0);
                        diagnosis.to_drop = dropped.map(|own| own.0.name.clone()).collect();
                        diagnosis.is_fewest = diagnosis.to_drop.len() == 1;
                    }
                    end => {
                        diagnosis.is_fewest |= end == Advance::Exhausted && !diagnosis.to_drop.is_empty();
                        return Ok(());
                    }
                }
            }
        })
    }
}
