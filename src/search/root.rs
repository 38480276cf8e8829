//! Searches that never leave the root.

use crate::domain::Domain;
use crate::run::{Advance, Decision, Meter, Search, Stop};

/// The search of a model that is known to have no solution.
pub(crate) struct Refuted;

impl Search for Refuted {
    fn start(&mut self, _: &[Decision], _: &mut Meter) -> Result<bool, Stop> {
        Ok(false)
    }

    fn advance(&mut self, _: &mut Meter) -> Result<Advance, Stop> {
        Ok(Advance::Exhausted)
    }

    fn solution(&self) -> &[i64] {
        &[]
    }

    fn domain(&self, _: usize) -> Domain {
        Domain::default()
    }
}

/// Refutes what the start of another search refutes, and then gives up.
pub(crate) struct RootOnly {
    pub search: Box<dyn Search>,
    /// The removals of a longer path would not fit in memory.
    pub max_decisions: usize,
}

impl Search for RootOnly {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        self.search.start(&path[..path.len().min(self.max_decisions)], meter)
    }

    fn advance(&mut self, _: &mut Meter) -> Result<Advance, Stop> {
        Err(Stop::GaveUp)
    }

    fn solution(&self) -> &[i64] {
        &[]
    }

    fn domain(&self, variable: usize) -> Domain {
        self.search.domain(variable)
    }
}
