//! `--from`: the grid as a player has it.

use std::path::{Path, PathBuf};

use ferz::cli::{Failure, Runner, clap};
use ferz::{Domain, IntVar};

use super::puzzle::SIZES;
use super::variant::Variant;
use super::{Puzzle, Reader, Sudoku, command};

#[derive(clap::Args, Default)]
pub(super) struct Progress {
    /// For --hint and --steps: the grid as far as you have filled it, with any pencil marks
    #[arg(long, value_name = "FILE|GRID", conflicts_with = "generate")]
    from: Option<PathBuf>,
}

/// The blanks whose candidates a grid lists, with those.
pub(super) fn pencil_marks(sudoku: &Sudoku, grid: &Puzzle) -> Vec<(IntVar, Domain)> {
    grid.candidates()
        .iter()
        .map(|(position, values)| (sudoku.cells[*position], Domain::from(&values[..])))
        .collect()
}

fn read(runner: &Runner, path: &Path, size: usize) -> Result<Puzzle, Failure> {
    let (input, place) = command::open(runner, path, "--from: ")?;
    let refuse = |reason: &dyn std::fmt::Display| Failure::input(format_args!("{place}{reason}"));
    // Only a variant has a side with no boxes.
    let grids = match SIZES.contains(&size) {
        true => Reader::new(input).with_size(size).take(2).collect(),
        false => Variant::read(input).map(|variant| vec![variant.clues().clone()]),
    };
    match &grids.map_err(|error| refuse(&error))?[..] {
        [only] if only.size() == size => Ok(only.clone()),
        _ => Err(refuse(&format_args!("expected one grid of {size} by {size}"))),
    }
}

impl Progress {
    pub fn is_given(&self) -> bool {
        self.from.is_some()
    }

    /// The values that the player has left each cell.
    pub fn marks(&self, runner: &Runner, sudoku: &Sudoku) -> Result<Vec<(IntVar, Domain)>, Failure> {
        let Some(path) = &self.from else { return Ok(Vec::new()) };
        if !runner.wants_hints() {
            return Err(Failure::input("--from goes with --hint, --steps or --grade"));
        }
        let grid = read(runner, path, sudoku.grid.width())?;
        let filled = sudoku.clues(&grid).into_iter().map(|(cell, value)| (cell, Domain::from([value])));
        Ok(filled.chain(pencil_marks(sudoku, &grid)).collect())
    }
}
