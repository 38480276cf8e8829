//! What is found out about a whole set of solutions beyond their number, and how that is put together from parts.

use rustc_hash::FxHashMap;

use super::Step;
use super::count::Factors;
use crate::compile::Components;
use crate::domain::Domain;
use crate::run::{Count, Meter, Question, Stop};
use crate::solver::Solver;
use crate::solver::plan::{Plan, TURN};

/// The most values that a tally or a list of candidates finds one by one, and the most bits of all a tally's counts.
pub(super) const MAX_VALUES: u64 = 1 << 24;
const MAX_TALLY_BITS: u64 = 1 << 33;
pub(super) const TOO_MANY_VALUES: Stop =
    Stop::Refused("the answer would list more than 16,777,216 values, or a gigabyte");
/// A fair draw is within reach if it is predicted to take at most this many steps, once the next have been spent on it.
const REACH: (u64, u64) = (128 * TURN, 12 * TURN);

/// Only the fields for the question are filled in. The lists have an entry for each variable, or for each draw.
#[derive(Default)]
pub(crate) struct Survey {
    pub count: Count,
    pub tallies: Vec<Vec<(i64, Count)>>,
    pub candidates: Vec<Domain>,
    pub draws: Vec<Box<[i64]>>,
}

impl Survey {
    pub(super) fn of_draws(draws: Vec<Box<[i64]>>) -> Self {
        Self { draws, ..Self::default() }
    }

    pub(super) fn of_tallies(count: Count, tallies: Vec<Vec<(i64, Count)>>, question: Question) -> Self {
        if question == Question::Tally {
            return Self { count, tallies, ..Self::default() };
        }
        let candidates =
            tallies.iter().map(|tally| tally.iter().map(|&(value, _)| value).collect()).collect();
        Self { candidates, ..Self::default() }
    }
}

/// How many of the solutions that have been met have each value.
#[derive(Default)]
pub(super) struct Tallies {
    /// A value is counted when it gives way to another, since one solution mostly shares its values with the next.
    latest: Vec<(i64, u64)>,
    counts: FxHashMap<(usize, i64), u64>,
    solutions: u64,
}

impl Tallies {
    pub fn add(&mut self, solution: &[i64]) -> Result<(), Stop> {
        self.latest.resize(solution.len(), (0, 0));
        for (variable, (&value, (latest, since))) in solution.iter().zip(&mut self.latest).enumerate() {
            if value != *latest {
                *self.counts.entry((variable, *latest)).or_default() += self.solutions - *since;
                *latest = value;
                *since = self.solutions;
            }
        }
        self.solutions += 1;
        if self.counts.len() as u64 > MAX_VALUES { Err(TOO_MANY_VALUES) } else { Ok(()) }
    }

    pub fn merged<'a>(all: impl Iterator<Item = &'a Self>, variables: usize) -> Vec<Vec<(i64, Count)>> {
        let mut tallies = vec![std::collections::BTreeMap::<i64, u128>::new(); variables];
        for Self { latest, counts, solutions } in all {
            let open = latest
                .iter()
                .enumerate()
                .map(|(variable, &(value, since))| ((variable, value), solutions - since));
            for ((variable, value), count) in counts.iter().map(|(&key, &count)| (key, count)).chain(open) {
                if count > 0 {
                    *tallies[variable].entry(value).or_default() += u128::from(count);
                }
            }
        }
        tallies
            .into_iter()
            .map(|tally| tally.into_iter().map(|(value, count)| (value, count.into())).collect())
            .collect()
    }
}

/// A rank below `count` for each of the solver's draws.
pub(super) fn draw_ranks(count: &Count, solver: &Solver) -> Vec<Count> {
    let mut random = fastrand::Rng::with_seed(solver.run.seed);
    (0..solver.run.draws).map(|_| count.random_below(&mut random)).collect()
}

