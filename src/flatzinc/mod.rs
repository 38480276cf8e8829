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
#[cfg(feature = "cli")]
mod ozn;
mod parser;
mod search;
mod source;

use std::io::Read;

pub use output::Outputs;
#[cfg(feature = "cli")]
pub(crate) use ozn::OutputModel;

use crate::error::ReadError;
use crate::model::Model;
use declarations::Declarations;
use lexer::Fault;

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

impl Program {
    /// Reads a whole file, in time and memory linear in its size.
    pub fn read(input: impl Read, purpose: Purpose) -> Result<Self, ReadError> {
        Self::read_with(input, purpose, |_| {})
    }

    /// The same, with outputs that `translate` has put in the place of the file's own.
    pub(crate) fn read_with(
        input: impl Read,
        purpose: Purpose,
        translate: impl FnOnce(&mut Outputs),
    ) -> Result<Self, ReadError> {
        let text = source::read(input).map_err(|cause| ReadError::new(1, cause))?;
        let locate = |Fault { offset, cause }| ReadError::new(source::line_of(&text, offset), cause);
        // The first pass finds which variables are views of others, so that the second can state constraints on views.
        let mut declarations = Declarations::read(&text).map_err(locate)?;
        translate(&mut declarations.outputs);
        declarations.into_program(purpose).map_err(locate)
    }
}
