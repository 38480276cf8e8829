//! Keeps two runs from sharing one checkpoint.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::error::{Error, ErrorKind};

const MAX_LINKS: usize = 40;

/// The sole right to a checkpoint. The lock is on a file beside it, since each save replaces the checkpoint itself.
pub(super) struct Lock {
    /// Where the checkpoint really is, so that a save replaces that file and not a link to it.
    pub target: PathBuf,
    _held: Handle,
}

pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut sibling = path.to_owned();
    sibling.as_mut_os_string().push(suffix);
    sibling
}

/// Follows symbolic links, even to a file that does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

impl Lock {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let (target, name) = (resolve(path), path.display());
        let refuse =
            |cause: &str| Error::new(ErrorKind::Malformed, format!("cannot resume from {name}: {cause}"));
        if fs::metadata(&target).is_ok_and(|found| !found.is_file()) {
            return Err(refuse("it is not a plain file"));
        }
        let failed = |error: io::Error| {
            Error::new(ErrorKind::Storage, format!("cannot save the checkpoint {name}: {error}"))
        };
        let lock = beside(&target, ".ferz-lock");
        loop {
            let file = File::options().append(true).create(true).read(true).open(&lock).map_err(failed)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(refuse("it is in use by another run")),
                // Some cluster file systems have no locks.
                Err(TryLockError::Error(error)) => {
                    log::warn!("cannot lock {name}, so run only one count on it: {error}")
                }
            }
            // A run that has just ended may have removed the file that was opened here.
            let held = Handle::from_file(file).map_err(failed)?;
            if Handle::from_path(&lock).is_ok_and(|current| current == held) {
                return Ok(Self { target, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(beside(&self.target, ".ferz-lock"));
    }
}
