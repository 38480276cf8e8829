//! The result of one shard, and adding them up.

use std::fmt;
use std::io::Read;

use super::stored::{Identity, Record, seal};
use crate::domain::Domain;
use crate::error::{Error, ErrorKind};
use crate::run::Count;

const FORMAT: &str = "ferz-shard";

/// What one shard counted. It prints as one line of JSON, which every later version can [`read`](Self::read).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardResult {
    pub(super) identity: Identity,
    pub(super) complete: bool,
    pub(super) count: Count,
}

impl ShardResult {
    /// The shard's share of the total; only a lower bound if it was stopped.
    pub fn count(&self) -> Count {
        self.count.clone()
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
pub fn merge(results: &[(impl AsRef<str>, ShardResult)]) -> Result<Count, Error> {
    let refuse = |message: String| Err(Error::new(ErrorKind::Malformed, message));
    let mut jobs: Vec<_> = results
        .iter()
        .map(|(_, result)| (&result.identity.problem, result.identity.of, result.identity.split as u64))
        .collect();
    jobs.sort();
    let first_of_most = jobs
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| (same.len(), *same[0].0 == results[0].1.identity.problem));
    let Some(&[(problem, of, version), ..]) = first_of_most else {
        return refuse("there is no shard to merge".into());
    };

    let (mut counts, mut seen, mut faults) = (vec![None; of], vec![false; of], Vec::new());
    for (name, ShardResult { identity, complete, count }) in results {
        let (name, shard) = (name.as_ref(), identity.shard);
        // A shard that was stopped before it knew its problem has no fingerprint.
        let is_foreign = identity.problem != *problem && !identity.problem.is_empty();
        if is_foreign && identity.split as u64 != version {
            let remedy = format!("count it again with --format-version {version}");
            faults.push(format!("{name} (shard {shard}) has another format version than the rest: {remedy}"));
        } else if is_foreign {
            faults.push(format!("{name} (shard {shard}) is from another problem, or from other options"));
        } else if identity.of != of {
            faults.push(format!("{name} (shard {shard}) is one of {} shards, and not of {of}", identity.of));
        } else if !complete {
            seen[shard] = true;
            faults.push(format!("{name} (shard {shard}) is partial"));
        } else {
            seen[shard] = true;
            let (twin, earlier) = *counts[shard].get_or_insert((name, count));
            if earlier != count {
                faults.push(format!("{twin} and {name} are both shard {shard}, with different counts"));
            }
        }
    }
    let missing: Domain = (0..of).filter(|&shard| !seen[shard]).collect();
    if !missing.is_empty() {
        faults.push(format!("missing, of {of} shards: {}", missing.to_string().trim_matches(['{', '}'])));
    }
    if !faults.is_empty() {
        return refuse(faults.join("\n"));
    }
    Ok(counts.into_iter().flatten().map(|(_, count)| count.clone()).sum())
}

#[test]
fn totals_pass_128_bits() {
    let result = |shard| ShardResult {
        identity: Identity { problem: "p".into(), shard, of: 2, split: crate::solver::Split::First },
        complete: true,
        count: Count::from(u128::MAX) * 5,
    };
    let stored = ShardResult::read(format!("{}\n{}", result(0), result(1)).as_bytes()).unwrap();
    let total = merge(&stored.into_iter().map(|result| ("file", result)).collect::<Vec<_>>()).unwrap();
    assert_eq!(total.to_string(), format!("{}0", u128::MAX));
}
