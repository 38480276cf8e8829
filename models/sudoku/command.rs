//! `ferz sudoku`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferz::cli::{Case, Command, Failure, Runner, clap};

use super::super::address;
use super::link::Link;
use super::printing::{place, print_puzzle, problem};
use super::puzzle::{SIZES, SIZES_IN_WORDS, box_shape};
use super::{Reader, Sudoku, variant};

/// The fewest cells that a puzzle has.
const SMALLEST_PUZZLE: usize = 16;

/// Solve Sudoku puzzles from 4x4 to 25x25, and check that each has one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz sudoku 2..1.....32.....             a puzzle as an argument
  ferz sudoku puzzles.csv --format line    a line of answer for each puzzle of a file
  ferz sudoku - --count < puzzles.txt      the number of solutions of each
  ferz sudoku --generate 10 --seed 7       ten new puzzles")]
pub struct Arguments {
    /// A file of puzzles in any common layout, - for standard input, or a puzzle or its puzz.link address
    #[arg(value_name = "FILE|-|PUZZLE", required_unless_present = "generate")]
    input: Option<PathBuf>,
    /// Print K new puzzles instead, each with one solution and no redundant clue
    #[arg(long, value_name = "K", conflicts_with = "input")]
    generate: Option<usize>,
    /// The puzzles' size, for --generate or for a file that reads two ways: 4 to 25, and not prime
    #[arg(long, value_parser = size)]
    size: Option<usize>,
}

fn size(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|size| SIZES.contains(size)).ok_or(format!("expected {SIZES_IN_WORDS}"))
}

/// The argument itself, if it names no file and is an address, or is made of cells rather than of a file name's letters.
fn literal(input: &Path) -> Option<&str> {
    let text = input.to_str().filter(|_| !input.exists())?;
    let letters = text.chars().filter(|&symbol| symbol.is_alphabetic() || symbol == '/').count();
    let reads = || Reader::new(text.as_bytes()).next().is_some_and(|puzzle| puzzle.is_ok());
    let is_puzzle = text.len() >= SMALLEST_PUZZLE && (letters * 8 < text.len() || reads());
    (is_puzzle || address::is_address(text)).then_some(text)
}

fn generate(runner: &Runner, count: usize, size: usize) -> Result<(), Failure> {
    let sudoku = Sudoku::new(box_shape(size));
    runner.generate(&sudoku.model, &sudoku.cells, count, |clues, format| print_puzzle(&sudoku, clues, format))
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let Some(path) = &self.input else {
            let count = self.generate.expect("clap requires an input or --generate");
            return generate(runner, count, self.size.unwrap_or(9));
        };
        if !path.exists() && path.to_str().and_then(Link::of).is_some() {
            return variant::command::Arguments::of_link(path).run(runner);
        }
        let (input, place): (Box<dyn Read + Send>, _) = match literal(path) {
            Some(text) => (Box::new(Cursor::new(text.to_owned())), String::new()),
            None => (runner.open(path)?, place(path)),
        };
        let reader = Reader::new(input);
        let mut reader = if let Some(size) = self.size { reader.with_size(size) } else { reader };
        let first = reader.next();
        if let Some(Err(error)) = &first
            && reader.is_stopped()
        {
            return Err(Failure::input(format_args!("{place}{error}")));
        }
        let mut by_size = BTreeMap::new();
        runner.solve_each(first.into_iter().chain(reader).map(move |puzzle| {
            let puzzle = match puzzle {
                Ok(puzzle) => puzzle,
                Err(error) => return Case::malformed(error.line(), format_args!("{place}{error}")),
            };
            let (sudoku, shared) = by_size.entry(puzzle.size()).or_insert_with(|| {
                let sudoku = Arc::new(Sudoku::new(puzzle.box_shape()));
                (Arc::clone(&sudoku), Arc::new(problem(&sudoku)))
            });
            let line = puzzle.line();
            let case = if puzzle.candidates().is_empty() {
                Case::new(line, shared, sudoku.clues(&puzzle))
            } else {
                let mut own = Sudoku::clone(sudoku);
                own.require_candidates(&puzzle);
                Case::new(line, &problem(&own.into()).into(), sudoku.clues(&puzzle))
            };
            let note = |case: Case, clash| case.note(format_args!("{place}line {line}: {clash}"));
            puzzle.clashes().into_iter().fold(case, note)
        }))
    }
}