impl Solver {
    /// A tally, the candidates or a sample; or `None` if there is no solution. Unless it `persists`, it gives up what is
    /// out of reach.
    pub(in crate::solver) fn survey(
        &self,
        question: Question,
        persists: bool,
        meter: &mut Meter,
    ) -> Result<Option<Survey>, Stop> {
        let plan = self.plan_for(question, meter)?;
        match &*plan {
            Plan::Rewritten { compiled, .. } => return self.on(compiled).survey(question, persists, meter),
            Plan::Product(components) => {
                return self.with_sorted_givens().survey_apart(components, question, persists, meter);
            }
            _ => {}
        }
        let mut execution = self.execute(&plan, question, meter)?;
        let before = meter.steps();
        let turn = if persists { u64::MAX } else { REACH.1 };
        while let Step::Paused = meter.with_turn(turn, |meter| execution.advance(meter))? {
            if (meter.steps() - before) as f64 + execution.remaining_steps().unwrap_or(f64::INFINITY)
                > REACH.0 as f64
            {
                return Err(Stop::GaveUp);
            }
        }
        if execution.found() == 0 { Ok(None) } else { execution.survey(meter).map(Some) }
    }

    fn survey_apart(
        &self,
        components: &Components,
        question: Question,
        persists: bool,
        meter: &mut Meter,
    ) -> Result<Option<Survey>, Stop> {
        if !self.may_have_solutions_beside_largest(components, meter)? {
            return Ok(None);
        }
        let mut random = fastrand::Rng::with_seed(self.run.seed);
        let mut engine = None;
        let mut parts = Vec::new();
        for (position, component) in components.constrained.iter().enumerate() {
            let part = self.component(components, position)?.with_run(|run| run.seed = random.u64(..));
            let Some(survey) = part.survey(question, persists, meter)? else { return Ok(None) };
            meter.engine = engine.get_or_insert(meter.engine);
            parts.push((&component.variables[..], survey));
        }
        let isolated = components.isolated.ones().map(|variable| (variable, self.values_left(variable)));
        let variables = self.model().variables.len();
        let mut whole = Survey::default();
        match question {
            Question::Sample => {
                whole.draws = vec![vec![0; variables].into(); self.run.draws];
                for (own, part) in parts {
                    for (draw, values) in whole.draws.iter_mut().zip(part.draws) {
                        own.iter().zip(values).for_each(|(&variable, value)| draw[variable] = value);
                    }
                }
                for (variable, values) in isolated {
                    whole
                        .draws
                        .iter_mut()
                        .for_each(|draw| draw[variable] = values.nth(random.u64(..values.size())));
                }
            }
            Question::Candidates => {
                whole.candidates = vec![Domain::default(); variables];
                let joined =
                    parts.into_iter().flat_map(|(own, part)| own.iter().copied().zip(part.candidates));
                joined.chain(isolated).for_each(|(variable, values)| whole.candidates[variable] = values);
            }
            _ => {
                let shown = Vec::from_iter(isolated.filter(|(variable, _)| components.projected[*variable]));
                whole = tally_apart(parts, &shown, variables)?;
            }
        }
        Ok(Some(whole))
    }
}

/// A value is in as many solutions of the whole as of its part, times the solutions of all the other parts.
fn tally_apart(
    parts: Vec<(&[usize], Survey)>,
    isolated: &[(usize, Domain)],
    variables: usize,
) -> Result<Survey, Stop> {
    let mut factors = Factors::default();
    factors.push(1.into())?;
    parts.iter().try_for_each(|(_, part)| factors.push(part.count.clone()))?;
    isolated.iter().try_for_each(|(_, values)| factors.push(u128::from(values.size()).into()))?;
    let count = factors.product();
    let joined = parts.iter().flat_map(|(_, part)| &part.tallies).map(|tally| tally.len() as u64);
    let values = joined.chain(isolated.iter().map(|(_, values)| values.size())).fold(0, u64::saturating_add);
    if values > MAX_VALUES || values * count.bits() > MAX_TALLY_BITS {
        return Err(TOO_MANY_VALUES);
    }
    let mut tallies = vec![Vec::new(); variables];
    for (own, part) in parts {
        let others = count.divided_by(&part.count);
        for (&variable, tally) in own.iter().zip(part.tallies) {
            tallies[variable] =
                tally.into_iter().map(|(value, count)| (value, count * others.clone())).collect();
        }
    }
    for (variable, values) in isolated {
        let each = count.divided_by(&u128::from(values.size()).into());
        tallies[*variable] = values.values().map(|value| (value, each.clone())).collect();
    }
    Ok(Survey { count, tallies, ..Survey::default() })
}
