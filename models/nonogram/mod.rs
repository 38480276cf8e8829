//! Nonograms: fill cells so that each row and column shows the runs that its clue lists.
//!
//! ```
//! use ferz::models::nonogram::{Clues, Nonogram};
//!
//! let nonogram = Nonogram::new(&Clues::new(vec![vec![1, 1], vec![3]], vec![vec![2], vec![1], vec![2]]));
//! let solution = nonogram.model.solver()?.solutions().next().unwrap();
//! assert_eq!(nonogram.picture(&solution), ["#.#", "###"]);
//! # Ok::<(), ferz::Error>(())
//! ```

mod clues;
#[cfg(feature = "cli")]
pub(super) mod command;

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{Automaton, BoolVar, Constraint, Grid, Model, Solution, cell_name, regular};

pub use clues::{Clues, MAX_SIDE};

const EMPTY: i64 = 0;
const FILLED: i64 = 1;

/// The nonogram model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nonogram {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// Whether each cell is filled.
    pub cells: Grid<BoolVar>,
}

impl Nonogram {
    /// The rules for a puzzle. Their names count rows and columns from 1.
    pub fn new(clues: &Clues) -> Self {
        let mut model = Model::new();
        let cells = model.bool_grid("filled", clues.rows().len(), clues.columns().len());
        let width = cells.width();
        model.phrase(&cells, move |cell, filled| {
            let name = cell_name((cell / width, cell % width));
            Some(format!("{name} is {}", ["empty", "filled"][filled as usize]))
        });
        for ((row, runs), number) in cells.rows().zip(clues.rows()).zip(1..) {
            model.require(shows(&row, runs).named(format!("row {number} shows {runs:?}")));
        }
        for ((column, runs), number) in cells.columns().zip(clues.columns()).zip(1..) {
            model.require(shows(&column, runs).named(format!("column {number} shows {runs:?}")));
        }

        // No single line sees this, so search could take for ever to.
        let (across, down) = clues.totals();
        if across != down {
            let name = format!("redundant: the rows fill {across} cells, so the columns cannot fill {down}");
            model.require(Constraint::from(false).named(name));
        }
        Self { model, cells }
    }

    /// The grid with the `clues` that it was made from beside it, and a heavier line after every five cells.
    pub fn diagram(&self, clues: &Clues) -> Picture {
        let (height, width) = (self.cells.height(), self.cells.width());
        let mut picture = Picture::board(height, width, Ruling::Lines);
        self.cells.entries().for_each(|(cell, filled)| picture.mark(cell, Mark::Shade).when(filled));
        for (lines, is_row) in [(clues.rows(), true), (clues.columns(), false)] {
            for (runs, line) in lines.iter().zip(0i64..) {
                let runs = if runs.is_empty() { &[0][..] } else { runs };
                for (run, before) in runs.iter().rev().zip(1i64..) {
                    let place = if is_row { (line, -before) } else { (-before, line) };
                    picture.mark(place, Mark::Clue(run.to_string()));
                }
            }
        }
        (5..height).step_by(5).for_each(|row| _ = picture.line((row, 0), (row, width), Stroke::Border));
        (5..width)
            .step_by(5)
            .for_each(|column| _ = picture.line((0, column), (height, column), Stroke::Border));
        picture.count_from(1);
        picture
    }

    /// A solution as a string for each row, with `#` for a filled cell and `.` for an empty one.
    pub fn picture(&self, solution: &Solution) -> Vec<String> {
        let mark = |cell| if solution.value(cell) { '#' } else { '.' };
        self.cells.rows().map(|row| row.into_iter().map(mark).collect()).collect()
    }
}

/// The filled cells of `line` form `runs`, in order and with gaps between them.
fn shows(line: &[BoolVar], runs: &[usize]) -> Constraint {
    let (mut automaton, mut state) = (Automaton::new(0), 0);
    for &run in runs {
        if run > line.len().saturating_sub(state) {
            return false.into();
        }
        automaton.transition(state, EMPTY, state);
        for _ in 0..run {
            automaton.transition(state, FILLED, state + 1);
            state += 1;
        }
        automaton.transition(state, EMPTY, state + 1);
        state += 1;
    }
    // The last run needs no gap after it.
    automaton.transition(state, EMPTY, state).accept(state).accept(state.saturating_sub(1));
    regular(line, &automaton)
}
