//! The mistakes that a solver or a reader refuses.

use std::fmt;

/// A mistake in a model, or a request that cannot be met. A model without solutions is not an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value could lie beyond [`MAX_VALUE`](crate::MAX_VALUE).
    Overflow,
    /// A variable belongs to another model.
    ForeignVariable,
    /// The model is past a stated limit.
    TooLarge,
    /// A constraint's arguments, or a symmetry, make no sense.
    Malformed,
    /// The options contradict each other, or the chosen engine cannot take the model.
    Unsupported,
    /// A checkpoint could not be written.
    Storage,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The same error, said of `place`.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// What sort of error it is. The message names the cause and the place.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Why a text was refused, and where. It prints as `line N: reason`, or as `line N, column M: reason`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    line: Option<usize>,
    column: Option<usize>,
    reason: String,
}

impl ReadError {
    /// A fault at `line`, which counts from 1.
    pub fn new(line: usize, reason: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::unplaced(reason) }
    }

    /// A fault at one character of a line. Both count from 1.
    pub fn at(line: usize, column: usize, reason: impl fmt::Display) -> Self {
        Self { column: Some(column), ..Self::new(line, reason) }
    }

    /// A fault of a text that has no lines to tell apart, such as an address. It prints as the reason alone.
    pub fn unplaced(reason: impl fmt::Display) -> Self {
        Self { line: None, column: None, reason: reason.to_string() }
    }

    /// The character at fault, from 1, if it is known.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The line at fault, from 1. It is 1 for a fault that is [`unplaced`](Self::unplaced).
    pub fn line(&self) -> usize {
        self.line.unwrap_or(1)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            let column = self.column.map_or(String::new(), |column| format!(", column {column}"));
            write!(formatter, "line {line}{column}: ")?;
        }
        Printable(&self.reason).fmt(formatter)
    }
}

impl std::error::Error for ReadError {}

/// A user's text with its control characters made visible, so that it stays one line and cannot steer a terminal.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| {
            if letter.is_control() { letter.escape_default().fmt(formatter) } else { letter.fmt(formatter) }
        })
    }
}
