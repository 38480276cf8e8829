//! Cells as they are written, and the values that they stand for.

use ferz::ReadError;

use super::super::super::reading::quoted;
use super::super::puzzle::{Puzzle, SIZES};
use Cell::{Blank, Letter, Number, Stray, Word};

/// One cell as written. Its value depends on the alphabet of the whole puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in super::super) enum Cell {
    /// Holds the character used, or a space for an empty field.
    Blank(char),
    Number(u32),
    Letter(char),
    Stray(char),
    /// A field that is no cell.
    Word(Box<str>),
}

/// The sizes that a count of cells suggests, even if it is a little off. Another size must be plain to see.
pub(super) const USUAL_SIZES: [usize; 5] = [4, 6, 9, 16, 25];

pub(super) const EMPTY: Cell = Blank(' ');

impl Cell {
    pub fn from_char(c: char) -> Self {
        match c {
            '0'..='9' => Number(c as u32 - '0' as u32),
            '.' | '_' | '*' | '-' | '?' | ' ' => Blank(c),
            _ if c.is_ascii_alphabetic() => Letter(c),
            _ => Stray(c),
        }
    }

    pub fn from_word(word: &str) -> Self {
        const NOTHING: [&str; 11] = ["none", "null", "nil", "nan", "na", "n/a", "..", "--", "__", "xx", "-1"];
        // Programs write whole numbers as `5.0`, `5.` and `5.0e+00`, and mark a player's digits with `u` or `+`.
        let number = word.strip_prefix('u').unwrap_or(word).parse::<f64>().ok().filter(|number| {
            let is_value =
                (0.0..100.0).contains(number) && !word.starts_with(['.', '-']) && !word.starts_with("00");
            number.fract() == 0.0 && (is_value || candidates(*number as u32).is_some_and(|_| word.len() <= 9))
        });
        let mut chars = word.chars();
        match (chars.next(), chars.next(), number) {
            (None, ..) => EMPTY,
            (Some(only), None, _) => Self::from_char(only),
            _ if word == "00" || NOTHING.iter().any(|name| word.eq_ignore_ascii_case(name)) => Blank('.'),
            (.., Some(number)) => Number(number as u32),
            _ => Word(word.into()),
        }
    }

    /// Whether this is a blank in the usual alphabets.
    pub fn is_blank(&self) -> bool {
        matches!(self, Blank(_) | Number(0) | Letter('x' | 'X'))
    }

    /// Whether a 9x9 puzzle could have it.
    pub fn is_plain(&self) -> bool {
        self.is_blank() || matches!(self, Number(_))
    }

    /// The value in the alphabet 1-9, A-Z, if this is a clue.
    pub fn clue(&self) -> Option<u32> {
        match self {
            _ if self.is_blank() => None,
            Number(number) => Some(*number),
            Letter(letter) => letter.to_digit(36),
            _ => None,
        }
    }
}

/// The digits of a list of candidates, which has several in ascending order.
fn candidates(number: u32) -> Option<Vec<u8>> {
    let digits: Vec<u8> = number.to_string().bytes().map(|digit| digit - b'0').collect();
    (digits.len() > 1 && digits.is_sorted_by(|a, b| a < b)).then_some(digits)
}

/// The usual size for which `measure` comes nearest to `count`.
pub(super) fn nearest_size(count: usize, measure: fn(usize) -> usize) -> usize {
    USUAL_SIZES.into_iter().min_by_key(|&size| measure(size).abs_diff(count)).expect("there are sizes")
}

/// Whether `count` cells are exactly a puzzle of a usual size.
pub(super) fn fills_puzzle(count: usize) -> bool {
    USUAL_SIZES.iter().any(|size| size * size == count)
}

