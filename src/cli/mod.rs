//! The command line that every model shares: flags, printing, progress and exit statuses.
//!
//! A model describes its own arguments with [`clap`], implements [`Command`], and hands a [`Problem`] to the
//! [`Runner`], which does the rest.

mod app;
mod cases;
mod console;
mod failure;
mod flags;
mod generate;
mod minizinc;
mod one;
mod optimise;
mod problem;
mod reference;
mod runner;
mod scale;
mod study;
mod sweep;

use app::Tool;
pub use app::{App, Command, run, run_command};
pub use cases::Case;
pub use clap;
pub use failure::Failure;
pub use flags::{Format, number_in};
pub use minizinc::fzn_main;
pub use problem::Problem;
pub use runner::Runner;
