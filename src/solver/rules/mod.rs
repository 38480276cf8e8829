//! Answers in terms of a model's named rules: which of them an answer breaks, and which conflict.

mod diagnosis;
mod families;
mod parts;
mod walk;

use std::collections::HashMap;

pub use diagnosis::Diagnosis;
use fixedbitset::FixedBitSet;
use parts::Parts;
use walk::Network;

use super::{Solver, equality};
use crate::domain::BoolVar;
use crate::error::{Error, ErrorKind};
use crate::model::{Clue, Constraint, Model};
use crate::run::{Meter, Outcome, Stop};

/// From this many rules on, whole families are left out first. A conflict then has few kinds of rule, and comes sooner.
const MANY_RULES: usize = 200;
const MAX_FAMILIES: usize = 32;
/// When none of their runs of some length can be left out, this many single rules are tried before shorter runs.
const MAX_SINGLES: usize = 3;

/// Constraints that the author gave one name, and so thinks of as one rule.
#[derive(Clone)]
pub(crate) struct Rule {
    pub name: String,
    pub constraints: Vec<Constraint>,
}

fn without_rules(model: &Model) -> Model {
    Model { variables: model.variables.clone(), ..Model::new() }
}

/// A model over the same variables in which each of `rules` holds only if its switch is on.
pub(super) fn with_switches(model: &Model, rules: &[Rule]) -> (Model, Vec<BoolVar>) {
    let mut model = without_rules(model);
    let switches = model.bool_vars("switch", rules.len());
    for (rule, &switch) in rules.iter().zip(&switches) {
        for constraint in &rule.constraints {
            model.require(Constraint::from(switch).implies(constraint.clone()));
        }
    }
    (model, switches)
}

impl Model {
    /// The names of the rules that a proposed answer breaks: none, if it is a solution that keeps every
    /// [preference](Self::prefer).
    ///
    /// To check part of an answer, ask `solver.given(part)?.explain()` instead.
    ///
    /// It is an error if the answer leaves out a variable or gives one twice, or if a solver would refuse the model.
    pub fn broken_rules(&self, answer: impl IntoIterator<Item = impl Clue>) -> Result<Vec<String>, Error> {
        self.validate()?;
        let malformed = |what: &str, index| {
            Error::new(
                ErrorKind::Malformed,
                format!("the answer gives {what} for {}", self.variables.name(index)),
            )
        };
        let mut given = vec![None; self.variables.len()];
        for clue in answer {
            let decision = equality(self, clue)?;
            if given[decision.index()].replace(decision.value).is_some() {
                return Err(malformed("two values", decision.index()));
            }
        }
        let values =
            given.iter().enumerate().map(|(index, value)| value.ok_or_else(|| malformed("no value", index)));
        let values = values.collect::<Result<Vec<i64>, Error>>()?;
        let outside = |index: &usize| !self.variables.domain(*index).contains(values[*index]);
        let strays = (0..values.len()).filter(outside);
        let strays =
            strays.map(|index| format!("{} in {}", self.variables.name(index), self.variables.domain(index)));
        // A rule is only defined on its variables' domains, and a closure may rely on that.
        let breaks = |constraint: &Constraint| {
            !constraint.scope().iter().any(outside) && !constraint.holds(&|index| values[index])
        };
        let preferred = self.preferences.iter().map(|preference| &preference.rule);
        let broken = self
            .rules(self.constraints.iter().chain(preferred).filter(|constraint| breaks(constraint)).cloned());
        Ok(strays.chain(broken.into_iter().map(|rule| rule.name)).collect())
    }

    pub(in crate::solver) fn rules(&self, constraints: impl Iterator<Item = Constraint>) -> Vec<Rule> {
        let (mut rules, mut by_name) = (Vec::<Rule>::new(), HashMap::new());
        for constraint in constraints {
            let position = constraint
                .name
                .clone()
                .map_or(rules.len(), |name| *by_name.entry(name).or_insert(rules.len()));
            if position == rules.len() {
                rules.push(Rule { name: self.variables.describe(&constraint), constraints: Vec::new() });
            }
            rules[position].constraints.push(constraint);
        }
        rules
    }
}

