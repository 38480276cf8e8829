//! Questions about the whole set of solutions: how many, which values, and a fair sample.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::compiled::Compiled;
use super::execute::Survey;
use super::{Solutions, Solver};
use crate::compile::MAX_LISTED_GROUP;
use crate::domain::{Domain, IntVar};
use crate::model::{Solution, Tally};
use crate::run::{Count, Meter, Outcome, Question, Stats, Stop};

/// Up to this many solutions are found one by one rather than counted.
const MAX_LISTED: usize = 1000;
/// The most values in all the draws of a sample.
const MAX_DRAWN_VALUES: usize = 1 << 27;

impl Solver {
    /// The number of solutions, whatever the objective. After a stop, the value is a lower bound.
    pub fn count(&self) -> Outcome<Count> {
        self.count_until(None)
    }

    /// The number of solutions, or `limit` if there are as many.
    pub fn count_up_to(&self, limit: usize) -> Outcome<Count> {
        if limit <= MAX_LISTED && !self.compiled.options.forces_diagram {
            let mut solutions =
                Solutions::new(self, if limit > 1 { Question::Unique } else { Question::One });
            let found = solutions.by_ref().take(limit).count();
            return solutions.outcome().map(|()| Count::from(found as u128));
        }
        // A part may be divided by the size of a group.
        let enough =
            limit as u128 * if self.compiled.group.is_some() { MAX_LISTED_GROUP as u128 + 1 } else { 1 };
        let mut outcome = self.count_until(Some(enough));
        if outcome.value >= limit as u128 {
            outcome.value = Count::from(limit as u128);
            outcome.stats.solutions = outcome.value.clone();
            outcome.stopped = None;
        }
        outcome
    }

    /// Each part of the count may end once it has reached `enough`.
    fn count_until(&self, enough: Option<u128>) -> Outcome<Count> {
        let mut meter = self.meter(Question::Count);
        self.log_plan(Question::Count, &mut meter);
        let (value, stopped) =
            self.count_by(&mut |part, plan, meter| part.count_whole(plan, enough, meter), &mut meter);
        Outcome { stats: meter.stats(value.clone()), value, stopped }
    }

