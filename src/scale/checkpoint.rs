//! A count's progress on disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::lock::beside;
use super::stored::{Identity, Record, seal};
use crate::error::{Error, ErrorKind};
use crate::run::Count;

const FORMAT: &str = "ferz-checkpoint";

/// Which of a shard's pieces are finished, and their weighted count.
pub(super) struct Checkpoint {
    pub identity: Identity,
    pub done: Vec<bool>,
    pub count: Count,
}

/// A checkpoint's file, which has yet to be checked against the count. Anything wrong with it leaves it untouched.
pub(super) struct Saved<'a> {
    path: &'a Path,
    record: Record,
    pub identity: Identity,
}

fn cannot_resume(path: &Path, cause: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("cannot resume from {}: {cause}", path.display()))
}

impl<'a> Saved<'a> {
    /// `None` if there is no such file.
    pub fn open(path: &'a Path) -> Result<Option<Self>, Error> {
        let read = |file: File| match <[Record; 1]>::try_from(Record::read_all(file, FORMAT)?) {
            Ok([record]) => Ok(Some(Self { path, identity: record.identity()?, record })),
            Err(_) => Err("it is damaged: it holds several checkpoints".into()),
        };
        let saved: Result<_, String> = match File::open(path) {
            Ok(file) => read(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        saved.map_err(|cause| cannot_resume(path, &cause))
    }
}

impl Checkpoint {
    /// Takes over the progress that was `saved`.
    pub fn resume(&mut self, saved: &Saved) -> Result<(), Error> {
        self.read(saved).map_err(|cause| cannot_resume(saved.path, &cause))
    }

    fn read(&mut self, Saved { record, identity, .. }: &Saved) -> Result<(), String> {
        let Identity { problem, shard, of, .. } = identity.clone();
        if problem != self.identity.problem {
            return Err("it is from another model, or from other options".into());
        }
        if (shard, of) != (self.identity.shard, self.identity.of) {
            return Err(format!("it is from other options: shard {shard}/{of}"));
        }
        let digits = record.field("done", |done| {
            done.as_str()?.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>()
        })?;
        if digits.len() != self.done.len().div_ceil(4) {
            return Err("it is damaged: it has the wrong number of pieces".into());
        }
        for (piece, done) in self.done.iter_mut().enumerate() {
            *done = digits[piece / 4] >> (piece % 4) & 1 != 0;
        }
        self.count = record.count()?;
        Ok(())
    }

    /// Replaces `path` atomically: at every moment it holds either the previous checkpoint or this one, whole.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let digit = |four: &[bool]| {
            char::from_digit(four.iter().rev().fold(0, |bits, &done| bits << 1 | u32::from(done)), 16)
        };
        let done: String = self.done.chunks(4).filter_map(digit).collect();
        let fields = serde_json::json!({ "count": self.count.to_string(), "done": done });

        let draft = beside(path, ".ferz-tmp");
        let write = |mut file: File| {
            file.write_all((seal(FORMAT, &self.identity, fields) + "\n").as_bytes())
                .and_then(|()| file.sync_all())
        };
        File::create(&draft).and_then(write).and_then(|()| fs::rename(&draft, path)).map_err(|error| {
            let _ = fs::remove_file(&draft);
            let reason = format!("cannot save the checkpoint {}: {error}", path.display());
            Error::new(ErrorKind::Storage, reason + "; any earlier one is kept")
        })
    }
}
