//! A partly set board, as text.

use std::io::Read;

use ferz::ReadError;

use super::super::reading::{fields, short_lines};
use super::Queens;

const MAX_SIDE: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Queen,
    Blocked,
    Free,
    /// A spreadsheet's empty cell, which is free if it is on the board.
    Blank,
}

fn read_row(line: &str) -> Result<Vec<Square>, String> {
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| line.contains(delimiter));
    let cells = delimiter.map(|delimiter| fields(line, delimiter));
    let cells = cells.filter(|cells| cells.iter().all(|cell| cell.chars().count() <= 1));
    let symbols: Vec<Option<char>> = match cells {
        Some(cells) => cells.iter().map(|cell| cell.chars().next()).collect(),
        None => line
            .chars()
            .filter(|&symbol| !symbol.is_whitespace() && !",;|\"“”[]".contains(symbol))
            .map(Some)
            .collect(),
    };
    let mut row = Vec::new();
    for symbol in symbols {
        match symbol {
            Some('Q' | 'q' | '♛' | '♕') => row.push(Square::Queen),
            Some('x' | 'X' | '#') => row.push(Square::Blocked),
            Some('.' | '·') => row.push(Square::Free),
            // An editor's replacement for three dots.
            Some('…') => row.extend([Square::Free; 3]),
            None => row.push(Square::Blank),
            Some(other) => {
                return Err(format!(
                    "square {}: expected Q for a queen, . for a free square, or x or # for a blocked one, found {other:?}",
                    row.len() + 1
                ));
            }
        }
    }
    Ok(row)
}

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
            let row = read_row(text).map_err(|reason| ReadError::new(line, reason))?;
            rows.extend((!row.is_empty()).then_some((line, row)));
            if rows.len() > MAX_SIDE {
                return Err(ReadError::new(line, format!("a board has at most {MAX_SIDE} rows")));
            }
        }
        if rows.is_empty() {
            return Err(ReadError::new(1, "there is no board; draw each row with Q, . and x"));
        }
        let (n, mut queens) = (rows.len(), Self::new(rows.len()));
        for (row, (line, mut squares)) in rows.into_iter().enumerate() {
            while squares.len() > n && squares.pop_if(|square| *square == Square::Blank).is_some() {}
            if squares.len() != n {
                let reason = format!(
                    "a row needs as many squares as there are rows, {n}; this one has {}",
                    squares.len()
                );
                return Err(ReadError::new(line, reason));
            }
            for (column, square) in squares.into_iter().enumerate() {
                match square {
                    Square::Queen => queens.place(row, column),
                    Square::Blocked => queens.block(row, column),
                    Square::Free | Square::Blank => {}
                }
            }
        }
        Ok(queens)
    }
}
