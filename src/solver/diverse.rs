//! A few solutions that differ from each other as much as possible (Hebrard, Hnich, O'Sullivan and Walsh, 2005).
//!
//! The distance between two solutions is the number of variables in which they differ. Of two sets, the better has
//! the greater least distance. Solutions are gathered in a pool, by listing and by searches for the one that is
//! furthest from those chosen, and the best set in the pool is picked.

use indexmap::IndexMap;

use super::Solver;
use super::plan::TURN;
use crate::model::{Expr, Model, Solution, min, sum};
use crate::run::{Advance, Meter, Outcome, Question, Stop};

/// The listing goes on to this many solutions, unless that takes more steps than the next.
const MAX_LISTED: usize = 1000;
const LISTING_STEPS: u64 = 8 * TURN;
/// The steps of one search for a distant solution, and the most solutions that are searched for.
const SEARCH_STEPS: u64 = 12 * TURN;
const MAX_SEARCHED: usize = 32;
/// The steps of picking the best set, after which it is the best found.
const PICKING_STEPS: u64 = 16 * TURN;
/// The most values in all the solutions that can be asked for.
const MAX_VALUES: usize = 1 << 24;

struct Pool {
    /// The model, without its own objective and order of search.
    model: Model,
    projected: Vec<usize>,
    /// Each solution by its projection.
    solutions: IndexMap<Box<[i64]>, Box<[i64]>, rustc_hash::FxBuildHasher>,
    /// The places of the best set so far.
    chosen: Vec<usize>,
}

impl Pool {
    fn add(&mut self, values: &[i64]) {
        let projection = self.projected.iter().map(|&variable| values[variable]).collect();
        self.solutions.entry(projection).or_insert_with(|| values.into());
    }

    fn projection(&self, place: usize) -> &[i64] {
        self.solutions.get_index(place).expect("it is in the pool").0
    }

    fn distance(&self, first: usize, second: usize) -> usize {
        self.projection(first).iter().zip(self.projection(second)).filter(|(a, b)| a != b).count()
    }

    /// The least distance from one solution to some others, and the total.
    fn remoteness(&self, place: usize, others: &[usize]) -> (usize, usize) {
        let distances = others.iter().map(|&other| self.distance(place, other));
        distances.fold((usize::MAX, 0), |(least, total), distance| (least.min(distance), total + distance))
    }

    /// The steps that it takes to work out one distance.
    fn price(&self) -> u64 {
        1 + self.projected.len() as u64 / 64
    }

    /// Adds the solutions of a search, until it has `wanted` and has then run out of `steps`. It tells whether the
    /// search has ended.
    fn gather(
        &mut self,
        solver: &Solver,
        question: Question,
        (wanted, steps): (usize, u64),
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let mut search = solver.unfiltered(solver.compiled.leaf(question)?, meter)?;
        search.start(&solver.givens, meter)?;
        let end = meter.steps() + steps;
        while question == Question::Best || self.solutions.len() <= MAX_LISTED.max(wanted) {
            let left =
                if self.solutions.len() < wanted { u64::MAX } else { end.saturating_sub(meter.steps()) };
            match meter.with_own_turn(left, |meter| search.advance(meter))? {
                Advance::Solution => self.add(search.solution()),
                advance => return Ok(advance == Advance::Exhausted),
            }
            meter.work(8 * self.price())?;
            if meter.steps() >= end && self.solutions.len() >= wanted {
                break;
            }
        }
        Ok(false)
    }

    /// Searches for the solution that is furthest from `others`, and gives the furthest in the pool.
    fn furthest(
        &mut self,
        others: &[usize],
        solver: &Solver,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let (mut model, variables) = (self.model.clone(), &self.model.variables);
        let distance = |&other: &usize| {
            sum(self
                .projected
                .iter()
                .zip(self.projection(other))
                .map(|(&at, &value)| variables.handle(at).ne(value)))
        };
        let distances: Vec<Expr> = others.iter().map(distance).collect();
        model.maximise(min(distances.clone()) * (others.len() * self.projected.len()) + sum(distances));
        let nearest = self.furthest_known(others, meter)?;
        model.start = self.solutions[nearest]
            .iter()
            .enumerate()
            .map(|(at, &value)| (variables.handle(at), value))
            .collect();
        self.gather(&solver.of_derived(model)?, Question::Best, (0, steps), meter)?;
        self.furthest_known(others, meter)
    }

    fn furthest_known(&self, others: &[usize], meter: &mut Meter) -> Result<usize, Stop> {
        meter.work(self.price() * (others.len() * self.solutions.len()) as u64)?;
        let places = (0..self.solutions.len()).rev();
        Ok(places.max_by_key(|&place| self.remoteness(place, others)).expect("the pool is not empty"))
    }

