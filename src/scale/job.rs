//! Counts one shard, saving its progress.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::ShardResult;
use super::checkpoint::{Checkpoint, Saved};
use super::fingerprint::fingerprint;
use super::lock::Lock;
use super::pieces::split;
use super::stored::{Identity, split_of};
use crate::error::{Error, ErrorKind};
use crate::run::{Count, Outcome, Question};
use crate::solver::{Enumeration, Solver, Split};

/// The most shards that a count can be cut into.
pub const MAX_SHARDS: usize = 10_000;
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// A count, or a fixed part of one, that can be saved and resumed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    shard: usize,
    of: usize,
    checkpoint: Option<PathBuf>,
    version: Option<u64>,
}

impl Default for Job {
    fn default() -> Self {
        Self { shard: 0, of: 1, checkpoint: None, version: None }
    }
}

impl Job {
    /// The whole count, with no checkpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only part `index` of `of`, from 0. The part is the same on every machine, with any engine and threads.
    pub fn shard(self, index: usize, of: usize) -> Self {
        Self { shard: index, of, ..self }
    }

    /// Resumes from `path` if it exists, and saves progress there about every second.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Cuts the count as this version of the stored formats does, 1 or 2, so that the shard goes with others that have it.
    pub fn format_version(self, version: u64) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Counts. It is an error if the checkpoint is damaged, another job's or in use, or if it cannot be saved.
    pub fn run(&self, solver: &Solver) -> Result<Outcome<ShardResult>, Error> {
        if self.shard >= self.of || self.of > MAX_SHARDS {
            let message = format!(
                "there is no shard {}/{}: shards count from 0, and there are at most {MAX_SHARDS}",
                self.shard, self.of
            );
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        let unknown = |version| {
            Error::new(ErrorKind::Malformed, format!("there is no format version {version}, only 1 and 2"))
        };
        let wanted =
            self.version.map(|version| split_of(version).ok_or_else(|| unknown(version))).transpose()?;
        solver.check(Question::Count)?;
        let lock = self.checkpoint.as_deref().map(Lock::new).transpose()?;
        let path = lock.as_ref().map(|lock| &*lock.target);
        let saved = path.map(Saved::open).transpose()?.flatten();
        let wanted = wanted.or(saved.as_ref().map(|saved| saved.identity.split));
        let mut meter = solver.meter(Question::Count);
        let identity = |problem, split| Identity { problem, shard: self.shard, of: self.of, split };
        let (pieces, split) = match split(solver, wanted, &mut meter) {
            Ok(cut) => cut,
            Err(stop) => {
                let identity = identity(String::new(), Split::First);
                let value = ShardResult { identity, complete: false, count: Count::default() };
                return Ok(Outcome { value, stopped: Some(stop), stats: meter.stats(0) });
            }
        };
        let identity = identity(fingerprint(solver, &pieces), split);
        let own: Vec<_> = pieces.into_iter().skip(self.shard).step_by(self.of).collect();
        let mut progress =
            Checkpoint { identity: identity.clone(), done: vec![false; own.len()], count: Count::default() };
        saved.map_or(Ok(()), |saved| progress.resume(&saved))?;
        let save = |progress: &Checkpoint| path.map_or(Ok(()), |path| progress.save(path));
        save(&progress)?;
        let mut remaining: Vec<_> =
            own.into_iter().enumerate().filter(|(number, _)| !progress.done[*number]).collect();
        // Mixed up, the pieces done so far are a fair sample of the rest, which the progress bar assumes.
        fastrand::Rng::with_seed(0).shuffle(&mut remaining);
        let (numbers, remaining): (Vec<usize>, Vec<_>) = remaining.into_iter().unzip();
        log::info!("{} of {} pieces remain", remaining.len(), progress.done.len());

        let earlier = progress.count.clone();
        let state = Mutex::new((progress, Instant::now(), Ok(())));
        let on_finished = |position: usize, count: &Count| {
            let (progress, saved, result) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
            progress.done[numbers[position]] = true;
            progress.count += count;
            if result.is_ok() && saved.elapsed() >= SAVE_INTERVAL {
                (*result, *saved) = (save(progress), Instant::now());
            }
            result.is_ok()
        };
        let (count, stopped) = Enumeration::of_stored(solver, remaining, &on_finished, &mut meter);
        let (progress, _, result) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
        result.and_then(|()| save(&progress))?;
        let count = count + earlier;
        let stats = meter.stats(count.clone());
        Ok(Outcome { value: ShardResult { identity, complete: stopped.is_none(), count }, stopped, stats })
    }
}
