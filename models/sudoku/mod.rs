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
pub(super) mod link;
#[cfg(feature = "cli")]
mod printing;
#[cfg(feature = "cli")]
mod progress;
mod puzzle;
mod reader;
mod techniques;
pub mod variant;

use std::fmt::Display;

use ferz::picture::{Picture, Ruling};
use ferz::{Grid, IntVar, Model, Solution, Strength, all_different, cell_name};
pub use puzzle::Puzzle;
pub use reader::Reader;

/// The rules of Sudoku for one size. A puzzle's clues are givens, so one solver serves a whole file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sudoku {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The cells, row by row.
    pub cells: Vec<IntVar>,
    /// The same cells, by row and column.
    pub grid: Grid<IntVar>,
    /// The blocks that a picture rules off.
    box_shape: (usize, usize),
    /// The picture, if it shows more than the plain grid.
    diagram: Option<Picture>,
}

impl Sudoku {
    /// The rules for boxes of `height` rows and `width` columns: `(3, 3)` for the usual grid.
    pub fn new((height, width): (usize, usize)) -> Self {
        let mut sudoku = Self { box_shape: (height, width), ..Self::without_boxes(height * width) };
        let boxes: Vec<_> = sudoku.grid.blocks(height, width).collect();
        for (block, number) in boxes.iter().zip(1..) {
            sudoku.require_each_once(format!("box {number}"), block);
        }
        sudoku
    }

    /// The rules for rows and columns alone.
    fn without_boxes(size: usize) -> Self {
        let mut model = Model::new();
        let grid = model.int_grid("cell", size, size, 1..=size);
        model.phrase(&grid, move |cell, value| {
            Some(format!("{} is {value}", cell_name((cell / size, cell % size))))
        });
        model.reword_hints(techniques::name);
        let cells = grid.cells().to_vec();
        let mut sudoku = Self { model, cells, grid: grid.clone(), box_shape: (size, size), diagram: None };
        for ((row, column), number) in grid.rows().zip(grid.columns()).zip(1..) {
            sudoku.require_each_once(format!("row {number}"), &row);
            sudoku.require_each_once(format!("column {number}"), &column);
        }
        sudoku
    }

    fn require_each_once(&mut self, name: String, cells: &[IntVar]) {
        self.model.require(all_different(cells).named(name).strength(Strength::Domain));
    }

    /// The clues of a puzzle of this size, for [`Solver::given`](ferz::Solver::given).
    pub fn clues(&self, puzzle: &Puzzle) -> Vec<(IntVar, i64)> {
        let mut clues = Vec::with_capacity(self.cells.len() / 2);
        puzzle.visit_clues(|position, clue| {
            clues.extend(self.cells.get(position).map(|&cell| (cell, clue.into())))
        });
        clues
    }

    /// Adds rules that keep the blanks of `puzzle` to their [candidates](Puzzle::candidates), which no given can.
    pub fn require_candidates(&mut self, puzzle: &Puzzle) {
        for (position, values) in puzzle.candidates() {
            self.model.require(self.cells[*position].is_in(&values[..]));
        }
    }

    pub(super) fn rules_in_words(&self) -> String {
        let size = self.grid.width();
        format!(
            "Fill the grid so that each row, each column and each box holds the numbers from 1 to {size} once."
        )
    }

    /// The grid with its boxes and its values, and a variant's rules.
    pub fn diagram(&self) -> Picture {
        if let Some(diagram) = &self.diagram {
            return diagram.clone();
        }
        let (size, (height, width)) = (self.grid.width(), self.box_shape);
        let mut picture = Picture::board(size, size, Ruling::Lines);
        picture.regions(&Grid::from_fn(size, size, |row, column| row / height * size + column / width));
        self.grid.entries().for_each(|(cell, value)| _ = picture.number(cell, value));
        picture.count_from(1);
        picture
    }

    /// A solution as a grid with its boxes ruled off.
    pub fn picture(&self, solution: &Solution) -> String {
        self.ruled(&solution.values(&self.cells))
    }

    fn ruled(&self, cells: &[impl Display]) -> String {
        let (size, (height, width)) = (self.grid.width(), self.box_shape);
        let digits = size.to_string().len();
        let rule =
            format!("+{}\n", format!("{}+", "-".repeat(width * (digits + 1) + 1)).repeat(size / width));
        let mut picture = rule.clone();
        for band in cells.chunks(height * size) {
            for row in band.chunks(size) {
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
