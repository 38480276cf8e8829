//! The command line that every model shares: flags, printing, progress and exit statuses.
//!
//! A model describes its own arguments with [`clap`], implements [`Command`], and hands a [`Problem`] to the
//! [`Runner`], which does the rest.

mod app;
mod book;
mod cases;
mod command;
mod console;
mod driver;
mod failure;
mod flags;
mod generate;
mod hints;
mod input;
mod merge;
mod minizinc;
mod printed;
mod printing;
mod problem;
mod reference;
mod runner;
mod scale;
mod session;
mod signals;
mod solve;
mod study;
mod sweep;
mod terminal;
mod title;
mod values;

pub use app::{App, run, run_command};
pub use cases::Case;
pub use clap;
pub use command::Command;
pub use failure::Failure;
pub use flags::{Format, number_in};
pub use minizinc::fzn_main;
pub use printed::Printed;
pub use printing::spaced;
pub use problem::Problem;
pub use runner::Runner;
