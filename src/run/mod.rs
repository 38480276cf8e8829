//! What every engine shares: decisions, limits, statistics and the interface that the solver drives.

mod count;
mod decision;
mod meter;
mod named;
mod observer;
mod order;
mod outcome;
mod search;
mod threads;

pub use count::Count;
pub(crate) use decision::Atom;
pub use decision::Decision;
pub use meter::{Cancel, Progress};
pub(crate) use meter::{Limits, Meter};
pub(crate) use named::named_enum;
pub(crate) use observer::{Cause, Nogood, Observer, Origin};
pub use order::{Restarts, ValueOrder, VariableOrder};
pub(crate) use order::{Ties, shuffle};
pub use outcome::{Outcome, Stats, Stop};
pub use search::Question;
pub(crate) use search::{Advance, Incumbent, Search, SharedClause};
pub(crate) use threads::share_out;
