//! Inequalities that hold in every solution, and cut off the simplex's.
//!
//! Gomory's cuts from the tableau are left out: on the benchmark's models they slow the simplex more than they help.

mod probing;
mod rounding;
mod totals;
mod tours;

pub(super) use probing::Probes;
pub(super) use rounding::rounded_rows;
pub(super) use totals::Totals;
pub(super) use tours::Tour;
