//! Inequalities that hold in every solution, and cut off the simplex's.

mod probing;
mod rounding;
mod totals;
mod tours;

pub(super) use probing::Probes;
pub(super) use rounding::of_rows;
pub(super) use totals::Totals;
pub(super) use tours::Tour;

use super::program::Program;
use crate::learning::kernel::{Kernel, Row};

/// One round tries this many rows of the tableau.
const MAX_TABLEAU_ROWS: usize = 50;

/// Gomory's cuts for the most fractional columns. They are dense, so they are the last to be tried. Only at the root.
pub(super) fn of_tableau(program: &mut Program, kernel: &Kernel) -> Vec<Row> {
    let mut fractional = Vec::from_iter(program.fractional());
    fractional.sort_by(|a, b| (a.1 - a.1.floor() - 0.5).abs().total_cmp(&(b.1 - b.1.floor() - 0.5).abs()));
    let columns = fractional.into_iter().take(MAX_TABLEAU_ROWS);
    columns.filter_map(|(column, _)| rounding::of_tableau(column, program, &kernel.trail)).collect()
}
