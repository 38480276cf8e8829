//! Pencil puzzles. A [`Genre`] states its rules and its clue notation; reading, drawing, hints, generation and the
//! command are shared. `examples/kurodoko.rs` is a whole one.
//!
//! ```
//! use ferz::models::pencil::{Pencil, Puzzle, genres::Slitherlink};
//!
//! let puzzle = Puzzle::read::<Slitherlink>("2 3\n3 - 1\n- 2 ?".as_bytes())?;
//! let pencil = Pencil::new::<Slitherlink>(&puzzle);
//! let solution = pencil.model.solver()?.solutions().next().unwrap();
//! assert_eq!(pencil.answer.words(&solution).row(0), ["x", "-", "-"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
#[cfg(feature = "cli")]
mod command;
mod dice;
mod generate;
mod genre;
pub mod genres;
mod notation;
mod pattern;
mod progress;
mod puzzle;
mod reader;
mod remarks;
mod several;

pub use super::address::Packing;
pub use answer::{Answer, Entry};
#[cfg(feature = "cli")]
pub use command::Arguments;
pub use dice::Dice;
pub use generate::{Setter, generate};
pub(super) use generate::{blank, none_found};
pub use genre::{Genre, Pencil};
pub use notation::{MAX_CELLS, Notation, Number};
pub use pattern::Pattern;
pub use puzzle::{Frame, MAX_SIDE, Puzzle};
