//! What the readers of keyword-and-number formats share.

use std::io::Read;
use std::ops::RangeInclusive;

use ferz::ReadError;
use ferz::text::Lines;

use super::tokens;

const MAX_SHORT_LINES: usize = 10_000;
const MAX_SHORT_BYTES: usize = 1 << 20;

/// Gives `take` each line with its number, and returns the last number. An endless input stops at `most` lines.
pub(super) fn each_line(
    input: impl Read,
    most: usize,
    mut take: impl FnMut(usize, &str) -> Result<(), String>,
) -> Result<usize, ReadError> {
    let (mut lines, mut last) = (Lines::new(input), 1);
    while let Some((line, text)) = lines.next_line()? {
        if line > most {
            return Err(ReadError::new(line, format!("the file is longer than the limit of {most} lines")));
        }
        take(line, text).map_err(|reason| ReadError::new(line, reason))?;
        last = line;
    }
    Ok(last)
}

/// The lines of a file that holds one small drawing.
pub(super) fn short_lines(input: impl Read) -> Result<Vec<String>, ReadError> {
    lines_within(input, MAX_SHORT_LINES)
}

/// The lines of a file of at most 1 MiB and `most` lines.
pub(super) fn lines_within(input: impl Read, most: usize) -> Result<Vec<String>, ReadError> {
    let mut lines = Vec::new();
    let mut bytes = 0;
    each_line(input, most, |_, text| {
        bytes += text.len().max(1);
        if bytes > MAX_SHORT_BYTES {
            return Err(format!("the file is longer than the limit of {} MiB", MAX_SHORT_BYTES >> 20));
        }
        lines.push(text.to_owned());
        Ok(())
    })?;
    Ok(lines)
}

/// The words of a line, up to any `#` comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    tokens::words(line).take_while(|word| !word.starts_with('#'))
}

pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `word` as `what`, a whole number in `range`.
pub(super) fn number(word: Option<&str>, what: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    word.and_then(|word| word.parse().ok()).filter(|number| range.contains(number)).ok_or_else(|| {
        let found = word.map_or("the end of the line".into(), quoted);
        format!("expected {what} from {} to {}, found {found}", range.start(), range.end())
    })
}

/// A user's word, made short and safe to print.
pub(super) fn quoted(word: &str) -> String {
    let start: String = word.chars().take(30).collect();
    format!("{start:?}{}", if start.len() < word.len() { "..." } else { "" })
}

/// A user's name in full, with no character that could steer a terminal.
#[cfg(feature = "cli")]
pub(super) fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// Reads a file, or standard input for `-`, and names it in any error.
#[cfg(feature = "cli")]
pub(super) fn read_file<T>(
    runner: &ferz::cli::Runner,
    path: &std::path::Path,
    read: impl FnOnce(Box<dyn std::io::Read + Send>) -> Result<T, ReadError>,
) -> Result<T, ferz::cli::Failure> {
    let name = if path.as_os_str() == "-" { "standard input".into() } else { path.to_string_lossy() };
    read(runner.open(path)?).map_err(|error| ferz::cli::Failure::input(format_args!("{name}, {error}")))
}
