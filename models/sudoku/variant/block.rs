//! The square of symbols that follows `clues` or `regions`.

use std::collections::BTreeMap;

use ferz::{Cell, ReadError, cell_name};

use super::super::super::reading::quoted;
use super::super::puzzle::Puzzle;
use super::super::reader::cell::{self, decode};
use super::SIDES;

/// A line's number, and its words or its symbols.
pub(super) type Line = (usize, Vec<String>);

/// A square, typed a row to a line or all on one line.
pub(super) struct Block(Vec<Line>);

/// Only a large grid has symbols of two characters, and only those need separating.
fn symbols(words: &[String]) -> Vec<String> {
    let is_large = (10..=*SIDES.end()).any(|side| [side, side * side].contains(&words.len()));
    if is_large && words.iter().all(|word| word.len() <= 2) {
        return words.to_vec();
    }
    words.concat().chars().map(String::from).collect()
}

impl Block {
    /// Takes away the square that `lines` begin with, under a keyword on line `heading`.
    pub fn take(heading: usize, lines: &mut Vec<Line>) -> Result<Self, ReadError> {
        let (line, words) =
            lines.first().ok_or_else(|| ReadError::new(heading, "expected a grid after this line"))?;
        let first = symbols(words);
        let size = first.len();
        // Up to 25 symbols are a row, unless no other row follows.
        if let Some(side) = SIDES.into_iter().find(|side| side * side == size)
            && (!SIDES.contains(&size) || (lines.len() == 1 && size > 9))
        {
            let (line, _) = lines.remove(0);
            return Ok(Self(first.chunks(side).map(|row| (line, row.to_vec())).collect()));
        }
        if !SIDES.contains(&size) {
            let reason =
                format!("found {size} cells, but a row has from {} to {}", SIDES.start(), SIDES.end());
            return Err(ReadError::new(*line, reason));
        }
        let rows =
            Vec::from_iter(lines.drain(..size.min(lines.len())).map(|(line, words)| (line, symbols(&words))));
        if let Some(((line, symbols), row)) = rows.iter().zip(1..).find(|(row, _)| row.1.len() != size) {
            let reason = format!("row {row} has {} cells, but row 1 has {size}", symbols.len());
            return Err(ReadError::new(*line, reason));
        }
        if rows.len() < size {
            let reason = format!("this grid has {} rows, but needs {size}", rows.len());
            return Err(ReadError::new(heading, reason));
        }
        Ok(Self(rows))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The square as clues, in any of the alphabets of plain Sudoku.
    pub fn clues(&self) -> Result<Puzzle, ReadError> {
        let symbols = self.0.iter().flat_map(|row| &row.1).map(|word| cell::Cell::from_word(word));
        decode(&Vec::from_iter(symbols), self.size(), |row| self.0[row].0)
    }

    /// The square as a map: the cells under each letter, in either case.
    pub fn regions(&self) -> Result<BTreeMap<String, Vec<Cell>>, ReadError> {
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        for (row, (line, symbols)) in self.0.iter().enumerate() {
            for (column, symbol) in symbols.iter().enumerate() {
                if !symbol.chars().all(char::is_alphanumeric) {
                    let reason =
                        format!("found {}, expected the letter or number of a region", quoted(symbol));
                    return Err(ReadError::new(*line, reason));
                }
                regions.entry(symbol.to_uppercase()).or_default().push((row, column));
            }
        }
        let size = self.size();
        if let Some((letter, cells)) = regions.iter().find(|(_, cells)| cells.len() != size) {
            let first = cell_name(cells[0]);
            let reason =
                format!("region {letter}, from {first}, has {} cells, but needs {size}", cells.len());
            return Err(ReadError::new(self.0[cells[0].0].0, reason));
        }
        Ok(regions)
    }
}
