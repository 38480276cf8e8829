//! Studying a search: strategies compared, a search in words, and a page to explore it.
//!
//! All of it works on any model, through a [`Solver`](crate::Solver), whose givens and options it keeps. It always
//! searches one tree, on one thread and with no use of symmetry, so that each count means what it says.
//!
//! ```
//! use ferz::study::{Goal, Strategy, compare};
//!
//! let solver = ferz::models::queens::Queens::new(8).model.solver()?;
//! let rows = compare(&solver, Goal::all(), &Strategy::standard())?;
//! assert_eq!((rows[0].stats.nodes, rows[0].stats.checks), (15_720, Some(46_752)));
//! # Ok::<(), ferz::Error>(())
//! ```

mod by_hand;
mod compare;
mod domains;
mod entries;
mod explore;
mod layout;
mod opening;
mod page;
mod plot;
mod problem;
mod recorder;
mod recording;
mod step;
mod strategy;
mod table;
mod trace;
mod visit;
mod watch;
mod wording;

pub use compare::{Row, compare};
pub use explore::explore;
pub use layout::Layout;
pub use step::{Ending, Removal, Revision, Step};
pub use strategy::{Goal, Strategy};
pub use table::Comparison;
pub use trace::{Trace, trace, trace_arcs};
// The playground's way in. These speak the page's own format, so they change with it, and are no part of the API.
#[doc(hidden)]
pub use {problem::PageProblem, recording::Recording};
