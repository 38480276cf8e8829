//! A subcommand that solves a model.

use clap::Args;

use super::failure::Failure;
use super::runner::Runner;

/// One model's own arguments, and how they become a problem. Its doc comment is the command's help.
pub trait Command: Args {
    /// Builds the problem and hands it to `runner`.
    fn run(self, runner: &Runner) -> Result<(), Failure>;
}
