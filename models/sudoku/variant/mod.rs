//! Killer cages, jigsaw regions, diagonals and thermometers, in any mix.
//!
//! ```
//! use ferz::models::sudoku::variant::Variant;
//!
//! let variant = Variant::read("size 4\n thermo r1c1 r1c2 r1c3 r1c4\n cage 4 r2c1".as_bytes())?;
//! let sudoku = variant.sudoku();
//! let solver = sudoku.model.solver()?.given(sudoku.clues(variant.clues()))?;
//! let solution = solver.first().finished()?.unwrap();
//! assert_eq!(solution.values(&sudoku.cells[..6]), [1, 2, 3, 4, 4, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod cage;
mod read;

use std::collections::BTreeMap;
use std::fmt;

use ferz::picture::{Mark, Picture, Stroke};
use ferz::{Grid, strictly_increasing};
pub use read::VariantError;

use super::{Puzzle, Sudoku};

/// A Sudoku with further rules, as [`read`](Self::read) from a setter's file.
#[derive(Clone, Debug)]
pub struct Variant {
    clues: Puzzle,
    /// The cells under each letter of the map. With no map, the boxes stay.
    regions: Option<BTreeMap<String, Vec<Cell>>>,
    diagonals: bool,
    cages: Vec<(usize, Vec<Cell>)>,
    thermometers: Vec<Vec<Cell>>,
}

/// A row and a column, from 0. It is written from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cell(usize, usize);

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0 + 1, self.1 + 1)
    }
}

impl Variant {
    /// The clues, for [`Sudoku::clues`]. All cells are blank if the file gives none.
    pub fn clues(&self) -> &Puzzle {
        &self.clues
    }

    /// The model of every rule but the clues.
    pub fn sudoku(&self) -> Sudoku {
        let size = self.clues.size();
        let mut sudoku = match self.regions {
            Some(_) => Sudoku::without_boxes(size),
            None => Sudoku::new(self.clues.box_shape()),
        };
        let grid = sudoku.grid.clone();
        let at = |cells: &[Cell]| cells.iter().map(|cell| grid[(cell.0, cell.1)]).collect::<Vec<_>>();
        let list = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ");

        for (letter, cells) in self.regions.iter().flatten() {
            sudoku.require_each_once(format!("region {letter}"), &at(cells));
        }
        if self.diagonals {
            for (cells, column) in grid.main_diagonals().iter().zip([1, size]) {
                sudoku.require_each_once(format!("diagonal from r1c{column}"), cells);
            }
        }
        for (total, cells) in &self.cages {
            let name = format!("cage {total} {}", list(cells));
            sudoku.model.require(cage::rule(&at(cells), *total, size).named(name));
        }
        for cells in &self.thermometers {
            sudoku.model.require(strictly_increasing(at(cells)).named(format!("thermo {}", list(cells))));
        }
        sudoku.variant = Some(self.clone().into());
        sudoku
    }

    pub(super) fn draw(&self, picture: &mut Picture) {
        let (size, position) = (self.clues.size(), |cell: &Cell| (cell.0, cell.1));
        if let Some(regions) = &self.regions {
            let region = |row, column| regions.values().position(|cells| cells.contains(&Cell(row, column)));
            picture.regions(&Grid::from_fn(size, size, |row, column| region(row, column).unwrap_or(size)));
        }
        if self.diagonals {
            picture.line((0, 0), (size - 1, size - 1), Stroke::Guide);
            picture.line((0, size - 1), (size - 1, 0), Stroke::Guide);
        }
        for (total, cells) in &self.cages {
            picture.cage(cells.iter().map(position));
            cells
                .iter()
                .min()
                .into_iter()
                .for_each(|first| _ = picture.mark(position(first), Mark::Note(total.to_string())));
        }
        for cells in &self.thermometers {
            cells.first().into_iter().for_each(|first| _ = picture.mark(position(first), Mark::Bulb));
            cells
                .windows(2)
                .for_each(|pair| _ = picture.line(position(&pair[0]), position(&pair[1]), Stroke::Tube));
        }
    }
}
