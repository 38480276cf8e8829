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

impl Checkpoint {
    /// Takes over the progress in `path`, if there is such a file. Anything wrong with it leaves it untouched.
    pub fn resume(&mut self, path: &Path) -> Result<(), Error> {
        let result = match File::open(path) {
            Ok(file) => self.read(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        result.map_err(|cause| {
            Error::new(ErrorKind::Malformed, format!("cannot resume from {}: {cause}", path.display()))
        })
    }

    fn read(&mut self, file: File) -> Result<(), String> {
        let [record] = &Record::read_all(file, FORMAT)?[..] else {
            return Err("it is damaged: it holds several checkpoints".into());
        };
        let Identity { problem, shard, of } = record.identity()?;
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
