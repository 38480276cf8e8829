//! The result of one shard, and adding them up.

use std::fmt;
use std::io::Read;

use super::stored::{Identity, Record, seal};
use crate::domain::Domain;
use crate::error::{Error, ErrorKind};

const FORMAT: &str = "ferz-shard";

/// What one shard counted. It prints as one line of JSON, which every later version can [`read`](Self::read).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardResult {
    pub(super) identity: Identity,
    pub(super) complete: bool,
    pub(super) count: u128,
}

impl ShardResult {
    /// The shard's share of the total; only a lower bound if it was stopped.
    pub fn count(&self) -> u128 {
        self.count
    }

    /// The results in a file, which may hold several, one after another.
    pub fn read(input: impl Read) -> Result<Vec<Self>, Error> {
        let result = |record: &Record| {
            Ok(Self {
                identity: record.identity()?,
                complete: record.field("complete", serde_json::Value::as_bool)?,
                count: record.count()?,
            })
        };
        let results =
            Record::read_all(input, FORMAT).and_then(|records| records.iter().map(result).collect());
        results.map_err(|cause: String| Error::new(ErrorKind::Malformed, cause))
    }
}

impl fmt::Display for ShardResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[derive(serde::Serialize)]
        struct Fields {
            complete: bool,
            count: String,
        }
        let fields = Fields { complete: self.complete, count: self.count.to_string() };
        formatter.write_str(&seal(FORMAT, &self.identity, fields))
    }
}

/// The total of every shard of one problem. Each comes with a name for messages, such as its file's.
///
/// A shard that is given twice counts once. The error names every shard that is missing, partial, from another
/// problem than most are, or at odds with its twin.
pub fn merge(results: &[(impl AsRef<str>, ShardResult)]) -> Result<u128, Error> {
    let refuse = |message: String| Err(Error::new(ErrorKind::Malformed, message));
    let mut jobs: Vec<_> =
        results.iter().map(|(_, result)| (&result.identity.problem, result.identity.of)).collect();
    jobs.sort();
    let first_of_most = jobs
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| (same.len(), *same[0].0 == results[0].1.identity.problem));
    let Some(&[(problem, of), ..]) = first_of_most else {
        return refuse("there is no shard to merge".into());
    };

    let (mut counts, mut seen, mut faults) = (vec![None; of], vec![false; of], Vec::new());
    for (name, ShardResult { identity, complete, count }) in results {
        let (name, shard) = (name.as_ref(), identity.shard);
        // A shard that was stopped before it knew its problem has no fingerprint.
        if identity.problem != *problem && !identity.problem.is_empty() {
            faults.push(format!("{name} (shard {shard}) is from another problem, or from other options"));
        } else if identity.of != of {
            faults.push(format!("{name} (shard {shard}) is one of {} shards, and not of {of}", identity.of));
        } else if !complete {
            seen[shard] = true;
            faults.push(format!("{name} (shard {shard}) is partial"));
        } else {
            seen[shard] = true;
            let (twin, earlier) = *counts[shard].get_or_insert((name, *count));
            faults.extend(
                (earlier != *count)
                    .then(|| format!("{twin} and {name} are both shard {shard}, with different counts")),
            );
        }
    }
    let missing: Domain = (0..of).filter(|&shard| !seen[shard]).collect();
    faults.extend(
        (!missing.is_empty())
            .then(|| format!("missing, of {of} shards: {}", missing.to_string().trim_matches(['{', '}']))),
    );
    if !faults.is_empty() {
        return refuse(faults.join("\n"));
    }
    let total = counts.iter().flatten().try_fold(0u128, |total, (_, count)| total.checked_add(*count));
    total.ok_or_else(|| Error::new(ErrorKind::Overflow, "the total does not fit 128 bits"))
}

#[test]
fn totals_pass_64_bits_and_never_wrap() {
    let total = |count: u128| {
        let result = |shard| ShardResult {
            identity: Identity { problem: "p".into(), shard, of: 2 },
            complete: true,
            count,
        };
        let stored = ShardResult::read(format!("{}\n{}", result(0), result(1)).as_bytes()).unwrap();
        merge(&stored.into_iter().map(|result| ("file", result)).collect::<Vec<_>>())
            .map_err(|error| error.kind())
    };
    assert_eq!(
        (total(u64::MAX.into()), total(u128::MAX)),
        (Ok(2 * u128::from(u64::MAX)), Err(ErrorKind::Overflow))
    );
}
