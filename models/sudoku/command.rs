//! `ferz sudoku`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferz::cli::{Case, Command, Failure, Format, Printed, Problem, Runner, clap};

use super::super::address;
use super::puzzle::{SIZES, box_shape};
use super::variant::Variant;
use super::{Reader, Sudoku};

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
    /// The puzzles' size, for --generate or for a file that reads two ways: 4, 6, 9, 16 or 25
    #[arg(long, value_parser = size)]
    size: Option<usize>,
}

fn size(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|size| SIZES.contains(size)).ok_or("expected 4, 6, 9, 16 or 25")
}

fn problem(sudoku: &Arc<Sudoku>) -> Problem {
    let size = sudoku.grid.width();
    let [for_text, for_line, for_json, for_picture] = [(); 4].map(|()| Arc::clone(sudoku));
    let problem = Problem::new(sudoku.model.clone())
        .picture(move || for_picture.diagram())
        .text(move |solution| for_text.picture(solution))
        .json(move |solution| Vec::from_iter(solution.value(&for_json.grid).rows()));
    if size != 9 {
        return problem;
    }
    problem.line(move |solution| {
        for_line.cells.iter().map(|cell| char::from(b'0' + solution.value(cell) as u8)).collect()
    })
}

/// The argument itself, if it names no file and is an address, or is made of cells rather than of a file name's letters.
fn literal(input: &Path) -> Option<&str> {
    let text = input.to_str().filter(|_| !input.exists())?;
    let letters = text.chars().filter(|&symbol| symbol.is_alphabetic() || symbol == '/').count();
    let reads = || Reader::new(text.as_bytes()).next().is_some_and(|puzzle| puzzle.is_ok());
    let is_puzzle = text.len() >= SMALLEST_PUZZLE && (letters * 8 < text.len() || reads());
    (is_puzzle || address::is_address(text)).then_some(text)
}

/// What stands before a line number in a message about this input.
fn place(input: &Path) -> String {
    if input.as_os_str() == "-" { String::new() } else { format!("{}: ", input.display()) }
}

fn generate(runner: &Runner, count: usize, size: usize) -> Result<(), Failure> {
    let sudoku = Sudoku::new(box_shape(size));
    runner.generate(&sudoku.model, &sudoku.cells, count, |clues, format| {
        let symbols: Vec<_> =
            clues.iter().map(|clue| clue.map_or(".".into(), |value| value.to_string())).collect();
        match format {
            Format::Svg | Format::Picture => {
                let given = sudoku.cells.iter().zip(clues).filter_map(|(&cell, &clue)| Some((cell, clue?)));
                let drawing = sudoku.diagram().unsolved(&Vec::from_iter(given));
                Printed::drawing(&drawing.expect("the grid is small"), format)
            }
            Format::Text => sudoku.ruled(&symbols).into(),
            Format::Json => serde_json::Value::from_iter(clues.chunks(size)).to_string().into(),
            _ => symbols.join(if size == 9 { "" } else { " " }).into(),
        }
    })
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let Some(path) = &self.input else {
            let count = self.generate.expect("clap requires an input or --generate");
            return generate(runner, count, self.size.unwrap_or(9));
        };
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

/// Solve a killer, jigsaw, diagonal or thermo Sudoku, or any mix, and check that it has one solution
#[derive(clap::Args)]
#[command(
    visible_alias = "variant",
    after_help = "The file has a rule on each line, in any order:
  size 9                    4, 6, 9, 16 or 25; by default that of the grids below, or else 9
  cage 12 r1c1 r1c2 r2c1    different values with this sum
  thermo r5c5 r4c6 r3c6     values that rise from the first cell
  diagonals                 both long diagonals hold each value once
  regions                   then a grid of letters, which replace the boxes
  clues                     then a grid of clues, with . for a blank"
)]
pub struct VariantArguments {
    /// A file with one puzzle, or - for standard input
    #[arg(value_name = "FILE|-")]
    input: PathBuf,
}

impl Command for VariantArguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let variant = Variant::read(runner.open(&self.input)?)
            .map_err(|error| Failure::input(format_args!("{}{error}", place(&self.input))))?;
        let sudoku = Arc::new(variant.sudoku());
        let case = Case::new(1, &Arc::new(problem(&sudoku)), sudoku.clues(variant.clues()));
        runner.solve_each(std::iter::once(case))
    }
}