impl Solver {
    /// Why there is no solution: the names of some rules and givens that conflict, of which none can be left out.
    ///
    /// Constraints that share a name count as one rule. The value is `None` if there is a solution. After a stop it
    /// is a set that conflicts but may not be minimal, or `None` if not even that is known.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let (ann, bob) = (model.int_var("Ann", 0..100), model.int_var("Bob", 0..100));
    /// model.require(ann.gt(bob).named("Ann is older"));
    /// model.require(bob.ge(18).named("Bob is an adult"));
    /// model.require(ann.ne(40).named("Ann is not forty"));
    /// model.require(ann.lt(13));
    /// assert_eq!(model.solver()?.explain().value.unwrap(), ["Ann is older", "Bob is an adult", "Ann < 13"]);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn explain(&self) -> Outcome<Option<Vec<String>>> {
        self.conflicting_rules().map(|rules| Some(rules?.into_iter().map(|rule| rule.name).collect()))
    }

    pub(crate) fn conflicting_rules(&self) -> Outcome<Option<Vec<Rule>>> {
        self.inquire(None, |conflict, meter| self.find_conflict(conflict, meter))
    }

    /// The model's rules, and then the givens.
    fn all_rules(&self) -> Vec<Rule> {
        let model = self.model();
        let givens = self.givens.iter().map(|given| model.variables.handle(given.index()).eq(given.value));
        model.rules(model.constraints.iter().cloned().chain(givens))
    }

    /// Sets `conflict`, if there is no solution, to the smallest that is known when it ends or stops.
    fn find_conflict(&self, conflict: &mut Option<Vec<Rule>>, meter: &mut Meter) -> Result<(), Stop> {
        if self.probe(&[], meter)?.is_some() {
            return Ok(());
        }
        let (model, rules) = (self.model(), self.all_rules());
        if let Some(block) = model.variables.blocks().iter().find(|block| block.domain.is_empty()) {
            *conflict = Some(vec![Rule {
                name: format!("{} in {}", block.name, block.domain),
                constraints: Vec::new(),
            }]);
            return Ok(());
        }
        // The other rules may conflict too, but it could take for ever to tell.
        let is_false = |constraint: &Constraint| constraint.scope().is_empty() && !constraint.holds(&|_| 0);
        if let Some(rule) = rules.iter().find(|rule| rule.constraints.iter().any(is_false)) {
            *conflict = Some(vec![rule.clone()]);
            return Ok(());
        }
        let mut shrinking = Shrinking {
            parts: Parts::new(model, &rules),
            network: Network::new(model, &rules),
            kept: (0..rules.len()).collect(),
            needed: FixedBitSet::with_capacity(rules.len()),
        };
        let end = shrinking.drop_families(&rules, meter).and_then(|()| shrinking.drop_runs(meter));
        *conflict = Some(shrinking.kept.iter().map(|&rule| rules[rule].clone()).collect());
        end
    }
}

/// A conflict on its way to being minimal.
struct Shrinking<'a> {
    parts: Parts<'a>,
    network: Network<'a>,
    /// In ascending order.
    kept: Vec<usize>,
    /// The rules without any one of which the others have a solution.
    needed: FixedBitSet,
}

impl Shrinking<'_> {
    /// Leaves out some ascending rules, if the rest still conflict.
    fn try_to_drop(&mut self, rules: &[usize], meter: &mut Meter) -> Result<(), Stop> {
        if rules.iter().any(|&rule| self.needed[rule]) {
            return Ok(());
        }
        let rest =
            Vec::from_iter(self.kept.iter().copied().filter(|rule| rules.binary_search(rule).is_err()));
        let before = meter.steps();
        match (self.parts.solve(&rest, meter)?, rules) {
            (None, _) => self.kept = rest,
            // A walk is worth as many steps as the search that it would spare.
            (Some(values), &[only]) => self.network.mark(
                (only, values),
                &self.kept,
                &mut self.needed,
                meter.steps() - before,
                meter,
            )?,
            (Some(_), _) => {}
        }
        Ok(())
    }

    fn drop_families(&mut self, rules: &[Rule], meter: &mut Meter) -> Result<(), Stop> {
        if rules.len() < MANY_RULES {
            return Ok(());
        }
        let mut families = families::families(rules.iter().map(|rule| rule.name.as_str()));
        families.sort_by_key(|family| std::cmp::Reverse(family.len()));
        let mut largest = families.iter().take(MAX_FAMILIES).filter(|family| family.len() > 1);
        largest.try_for_each(|family| self.try_to_drop(family, meter))
    }

    /// Leaves out ever smaller runs of rules, down to single ones, wherever the rest still conflict.
    fn drop_runs(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let mut run = self.kept.len();
        while run > 0 {
            let (before, mut end) = (self.kept.len(), self.kept.len());
            while end > 0 {
                let start = end.saturating_sub(run);
                let rules = self.kept[start..end].to_vec();
                self.try_to_drop(&rules, meter)?;
                end = start;
            }
            // If most rules are needed, values that break only one of them may show that for many.
            let is_stuck = self.kept.len() == before && self.needed.len() >= MANY_RULES;
            for _ in 0..if is_stuck { MAX_SINGLES } else { 0 } {
                let Some(&rule) = self.kept.iter().rfind(|&&rule| !self.needed[rule]) else { return Ok(()) };
                self.try_to_drop(&[rule], meter)?;
                if self.needed[rule] {
                    break;
                }
            }
            run /= 2;
        }
        Ok(())
    }
}
