//! Finds the fewest rules that force some unknown variable.

use std::collections::BTreeMap;

use super::Hint;
use super::hitting::hitting_set;
use super::oracle::{Counterexample, Oracle, Reply};
use crate::domain::IntVar;
use crate::run::{Atom, Decision, Meter, Stop};
use crate::solver::Solver;

/// The search for the smallest set is given up after this many steps, about half a second, or in a large
/// puzzle after what this many questions about each unknown take.
const MIN_BUDGET: u64 = 1 << 22;
const QUESTIONS_PER_UNKNOWN: u64 = 12;
const MIN_PROBE_STEPS: u64 = 1 << 18;
/// The most rules that a greedy search tries in its first round.
const FIRST_GATHERING: usize = 16;

/// A variable that no hint has given yet.
struct Unknown {
    handle: IntVar,
    phrase: String,
    /// The counterexamples that differ here, by their places. Those that what is known has ruled out are gone.
    counterexamples: Vec<usize>,
    /// No fewer rules hit them all.
    least: usize,
}

/// Rules that force a variable.
struct Deduction {
    rules: Vec<u32>,
    variable: usize,
    is_easiest: bool,
}

pub(super) struct Deducer {
    oracle: Oracle,
    /// By the variables' numbers.
    unknowns: BTreeMap<usize, Unknown>,
    counterexamples: Vec<Counterexample>,
    /// About the steps of an easy question to the oracle.
    question_steps: u64,
    /// A question that takes more steps than this is of no easy deduction.
    probe_steps: u64,
}

impl Deducer {
    pub fn new(solver: &Solver, solution: Vec<i64>, meter: &mut Meter) -> Result<Self, Stop> {
        let (model, phrases) = (solver.model(), solver.model().phrased(&solution));
        let oracle = Oracle::new(model, &solver.givens, solution, meter)?;
        let question_steps = 4 * (oracle.solution.len() + oracle.rules.len()) as u64;
        let mut deducer = Self {
            oracle,
            unknowns: BTreeMap::new(),
            counterexamples: Vec::new(),
            question_steps,
            probe_steps: MIN_PROBE_STEPS + 16 * question_steps,
        };
        for (variable, phrase) in phrases {
            let (own, handle) = (deducer.oracle.solution[variable], model.variables.handle(variable));
            if let Some(other) = deducer.oracle.domain(variable).values().find(|&value| value != own) {
                deducer
                    .unknowns
                    .insert(variable, Unknown { handle, phrase, counterexamples: Vec::new(), least: 1 });
                deducer.record(deducer.oracle.vary(variable, other, meter)?);
            }
        }
        Ok(deducer)
    }

    pub fn unknown(&self) -> usize {
        self.unknowns.len()
    }

    fn record(&mut self, counterexample: Counterexample) {
        for variable in &counterexample.differences {
            if let Some(unknown) = self.unknowns.get_mut(variable) {
                unknown.counterexamples.push(self.counterexamples.len());
            }
        }
        self.counterexamples.push(counterexample);
    }

    /// The rules that each counterexample for a variable breaks.
    fn objections(&self, variable: usize) -> impl Iterator<Item = &[u32]> {
        self.unknowns[&variable].counterexamples.iter().map(|&place| &self.counterexamples[place].broken[..])
    }

    /// Whether `rules` force a variable, unless that is too hard to tell.
    fn forces(&mut self, rules: &[u32], variable: usize, meter: &mut Meter) -> Result<Option<bool>, Stop> {
        if !self.objections(variable).all(|broken| broken.iter().any(|rule| rules.contains(rule))) {
            return Ok(Some(false));
        }
        Ok(match self.oracle.ask(rules, variable, self.probe_steps, meter)? {
            Reply::Forced => Some(true),
            Reply::Free(counterexample) => {
                self.record(counterexample);
                Some(false)
            }
            Reply::TooHard => None,
        })
    }

    /// The unknowns that are not known to differ between solutions.
    fn candidates(&self) -> Vec<usize> {
        self.unknowns
            .keys()
            .copied()
            .filter(|&variable| self.objections(variable).all(|broken| !broken.is_empty()))
            .collect()
    }

    /// The fewest rules that force anything, unless the `deadline` comes first.
    fn smallest(&mut self, deadline: u64, meter: &mut Meter) -> Result<Option<Deduction>, Stop> {
        let mut passed_over = Vec::new();
        for size in 1..=self.oracle.rules.len() {
            for variable in self.candidates() {
                while self.unknowns[&variable].least <= size && !passed_over.contains(&variable) {
                    let budget = deadline.saturating_sub(meter.steps());
                    let mut left = budget;
                    let rules = hitting_set(&Vec::from_iter(self.objections(variable)), size, &mut left);
                    meter.work(budget - left)?;
                    if left == 0 {
                        return Ok(None);
                    }
                    let Some(rules) = rules else {
                        self.unknowns.get_mut(&variable).expect("it is a candidate").least = size + 1;
                        break;
                    };
                    match self.forces(&rules, variable, meter)? {
                        Some(true) => {
                            let is_easiest =
                                passed_over.iter().all(|other| self.unknowns[other].least >= size);
                            return Ok(Some(Deduction { rules, variable, is_easiest }));
                        }
                        Some(false) => {}
                        None => passed_over.push(variable),
                    }
                }
            }
            if self.candidates().iter().all(|variable| passed_over.contains(variable)) {
                break;
            }
        }
        Ok(None)
    }

