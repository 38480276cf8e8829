//! Tree search over any model: the general engine, and the strategies of the textbooks.

mod general;
mod network;
mod textbook;

pub(crate) use general::General;
pub(crate) use network::Network;
pub(crate) use textbook::{Lookahead, Textbook};
