//! Tree search over any model: the general engine, and the strategies of the textbooks.

mod branching;
mod general;
mod ordering;
mod plan;
mod restarts;
mod textbook;

pub(crate) use general::{General, Hopeless, propagate_watched};
pub(crate) use plan::{Orders, Plan, Question};
pub(crate) use textbook::{Lookahead, Network, Textbook};
