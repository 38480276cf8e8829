//! What the readers of keyword-and-number formats share.

use std::io::Read;
use std::ops::RangeInclusive;

use ferz::ReadError;
use ferz::text::{LineError, Lines};

const MAX_SHORT_LINES: usize = 10_000;
const MAX_SHORT_BYTES: usize = 1 << 20;

/// Makes a type whose first field is a [`ReadError`] act as one. Every reader has that one error, but under a type of
/// its own, so that a program can convert from each in its own way.
macro_rules! name_read_error {
    ($name:ident) => {
        impl $name {
            /// The line at fault, from 1.
            pub fn line(&self) -> usize {
                self.0.line()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl std::error::Error for $name {}
    };
}
pub(super) use name_read_error;

/// Why a file could not be read. It prints as `line N: reason`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError(pub(super) ReadError);
name_read_error!(FileError);

impl From<LineError> for FileError {
    fn from(error: LineError) -> Self {
        Self(error.into())
    }
}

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
    let (mut lines, mut bytes) = (Vec::new(), 0);
    each_line(input, MAX_SHORT_LINES, |_, text| {
        bytes += text.len();
        lines.push(text.to_owned());
        if bytes > MAX_SHORT_BYTES {
            Err(format!("the file is longer than the limit of {MAX_SHORT_BYTES} bytes"))
        } else {
            Ok(())
        }
    })?;
    Ok(lines)
}

/// The fields of a line as a spreadsheet saves it, without the spaces around them.
pub(super) fn fields(line: &str, delimiter: char) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader
        .has_headers(false)
        .delimiter(delimiter as u8)
        .trim(csv::Trim::All)
        .from_reader(line.as_bytes());
    reader.records().flatten().flat_map(|record| Vec::from_iter(record.iter().map(String::from))).collect()
}

/// The words of a line, however a person or a spreadsheet separated and quoted them, up to any `#` comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let separates = |character: char| {
        character.is_whitespace()
            || matches!(character, ',' | ';' | ':' | '=' | '|' | '"' | '“' | '”' | '\u{200b}')
    };
    line.split(separates).filter(|word| !word.is_empty()).take_while(|word| !word.starts_with('#'))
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