    /// Rules that force a variable, each added because it hits most counterexamples, unless `most` are not enough.
    fn gather(&mut self, variable: usize, most: usize, meter: &mut Meter) -> Result<Option<Vec<u32>>, Stop> {
        let mut rules = Vec::new();
        loop {
            match self.forces(&rules, variable, meter)? {
                Some(true) => return Ok(Some(rules)),
                Some(false) if rules.len() < most => {}
                _ => return Ok(None),
            }
            let mut votes = BTreeMap::<u32, f64>::new();
            for broken in
                self.objections(variable).filter(|broken| !broken.iter().any(|rule| rules.contains(rule)))
            {
                if broken.is_empty() {
                    return Ok(None);
                }
                broken.iter().for_each(|&rule| *votes.entry(rule).or_default() += 1.0 / broken.len() as f64);
            }
            rules.extend(votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(rule, _)| rule));
        }
    }

    /// Leaves out each rule that is soon shown to be needless, until the `deadline`.
    fn shrink(
        &mut self,
        mut rules: Vec<u32>,
        variable: usize,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<Deduction, Stop> {
        for position in (0..rules.len()).rev() {
            let rule = rules.remove(position);
            if meter.steps() > deadline || self.forces(&rules, variable, meter)? != Some(true) {
                rules.insert(position, rule);
            }
        }
        Ok(Deduction { rules, variable, is_easiest: false })
    }

    /// The fewest rules that a greedy search finds by the `deadline`.
    fn small(&mut self, deadline: u64, meter: &mut Meter) -> Result<Option<Deduction>, Stop> {
        let mut best = None::<Deduction>;
        // An easy variable is found out with few rules, so all get a short try before any gets a long one.
        for most in (0..).map(|round| FIRST_GATHERING << (2 * round)) {
            for variable in self.candidates() {
                if meter.steps() > deadline {
                    return Ok(best);
                }
                if let Some(rules) = self.gather(variable, most, meter)? {
                    let found = self.shrink(rules, variable, deadline + MIN_BUDGET / 4, meter)?;
                    best = best.into_iter().chain([found]).min_by_key(|deduction| deduction.rules.len());
                }
            }
            if best.is_some() || most >= self.oracle.rules.len() {
                break;
            }
        }
        Ok(best)
    }

    /// Asks of the whole model, whose search is the strongest, whether anything is forced at all.
    fn any(&mut self, solver: &Solver, meter: &mut Meter) -> Result<Option<Deduction>, Stop> {
        let mut candidates = self.candidates();
        while let Some(variable) = candidates.pop() {
            let solution = &self.oracle.solution;
            let Some(other) =
                solver.probe(&[Decision::new(variable, Atom::NotEqual, solution[variable])], meter)?
            else {
                let rules = (0..self.oracle.rules.len() as u32).collect();
                return self.shrink(rules, variable, meter.steps() + MIN_BUDGET / 4, meter).map(Some);
            };
            candidates.retain(|&candidate| other[candidate] == solution[candidate]);
        }
        Ok(None)
    }

    pub fn next(&mut self, solver: &Solver, meter: &mut Meter) -> Result<Option<Hint>, Stop> {
        let budget = MIN_BUDGET.max(QUESTIONS_PER_UNKNOWN * self.question_steps * self.unknowns.len() as u64);
        let smallest = self.smallest(meter.steps() + budget, meter)?;
        let is_small = smallest.is_some();
        let mut found = if is_small { smallest } else { self.small(meter.steps() + budget / 2, meter)? };
        if found.is_none() {
            found = self.any(solver, meter)?;
        }
        let Some(Deduction { mut rules, variable: first, is_easiest }) = found else { return Ok(None) };
        rules.sort_unstable();
        // Very many rules may force all the rest, which is better shown by the easy steps that follow.
        let mut forced = Vec::new();
        for variable in self.candidates() {
            if variable == first || is_small && self.forces(&rules, variable, meter)? == Some(true) {
                forced.push(variable);
            }
        }
        let rules = rules.into_iter().map(|rule| self.oracle.rules[rule as usize].name.clone()).collect();
        let mut hint = Hint { values: Vec::new(), deductions: Vec::new(), rules, is_easiest };
        for Unknown { handle, phrase, counterexamples, .. } in
            Vec::from_iter(forced.iter().filter_map(|variable| self.unknowns.remove(variable)))
        {
            hint.values.push((handle, self.oracle.solution[handle.index()]));
            hint.deductions.push(phrase);
            counterexamples.into_iter().for_each(|place| self.forget(place));
        }
        let facts =
            hint.values.iter().map(|&(variable, value)| Decision::new(variable.index(), Atom::Equal, value));
        self.oracle.accept(facts, meter)?;
        Ok(Some(hint))
    }

    fn forget(&mut self, place: usize) {
        let Counterexample { differences, .. } = std::mem::take(&mut self.counterexamples[place]);
        for variable in differences {
            if let Some(unknown) = self.unknowns.get_mut(&variable) {
                unknown.counterexamples.retain(|&other| other != place);
                unknown.least = 1;
            }
        }
    }
}
