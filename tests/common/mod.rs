//! Helpers that several test files share. Each uses only some of them.
#![allow(dead_code)]

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// The value of a `--stats` line.
    pub fn stat(&self, key: &str) -> &str {
        let value = self.err.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {key} in {}", self.err))
    }
}

pub fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
    command
        .args(words.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run(mut command: Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn ferz_with_input(words: &str, input: &str) -> Run {
    run(command(words), input.as_bytes())
}

pub fn ferz(words: &str) -> Run {
    ferz_with_input(words, "")
}

/// Every tuple with one value from each list, in lexicographic order.
pub fn tuples(lists: &[Vec<i64>]) -> Vec<Vec<i64>> {
    lists.iter().fold(vec![vec![]], |prefixes, list| {
        prefixes
            .iter()
            .flat_map(|prefix| list.iter().map(|&value| [&prefix[..], &[value]].concat()))
            .collect()
    })
}

/// How many seeds a random test tries: `quick`, unless `FERZ_SEEDS` asks for a longer run.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("FERZ_SEEDS").map_or(quick, |seeds| seeds.parse().unwrap())
}
