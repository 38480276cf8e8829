//! Tells whether some of a model's rules force a value, and if not, which rules stand against the alternative.

use fixedbitset::FixedBitSet;

use crate::domain::{BoolVar, Domain};
use crate::model::{Constraint, Model};
use crate::run::{Advance, Atom, Decision, Meter, Search, Stop};
use crate::solver::Solver;
use crate::solver::plan::Leaf;
use crate::solver::rules::{Rule, with_switches};

/// Values for all the variables that agree with what is known, but not with the solution.
#[derive(Default)]
pub(super) struct Counterexample {
    /// The variables on which it differs.
    pub differences: Vec<usize>,
    /// The rules that it breaks. A set of rules forces none of those variables unless it has one of these.
    pub broken: Vec<u32>,
}

pub(super) enum Reply {
    Forced,
    Free(Counterexample),
    TooHard,
}

pub(super) struct Oracle {
    pub rules: Vec<Rule>,
    pub solution: Vec<i64>,
    /// The constraints on each variable, each as its rule and its place in that.
    incident: Vec<Vec<(u32, u32)>>,
    switches: Vec<BoolVar>,
    learner: Box<dyn Search>,
}

impl Oracle {
    /// A constraint on one variable that has no name is a given, like the solver's own, and no rule.
    pub fn new(
        model: &Model,
        givens: &[Decision],
        solution: Vec<i64>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let is_given = |constraint: &Constraint| constraint.name.is_none() && constraint.scope().len() <= 1;
        let (given, stated): (Vec<_>, _) = model.constraints.iter().cloned().partition(is_given);
        let rules = model.rules(stated.into_iter());
        let mut incident = vec![Vec::new(); solution.len()];
        for (rule, number) in rules.iter().zip(0..) {
            for (constraint, place) in rule.constraints.iter().zip(0..) {
                for variable in constraint.scope() {
                    incident[variable].push((number, place));
                }
            }
        }
        let (mut switched, switches) = with_switches(model, &rules);
        given.into_iter().for_each(|constraint| switched.require(constraint));
        // A rule may overflow only where it is false.
        switched.validate().map_err(|_| Stop::TooLarge)?;
        let leaf = Leaf::for_switches();
        let mut learner = Solver::derived(switched)?.engine(leaf.leader(), leaf.question, 0, (), meter)?;
        let values =
            solution.iter().enumerate().map(|(variable, &value)| Decision::new(variable, Atom::Equal, value));
        let path: Vec<_> =
            values.chain(switches.iter().map(|switch| Decision::equal(switch.variable(), 1))).collect();
        assert!(
            learner.start(&path, meter)? && learner.next(meter)?.is_some(),
            "the solution obeys the rules"
        );
        learner.stay_near_solution();
        let mut oracle = Self { rules, solution, incident, switches, learner };
        oracle.accept(givens.iter().copied(), meter)?;
        Ok(oracle)
    }

    /// Makes facts known from now on.
    pub fn accept(&mut self, facts: impl Iterator<Item = Decision>, meter: &mut Meter) -> Result<(), Stop> {
        facts.for_each(|fact| self.learner.require(fact));
        self.learner.start(&[], meter).map(drop)
    }

    /// The values that the known facts alone leave a variable, just after some were accepted.
    pub fn domain(&self, variable: usize) -> Domain {
        self.learner.domain(variable)
    }

    /// The solution with one variable changed.
    pub fn vary(&self, variable: usize, value: i64, meter: &mut Meter) -> Result<Counterexample, Stop> {
        self.judge(
            vec![variable],
            &|index| if index == variable { value } else { self.solution[index] },
            meter,
        )
    }

    /// Whether `rules` force `variable`, if a search of `budget` steps tells.
    pub fn ask(
        &mut self,
        rules: &[u32],
        variable: usize,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Reply, Stop> {
        meter.work((self.switches.len() + self.solution.len()) as u64)?;
        let mut is_on = FixedBitSet::with_capacity(self.switches.len());
        is_on.extend(rules.iter().map(|&rule| rule as usize));
        let settings = self
            .switches
            .iter()
            .enumerate()
            .map(|(rule, switch)| Decision::equal(switch.variable(), is_on[rule].into()));
        let path: Vec<_> =
            settings.chain([Decision::new(variable, Atom::NotEqual, self.solution[variable])]).collect();
        self.learner.start(&path, meter)?;
        match meter.with_turn(budget, |meter| self.learner.advance(meter))? {
            Advance::Exhausted => return Ok(Reply::Forced),
            Advance::Paused => return Ok(Reply::TooHard),
            Advance::Solution => {}
        }
        let values = self.learner.solution();
        let differences = (0..self.solution.len()).filter(|&index| values[index] != self.solution[index]);
        self.judge(differences.collect(), &|index| values[index], meter).map(Reply::Free)
    }

    fn judge(
        &self,
        differences: Vec<usize>,
        value_of: &dyn Fn(usize) -> i64,
        meter: &mut Meter,
    ) -> Result<Counterexample, Stop> {
        let mut touched: Vec<_> =
            differences.iter().flat_map(|&variable| &self.incident[variable]).copied().collect();
        touched.sort_unstable();
        touched.dedup();
        meter.work(4 * touched.len() as u64)?;
        touched
            .retain(|&(rule, place)| !self.rules[rule as usize].constraints[place as usize].holds(value_of));
        let mut broken: Vec<u32> = touched.into_iter().map(|(rule, _)| rule).collect();
        broken.dedup();
        Ok(Counterexample { differences, broken })
    }
}
