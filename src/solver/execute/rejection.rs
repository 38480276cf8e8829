//! Samples by rejection, which suits a model of which many assignments are solutions.
//!
//! Each variable in turn draws one of a fixed number of tickets. If propagation has left it fewer values than that, the
//! spare tickets end the trial, as a conflict does. So every solution has the same chance: one over the product of those
//! numbers. The members of an all-different need ever fewer tickets, so a permutation wastes none.

use super::survey::Survey;
use super::{Execution, Step};
use crate::domain::Domain;
use crate::run::{Count, Meter, Question, Search, Stop};
use crate::solver::Solver;
use crate::solver::plan::Method;

pub(super) struct Rejection {
    solver: Solver,
    /// With each variable's tickets, from its first turn on.
    search: Option<(Box<dyn Search>, Vec<u64>)>,
    /// The trials of a race have a seed of their own, so that who wins does not depend on the user's.
    random: fastrand::Rng,
    accepted: usize,
}

impl Rejection {
    pub fn new(solver: &Solver) -> Self {
        Self { solver: solver.clone(), search: None, random: fastrand::Rng::with_seed(0), accepted: 0 }
    }

    fn tickets(&self, search: &dyn Search) -> Vec<u64> {
        let model = self.solver.model();
        let mut tickets =
            Vec::from_iter((0..model.variables.len()).map(|variable| search.domain(variable).size()));
        for views in model.constraints.iter().filter_map(|constraint| constraint.as_distinct_views()) {
            let mut views = Vec::from_iter(views.iter());
            views.sort_by_key(|view| view.id);
            let shifted = |view: &crate::IntVar| {
                Vec::from_iter(
                    search
                        .domain(view.index())
                        .ranges()
                        .iter()
                        .map(|&(low, high)| (low + view.offset, high + view.offset)),
                )
            };
            let values = Domain::from_ranges(views.iter().flat_map(shifted)).size();
            for view in &views {
                let earlier = views.partition_point(|other| other.id < view.id) as u64;
                tickets[view.index()] = tickets[view.index()].min(values.saturating_sub(earlier)).max(1);
            }
        }
        tickets
    }

    fn trial(&mut self, meter: &mut Meter) -> Result<Option<Box<[i64]>>, Stop> {
        let (search, tickets) = self.search.as_mut().expect("it has had a turn");
        search.start(&self.solver.givens, meter)?;
        let mut values = Vec::new();
        for (variable, &tickets) in tickets.iter().enumerate() {
            meter.add_nodes(1)?;
            meter.work(2)?;
            let left = search.domain(variable);
            if left.size() > tickets {
                return Err(Stop::GaveUp);
            }
            let ticket = self.random.u64(..tickets);
            if ticket >= left.size()
                || (left.size() > 1 && !search.assign_by_hand(variable, left.nth(ticket), meter)?)
            {
                meter.failures += 1;
                return Ok(None);
            }
            values.push(left.nth(ticket));
        }
        Ok(self.solver.model().accepts(&values).then(|| values.into()))
    }
}

impl Execution for Rejection {
    fn advance(&mut self, meter: &mut Meter) -> Result<Step, Stop> {
        if self.search.is_none() {
            let mut search = self.solver.engine(Method::General, Question::Count, 0, (), meter)?;
            if !search.start(&self.solver.givens, meter)? {
                return Ok(Step::Finished);
            }
            let tickets = self.tickets(&*search);
            self.search = Some((search, tickets));
        }
        while self.accepted < self.solver.run.draws {
            if meter.is_turn_over() {
                return Ok(Step::Paused);
            }
            self.accepted += usize::from(self.trial(meter)?.is_some());
        }
        Ok(Step::Finished)
    }

    fn found(&self) -> Count {
        u128::from(self.accepted > 0).into()
    }

    fn fraction_done(&self) -> f64 {
        self.accepted as f64 / self.solver.run.draws as f64
    }

    fn survey(&mut self, meter: &mut Meter) -> Result<Survey, Stop> {
        self.random.seed(self.solver.run.seed);
        let mut draws = Vec::new();
        while draws.len() < self.solver.run.draws {
            draws.extend(self.trial(meter)?);
        }
        Ok(Survey::of_draws(draws))
    }
}
