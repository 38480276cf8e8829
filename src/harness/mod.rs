//! Tests a constraint's propagators against brute force, with its `check` as the judge.
//!
//! Each case draws small random domains, and wanders through them with random decisions and backtracks. At every
//! step no solution may be lost, no violation accepted, the claimed consistency must hold, and backtracking must
//! restore the domains. The learning search's explanations must have held, and must imply what they explain. The
//! decision diagram must find the same solutions from the constraint's states, in random orders of the variables.

mod case;
#[cfg(test)]
mod tests;

use std::fmt;

pub use case::Case;

use crate::compile::{Posted, post};
use crate::domain::{Domain, IntVar};
use crate::learning::audit;
use crate::model::{Constraint, Model};
use crate::propagation::Space;
use crate::run::{Atom, Decision, Meter};

const STEPS: usize = 30;
/// Bounds consistency is not checked of domains whose ranges hold more tuples than this.
const MAX_RELAXED_TUPLES: u64 = 20_000;

/// What a propagator claims of the domains at its fixpoint. Claims are not checked where a variable occurs twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consistency {
    /// Only that it is right.
    None,
    /// Once a single variable is open, each of its values is a solution.
    Forward,
    /// Each variable's smallest and largest value is in a solution, if holes in the other domains are ignored.
    Bounds,
    /// Every value is in a solution.
    Domain,
}

/// What the harness found wrong, with the seed and the domains.
#[derive(Clone)]
pub struct Fault(String);

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

// `unwrap` and `?` in a test print this form, so it is the readable one.
impl fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Fault {}

/// Tests `cases` constraints made by `draw`, with the seeds from 0. Keep each to a few thousand assignments.
///
/// ```
/// use ferz::harness::{Consistency, test};
///
/// test(50, Consistency::Domain, |case| case.var(0..=5).lt(case.var(0..=5)))?;
/// # Ok::<(), ferz::harness::Fault>(())
/// ```
pub fn test(cases: u64, claim: Consistency, draw: impl Fn(&mut Case) -> Constraint) -> Result<(), Fault> {
    (0..cases).try_for_each(|seed| {
        let mut case = Case::new(seed);
        let constraint = draw(&mut case);
        let claim = if case.aliased { Consistency::None } else { claim };
        case.model.require(constraint.clone());
        let mut trial =
            Trial { model: case.model, constraint, claim, random: case.random, domains: Vec::new() };
        trial.run().map_err(|fault| {
            let domains =
                trial.domains.iter().enumerate().map(|(index, domain)| format!("x{index} in {domain}"));
            let domains = domains.collect::<Vec<_>>().join(", ");
            let constraint = &trial.constraint;
            Fault(format!("seed {seed}: {fault}\n  domains before propagation: {domains}\n  {constraint:?}"))
        })
    })
}

struct Trial {
    model: Model,
    constraint: Constraint,
    claim: Consistency,
    random: fastrand::Rng,
    /// The domains before the propagation that is being judged.
    domains: Vec<Domain>,
}

impl Trial {
    fn run(&mut self) -> Result<(), String> {
        self.model.validate().map_err(|error| error.to_string())?;
        self.domains = self.model.variables.domains().cloned().collect();
        let solutions = self.solutions_in(&self.domains);
        self.wander(solutions.clone())?;
        self.domains = self.model.variables.domains().cloned().collect();
        audit(&self.model, &solutions, &mut self.random)?;
        crate::diagram::audit(&self.model, &solutions, &mut self.random)
    }

    fn wander(&mut self, mut solutions: Vec<Vec<i64>>) -> Result<(), String> {
        let Some(Posted { mut space, .. }) = post(&self.model, 0..1, false, false) else {
            return self.judge(None, &solutions);
        };
        if !self.propagate(&mut space, &solutions)? {
            return Ok(());
        }
        let mut saved = vec![(space.mark(), self.read(&space), solutions.clone())];
        for _ in 0..STEPS {
            self.domains = self.read(&space);
            let mut alive = self.domains.iter().any(|domain| domain.size() > 1);
            for _ in 0..self.random.usize(1..=2) {
                let Some(decision) = self.draw_decision() else { break };
                space.store.decide(decision).map_err(|_| "the store refused a value that it held")?;
                self.domains = self.read(&space);
                solutions.retain(|solution| decision.allows(solution[decision.index()]));
            }
            alive = alive && self.propagate(&mut space, &solutions)?;
            if alive && self.random.u8(..5) > 0 {
                saved.push((space.mark(), self.read(&space), solutions.clone()));
                continue;
            }
            saved.truncate(self.random.usize(1..=saved.len()));
            let (mark, domains, earlier) = &saved[saved.len() - 1];
            space.restore(*mark);
            solutions.clone_from(earlier);
            if self.read(&space) != *domains {
                return Err("backtracking did not restore the domains".into());
            }
        }
        Ok(())
    }

