//! A Sudoku grid with its clues.

use std::{error, fmt};

/// The supported numbers of rows.
pub(super) const SIZES: [usize; 5] = [4, 6, 9, 16, 25];

/// The rows and columns of a box: as near a square as `size` allows, and wider than tall.
pub(super) fn box_shape(size: usize) -> (usize, usize) {
    (size.isqrt(), size / size.isqrt())
}

/// A Sudoku puzzle. Its clues are in range, but may [clash](Self::clashes).
///
/// Two puzzles are equal when their cells and candidates are, wherever they were read.
#[derive(Clone, Debug, Eq)]
pub struct Puzzle {
    size: usize,
    cells: Vec<u8>,
    candidates: Vec<(usize, Vec<u8>)>,
    line: usize,
}

impl Puzzle {
    /// A puzzle of `size` rows from its cells, row by row, with 0 for a blank.
    pub fn new(size: usize, cells: impl Into<Vec<u8>>) -> Result<Self, PuzzleError> {
        let cells = cells.into();
        if !SIZES.contains(&size) {
            return Err(PuzzleError::Size(size));
        }
        if cells.len() != size * size {
            return Err(PuzzleError::CellCount { size, found: cells.len() });
        }
        match cells.iter().position(|&value| usize::from(value) > size) {
            Some(at) => Err(PuzzleError::Value { size, row: at / size, column: at % size, value: cells[at] }),
            None => Ok(Self::checked(size, cells, 1)),
        }
    }

    /// A puzzle whose size and cells the caller has checked.
    pub(super) fn checked(size: usize, cells: Vec<u8>, line: usize) -> Self {
        debug_assert!(cells.len() == size * size && cells.iter().all(|&value| usize::from(value) <= size));
        Self { size, cells, candidates: Vec::new(), line }
    }

    pub(super) fn with_candidates(self, candidates: Vec<(usize, Vec<u8>)>) -> Self {
        Self { candidates, ..self }
    }

    /// The number of rows, of columns and of values: 4, 6, 9, 16 or 25.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows and columns of one box: (2, 3) for size 6, and otherwise a square.
    pub fn box_shape(&self) -> (usize, usize) {
        box_shape(self.size)
    }

    /// The cells row by row, with 0 for a blank.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The blanks for which the file lists candidates: each one's position among the cells, and its values.
    pub fn candidates(&self) -> &[(usize, Vec<u8>)] {
        &self.candidates
    }

    /// The line of its file on which the puzzle starts, from 1. It is 1 for a puzzle made by [`new`](Self::new).
    pub fn line(&self) -> usize {
        self.line
    }

    /// Every pair of equal clues that share a row, column or box. Each pair is listed once.
    pub fn clashes(&self) -> Vec<Clash> {
        if !self.has_clash() {
            return Vec::new();
        }
        let (height, width) = self.box_shape();
        let place = |at: usize| (at / self.size, at % self.size);
        let box_of = |(row, column): (usize, usize)| row / height * height + column / width;
        let mut clashes = Vec::new();
        for (at, &value) in self.cells.iter().enumerate().filter(|&(_, &value)| value != 0) {
            for other in (at + 1..self.cells.len()).filter(|&other| self.cells[other] == value) {
                let (first, second) = (place(at), place(other));
                let unit = if first.0 == second.0 {
                    ("row", first.0)
                } else if first.1 == second.1 {
                    ("column", first.1)
                } else if box_of(first) == box_of(second) {
                    ("box", box_of(first))
                } else {
                    continue;
                };
                clashes.push(Clash { value, cells: [first, second], unit });
            }
        }
        clashes
    }

    /// One pass with no branch on a cell. Bit 0 of each set stands for blanks, which may repeat.
    fn has_clash(&self) -> bool {
        let (height, width) = self.box_shape();
        let mut in_column = [0u32; 25];
        let mut repeated = 0;
        for band in self.cells.chunks_exact(self.size * height) {
            let mut in_box = [0u32; 5];
            for row in band.chunks_exact(self.size) {
                let mut in_row = 0;
                for (stack, in_box) in in_box[..height].iter_mut().enumerate() {
                    for column in stack * width..(stack + 1) * width {
                        let bit = 1 << row[column];
                        repeated |= bit & (in_row | in_column[column] | *in_box);
                        in_row |= bit;
                        in_column[column] |= bit;
                        *in_box |= bit;
                    }
                }
            }
        }
        repeated > 1
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.candidates == other.candidates
    }
}

/// Two equal clues in one row, column or box. Its message counts rows, columns and boxes from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    value: u8,
    cells: [(usize, usize); 2],
    unit: (&'static str, usize),
}

impl Clash {
    /// The repeated value.
    pub fn value(&self) -> u8 {
        self.value
    }

    /// The row and column of both clues, from 0.
    pub fn cells(&self) -> [(usize, usize); 2] {
        self.cells
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] =
            self.cells.map(|(row, column)| format!("row {}, column {}", row + 1, column + 1));
        let (unit, index) = self.unit;
        write!(f, "{} appears twice in {unit} {}: at {first} and at {second}", self.value, index + 1)
    }
}

/// Why some cells do not make a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The size is not 4, 6, 9, 16 or 25.
    Size(usize),
    /// The number of cells is not the square of the size.
    CellCount {
        /// The size asked for.
        size: usize,
        /// The number of cells given.
        found: usize,
    },
    /// A value is larger than the size.
    Value {
        /// The size asked for.
        size: usize,
        /// The cell's row, from 0.
        row: usize,
        /// The cell's column, from 0.
        column: usize,
        /// What the cell holds.
        value: u8,
    },
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size(size) => write!(f, "the size must be 4, 6, 9, 16 or 25, not {size}"),
            Self::CellCount { size, found } => {
                write!(f, "found {found} cells, but a {size}x{size} puzzle has {}", size * size)
            }
            Self::Value { size, row, column, value } => {
                write!(f, "{value} at row {}, column {} is out of the range 1 to {size}", row + 1, column + 1)
            }
        }
    }
}

impl error::Error for PuzzleError {}
