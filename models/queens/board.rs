//! A partly set board, as text.

use std::io::Read;

use ferz::ReadError;

use super::super::reading::short_lines;
use super::super::tokens::{plain, symbols, words};
use super::Queens;

const MAX_SIDE: usize = 500;

/// A spreadsheet's empty cell, which is free if it is on the board.
const EMPTY: char = ' ';

impl Queens {
    /// Reads a square board with a line for each row: `Q` is a queen, `.` a free square, and `x` or `#` a blocked one.
    ///
    /// ```
    /// let queens = ferz::models::queens::Queens::read(".Q..\n....\n..x.\n....\n".as_bytes())?;
    /// assert_eq!(queens.model.solver()?.count().finished()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let mut rows = Vec::new();
        for (text, line) in short_lines(input)?.iter().zip(1..) {
            let text = plain(text).replace(['[', ']'], "");
            let row = symbols(&text, EMPTY).unwrap_or_else(|| words(&text).flat_map(str::chars).collect());
            if let Some(column) = row.iter().position(|&symbol| !"Qq♛♕xX#. ".contains(symbol)) {
                let expected = "Q for a queen, . for a free square, or x or # for a blocked one";
                let reason = format!("square {}: expected {expected}, found {:?}", column + 1, row[column]);
                return Err(ReadError::new(line, reason));
            }
            if !row.is_empty() {
                rows.push((line, row));
            }
            if rows.len() > MAX_SIDE {
                return Err(ReadError::new(line, format!("a board has at most {MAX_SIDE} rows")));
            }
        }
        if rows.is_empty() {
            return Err(ReadError::new(1, "there is no board; draw each row with Q, . and x"));
        }
        let n = rows.len();
        let mut queens = Self::new(n);
        for (row, (line, mut squares)) in rows.into_iter().enumerate() {
            while squares.len() > n && squares.pop_if(|square| *square == EMPTY).is_some() {}
            if squares.len() != n {
                let found = squares.len();
                let reason =
                    format!("a row needs as many squares as there are rows, {n}; this one has {found}");
                return Err(ReadError::new(line, reason));
            }
            for (column, square) in squares.into_iter().enumerate() {
                match square {
                    '.' | EMPTY => {}
                    'x' | 'X' | '#' => queens.block(row, column),
                    _ => queens.place(row, column),
                }
            }
        }
        Ok(queens)
    }
}
