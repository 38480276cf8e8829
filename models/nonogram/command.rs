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
        if let Some(imbalance) = clues.imbalance() {
            log::warn!("{}; is a clue mistyped or cut short?", ferz::Printable(&imbalance));
        }
        let for_text = Arc::new(Nonogram::new(&clues));
        let [for_line, for_json, for_picture] = [(); 3].map(|()| Arc::clone(&for_text));
        let problem = Problem::new(for_text.model.clone())
            .picture(move || for_picture.diagram(&clues))
            .text(move |solution| for_text.picture(solution).join("\n"))
            .line(move |solution| for_line.rows(solution, ['0', '1']).concat())
            .json(move |solution| for_json.picture(solution));
        runner.solve(problem)
    }
}
