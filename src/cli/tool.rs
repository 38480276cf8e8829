//! A subcommand that solves nothing, and so has none of the shared flags.

use super::failure::Failure;

pub(super) trait Tool: clap::Args {
    fn run(self) -> Result<(), Failure>;
}
