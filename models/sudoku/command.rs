//! `ferz sudoku`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use ferz::cli::{Case, Command, Failure, Problem, Runner, clap};

use super::{Reader, Sudoku};

/// The fewest cells that a puzzle has.
const SMALLEST_PUZZLE: usize = 16;

/// Solve Sudoku puzzles from 4x4 to 25x25, and check that each has one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz sudoku 2..1.....32.....             a puzzle as an argument
  ferz sudoku puzzles.csv --format line    a line of answer for each puzzle of a file
  ferz sudoku - --count < puzzles.txt      the number of solutions of each")]
pub struct Arguments {
    /// A file of puzzles in any common layout, - for standard input, or a puzzle itself
    #[arg(value_name = "FILE|-|PUZZLE")]
    input: PathBuf,
    /// The puzzles' size, for a file that reads two ways: 4, 6, 9, 16 or 25
    #[arg(long, value_parser = size)]
    size: Option<usize>,
}

fn size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|size| [4, 6, 9, 16, 25].contains(size)).ok_or("expected 4, 6, 9, 16 or 25")
}

fn problem(sudoku: &Arc<Sudoku>, size: usize) -> Problem {
    let [for_text, for_line, for_json] = [(); 3].map(|()| Arc::clone(sudoku));
    let problem = Problem::new(sudoku.model.clone()).text(move |solution| for_text.picture(solution)).json(
        move |solution| for_json.cells.chunks(size).map(|row| solution.values(row)).collect::<Vec<_>>(),
    );
    if size != 9 {
        return problem;
    }
    problem.line(move |solution| {
        for_line.cells.iter().map(|cell| char::from(b'0' + solution.value(cell) as u8)).collect()
    })
}

impl Arguments {
    /// The argument itself, if it names no file and is made of cells rather than of a file name's letters.
    fn literal(&self) -> Option<&str> {
        let text = self.input.to_str().filter(|_| !self.input.exists())?;
        let letters = text.chars().filter(|&symbol| symbol.is_alphabetic() || symbol == '/').count();
        let reads = || Reader::new(text.as_bytes()).next().is_some_and(|puzzle| puzzle.is_ok());
        (text.len() >= SMALLEST_PUZZLE && (letters * 8 < text.len() || reads())).then_some(text)
    }
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let (input, place): (Box<dyn Read + Send>, _) = match self.literal() {
            Some(text) => (Box::new(Cursor::new(text.to_owned())), String::new()),
            None if self.input.as_os_str() == "-" => (runner.open(&self.input)?, String::new()),
            None => (runner.open(&self.input)?, format!("{}: ", self.input.display())),
        };
        let mut reader = self.size.into_iter().fold(Reader::new(input), Reader::with_size).peekable();
        if let Some(Err(error)) = reader.peek()
            && error.is_fatal()
        {
            return Err(Failure::input(format_args!("{place}{error}")));
        }
        let mut by_size = BTreeMap::new();
        runner.solve_each(reader.map(move |puzzle| {
            let puzzle = match puzzle {
                Ok(puzzle) => puzzle,
                Err(error) => return Case::malformed(error.line(), format_args!("{place}{error}")),
            };
            let (sudoku, problem) = by_size.entry(puzzle.size()).or_insert_with(|| {
                let sudoku = Arc::new(Sudoku::new(puzzle.box_shape()));
                (Arc::clone(&sudoku), Arc::new(problem(&sudoku, puzzle.size())))
            });
            let case = Case::new(puzzle.line(), problem, sudoku.clues(&puzzle));
            puzzle
                .clashes()
                .iter()
                .fold(case, |case, clash| case.note(format_args!("{place}line {}: {clash}", puzzle.line())))
        }))
    }
}
