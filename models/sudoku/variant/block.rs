//! The square of symbols that follows `clues` or `regions`.

use std::collections::BTreeMap;

use super::super::puzzle::SIZES;
use super::super::{Puzzle, Reader};
use super::Cell;
use super::read::{VariantError, fail, words};

/// A square, typed a row to a line or all on one line.
pub(super) struct Block {
    /// The line of its keyword.
    pub line: usize,
    /// The line and the symbols of each row so far.
    rows: Vec<(usize, Vec<String>)>,
}

fn is_ruling(symbol: char) -> bool {
    matches!(symbol, '|' | '+' | '=' | '\u{2500}'..='\u{257f}')
}

impl Block {
    pub fn new(line: usize) -> Self {
        Self { line, rows: Vec::new() }
    }

    /// The length of its rows, once it has one.
    pub fn size(&self) -> Option<usize> {
        self.rows.first().map(|row| row.1.len())
    }

    pub fn is_full(&self) -> bool {
        self.size() == Some(self.rows.len())
    }

    /// Takes a line, which is a row, the whole square or a border.
    pub fn add(&mut self, line: usize, text: &str) -> Result<(), VariantError> {
        let text = text.replace(is_ruling, " ");
        let words: Vec<_> = words(&text).collect();
        // Only a large grid has symbols of two characters, and only those need separating.
        let separated =
            [16, 25, 16 * 16, 25 * 25].contains(&words.len()) && words.iter().all(|word| word.len() <= 2);
        let symbols: Vec<String> = match separated {
            true => words.into_iter().map(String::from).collect(),
            false => words.concat().chars().map(String::from).collect(),
        };
        let found = symbols.len();
        // Sixteen symbols are a row of a large grid, unless `finish` finds that no other row followed.
        let whole = SIZES.into_iter().find(|size| size * size == found && !SIZES.contains(&found));
        match (self.size(), whole) {
            (None, Some(size)) => self.fill(line, &symbols, size),
            (None, None) if !SIZES.contains(&found) => {
                return fail(line, format!("found {found} cells, but a row has 4, 6, 9, 16 or 25"));
            }
            (Some(size), _) if found != size => {
                let row = self.rows.len() + 1;
                return fail(line, format!("row {row} has {found} cells, but row 1 has {size}"));
            }
            _ => self.rows.push((line, symbols)),
        }
        Ok(())
    }

    /// Whether a line only rules the grid.
    pub fn is_border(text: &str) -> bool {
        words(text).flat_map(str::chars).all(|symbol| symbol == '-' || is_ruling(symbol))
    }

    fn fill(&mut self, line: usize, symbols: &[String], size: usize) {
        self.rows = symbols.chunks(size).map(|row| (line, row.to_vec())).collect();
    }

    /// Checks that no row is missing.
    pub fn finish(&mut self) -> Result<(), VariantError> {
        if let [(line, symbols)] = &self.rows.clone()[..]
            && symbols.len() == 4 * 4
        {
            self.fill(*line, symbols, 4);
        }
        match self.size() {
            None => fail(self.line, "expected a grid after this line"),
            Some(size) if !self.is_full() => {
                fail(self.line, format!("this grid has {} rows, but needs {size}", self.rows.len()))
            }
            Some(_) => Ok(()),
        }
    }

    /// A full square as clues, in any of the alphabets of plain Sudoku.
    pub fn clues(&self) -> Result<Puzzle, VariantError> {
        let size = self.rows.len();
        let is_clue = |symbol: &str| match symbol.parse::<usize>() {
            Ok(value) => value <= size,
            Err(_) => {
                matches!(symbol, "." | "_" | "*" | "-" | "?" | "x" | "X")
                    || (size > 9 && matches!(symbol.as_bytes(), [letter] if letter.is_ascii_alphabetic()))
            }
        };
        for (line, symbols) in &self.rows {
            if let Some(symbol) = symbols.iter().find(|symbol| !is_clue(symbol)) {
                return fail(
                    *line,
                    format!("found {symbol:?}, expected a value from 1 to {size}, or . for a blank"),
                );
            }
        }
        let text: String = self.rows.iter().map(|row| row.1.join(" ") + "\n").collect();
        match Reader::new(text.as_bytes()).with_size(size).next() {
            Some(Ok(puzzle)) => Ok(puzzle),
            Some(Err(error)) => {
                let (message, prefix) = (error.to_string(), format!("line {}: ", error.line()));
                let line = self.rows.get(error.line() - 1).map_or(self.line, |row| row.0);
                fail(line, message.strip_prefix(&prefix).unwrap_or(&message))
            }
            None => fail(self.line, "this grid holds no clues and no blanks"),
        }
    }

    /// A full square as a map: the cells under each letter, in either case.
    pub fn regions(&self) -> Result<BTreeMap<String, Vec<Cell>>, VariantError> {
        let size = self.rows.len();
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        for (row, (line, symbols)) in self.rows.iter().enumerate() {
            for (column, symbol) in symbols.iter().enumerate() {
                if !symbol.chars().all(char::is_alphanumeric) {
                    return fail(
                        *line,
                        format!("found {symbol:?}, expected the letter or number of a region"),
                    );
                }
                regions.entry(symbol.to_uppercase()).or_default().push(Cell(row, column));
            }
        }
        match regions.iter().find(|(_, cells)| cells.len() != size) {
            Some((letter, cells)) => fail(
                self.rows[cells[0].0].0,
                format!("region {letter}, from {}, has {} cells, but needs {size}", cells[0], cells.len()),
            ),
            None => Ok(regions),
        }
    }
}
