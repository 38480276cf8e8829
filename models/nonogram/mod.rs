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
mod colours;
#[cfg(feature = "cli")]
pub(super) mod command;

use ferz::picture::{Mark, Picture, Ruling, Stroke};
use ferz::{Automaton, BoolVar, Constraint, Expr, Grid, IntVar, Model, Solution, cell_name, regular};

use clues::Run;
pub use clues::{Clues, MAX_SIDE};
pub use colours::Colour;
use itertools::Itertools;

const EMPTY: i64 = 0;

/// The nonogram model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nonogram {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// Whether each cell is filled.
    pub cells: Grid<BoolVar>,
    /// If there are several [colours](Clues::colours), that of each cell: from 1, or 0 if it is empty.
    pub colours: Option<Grid<IntVar>>,
    /// The key of each of those colours.
    keys: Vec<Option<char>>,
}

impl Nonogram {
    /// The rules for a puzzle. Their names count rows and columns from 1.
    pub fn new(clues: &Clues) -> Self {
        let mut model = Model::new();
        let (height, width) = (clues.rows().len(), clues.columns().len());
        let keys = Vec::from_iter(clues.colours().iter().map(|colour| colour.key));
        let colours = (!keys.is_empty()).then(|| model.int_grid("colour", height, width, 0..=keys.len()));
        let cells = model.bool_grid("filled", height, width);
        let words =
            Vec::from_iter(keys.iter().map(|key| key.map_or("black".into(), |key| format!("colour {key}"))));
        let phrase = move |cell: usize, value: i64| {
            let word = if value == EMPTY {
                "empty"
            } else {
                words.get(value as usize - 1).map_or("filled", String::as_str)
            };
            Some(format!("{} is {word}", cell_name((cell / width, cell % width))))
        };
        match &colours {
            Some(colours) => model.phrase(colours, phrase),
            None => model.phrase(&cells, phrase),
        }
        let term = |cell| colours.as_ref().map_or(Expr::from(cells[cell]), |colours| colours[cell].into());
        let written = |&(length, colour): &Run| {
            format!("{length}{}", String::from_iter(keys.get(colour as usize - 1).copied().flatten()))
        };
        for (of_rows, noun, length) in [(true, "row", width), (false, "column", height)] {
            for (line, runs) in clues.runs(of_rows).enumerate() {
                let terms =
                    (0..length).map(|along| term(if of_rows { (line, along) } else { (along, line) }));
                let name = format!("{noun} {} shows [{}]", line + 1, runs.iter().map(written).format(", "));
                model.require(shows(terms, &runs).named(name));
            }
        }
        for (cell, colour) in colours.iter().flat_map(Grid::entries) {
            model.require(
                cells[cell]
                    .iff(colour.ne(EMPTY))
                    .named(format!("{} is filled if it has a colour", cell_name(cell))),
            );
        }

        // No single line sees this, so search could take for ever to.
        if let Some(imbalance) = clues.imbalance() {
            model.require(
                Constraint::from(false).named(format!("redundant: {imbalance}, but those must be as many")),
            );
        }
        Self { model, cells, colours, keys }
    }

    /// The grid with the `clues` that it was made from beside it, and a heavier line after every five cells.
    pub fn diagram(&self, clues: &Clues) -> Picture {
        let (height, width) = (self.cells.height(), self.cells.width());
        let mut picture = Picture::board(height, width, Ruling::Lines);
        let paint = |colour: i64| {
            let Colour { key, rgb } = clues.colours().get(colour as usize - 1)?;
            Some(rgb.map_or(Mark::Tint(colour - 1), |rgb| Mark::Paint(rgb, key.unwrap_or('#'))))
        };
        match &self.colours {
            None => {
                self.cells.entries().for_each(|(cell, filled)| picture.mark(cell, Mark::Shade).when(filled))
            }
            Some(colours) => {
                for ((cell, variable), colour) in
                    itertools::iproduct!(colours.entries(), 1..=self.keys.len() as i64)
                {
                    paint(colour)
                        .into_iter()
                        .for_each(|mark| picture.mark(cell, mark).when(variable.eq(colour)));
                }
            }
        }
        for is_row in [true, false] {
            for (runs, line) in clues.runs(is_row).zip(0i64..) {
                let place = |before: i64| if is_row { (line, -before) } else { (-before, line) };
                if runs.is_empty() {
                    picture.mark(place(1), Mark::Clue("0".into()));
                }
                for (&(length, colour), before) in runs.iter().rev().zip(1..) {
                    for mark in paint(colour).into_iter().chain([Mark::Clue(length.to_string())]) {
                        picture.mark(place(before), mark);
                    }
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

    /// A solution as a string for each row, with `.` for an empty cell, and for a filled one its colour's key or else `#`.
    pub fn picture(&self, solution: &Solution) -> Vec<String> {
        self.rows(solution, ['.', '#'])
    }

    fn rows(&self, solution: &Solution, [empty, plain]: [char; 2]) -> Vec<String> {
        let mark = |cell| match &self.colours {
            _ if !solution.value(self.cells[cell]) => empty,
            Some(colours) => self.keys[solution.value(colours[cell]) as usize - 1].unwrap_or(plain),
            None => plain,
        };
        (0..self.cells.height())
            .map(|row| (0..self.cells.width()).map(|column| mark((row, column))).collect())
            .collect()
    }
}

/// The filled cells of `line` form `runs`, in order. Two runs of one colour have a gap between them.
fn shows(line: impl ExactSizeIterator<Item = Expr>, runs: &[Run]) -> Constraint {
    let (mut automaton, mut state, mut needed) = (Automaton::new(0), 0, 0);
    for (position, &(length, colour)) in runs.iter().enumerate() {
        let before = position.checked_sub(1).map(|earlier| runs[earlier].1);
        needed = length.saturating_add(needed + usize::from(before == Some(colour)));
        if needed > line.len() {
            return false.into();
        }
        automaton.transition(state, EMPTY, state);
        if before.is_some_and(|before| before != colour) {
            automaton.transition(state - 1, colour, state + 1);
        }
        for _ in 0..length {
            automaton.transition(state, colour, state + 1);
            state += 1;
        }
        automaton.transition(state, EMPTY, state + 1);
        state += 1;
    }
    // The last run needs no gap after it.
    automaton.transition(state, EMPTY, state).accept(state).accept(state.saturating_sub(1));
    regular(line, &automaton)
}
