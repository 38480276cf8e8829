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

use ferz::picture::{Mark, Picture, Stroke};
use ferz::{Cell, Grid, cell_name, strictly_increasing};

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
        let at = |cells: &[Cell]| grid.select(cells.to_vec());
        let list = |cells: &[Cell]| Vec::from_iter(cells.iter().copied().map(cell_name)).join(" ");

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
        sudoku.diagram = Some(self.draw(sudoku.diagram()));
        sudoku
    }

    /// Adds the rules to the picture of a plain grid.
    fn draw(&self, mut picture: Picture) -> Picture {
        let size = self.clues.size();
        if let Some(regions) = &self.regions {
            let region = |row, column| regions.values().position(|cells| cells.contains(&(row, column)));
            picture.regions(&Grid::from_fn(size, size, |row, column| region(row, column).unwrap_or(size)));
        }
        if self.diagonals {
            picture.line((0, 0), (size - 1, size - 1), Stroke::Guide);
            picture.line((0, size - 1), (size - 1, 0), Stroke::Guide);
        }
        for (total, cells) in &self.cages {
            picture.cage(cells.iter().copied());
            picture.mark(cells.iter().copied().fold(cells[0], Cell::min), Mark::Note(total.to_string()));
        }
        for cells in &self.thermometers {
            picture.mark(cells[0], Mark::Bulb);
            for pair in cells.windows(2) {
                picture.line(pair[0], pair[1], Stroke::Tube);
            }
        }
        picture
    }
}
