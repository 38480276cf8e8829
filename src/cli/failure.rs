//! The ways a command can end other than with an answer.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use super::terminal::say;

/// Why a command gave no full answer. It decides the message and the exit status.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Failure {
    pub(super) const BAD_INPUT: u8 = 2;
    pub(super) const STOPPED: u8 = 3;

    /// Bad input or usage: exit status 2. The message should name the cause and the place.
    pub fn input(message: impl Display) -> Self {
        Self { status: Self::BAD_INPUT, message: Some(message.to_string()) }
    }

    /// Anything that is not the user's mistake: exit status 1.
    pub fn other(message: impl Display) -> Self {
        Self { status: 1, message: Some(message.to_string()) }
    }

    /// An ending about which all has been said.
    pub(super) fn silent(status: u8) -> Self {
        Self { status, message: None }
    }

    /// A failure to write the answer. A closed pipe means that the reader has all it wants.
    pub(super) fn output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(0),
            _ => Self::other(format_args!("cannot write the output: {error}")),
        }
    }

    pub(super) fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            say(format_args!("error: {message}"));
        }
        ExitCode::from(self.status)
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        if error.kind() == crate::ErrorKind::Storage { Self::other(error) } else { Self::input(error) }
    }
}
