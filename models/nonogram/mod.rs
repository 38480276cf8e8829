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

use ferz::{Automaton, BoolVar, Constraint, Grid, Model, Solution, regular};

pub use super::reading::FileError;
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