    /// How many solutions have each value. After a stop it is empty.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let dice = model.int_vars("die", 3, 1..=6);
    /// model.require(ferz::sum(&dice).eq(16));
    /// let tally = model.solver()?.tally().finished()?;
    /// assert_eq!(tally.of(dice[0]), [(4, 1.into()), (5, 2.into()), (6, 3.into())]);
    /// assert_eq!(tally.share(dice[0], 6), 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tally(&self) -> Outcome<Tally> {
        self.surveyed(Question::Tally).map(|survey| {
            let Survey { count, tallies, .. } = survey.unwrap_or_default();
            Tally::new(self.model(), count, tallies)
        })
    }

    /// The values that each variable has in some solution; or `None` if there is no solution, and after a stop. It leaves
    /// out the variables that a [projection](crate::Model::project) does.
    pub fn candidates(&self) -> Outcome<Option<Vec<(IntVar, Domain)>>> {
        let model = self.model();
        let shown = |mut survey: Survey| {
            let entry =
                |index| (model.variables.handle(index), std::mem::take(&mut survey.candidates[index]));
            model.projected().ones().map(entry).collect()
        };
        self.surveyed(Question::Candidates).map(|survey| survey.map(shown))
    }

    /// Independent draws, in each of which every solution is exactly as likely. Equal seeds give equal samples. It is
    /// empty if there is no solution, and after a stop. It may take as long as a count.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let coins = model.bool_vars("heads", 100);
    /// model.require(ferz::sum(&coins).eq(50));
    /// let sample = model.solver()?.sample(10, 7).finished()?;
    /// assert!(sample.len() == 10 && sample[0] != sample[1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample(&self, draws: usize, seed: u64) -> Outcome<Vec<Solution>> {
        let refusal = Stop::Refused("a sample has at most 134,217,728 values in all its draws");
        let is_too_large = draws.saturating_mul(self.model().variables.len().max(8)) > MAX_DRAWN_VALUES;
        if draws == 0 || is_too_large {
            let stats = self.meter(Question::Sample).stats(0);
            return Outcome { value: Vec::new(), stopped: is_too_large.then_some(refusal), stats };
        }
        let outcome = self.drawing(draws, seed).surveyed(Question::Sample);
        outcome.map(|survey| {
            survey.into_iter().flat_map(|survey| survey.draws).map(|values| self.solution(values)).collect()
        })
    }

    /// A solution picked by `seed`: an optimal one, if there is an objective.
    ///
    /// The draw is fair if a [sample](Self::sample) takes no more than about a second. Otherwise it is a search with
    /// random values, in which any solution can come up, though not all are equally likely.
    pub fn random(&self, seed: u64) -> Outcome<Option<Solution>> {
        if self.model().has_objective() {
            let best = self.best();
            let (Some(solution), None) = (&best.value, best.stopped) else { return best };
            let mut drawn = self.as_good_as(solution).after(&best.stats).random(seed);
            drawn.value = drawn.value.or(best.value);
            return drawn.after(&best.stats);
        }
        let solver = self.drawing(1, seed);
        let mut meter = solver.meter(Question::Random);
        let is_unfair = &self.compiled.built.is_sample_out_of_reach;
        if !(self.givens.is_empty() && is_unfair.load(Relaxed)) && self.check(Question::Sample).is_ok() {
            solver.log_plan(Question::Sample, &mut meter);
            match solver.survey(Question::Sample, self.compiled.options.forces_diagram, &mut meter) {
                Err(Stop::GaveUp | Stop::TooLarge) => _ = is_unfair.fetch_or(self.givens.is_empty(), Relaxed),
                fair => {
                    return concluded(fair, &meter).map(|survey| Some(self.solution(survey?.draws.pop()?)));
                }
            }
        }
        let mut solutions = Solutions::with_meter(&solver, Question::Random, meter);
        let found = solutions.next();
        solutions.outcome().map(|()| found)
    }

    /// A solver for the optimal solutions alone, under the time that is left. After a stop it is for those that tie with
    /// the best so far.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let dice = model.int_vars("die", 2, 1..=6);
    /// model.maximise(ferz::abs(dice[0] - dice[1]));
    /// assert_eq!(model.solver()?.optimal().finished()?.count().value, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal(&self) -> Outcome<Self> {
        if !self.model().has_objective() {
            return Outcome { value: self.clone(), stopped: None, stats: Stats::default() };
        }
        let Outcome { value, stopped, stats } = self.best();
        Outcome {
            value: value.map_or_else(|| self.clone(), |best| self.as_good_as(&best).after(&stats)),
            stopped,
            stats,
        }
    }

    pub(super) fn as_good_as(&self, best: &Solution) -> Self {
        let compiled = Compiled::new(self.model().as_good_as(best), self.compiled.options);
        self.on(&Arc::new(compiled.expect("a further rule takes a model past no limit")))
    }

    /// For the next part of one question, under the time that is left.
    pub(crate) fn after(&self, spent: &Stats) -> Self {
        self.with_run(|run| run.limits.time = run.limits.time.map(|limit| limit.saturating_sub(spent.time)))
    }

    fn drawing(&self, draws: usize, seed: u64) -> Self {
        self.with_run(|run| {
            run.draws = draws;
            run.seed = seed;
        })
    }

    pub(super) fn solution(&self, values: Box<[i64]>) -> Solution {
        debug_assert!(self.compiled.accepts(&self.givens, &values), "{values:?} is no solution");
        Solution::new(&self.model().variables, values)
    }

    fn surveyed(&self, question: Question) -> Outcome<Option<Survey>> {
        let mut meter = self.meter(question);
        self.log_plan(question, &mut meter);
        let survey = self.survey(question, true, &mut meter);
        concluded(survey, &meter)
    }
}

fn concluded(survey: Result<Option<Survey>, Stop>, meter: &Meter) -> Outcome<Option<Survey>> {
    let stopped = survey.as_ref().err().copied();
    let value = survey.ok().flatten();
    let solutions = value.as_ref().map(|survey| survey.count.clone() + survey.draws.len() as u128);
    Outcome { value, stopped, stats: meter.stats(solutions.unwrap_or_default()) }
}
