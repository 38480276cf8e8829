//! What the reader reports.

use std::fmt::Display;

use ferz::text::LineError;

use super::super::super::reading::name_read_error;

/// A puzzle that could not be read, or a [fatal](Self::is_fatal) fault of the whole input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(ferz::ReadError, bool);
name_read_error!(ReadError);

impl ReadError {
    pub(super) fn malformed(line: usize, reason: impl Display) -> Self {
        Self(ferz::ReadError::new(line, reason), false)
    }

    pub(super) fn fatal(line: usize, reason: impl Display) -> Self {
        Self(ferz::ReadError::new(line, reason), true)
    }

    /// Whether reading ends here: the input failed, is not text, passes a limit or reads two ways.
    /// Any other error stands in the place of what should have been a puzzle.
    pub fn is_fatal(&self) -> bool {
        self.1
    }
}

impl From<LineError> for ReadError {
    fn from(error: LineError) -> Self {
        Self(error.into(), true)
    }
}
