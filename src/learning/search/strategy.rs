//! What steers the conflict-driven loop between its runs.

use super::cdcl::Cdcl;
use crate::run::{Meter, Stop};

/// Why a strategy is asked what to do next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Start,
    Restart,
    /// Its assumptions cannot all hold.
    Refuted,
    /// A solution of this cost is the guide, and nothing worse is allowed. The assumptions have been dropped.
    Improved {
        cost: i64,
        is_own: bool,
    },
}

pub(super) trait Strategy: Send {
    /// Sets up the next run. [`Stop::GaveUp`] means that it has no more to give.
    fn steer(&mut self, occasion: Occasion, cdcl: &mut Cdcl, meter: &mut Meter) -> Result<(), Stop>;

    /// From zero to one, how well it suits the problem, if it is one that can tell.
    fn merit(&self, _: &Cdcl) -> f64 {
        0.0
    }
}