    fn read(&self, space: &Space) -> Vec<Domain> {
        (0..self.model.variables.len()).map(|index| space.store.domain(IntVar::at(index))).collect()
    }

    /// A decision that removes some of an open variable's values, but not all.
    fn draw_decision(&mut self) -> Option<Decision> {
        let open: Vec<_> = self.domains.iter().enumerate().filter(|(_, domain)| domain.size() > 1).collect();
        let (variable, domain) = self.random.choice(open)?;
        let values: Vec<i64> = domain.values().collect();
        let decision = match self.random.bool() {
            true => Decision::new(variable, Atom::Equal, *self.random.choice(&values)?),
            false => Decision::new(variable, Atom::AtMost, *self.random.choice(&values[..values.len() - 1])?),
        };
        Some(if self.random.bool() { decision } else { decision.opposite() })
    }

    /// Propagates, judges the result, and tells whether there was no conflict.
    fn propagate(&self, space: &mut Space, solutions: &[Vec<i64>]) -> Result<bool, String> {
        let alive = space.propagate(&mut Meter::default()).is_ok();
        self.judge(alive.then(|| self.read(space)).as_deref(), solutions).map(|()| alive)
    }

    fn judge(&self, after: Option<&[Domain]>, solutions: &[Vec<i64>]) -> Result<(), String> {
        let keeps = |solution: &[i64]| {
            after.is_some_and(|after| {
                after.iter().zip(solution).all(|(domain, &value)| domain.contains(value))
            })
        };
        if let Some(lost) = solutions.iter().find(|solution| !keeps(solution)) {
            return Err(format!("the solution {lost:?} was lost"));
        }
        let Some(after) = after else { return Ok(()) };
        let open = after.iter().filter(|domain| domain.size() > 1).count();
        if open == 0 && solutions.is_empty() {
            return Err("an assignment that breaks the constraint was accepted".into());
        }
        let ranges: Vec<Domain> = after.iter().map(|domain| Domain::from_ranges(domain.bounds())).collect();
        let relaxed_tuples = ranges.iter().fold(1, |tuples: u64, range| tuples.saturating_mul(range.size()));
        let (needed, supports): (Vec<Domain>, _) = match self.claim {
            Consistency::Domain => (after.to_vec(), solutions),
            Consistency::Forward if open == 1 => (after.to_vec(), solutions),
            Consistency::Bounds if relaxed_tuples <= MAX_RELAXED_TUPLES => {
                let ends = after.iter().filter_map(Domain::bounds).map(|(min, max)| Domain::from([min, max]));
                (ends.collect(), &self.solutions_in(&ranges)[..])
            }
            _ => return Ok(()),
        };
        for (index, values) in needed.iter().enumerate() {
            let is_unsupported = |&value: &i64| supports.iter().all(|support| support[index] != value);
            if let Some(value) = values.values().find(is_unsupported) {
                let claim = self.claim;
                return Err(format!(
                    "x{index} = {value} is left with no support, against {claim:?} consistency"
                ));
            }
        }
        Ok(())
    }

    fn solutions_in(&self, domains: &[Domain]) -> Vec<Vec<i64>> {
        let lists: Vec<Vec<i64>> = domains.iter().map(|domain| domain.values().collect()).collect();
        let mut tuple = vec![0; lists.len()];
        let solution = |mut number: usize| {
            for (value, list) in tuple.iter_mut().zip(&lists) {
                *value = list[number % list.len()];
                number /= list.len();
            }
            self.constraint.holds(&|index| tuple[index]).then(|| tuple.clone())
        };
        (0..lists.iter().map(Vec::len).product()).filter_map(solution).collect()
    }
}
