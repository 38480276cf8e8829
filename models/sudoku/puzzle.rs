//! A Sudoku grid with its clues.

/// The numbers of rows that have boxes.
pub(super) const SIZES: [usize; 15] = [4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25];
pub(super) const SIZES_IN_WORDS: &str = "a number from 4 to 25 that is not prime";

/// The rows and columns of a box: as near a square as `size` allows, and wider than tall.
pub(super) fn box_shape(size: usize) -> (usize, usize) {
    let height = (1..=size.isqrt()).rev().find(|&height| size.is_multiple_of(height)).unwrap_or(1);
    (height, size / height)
}

/// A character for each value, with a dot for one that is out. Above 9 they are letters.
pub(super) fn pencil_marks(size: usize, is_left: impl Fn(u8) -> bool) -> impl Iterator<Item = char> {
    let symbol = move |value: u8| char::from_digit(value.into(), 36).filter(|_| is_left(value));
    (1..=size as u8).map(move |value| symbol(value).unwrap_or('.').to_ascii_uppercase())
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
    /// A puzzle whose size and cells the caller has checked.
    pub(super) fn checked(size: usize, cells: Vec<u8>, line: usize) -> Self {
        debug_assert!(cells.len() == size * size && cells.iter().all(|&value| usize::from(value) <= size));
        Self { size, cells, candidates: Vec::new(), line }
    }

    pub(super) fn with_candidates(self, candidates: Vec<(usize, Vec<u8>)>) -> Self {
        Self { candidates, ..self }
    }

    pub(in super::super) fn set(&mut self, (row, column): (usize, usize), value: u8) {
        let position = row * self.size + column;
        self.cells[position] = value;
        self.candidates.retain(|listed| listed.0 != position);
    }

    /// A text that reads as this puzzle: a grid, in which a cell with candidates is a list of them.
    pub(in super::super) fn to_text(&self) -> String {
        let word = |position: usize| {
            let listed = self.candidates.iter().find(|listed| listed.0 == position);
            match (self.cells[position], listed) {
                _ if !self.candidates.is_empty() => {
                    let is_left = |value: u8| match listed {
                        Some(listed) => listed.1.contains(&value),
                        None => [0, value].contains(&self.cells[position]),
                    };
                    pencil_marks(self.size, is_left).collect()
                }
                (0, _) => ".".into(),
                (value, _) => value.to_string(),
            }
        };
        let between = if self.size > 9 || !self.candidates.is_empty() { " " } else { "" };
        let row = |row: usize| {
            Vec::from_iter((row * self.size..(row + 1) * self.size).map(word)).join(between) + "\n"
        };
        (0..self.size).map(row).collect()
    }

    /// The number of rows, of columns and of values.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows and columns of one box: as near a square as the size allows, such as (2, 3) for size 6.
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

    /// The line of its file on which the puzzle starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Says of every two equal clues that share a row, column or box where they are, counting from 1.
    pub fn clashes(&self) -> Vec<String> {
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
                let (unit, index) = if first.0 == second.0 {
                    ("row", first.0)
                } else if first.1 == second.1 {
                    ("column", first.1)
                } else if box_of(first) == box_of(second) {
                    ("box", box_of(first))
                } else {
                    continue;
                };
                let [first, second] =
                    [first, second].map(|(row, column)| format!("row {}, column {}", row + 1, column + 1));
                let number = index + 1;
                clashes.push(format!("{value} appears twice in {unit} {number}: at {first} and at {second}"));
            }
        }
        clashes
    }

    /// Visits each clue with its position. Whether a cell is blank is a coin toss, so a word says which are not.
    #[inline(always)]
    pub(super) fn visit_clues(&self, mut visit: impl FnMut(usize, u8)) {
        for (cells, start) in self.cells.chunks(64).zip((0..).step_by(64)) {
            let mut filled =
                cells.iter().rev().fold(0u64, |filled, &cell| filled << 1 | u64::from(cell != 0));
            while filled != 0 {
                let place = filled.trailing_zeros() as usize;
                visit(start + place, cells[place]);
                filled &= filled - 1;
            }
        }
    }

    fn has_clash(&self) -> bool {
        let (size, (height, width)) = (self.size as u16, self.box_shape());
        let (mut units, mut repeated) = ([[0u32; 25]; 3], 0);
        self.visit_clues(|position, clue| {
            let (row, column) = (position as u16 / size, position as u16 % size);
            let its_box = row / height as u16 * height as u16 + column / width as u16;
            for (kind, unit) in units.iter_mut().zip([row, column, its_box]) {
                repeated |= kind[usize::from(unit)] & 1 << clue;
                kind[usize::from(unit)] |= 1 << clue;
            }
        });
        repeated != 0
    }
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.candidates == other.candidates
    }
}
