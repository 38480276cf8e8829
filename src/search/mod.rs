//! Tree search over any model: the general engine, and the strategies of the textbooks.

mod branching;
mod general;
mod heuristics;
mod objective;
mod ordering;
mod restarts;
mod root;
mod textbook;

pub(crate) use general::{General, propagate_watched};
pub(crate) use heuristics::{Heuristics, Orders};
pub(crate) use objective::BranchAndBound;
pub(crate) use ordering::{Candidate, First, best, first};
pub(crate) use restarts::luby;
pub(crate) use root::{Refuted, RootOnly};
pub(crate) use textbook::{Lookahead, Network, Textbook};
