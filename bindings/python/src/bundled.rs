//! The bundled puzzles and shapes.

use std::collections::{HashMap, HashSet};

use ferz::models::catalogue;
use ferz::models::sudoku::variant::Variant;
use ferz::{Cell, Grid, IntVar, Options, Polyomino};
use pyo3::prelude::*;

use crate::cancellation::Cancellation;
use crate::error::{caught, refused};
use crate::model::Model;
use crate::options::wanted;
use crate::picture::Picture;

/// A title, a model, a picture, clues, the rows of an answer, and any remark. Variables go by their positions in the model.
type Bundled = (String, Model, Option<Picture>, Vec<(usize, i64)>, Vec<Vec<usize>>, Option<String>);

#[pyfunction]
pub fn read_bundled(py: Python, kind: String, text: String) -> PyResult<Bundled> {
    let puzzle =
        Cancellation::default().run_on_worker(py, move || catalogue::read(&kind, &text))?.map_err(refused)?;
    let positions: HashMap<IntVar, usize> = puzzle.model.variables().map(|entry| entry.0).zip(0..).collect();
    let clues = puzzle.clues.iter().map(|(variable, value)| (positions[variable], *value)).collect();
    let rows = puzzle.variables.map(|variable| positions[variable]).rows().collect();
    Ok((puzzle.title, puzzle.model.into(), puzzle.picture.map(Picture), clues, rows, puzzle.remark))
}

#[pyfunction]
pub fn needless_clues(py: Python, text: String) -> PyResult<Vec<String>> {
    let cancellation = Cancellation::default();
    let options = Options::new().cancel(&cancellation.cancel);
    let variant = Variant::read(text.as_bytes()).map_err(refused)?;
    let outcome =
        cancellation.run_on_worker(py, move || variant.needless_clues(&options))?.map_err(refused)?;
    outcome.value.ok_or_else(|| refused("the puzzle does not have exactly one solution"))
}

#[pyfunction]
pub fn generate_pencil(
    py: Python,
    genre: String,
    size: Cell,
    seed: u64,
    difficulty: Option<&str>,
    symmetry: &str,
) -> PyResult<String> {
    let wanted = wanted(difficulty, symmetry)?;
    let cancellation = Cancellation::default();
    let cancel = cancellation.cancel.clone();
    cancellation
        .run_on_worker(py, move || catalogue::generate(&genre, size, seed, wanted, &cancel))?
        .map_err(refused)
}

/// The number of each cell's group, row by row. `joined` has the pairs of neighbours that are in one, the earlier first.
#[pyfunction]
pub fn groups(height: usize, width: usize, joined: HashSet<(Cell, Cell)>) -> Vec<Vec<usize>> {
    let grid = Grid::from_fn(height, width, |_, _| ());
    grid.groups(|one, other| joined.contains(&(one, other))).rows().collect()
}

#[pyfunction]
pub fn placements(
    shape: Vec<Cell>,
    free: Vec<Vec<bool>>,
    turn: bool,
    flip: bool,
) -> PyResult<Vec<Vec<Cell>>> {
    caught(|| {
        let shape = Polyomino::new(shape);
        let free =
            Grid::from_fn(free.len(), free.first().map_or(0, Vec::len), |row, column| free[row][column]);
        let mut ways = match (turn, flip) {
            (true, true) => shape.turns_and_flips(),
            (true, false) => shape.turns(),
            (false, true) => vec![shape.flipped(), shape],
            (false, false) => vec![shape],
        };
        ways.dedup();
        ways.iter().flat_map(|way| way.placements(&free)).collect()
    })
}
