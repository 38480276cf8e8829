//! Cells as they are written, and the values that they stand for.

use super::{Item, Puzzle, PuzzleError, ReadError, SIZES};

/// One cell as written. Its value depends on the alphabet of the whole puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// Holds the character used, or a space for an empty field.
    Blank(char),
    Number(u32),
    Letter(char),
    Stray(char),
}

use Symbol::{Blank, Letter, Number, Stray};

pub(super) const EMPTY: Symbol = Blank(' ');

impl Symbol {
    pub fn from_char(c: char) -> Self {
        match c {
            '0'..='9' => Number(c as u32 - '0' as u32),
            '.' | '_' | '*' | '-' | '?' | ' ' => Blank(c),
            _ if c.is_ascii_alphabetic() => Letter(c),
            _ => Stray(c),
        }
    }

    /// Reads a word or field that is a single cell: a character, a number, or a way to write "nothing".
    pub fn from_word(word: &str) -> Option<Self> {
        const NOTHING: [&str; 11] = ["none", "null", "nil", "nan", "na", "n/a", "..", "--", "__", "xx", "-1"];
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Some(EMPTY),
            (Some(only), None) => Some(Self::from_char(only)),
            _ if NOTHING.iter().any(|name| word.eq_ignore_ascii_case(name)) => Some(Blank('.')),
            _ if word.contains("e+0") || word.contains("E+0") => word
                .parse::<f64>()
                .ok()
                .filter(|number| *number >= 0.0 && number.fract() == 0.0)
                .map(|number| Number(number as u32)),
            _ => {
                // Data frames and numpy write whole numbers as `5.0` and `5.`, or with an exponent as above.
                let digits = word.strip_suffix(".0").or(word.strip_suffix('.')).unwrap_or(word);
                digits.parse().ok().filter(|_| digits.len() <= 3).map(Number)
            }
        }
    }

    /// Whether this is a blank in the usual alphabets.
    pub fn is_blank(self) -> bool {
        matches!(self, Blank(_) | Number(0) | Letter('x' | 'X'))
    }

    /// The value in the alphabet 1-9, A-Z, if this is a clue.
    pub fn clue(self) -> Option<u32> {
        match self {
            _ if self.is_blank() => None,
            Number(number) => Some(number),
            Letter(letter) => letter.to_digit(36),
            _ => None,
        }
    }
}

/// The cells of a row, or of a puzzle written in one piece.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<Symbol>,
    /// How strongly it is set apart from the row before; 0 if not at all.
    pub gap: u32,
    /// Whether the text before it calls it a solution.
    pub labelled_solution: bool,
}

/// The supported size for which `measure` comes nearest to `count`.
pub(super) fn nearest_size(count: usize, measure: fn(usize) -> usize) -> usize {
    SIZES.into_iter().min_by_key(|&size| measure(size).abs_diff(count)).expect("there are sizes")
}

/// Whether `count` cells are exactly a puzzle.
pub(super) fn fills_puzzle(count: usize) -> bool {
    SIZES.iter().any(|size| size * size == count)
}

/// Whether no cell is blank, allowing for the sixteen zeros of a hexadecimal grid.
pub(super) fn is_complete(cells: &[Symbol]) -> bool {
    let blanks = || cells.iter().filter(|cell| cell.is_blank());
    blanks().next().is_none() || (cells.len() == 256 && blanks().eq(&[Number(0); 16]))
}

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    /// 1-9 and on through letters or numbers; 0 is a blank.
    FromOne,
    /// 0-F or 0-15.
    FromZero,
    /// A-P or A-Y.
    Letters,
}

impl Alphabet {
    fn of(cells: &[Symbol], size: usize) -> Self {
        if size < 16 {
            return Self::FromOne;
        }
        let reaches = |value: usize| cells.iter().any(|cell| cell.clue() >= Some(value as u32));
        let has_blanks = cells.iter().any(|cell| cell.is_blank() && *cell != Number(0));
        if reaches(size + 1) && !cells.iter().any(|cell| matches!(cell, Number(1..))) {
            Self::Letters
        } else if cells.contains(&Number(0)) && !reaches(size) && (has_blanks || is_complete(cells)) {
            Self::FromZero
        } else {
            Self::FromOne
        }
    }

    fn value(self, symbol: Symbol, size: usize) -> Option<u32> {
        match (self, symbol) {
            (_, Stray(_)) => None,
            (Self::FromZero, Number(0)) => Some(1),
            (Self::Letters, Letter('x' | 'X')) if size == 25 => Some(24),
            _ if symbol.is_blank() => Some(0),
            (Self::FromOne, _) => symbol.clue(),
            (Self::FromZero, _) => symbol.clue().map(|value| value + 1),
            (Self::Letters, _) => symbol.clue().map(|value| value - 9),
        }
    }
}

/// Makes a puzzle of `cells`, where `line_of` gives the line of each row.
pub(super) fn decode(cells: &[Symbol], size: usize, line_of: impl Fn(usize) -> usize) -> Item {
    if cells.len() != size * size {
        return Err(ReadError::malformed(line_of(0), PuzzleError::CellCount { size, found: cells.len() }));
    }
    let alphabet = Alphabet::of(cells, size);
    // A single x among blanks of another kind is a slip.
    let is_x = |cell: &Symbol| matches!(cell, Letter('x' | 'X'));
    let x_is_stray = cells.iter().filter(|cell| is_x(cell)).count() == 1
        && cells.iter().any(|cell| cell.is_blank() && !is_x(cell));
    let values = cells.iter().enumerate().map(|(at, &symbol)| match alphabet.value(symbol, size) {
        Some(value) if value as usize <= size && !(value == 0 && x_is_stray && is_x(&symbol)) => {
            Ok(value as u8)
        }
        _ => {
            let place = format!("at row {}, column {}", at / size + 1, at % size + 1);
            let reason = match symbol {
                Number(number) => format!("{number} {place} is out of the range 1 to {size}"),
                Blank(c) | Letter(c) | Stray(c) => {
                    format!("{c:?} {place} is neither a blank nor a value of a {size}x{size} puzzle")
                }
            };
            Err(ReadError::malformed(line_of(at / size), reason))
        }
    });
    Ok(Puzzle::checked(size, values.collect::<Result<_, _>>()?, line_of(0)))
}
