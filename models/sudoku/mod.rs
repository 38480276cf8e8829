//! Sudoku from 4×4 to 25×25: every row, column and box holds each value once.
//!
//! ```
//! use ferz::Uniqueness;
//! use ferz::models::sudoku::{Puzzle, Sudoku};
//!
//! let puzzle: Puzzle = "2..1 .... .32. ....".replace(' ', "\n").parse()?;
//! let sudoku = Sudoku::new(puzzle.box_shape());
//! let solver = sudoku.model.solver()?.given(sudoku.clues(&puzzle))?;
//! let Uniqueness::Unique(solution) = solver.unique().finished()? else { panic!("not a proper puzzle") };
//! assert_eq!(solution.values(&sudoku.cells[..4]), [2, 4, 3, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(super) mod command;
mod puzzle;
mod reader;

use ferz::{IntVar, Model, Solution, Strength, all_different};
pub use puzzle::{Clash, Puzzle, PuzzleError};
pub use reader::{ReadError, Reader};

/// The rules of Sudoku for one size. A puzzle's clues are givens, so one solver serves a whole file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sudoku {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The cells, row by row.
    pub cells: Vec<IntVar>,
    box_shape: (usize, usize),
}

impl Sudoku {
    /// The rules for boxes of `height` rows and `width` columns: `(3, 3)` for the usual grid.
    pub fn new((height, width): (usize, usize)) -> Self {
        let size = height * width;
        let mut model = Model::new();
        let cells = model.int_vars("cell", size * size, 1..=size);
        for i in 0..size {
            let corner = i / height * height * size + i % height * width;
            let row = all_different((0..size).map(|j| cells[i * size + j])).named(format!("row {}", i + 1));
            let column =
                all_different((0..size).map(|j| cells[j * size + i])).named(format!("column {}", i + 1));
            let block = all_different((0..size).map(|j| cells[corner + j / width * size + j % width]));
            for rule in [row, column, block.named(format!("box {}", i + 1))] {
                model.require(rule.strength(Strength::Domain));
            }
        }
        Self { model, cells, box_shape: (height, width) }
    }

    /// The clues of a puzzle of this size, for [`Solver::given`](ferz::Solver::given).
    pub fn clues(&self, puzzle: &Puzzle) -> Vec<(IntVar, i64)> {
        let cells = self.cells.iter().zip(puzzle.cells());
        cells.filter(|(_, clue)| **clue != 0).map(|(&cell, &clue)| (cell, clue.into())).collect()
    }

    /// A solution as a grid with its boxes ruled off.
    pub fn picture(&self, solution: &Solution) -> String {
        let (height, width) = self.box_shape;
        let digits = (height * width).to_string().len();
        let rule = format!("+{}\n", format!("{}+", "-".repeat(width * (digits + 1) + 1)).repeat(height));
        let mut picture = rule.clone();
        for band in solution.values(&self.cells).chunks(height * height * width) {
            for row in band.chunks(height * width) {
                for part in row.chunks(width) {
                    picture += "| ";
                    picture.extend(part.iter().map(|value| format!("{value:>digits$} ")));
                }
                picture += "|\n";
            }
            picture += &rule;
        }
        picture
    }
}
