//! The subcommand `merge`.

use std::io::Write;
use std::path::PathBuf;

use super::failure::Failure;
use super::input::open;
use crate::scale::{ShardResult, merge};

/// Add up the results of --shard, and print the total
#[derive(clap::Args)]
pub(super) struct Merge {
    /// Files with one or more results each, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Merge {
    pub fn run(self) -> Result<(), Failure> {
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for path in &self.files {
            match ShardResult::read(open(path)?) {
                Ok(read) => {
                    results.extend(read.into_iter().map(|result| (path.display().to_string(), result)))
                }
                Err(error) => faults.push(format!("{}: {error}", path.display())),
            }
        }
        match merge(&results) {
            Ok(total) if faults.is_empty() => writeln!(std::io::stdout(), "{total}").map_err(Failure::output),
            total => {
                faults.extend(total.err().map(|error| error.to_string()));
                Err(Failure::input(faults.join("\n")))
            }
        }
    }
}
