//! Declared symmetries.

use std::fmt;
use std::sync::Arc;

use super::{Expr, Terms, Views};
use crate::domain::IntVar;

type Map = Arc<dyn Fn(usize, i64) -> (usize, i64) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Symmetry {
    variables: Terms,
    pub map: Map,
}

impl Symmetry {
    pub fn new(variables: &[IntVar], map: Map) -> Self {
        Self { variables: variables.iter().map(Expr::from).collect(), map }
    }

    pub fn variables(&self) -> Views<'_> {
        self.variables.as_views().expect("they were given as views")
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Symmetry").field("variables", &self.variables).finish_non_exhaustive()
    }
}
