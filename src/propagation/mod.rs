//! The store of domains with its undo, the `Propagator` trait, and the queue that runs propagators.

mod agenda;
mod builder;
mod changes;
mod explanation;
mod form;
mod holes;
mod propagator;
mod queue;
mod space;
mod store;

pub(crate) use agenda::Agenda;
pub use builder::Builder;
pub use explanation::Explanation;
pub(crate) use explanation::{Past, Removal};
pub(crate) use form::{Form, Moves, Reification, Statement};
pub use propagator::{Conflict, Cost, Event, Propagator, Status, Strength, Watches};
pub(crate) use queue::Notes;
pub(crate) use space::{Halt, Space};
pub(crate) use store::TrailMark;
pub use store::{Slot, Store};
