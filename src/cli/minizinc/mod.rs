//! The command line's dealings with MiniZinc: as its solver, and as its user.

mod backend;
mod flatten;
mod model;
mod register;

pub use backend::fzn_main;
pub(crate) use model::Arguments;
pub(crate) use register::Register;
