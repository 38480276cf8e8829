//! What the stored formats share: a JSON object with a format name, a version and a checksum.

use std::io::Read;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::run::Count;
use crate::solver::Split;
use crate::text::Lines;

const MAX_BYTES: usize = 16 << 20;

/// The SHA-1 of the other fields, as `key=value` lines in order of their keys, with the values in JSON.
fn checksum(fields: &Map<String, Value>) -> String {
    let others = fields.iter().filter(|field| field.0 != "checksum");
    let lines: String = others.map(|(key, value)| format!("{key}={value}\n")).sorted().collect();
    sha1_smol::Sha1::from(lines).digest().to_string()
}

/// One line of JSON, with the fields in their own order.
pub(super) fn seal(format: &str, identity: &Identity, fields: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Sealed<'a, T> {
        format: &'a str,
        version: u64,
        #[serde(flatten)]
        identity: &'a Identity,
        #[serde(flatten)]
        fields: T,
        checksum: String,
    }
    let mut sealed =
        Sealed { format, version: identity.split as u64, identity, fields, checksum: String::new() };
    if let Ok(Value::Object(fields)) = serde_json::to_value(&sealed) {
        sealed.checksum = checksum(&fields);
    }
    serde_json::to_string(&sealed).expect("the fields are numbers and strings")
}

/// An object whose format, version and checksum are right.
pub(super) struct Record(Map<String, Value>);

impl Record {
    /// Every object of a file, of which there must be at least one.
    pub fn read_all(input: impl Read, format: &str) -> Result<Vec<Self>, String> {
        let (mut lines, mut text) = (Lines::new(input), String::new());
        while let Some((_, line)) = lines.next_line().map_err(|error| error.to_string())? {
            text.extend([line, "\n"]);
            if text.len() > MAX_BYTES {
                return Err(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20));
            }
        }
        let open = |object: Result<Map<String, Value>, serde_json::Error>| {
            let fields = object.map_err(|error| format!("it is damaged, or no {format} file: {error}"))?;
            if fields.get("format").and_then(Value::as_str) != Some(format) {
                return Err(format!("it is no {format} file"));
            }
            match fields.get("version").and_then(Value::as_u64) {
                Some(version) if version > Split::Second as u64 => {
                    Err(format!("it has version {version}, which needs a later Ferz"))
                }
                _ if fields.get("checksum") != Some(&checksum(&fields).into()) => {
                    Err("it is damaged: its checksum is wrong".into())
                }
                _ => Ok(Self(fields)),
            }
        };
        let records: Vec<_> =
            serde_json::Deserializer::from_str(&text).into_iter().map(open).try_collect()?;
        if records.is_empty() { Err("it is empty".into()) } else { Ok(records) }
    }

    pub fn field<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T, String> {
        let value = self.0.get(key).and_then(read);
        value.ok_or_else(|| format!("it is damaged: `{key}` is missing or malformed"))
    }

    /// The count, which is stored as a string since many readers of JSON would round a large number.
    pub fn count(&self) -> Result<Count, String> {
        self.field("count", |count| count.as_str()?.parse().ok())
    }

    /// Which problem, which shard, and of how many.
    pub fn identity(&self) -> Result<Identity, String> {
        let of = self.field("of", |of| of.as_u64().filter(|&of| of <= super::MAX_SHARDS as u64))? as usize;
        let shard = self.field("shard", |shard| shard.as_u64().filter(|&shard| shard < of as u64))? as usize;
        let split = self.field("version", |version| version.as_u64().and_then(split_of))?;
        Ok(Identity { problem: self.field("problem", Value::as_str)?.into(), shard, of, split })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Identity {
    pub problem: String,
    pub shard: usize,
    pub of: usize,
    /// It is stored as the format's version.
    #[serde(skip)]
    pub split: Split,
}

pub(super) fn split_of(version: u64) -> Option<Split> {
    [Split::First, Split::Second].into_iter().find(|&split| split as u64 == version)
}
