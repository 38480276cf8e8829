//! Declared symmetries.

use std::fmt;
use std::sync::Arc;

use crate::domain::IntVar;

#[derive(Clone)]
pub(crate) struct Symmetry {
    pub variables: Arc<[IntVar]>,
    pub map: Arc<dyn Fn(usize, i64) -> (usize, i64) + Send + Sync>,
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Symmetry").field("variables", &self.variables).finish_non_exhaustive()
    }
}
