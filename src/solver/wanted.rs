//! Passes over the solutions that an engine finds and the user does not want.

use std::collections::HashSet;
use std::sync::Arc;

use super::Compiled;
use crate::domain::Domain;
use crate::run::{Decision, Meter, Search, Stop};

/// Keeps only the least solution of each symmetry class, or only the first with each projection.
pub(super) struct Wanted {
    compiled: Arc<Compiled>,
    search: Box<dyn Search>,
    givens: Vec<Decision>,
    /// The projected variables, and their values in each solution so far.
    seen: Option<(Vec<usize>, HashSet<Vec<i64>>)>,
    values: Vec<i64>,
}

impl Wanted {
    pub fn new(
        compiled: &Arc<Compiled>,
        search: Box<dyn Search>,
        givens: &[Decision],
        may_repeat: bool,
    ) -> Self {
        let seen = may_repeat.then(|| (compiled.model.shown().ones().collect(), HashSet::new()));
        Self { compiled: Arc::clone(compiled), search, givens: givens.to_vec(), seen, values: Vec::new() }
    }
}

impl Search for Wanted {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.search.start(path, meter)
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        let is_solution = |values: &[i64]| self.compiled.accepts(&self.givens, values);
        while let Some(values) = self.search.next(meter)? {
            let is_new = |(shown, seen): &mut (Vec<usize>, HashSet<Vec<i64>>)| {
                seen.insert(shown.iter().map(|&index| values[index]).collect())
            };
            if self.compiled.group.as_ref().is_none_or(|group| group.is_least(values, is_solution))
                && self.seen.as_mut().is_none_or(is_new)
            {
                values.clone_into(&mut self.values);
                return Ok(Some(&self.values));
            }
        }
        Ok(None)
    }

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }
}
