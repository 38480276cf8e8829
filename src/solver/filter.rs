//! Passes over the solutions that an engine finds and the user does not want.

use std::collections::HashSet;

use super::Solver;
use super::compiled::Compiled;
use super::plan::Method;
use crate::domain::Domain;
use crate::model::Constraint;
use crate::run::{Advance, Decision, Meter, Question, Search, Stop};
use crate::search::Heuristics;

/// Keeps only the least solution of each symmetry class, or only the first with each projection.
pub(super) struct Filter {
    solver: Solver,
    search: Box<dyn Search>,
    /// What tells the least solutions, if the group is one of interchangeable values.
    precedences: Option<Vec<Constraint>>,
    /// The projected variables, and their values in each solution so far.
    seen: Option<(Vec<usize>, HashSet<Vec<i64>>)>,
}

/// Whether a search may find one solution of the projection several times, so that they must be remembered.
pub(super) fn may_repeat(compiled: &Compiled, method: Method, question: Question) -> bool {
    let Compiled { model, options, .. } = compiled;
    compiled.is_projected
        && matches!(question, Question::Any | Question::All | Question::Count)
        && (matches!(method, Method::Textbook(_) | Method::PlainLearning)
            || Heuristics::follows_phases(model, options.orders, question) && model.branches_on_hidden())
}

impl Filter {
    /// `search`, with a filter around it if it needs one.
    pub fn around(
        search: Box<dyn Search>,
        solver: &Solver,
        method: Method,
        question: Question,
    ) -> Box<dyn Search> {
        let Solver { compiled, givens, .. } = solver;
        let seen = may_repeat(compiled, method, question)
            .then(|| (compiled.model.projected().ones().collect(), HashSet::new()));
        if seen.is_none() && (compiled.group.is_none() || question == Question::Best) {
            return search;
        }
        Box::new(Self { solver: solver.clone(), search, precedences: compiled.precedences(givens), seen })
    }

    fn keeps_solution(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let values = self.search.solution();
        if let Some(precedences) = &self.precedences {
            return Ok(precedences.iter().all(|precedence| precedence.holds(&|variable| values[variable])));
        }
        let Solver { compiled, givens, .. } = &self.solver;
        if let Some(group) = &compiled.group {
            meter.work(group.elements().map_or(0, <[_]>::len) as u64)?;
            if !group.is_least(values, |image| compiled.accepts(givens, image)) {
                return Ok(false);
            }
        }
        let Some((projected, seen)) = &mut self.seen else { return Ok(true) };
        Ok(seen.insert(projected.iter().map(|&index| values[index]).collect()))
    }
}

impl Search for Filter {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.search.start(path, meter)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        loop {
            match self.search.advance(meter)? {
                Advance::Solution if !self.keeps_solution(meter)? => {}
                advance => return Ok(advance),
            }
        }
    }

    fn solution(&self) -> &[i64] {
        self.search.solution()
    }

    fn branches(&self) -> Option<Vec<Decision>> {
        self.search.branches()
    }

    fn fraction_done(&self) -> f64 {
        self.search.fraction_done()
    }

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }
}
