//! `ferz sudoku`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferz::cli::{Case, Command, Failure, Problem, Runner, clap};

use super::super::address;
use super::link::Link;
use super::printing::{place, print_puzzle, problem};
use super::progress::{Progress, pencil_marks};
use super::puzzle::{SIZES, SIZES_IN_WORDS, box_shape};
use super::{Puzzle, Reader, Sudoku, variant};

/// The fewest cells that a puzzle has.
const SMALLEST_PUZZLE: usize = 16;

/// Solve Sudoku puzzles from 4x4 to 25x25, and check that each has one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ferz sudoku 2..1.....32.....             a puzzle as an argument
  ferz sudoku puzzles.csv --format line    a line of answer for each puzzle of a file
  ferz sudoku - --count < puzzles.txt      the number of solutions of each
  ferz sudoku puzzle.txt --hint            the easiest next step
  ferz sudoku --generate 10 --seed 7       ten new puzzles
  ferz sudoku --generate 40 --difficulty hard --format html > book.html")]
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
    #[command(flatten)]
    progress: Progress,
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

/// An argument's text, and what stands before a line number in a message about it: `label`, if the text is the argument.
pub(super) fn open(
    runner: &Runner,
    path: &Path,
    label: &str,
) -> Result<(Box<dyn Read + Send>, String), Failure> {
    Ok(match literal(path) {
        Some(text) => (Box::new(Cursor::new(text.to_owned())), label.into()),
        None => (runner.open(path)?, place(path)),
    })
}

/// The model of a puzzle's size, and how it prints.
fn rules(puzzle: &Puzzle) -> (Arc<Sudoku>, Arc<Problem>) {
    let sudoku = Arc::new(Sudoku::new(puzzle.box_shape()));
    (Arc::clone(&sudoku), Arc::new(problem(&sudoku)))
}

fn generate(runner: &Runner, count: usize, size: usize) -> Result<(), Failure> {
    let sudoku = Sudoku::new(box_shape(size));
    runner.head_book("Sudoku", sudoku.rules_in_words());
    runner.generate(&sudoku.model, &sudoku.cells, count, |clues, format| print_puzzle(&sudoku, clues, format))
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let Some(path) = &self.input else {
            let count = self.generate.expect("clap requires an input or --generate");
            return generate(runner, count, self.size.unwrap_or(9));
        };
        if !path.exists() && path.to_str().and_then(Link::of).is_some() {
            return variant::command::Arguments::of_link(path, self.progress).run(runner);
        }
        let (input, place) = open(runner, path, "")?;
        let reader = Reader::new(input);
        let mut reader = if let Some(size) = self.size { reader.with_size(size) } else { reader };
        let first = reader.next();
        if let Some(Err(error)) = &first
            && reader.is_stopped()
        {
            return Err(Failure::input(format_args!("{place}{error}")));
        }
        let mut by_size = BTreeMap::new();
        let mut played = Vec::new();
        if let Some(Ok(puzzle)) = first.as_ref().filter(|_| self.progress.is_given()) {
            if reader.next().is_some() {
                return Err(Failure::input("--from goes with one puzzle, and the input has several"));
            }
            played = self
                .progress
                .marks(runner, &by_size.entry(puzzle.size()).or_insert_with(|| rules(puzzle)).0)?;
        }
        let wants_hints = runner.wants_hints();
        runner.solve_each(first.into_iter().chain(reader).map(move |puzzle| {
            let puzzle = match puzzle {
                Ok(puzzle) => puzzle,
                Err(error) => return Case::malformed(error.line(), format_args!("{place}{error}")),
            };
            let (sudoku, shared) = by_size.entry(puzzle.size()).or_insert_with(|| rules(&puzzle));
            let line = puzzle.line();
            // To a hint, a file's pencil marks are the player's, and may be mistaken.
            let case = if puzzle.candidates().is_empty() || wants_hints {
                let marks = pencil_marks(sudoku, &puzzle).into_iter().chain(played.drain(..));
                Case::new(line, shared, sudoku.clues(&puzzle)).with_marks(marks.collect())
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
