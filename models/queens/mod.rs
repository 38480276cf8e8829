//! N-Queens: place `n` queens on an `n` by `n` board so that none attacks another.

mod board;
#[cfg(feature = "cli")]
pub(super) mod command;

use ferz::picture::{Mark, Picture, Ruling};
use ferz::{IntVar, Model, Solution, all_different};

/// The largest size that a command takes.
pub(super) const MAX_QUEENS: usize = 20_000_000;

/// The N-Queens model. Rows and columns count from 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Queens {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The column of each row's queen.
    pub rows: Vec<IntVar>,
}

impl Queens {
    /// The rules for an `n` by `n` board.
    pub fn new(n: usize) -> Self {
        let mut model = Model::new();
        let rows = model.int_vars("row", n, 0..n);
        let rising = rows.iter().zip(0..).map(|(&queen, row)| queen + row);
        let falling = rows.iter().zip(0..).map(|(&queen, row)| queen - row);
        model.require(all_different(&rows).named("columns"));
        model.require(all_different(rising).named("rising diagonals"));
        model.require(all_different(falling).named("falling diagonals"));

        let last = n as i64 - 1;
        model.symmetry(&rows, move |row, column| (row, last - column)); // A mirror.
        model.symmetry(&rows, move |row, column| (column as usize, last - row as i64)); // A quarter turn.
        Self { model, rows }
    }

    /// Requires a queen on a square.
    ///
    /// # Panics
    ///
    /// If `row` is off the board.
    pub fn place(&mut self, row: usize, column: usize) {
        self.model.require(self.rows[row].eq(column).named(format!("queen placed on {row},{column}")));
    }

    /// Forbids a queen on a square.
    ///
    /// # Panics
    ///
    /// If `row` is off the board.
    pub fn block(&mut self, row: usize, column: usize) {
        self.model.require(self.rows[row].ne(column).named(format!("square {row},{column} blocked")));
    }

    /// Lets the diagonals wrap round the edges, as on a torus.
    pub fn wrap_diagonals(&mut self) {
        let n = self.rows.len() as i64;
        let rising = self.rows.iter().zip(0..).map(|(&queen, row)| (queen + row) % n);
        let falling = self.rows.iter().zip(0..).map(|(&queen, row)| (queen + (n - row)) % n);
        self.model.require(all_different(rising).named("wrapped rising diagonals"));
        self.model.require(all_different(falling).named("wrapped falling diagonals"));
    }

    /// Lets the queens attack as knights too. That move never wraps.
    pub fn add_knight_moves(&mut self) {
        for (down, across) in [(1, 2), (1, -2), (2, 1), (2, -1)] {
            for (row, (&upper, &lower)) in self.rows.iter().zip(self.rows.iter().skip(down)).enumerate() {
                let name = format!("no knight's move from row {row} to row {}", row + down);
                self.model.require(lower.ne(upper + across).named(name));
            }
        }
    }

    /// A chessboard with the queens on it.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::board(self.rows.len(), self.rows.len(), Ruling::Chequered);
        self.rows.iter().enumerate().for_each(|square| _ = picture.mark(square, Mark::Queen));
        picture.count_from(0);
        picture
    }

    /// A solution as a string of `Q` and `.` for each row.
    pub fn board(&self, solution: &Solution) -> Vec<String> {
        let row = |column: i64| {
            (0..self.rows.len() as i64).map(|square| if square == column { 'Q' } else { '.' }).collect()
        };
        solution.values(&self.rows).into_iter().map(row).collect()
    }
}

/// Every board of `n` queens, in lexicographic order of their columns.
///
/// ```
/// let boards = ferz::models::queens::solve_n_queens(4);
/// assert_eq!(boards, [[".Q..", "...Q", "Q...", "..Q."], ["..Q.", "Q...", "...Q", ".Q.."]]);
/// ```
///
/// # Panics
///
/// If `n` is above [`MAX_VARIABLES`](ferz::MAX_VARIABLES).
pub fn solve_n_queens(n: usize) -> Vec<Vec<String>> {
    let queens = Queens::new(n);
    let solver = queens.model.solver().unwrap_or_else(|error| panic!("{error}"));
    solver.solutions().map(|solution| queens.board(&solution)).collect()
}