    /// Fills the set from the pool, each time with the solution that is furthest from it.
    fn fill(&mut self, size: usize, meter: &mut Meter) -> Result<(), Stop> {
        let mut gaps =
            Vec::from_iter((0..self.solutions.len()).map(|place| self.remoteness(place, &self.chosen).0));
        while self.chosen.len() < size.min(gaps.len()) {
            meter.work(self.price() * gaps.len() as u64)?;
            let next = (0..gaps.len()).rev().max_by_key(|&place| gaps[place]).expect("the pool is not empty");
            gaps.iter_mut().enumerate().for_each(|(place, gap)| *gap = self.distance(place, next).min(*gap));
            self.chosen.push(next);
        }
        Ok(())
    }

    /// Looks for a set as large whose members are all further apart than the chosen ones, by backtracking.
    fn spread(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let chosen = &self.chosen;
        meter.work(self.price() * (chosen.len() * chosen.len()) as u64 / 2)?;
        let gaps = (1..chosen.len()).map(|place| self.remoteness(chosen[place], &chosen[..place]).0);
        let Some(gap) = gaps.min() else { return Ok(false) };
        // The members so far, and for each count of them the solutions that could come next.
        let (mut set, mut open) = (Vec::new(), vec![Vec::from_iter((0..self.solutions.len()).rev())]);
        while let Some(candidates) = open.last_mut().filter(|_| set.len() < chosen.len()) {
            let Some(next) = candidates.pop().filter(|_| set.len() + 1 + candidates.len() >= chosen.len())
            else {
                (_, _) = (open.pop(), set.pop());
                continue;
            };
            meter.work(self.price() * candidates.len() as u64)?;
            let apart =
                candidates.iter().copied().filter(|&other| self.distance(next, other) > gap).collect();
            set.push(next);
            open.push(apart);
        }
        let is_better = !open.is_empty();
        if is_better {
            self.chosen = set;
        }
        Ok(is_better)
    }

    fn choose(&mut self, size: usize, solver: &Solver, meter: &mut Meter) -> Result<(), Stop> {
        let before = meter.steps();
        let is_whole = self.gather(
            &solver.of_derived(self.model.clone())?,
            Question::Any,
            (size, LISTING_STEPS),
            meter,
        )?;
        if !is_whole && size > 1 {
            // A search needs at least about as long as a solution has taken.
            let steps = SEARCH_STEPS.max(4 * (meter.steps() - before) / self.solutions.len() as u64);
            self.chosen.push(0);
            while self.chosen.len() < size.min(MAX_SEARCHED) {
                let next = self.furthest(&self.chosen.clone(), solver, steps, meter)?;
                self.chosen.push(next);
            }
            // The early ones were chosen without the later in mind.
            for _ in 0..self.chosen.len().div_ceil(2) {
                let others = self.chosen[1..].to_vec();
                let next = self.furthest(&others, solver, steps, meter)?;
                self.chosen = others;
                self.chosen.push(next);
            }
        }
        self.fill(size, meter)?;
        let spread = meter.with_budget(PICKING_STEPS, |meter| {
            while self.spread(meter)? {}
            Ok(())
        });
        spread.or_else(|stop| if stop == Stop::GaveUp { Ok(()) } else { Err(stop) })
    }
}

impl Solver {
    /// Up to `count` solutions that differ from each other in as many variables as possible: optimal ones, if there
    /// is an objective. After a stop there may be fewer, and they may be closer.
    ///
    /// What counts is the two that differ least. That is the best possible if the solutions are few, and otherwise
    /// the best that searches of a fixed length find.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let seats = model.int_vars("seat", 4, 1..=4);
    /// model.require(ferz::all_different(&seats));
    /// let plans = model.solver()?.diverse(4).finished()?;
    /// // Nobody has the same seat twice.
    /// assert!(seats.iter().all(|&seat| plans.iter().map(|plan| plan.value(seat)).sum::<i64>() == 10));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diverse(&self, count: usize) -> Outcome<Vec<Solution>> {
        if self.model().has_objective() && count > 0 {
            let best = self.best();
            let (Some(solution), None) = (&best.value, best.stopped) else { return best.map(Vec::from_iter) };
            return self.as_good_as(solution).after(&best.stats).diverse(count).after(&best.stats);
        }
        let model = Model { phases: Vec::new(), ..self.model().clone() };
        let projected = model.projected().ones().collect();
        let pool = Pool { model, projected, solutions: IndexMap::default(), chosen: Vec::new() };
        let most = (MAX_VALUES / self.model().variables.len().max(8)).max(2);
        let mut outcome = self.inquire(pool, |pool, meter| {
            if count > 0 {
                pool.choose(count.min(most), self, meter)?;
            }
            let refusal = Stop::Refused("diverse solutions have at most 16,777,216 values in all");
            if count > most && pool.solutions.len() > most { Err(refusal) } else { Ok(()) }
        });
        let Pool { solutions, chosen, .. } = &mut outcome.value;
        // After a stop, any others make up the number.
        let rest = Vec::from_iter(
            (0..solutions.len()).filter(|place| chosen.len() < count && !chosen.contains(place)).take(count),
        );
        chosen.extend(rest.into_iter().take(count - chosen.len()));
        outcome.stats.solutions = (chosen.len() as u128).into();
        outcome.map(|pool| {
            pool.chosen.iter().map(|&place| self.solution(pool.solutions[place].clone())).collect()
        })
    }
}
