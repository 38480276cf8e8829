//! What the reader reports.

use std::{error, fmt};

use ferz::text::LineError;

/// A puzzle that could not be read, or a [fatal](Self::is_fatal) fault of the whole input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    line: usize,
    reason: String,
    fatal: bool,
}

impl ReadError {
    pub(in super::super) fn malformed(line: usize, reason: impl ToString) -> Self {
        Self { line, reason: reason.to_string(), fatal: false }
    }

    pub(super) fn fatal(line: usize, reason: impl ToString) -> Self {
        Self { fatal: true, ..Self::malformed(line, reason) }
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether reading ends here: the input failed, is not text, passes a limit or reads two ways.
    /// Any other error stands for exactly one puzzle.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }
}

impl From<LineError> for ReadError {
    fn from(error: LineError) -> Self {
        Self::fatal(error.line(), error)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

impl error::Error for ReadError {}
