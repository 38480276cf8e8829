//! Answers in terms of a model's named rules: which of them an answer breaks, and which conflict.

use std::collections::HashMap;
use std::sync::Arc;

use super::plan::Leaf;
use super::{Solver, equality};
use crate::domain::BoolVar;
use crate::error::{Error, ErrorKind};
use crate::model::{Clue, Constraint, Model};
use crate::run::{Advance, Decision, Meter, Outcome, Search, Stop};

/// The steps that each of two searches gets before the other has its turn.
const TURN: u64 = 1 << 16;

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
    /// The names of the rules that a proposed answer breaks: none, if it is a solution.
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
        let broken = self.rules(self.constraints.iter().filter(|constraint| breaks(constraint)).cloned());
        Ok(strays.chain(broken.into_iter().map(|rule| rule.name)).collect())
    }

    pub(super) fn rules(&self, constraints: impl Iterator<Item = Constraint>) -> Vec<Rule> {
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
        let model = &self.compiled.model;
        let givens = self.givens.iter().map(|given| model.variables.handle(given.index()).eq(given.value));
        let mut rules = model.rules(model.constraints.iter().cloned().chain(givens));
        let mut kept: Vec<usize> = (0..rules.len()).collect();
        let outcome = self.inquire(false, |conflicts, meter| {
            *conflicts = self.probe(&[], meter)?.is_none();
            if let Some(block) = model.variables.blocks().iter().find(|block| block.domain.is_empty()) {
                let name = format!("{} in {}", block.name, block.domain);
                (rules, kept) = (vec![Rule { name, constraints: Vec::new() }], vec![0]);
                return Ok(());
            }
            // The other rules may conflict too, but it could take for ever to tell.
            let is_false =
                |constraint: &Constraint| constraint.scope().is_empty() && !constraint.holds(&|_| 0);
            if let Some(rule) = rules.iter().position(|rule| rule.constraints.iter().any(is_false)) {
                kept = vec![rule];
                return Ok(());
            }
            // Leaves out ever smaller runs of rules, down to single ones, wherever the rest still conflict.
            let (mut run, mut parts) = (kept.len(), Parts { model, rules: &rules, switched: None });
            while *conflicts && run > 0 {
                let mut end = kept.len();
                while end > 0 {
                    let start = end.saturating_sub(run);
                    if !parts.is_satisfiable(&[&kept[..start], &kept[end..]].concat(), meter)? {
                        kept.drain(start..end);
                    }
                    end = start;
                }
                run /= 2;
            }
            Ok(())
        });
        outcome.map(|conflicts| conflicts.then(|| kept.into_iter().map(|rule| rules[rule].clone()).collect()))
    }
}

/// Solves one part of a model's rules after another.
struct Parts<'a> {
    model: &'a Model,
    rules: &'a [Rule],
    /// A solver in which each rule holds only if its switch is on, so that what it learns serves every part. It is
    /// built for the first part that is hard, unless a rule would overflow when it may be false.
    switched: Option<Option<(Solver, Vec<BoolVar>)>>,
}

impl Parts<'_> {
    fn with_switches(&self) -> Option<(Solver, Vec<BoolVar>)> {
        let (model, switches) = with_switches(self.model, self.rules);
        model.validate().ok()?;
        Some((Solver::derived(model).ok()?, switches))
    }

    /// The part by itself propagates more strongly than it does under switches, so the two take turns.
    fn is_satisfiable(&mut self, part: &[usize], meter: &mut Meter) -> Result<bool, Stop> {
        let mut model = without_rules(self.model);
        for constraint in part.iter().flat_map(|&rule| &self.rules[rule].constraints) {
            model.require(constraint.clone());
        }
        let solver = Solver::derived(model)?;
        let mut alone = solver.unfiltered(&Arc::new(Leaf::for_one_probe(&solver.compiled)), meter)?;
        alone.start(&[], meter)?;
        let mut switched = None;
        loop {
            if let Some(verdict) = take_turn(&mut *alone, meter)? {
                return Ok(verdict);
            }
            if self.switched.is_none() {
                self.switched = Some(self.with_switches());
            }
            let Some(Some((solver, switches))) = &self.switched else { continue };
            let search = match &mut switched {
                Some(search) => search,
                None => {
                    let is_on = |rule: usize| part.binary_search(&rule).is_ok().into();
                    let settings = switches
                        .iter()
                        .enumerate()
                        .map(|(rule, switch)| Decision::equal(switch.variable(), is_on(rule)));
                    let search = switched.insert(solver.unfiltered(&Arc::new(Leaf::for_switches()), meter)?);
                    search.start(&settings.collect::<Vec<_>>(), meter)?;
                    search
                }
            };
            match take_turn(&mut **search, meter) {
                Ok(Some(verdict)) => return Ok(verdict),
                Err(Stop::TooLarge) => self.switched = Some(None),
                other => _ = other?,
            }
        }
    }
}

/// Whether there is a solution, if one more turn tells.
fn take_turn(search: &mut dyn Search, meter: &mut Meter) -> Result<Option<bool>, Stop> {
    let advance = meter.with_turn(TURN, |meter| search.advance(meter))?;
    Ok((advance != Advance::Paused).then_some(advance == Advance::Solution))
}
