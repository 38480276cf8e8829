//! `ferz nonogram`.

use std::path::PathBuf;
use std::sync::Arc;

use ferz::cli::{Command, Failure, Problem, Runner, clap};

use super::super::reading::read_file;
use super::{Clues, Nonogram};

/// Fill a grid so that each row and column shows the runs in its clue
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz nonogram cat.non                      the picture
  ferz nonogram cat.non --count --limit 2    1 if the solution is unique
  ferz nonogram cat.non --explain            if there is no solution, clues that conflict
  ferz nonogram cat.non --format line        the cells as 0 and 1, row by row")]
pub struct Arguments {
    /// A .non file (width, height, rows and columns), or - for standard input
    file: PathBuf,
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let clues = read_file(runner, &self.file, Clues::read)?;
        let (across, down) = clues.totals();
        if across != down {
            log::warn!(
                "the rows fill {across} cells and the columns {down}; is a clue mistyped or cut short?"
            );
        }
        let for_text = Arc::new(Nonogram::new(&clues));
        let (for_json, cells) = (Arc::clone(&for_text), for_text.cells.clone());
        let for_picture = Arc::clone(&for_text);
        let problem = Problem::new(for_text.model.clone())
            .picture(move || for_picture.diagram(&clues))
            .text(move |solution| for_text.picture(solution).join("\n"))
            .line(move |solution| {
                cells.cells().iter().map(|&cell| if solution.value(cell) { '1' } else { '0' }).collect()
            })
            .json(move |solution| for_json.picture(solution));
        runner.solve(problem)
    }
}
