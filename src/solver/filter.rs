//! Passes over the solutions that an engine finds and the user does not want.

use std::collections::HashSet;
use std::sync::Arc;

use super::compiled::Compiled;
use crate::domain::Domain;
use crate::model::Constraint;
use crate::run::{Advance, Decision, Meter, Search, Stop};

/// Keeps only the least solution of each symmetry class, or only the first with each projection.
pub(super) struct Filter {
    compiled: Arc<Compiled>,
    search: Box<dyn Search>,
    givens: Vec<Decision>,
    /// What tells the least solutions, if the group is one of interchangeable values.
    precedences: Option<Vec<Constraint>>,
    /// The projected variables, and their values in each solution so far.
    seen: Option<(Vec<usize>, HashSet<Vec<i64>>)>,
}

impl Filter {
    pub fn new(
        compiled: &Arc<Compiled>,
        search: Box<dyn Search>,
        givens: &[Decision],
        may_repeat: bool,
    ) -> Self {
        let seen = may_repeat.then(|| (compiled.model.projected().ones().collect(), HashSet::new()));
        Self {
            compiled: Arc::clone(compiled),
            search,
            givens: givens.to_vec(),
            precedences: compiled.precedences(givens),
            seen,
        }
    }

    fn keeps_solution(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let values = self.search.solution();
        if let Some(precedences) = &self.precedences {
            return Ok(precedences.iter().all(|precedence| precedence.holds(&|variable| values[variable])));
        }
        if let Some(group) = &self.compiled.group {
            meter.work(group.elements().len() as u64)?;
            if !group.is_least(values, |image| self.compiled.accepts(&self.givens, image)) {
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

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }
}
