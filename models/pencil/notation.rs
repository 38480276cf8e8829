//! How clues are written and drawn.

use std::fmt::{self, Display};

use ferz::picture::Mark;

/// The most cells of a puzzle, and so the largest number that a clue can count.
pub const MAX_CELLS: usize = 16_384;

/// What a cell of a puzzle holds. It prints as its word in the text format, and the default is the word `-`.
pub trait Notation: Clone + Default + PartialEq + Display + Send + Sync + 'static {
    /// Whether `-` is a cell with nothing in it, so that `.`, `_` and an empty field can stand for it too.
    const DASH_IS_BLANK: bool = true;

    /// The clue that a word stands for, which is in lower case.
    fn read(word: &str) -> Option<Self>;

    /// The words that are allowed, for a message: "a number from 0 to 3, ? or -".
    fn expected() -> String;

    /// What its cell shows.
    fn marks(&self) -> Vec<Mark>;
}

/// A clue that is a number from `LEAST` to `MOST`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Number<const LEAST: usize = 1, const MOST: usize = MAX_CELLS> {
    /// `-`: no clue.
    #[default]
    Blank,
    /// `?`: a clue whose number is not told.
    Unknown,
    /// This number.
    Is(usize),
}

impl<const LEAST: usize, const MOST: usize> Number<LEAST, MOST> {
    /// The number, if it is told.
    pub fn get(self) -> Option<usize> {
        if let Self::Is(number) = self { Some(number) } else { None }
    }
}

impl<const LEAST: usize, const MOST: usize> Display for Number<LEAST, MOST> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => formatter.write_str("-"),
            Self::Unknown => formatter.write_str("?"),
            Self::Is(number) => number.fmt(formatter),
        }
    }
}

impl<const LEAST: usize, const MOST: usize> Notation for Number<LEAST, MOST> {
    fn read(word: &str) -> Option<Self> {
        match word {
            "-" => Some(Self::Blank),
            "?" => Some(Self::Unknown),
            _ if word.starts_with('+') => None,
            _ => word.parse().ok().filter(|number| (LEAST..=MOST).contains(number)).map(Self::Is),
        }
    }

    fn expected() -> String {
        format!("a number from {LEAST} to {MOST}, ? or -")
    }

    fn marks(&self) -> Vec<Mark> {
        Vec::from_iter((*self != Self::Blank).then(|| Mark::Clue(self.to_string())))
    }
}
