//! Helpers that several test files share. Each uses only some of them.
#![allow(dead_code)]

use std::io::Write;
use std::path::PathBuf;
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
    command.args(words.split_whitespace());
    piped(command)
}

/// A path of this process's own, at which there is no file.
pub fn scratch(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    let _ = std::fs::remove_file(&path);
    path
}

pub fn piped(mut command: Command) -> Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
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

/// `text` after a few random slips: bytes lost, changed or repeated, a huge number, or an early end.
pub fn mutated(text: &str, seed: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), text.as_bytes().to_vec());
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..4));
        match random.u8(..6) {
            0 => bytes.truncate(start),
            1 => _ = bytes.splice(start..end, [random.u8(..)]),
            2 => _ = bytes.splice(start..end, *b"99999999999999999999"),
            3 => _ = bytes.splice(start..start, bytes[start..end].to_vec()),
            _ => _ = bytes.splice(start..end, random.choice(*b"0123\n ,-e")),
        }
    }
    bytes
}

/// Checks that a command refuses each input with exit status 2 and a message that contains the given words.
pub fn assert_refuses(words: &str, cases: &[(&str, &str)]) {
    for (input, message) in cases {
        let run = ferz_with_input(words, input);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{input}");
        assert!(run.err.contains(message), "{input}: {}", run.err);
    }
}
