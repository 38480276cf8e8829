//! What every engine shares: decisions, limits, statistics and the interface that the solver drives.

mod decision;
mod meter;
mod observer;
mod order;
mod outcome;

pub(crate) use decision::Atom;
pub use decision::Decision;
pub use meter::{Cancel, Progress};
pub(crate) use meter::{Control, Limits, Meter};
pub(crate) use observer::{Cause, Observer};
pub use order::{Restarts, ValueOrder, VariableOrder};
pub use outcome::{Outcome, Stats, Stop};

use crate::domain::Domain;

/// One engine's search, which can be pointed at one subproblem after another.
pub(crate) trait Search: Send {
    /// Begins the subproblem in which all of `path` holds. `false` means that it has no solution.
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop>;

    /// The next solution: a value for each variable of the model.
    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop>;

    /// Adds the remaining solutions to `total`, which holds those found so far if the search stops.
    fn count(&mut self, total: &mut u128, meter: &mut Meter) -> Result<(), Stop> {
        while self.next(meter)?.is_some() {
            *total += 1;
        }
        Ok(())
    }

    /// A variable's values just after a successful `start`.
    fn domain(&self, variable: usize) -> Domain;
}
