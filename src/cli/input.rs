//! Opens the files that the arguments name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::failure::Failure;

/// A file, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match File::open(path) {
        Ok(_) if path.is_dir() => {
            Err(Failure::input(format_args!("{} is a folder, not a file", path.display())))
        }
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Failure::input(format_args!("cannot open {}: {error}", path.display()))),
    }
}
