//! Branch and bound: each solution makes the rest of the general engine's tree beat it.

use super::General;
use crate::domain::{Domain, IntVar};
use crate::run::{Advance, Decision, Incumbent, Meter, Observer, Origin, Search, SharedClause, Stop};

pub(crate) struct BranchAndBound<O> {
    search: General<O>,
    objective: IntVar,
    maximise: bool,
    /// What propagation at the root says that no solution beats.
    bound: i64,
    reached: Option<i64>,
    /// By how much the search first tries to beat the last solution. It doubles with each success, so that an
    /// objective with a wide range is not walked one value at a time.
    stride: i64,
}

impl<O: Observer> BranchAndBound<O> {
    pub fn new(search: General<O>, objective: IntVar, maximise: bool) -> Self {
        let (min, max) = search.store().bounds(objective);
        let bound = if maximise { max } else { min };
        Self { search, objective, maximise, bound, reached: None, stride: 1 }
    }

    /// The decision that the objective beats `reached` by at least `margin`.
    fn beats(&self, reached: i64, margin: i64) -> Decision {
        if self.maximise {
            Decision::at_most(self.objective, reached.saturating_add(margin - 1)).opposite()
        } else {
            Decision::at_most(self.objective, reached.saturating_sub(margin))
        }
    }

    fn is_better(&self, value: i64) -> bool {
        self.reached.is_none_or(|reached| self.beats(reached, 1).allows(self.objective.unshift(value)))
    }

    fn tighten(&mut self) {
        let reached = self.search.store().min(self.objective);
        // The node may be from before another search's better solution came.
        if !self.is_better(reached) {
            return;
        }
        let gained = self.reached.replace(reached).map_or(0, |before| (before - reached).abs());
        self.stride = if gained >= self.stride { gained.saturating_mul(2) } else { (self.stride / 4).max(1) };
        self.search.impose(self.beats(reached, 1), Origin::Objective);
        let solution = self.search.solution().to_vec();
        self.search.follow(solution);
        if self.stride > 1 {
            self.search.suggest(self.beats(reached, self.stride));
        }
    }
}

impl<O: Observer> Search for BranchAndBound<O> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.search.start(path, meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        let advance = self.search.advance(meter)?;
        if advance == Advance::Solution {
            self.tighten();
        }
        Ok(advance)
    }

    fn solution(&self) -> &[i64] {
        self.search.solution()
    }

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }

    fn fraction_done(&self) -> f64 {
        self.search.fraction_done()
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }

    fn bound(&self) -> Option<i64> {
        Some(self.bound)
    }

    fn consult(&mut self, best: Option<&Incumbent>, _: &mut dyn Iterator<Item = &SharedClause>) {
        if let Some(best) = best.filter(|best| self.is_better(best.objective)) {
            self.reached = Some(best.objective);
            self.search.impose(self.beats(best.objective, 1), Origin::Objective);
            self.search.follow(best.values.to_vec());
        }
    }
}