/// Whether no cell is blank, allowing for the sixteen zeros of a hexadecimal grid.
pub(super) fn is_full(cells: &[Cell]) -> bool {
    let blanks = || cells.iter().filter(|cell| cell.is_blank());
    blanks().next().is_none() || (cells.len() == 256 && blanks().eq(&[const { Number(0) }; 16]))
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
    fn of(cells: &[Cell], size: usize) -> Self {
        let reaches = |value: usize| cells.iter().any(|cell| cell.clue() >= Some(value as u32));
        let has_blanks = cells.iter().any(|cell| cell.is_blank() && *cell != Number(0));
        if size < 16 {
            Self::FromOne
        } else if reaches(size + 1) && !cells.iter().any(|cell| matches!(cell, Number(1..))) {
            Self::Letters
        } else if cells.contains(&Number(0)) && !reaches(size) && (has_blanks || is_full(cells)) {
            Self::FromZero
        } else {
            Self::FromOne
        }
    }

    fn value(self, cell: &Cell, size: usize) -> Option<u32> {
        match (self, cell) {
            (Self::FromZero, Number(0)) => Some(1),
            (Self::Letters, Letter('x' | 'X')) if size >= 24 => Some(24),
            (_, Letter('o' | 'O')) if size < 16 => Some(0),
            _ if cell.is_blank() => Some(0),
            (Self::FromOne, _) => cell.clue(),
            (Self::FromZero, _) => cell.clue().map(|value| value + 1),
            (Self::Letters, _) => cell.clue().map(|value| value - 9),
        }
    }
}

/// Reads a word that has as many characters for each cell as there are values, with a blank for each value that is out.
pub(super) fn pencil_marks(word: &str, line: usize) -> Option<Puzzle> {
    let size = SIZES.into_iter().find(|size| size.pow(3) == word.len())?;
    let mut lists = Vec::new();
    for (at, symbols) in word.as_bytes().chunks(size).enumerate() {
        let mut values = Vec::new();
        for (cell, place) in symbols.iter().map(|&symbol| Cell::from_char(symbol.into())).zip(1..) {
            match cell {
                Blank(_) | Number(0) => {}
                _ if cell.clue() == Some(place) => values.push(place as u8),
                _ => return None,
            }
        }
        lists.push((at, values));
    }
    // An 8x8 puzzle is as long as the marks of a 4x4.
    if lists.iter().all(|list| list.1.is_empty()) || (size == 4 && lists.iter().any(|list| list.1.is_empty()))
    {
        return None;
    }
    let clues = lists.iter().map(|list| if let [only] = list.1[..] { only } else { 0 }).collect();
    lists.retain(|list| list.1.len() != 1 && list.1.len() != size);
    Some(Puzzle::checked(size, clues, line).with_candidates(lists))
}

/// Makes a puzzle of `cells`, where `line_of` gives the line of each row.
pub(in super::super) fn decode(
    cells: &[Cell],
    size: usize,
    line_of: impl Fn(usize) -> usize,
) -> Result<Puzzle, ReadError> {
    if cells.len() != size * size {
        let reason = format!("found {} cells, but a {size}x{size} puzzle has {}", cells.len(), size * size);
        return Err(ReadError::new(line_of(0), reason));
    }
    let alphabet = Alphabet::of(cells, size);
    let count = |test: &dyn Fn(&Cell) -> bool| cells.iter().filter(|cell| test(cell)).count();
    let is_blank = |cell: &Cell| alphabet.value(cell, size) == Some(0);
    // One letter among blanks of another kind, or one long number among single digits, is a slip.
    let is_lone_letter =
        count(&|cell| is_blank(cell) && matches!(cell, Letter(_))) == 1 && count(&is_blank) > 1;
    let lists_candidates =
        size <= 9 && count(&is_blank) == 0 && count(&|cell| matches!(cell, Number(10..))) > 1;
    let (mut values, mut lists) = (Vec::with_capacity(cells.len()), Vec::new());
    for (at, cell) in cells.iter().enumerate() {
        let place = || format!("at row {}, column {}", at / size + 1, at % size + 1);
        let foreign = |what: String| {
            format!("{what} {} is neither a blank nor a value of a {size}x{size} puzzle", place())
        };
        let value = alphabet.value(cell, size).filter(|&value| value as usize <= size);
        let value = match (cell, value) {
            (Letter(letter), Some(0)) if is_lone_letter => Err(foreign(format!("{letter:?}"))),
            (_, Some(value)) => Ok(value as u8),
            (Number(number), _) => {
                match candidates(*number).filter(|list| usize::from(list[list.len() - 1]) <= size) {
                    Some(list) if lists_candidates => {
                        lists.push((at, list));
                        Ok(0)
                    }
                    _ => Err(format!("{number} {} is out of the range 1 to {size}", place())),
                }
            }
            (Blank(c) | Letter(c) | Stray(c), _) => Err(foreign(format!("{c:?}"))),
            (Word(word), _) => Err(foreign(quoted(word))),
        };
        values.push(value.map_err(|reason| ReadError::new(line_of(at / size), reason))?);
    }
    Ok(Puzzle::checked(size, values, line_of(0)).with_candidates(lists))
}
