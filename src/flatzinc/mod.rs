//! Reads FlatZinc, the language that MiniZinc compiles to, into an ordinary [`Model`].
//!
//! ```
//! use ferz::flatzinc::{Program, Purpose};
//!
//! let text = "var 1..3: x :: output_var; var 1..3: y; constraint int_lt(x, y); solve satisfy;";
//! let program = Program::read(text.as_bytes(), Purpose::Distinct)?;
//! let solver = program.model.solver()?;
//! let printed: Vec<String> = solver.solutions().map(|solution| program.outputs.to_text(&solution)).collect();
//! assert_eq!(printed, ["x = 1;\n", "x = 2;\n"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aliases;
mod builtins;
mod declarations;
mod globals;
mod lexer;
mod output;
mod parser;
mod search;
mod source;

use std::fmt;
use std::io::Read;

pub use output::Outputs;

use crate::model::Model;
use declarations::Declarations;

/// A FlatZinc file, as a model and the way to print its solutions.
#[derive(Debug)]
#[non_exhaustive]
pub struct Program {
    /// The variables, constraints, objective and search annotations.
    pub model: Model,
    /// What the file marks for output.
    pub outputs: Outputs,
}

/// What a program will be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Solutions that differ on the output variables: the model is projected on them.
    Distinct,
    /// One solution, or the best. The search may then begin with any variables, but lists and counts mean nothing.
    One,
}

/// Why a file was refused. It prints as `line N: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    line: usize,
    cause: String,
}

impl ReadError {
    /// The line at fault, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ReadError {}

/// A fault at a byte of the text. Lines are counted only if it is reported.
struct Fault {
    offset: usize,
    cause: String,
}

impl Program {
    /// Reads a whole file, in time and memory linear in its size.
    pub fn read(input: impl Read, purpose: Purpose) -> Result<Self, ReadError> {
        let text = source::read(input).map_err(|cause| ReadError { line: 1, cause })?;
        // The first pass finds which variables are views of others, so that the second can state constraints on views.
        let program = Declarations::read(&text).and_then(|declarations| declarations.into_program(purpose));
        program.map_err(|Fault { offset, cause }| ReadError { line: source::line_of(&text, offset), cause })
    }
}
