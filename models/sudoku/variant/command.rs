//! `ferz sudoku-variant`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ferz::cli::{Case, Command, Failure, Format, Printed, Runner, clap};

use super::super::super::address;
use super::super::Sudoku;
use super::super::link::Link;
use super::super::printing::{place, print_puzzle, problem};
use super::super::progress::Progress;
use super::Variant;

/// Solve a Sudoku with cages, thermometers, arrows, dots, lines or other rules, and check that it has one solution
#[derive(clap::Args)]
#[command(
    visible_alias = "variant",
    after_help = "The puzzle is a link from the Interactive Sudoku Solver, f-puzzles or SudokuPad, or has a rule on each line:
  size 9                    3 to 25; by default that of the grids below, or else 9
  cage 12 r1c1 r1c2 r2c1    different values with this sum
  thermo r5c5 r4c6 r3c6     values that rise from the first cell
  arrow r9c1 r8c2 r7c3      the first cell is the sum of the rest
  white-dot r4c4 r4c5       the two differ by 1
  sandwich 15 r3            the sum between the 1 and the 9 of row 3
  anti-knight               cells a knight's move apart differ
  regions                   then a grid of letters, which replace the boxes
  clues                     then a grid of clues, with . for a blank
The manual's page on variants has all the rules."
)]
#[derive(Default)]
pub struct Arguments {
    /// A file with one puzzle, - for standard input, or the puzzle's link or text
    #[arg(value_name = "FILE|-|TEXT")]
    input: PathBuf,
    /// Print the puzzle unsolved instead: in the text format, or as a picture
    #[arg(long, group = "setting")]
    convert: bool,
    /// List the givens and the rules of which any one can go
    #[arg(long, group = "setting")]
    needless: bool,
    /// Print K versions with givens added, so that each has one solution and no needless new given
    #[arg(long, value_name = "K", num_args = 0..=1, default_missing_value = "1", group = "setting")]
    generate: Option<usize>,
    #[command(flatten)]
    progress: Progress,
}

/// The argument itself, if it names no file and is a link or has the form of a puzzle.
fn literal(input: &Path) -> Option<&str> {
    let text = input.to_str().filter(|_| !input.exists())?;
    let is_link = Link::of(text).is_some() || address::is_address(text);
    (is_link || text.contains('\n') || Variant::read(text.as_bytes()).is_ok()).then_some(text)
}

impl Arguments {
    pub(in super::super) fn of_link(input: &Path, progress: Progress) -> Self {
        Self { input: input.into(), progress, ..Self::default() }
    }
}

/// The puzzle as it is set: in the text format, unless another is asked for.
fn as_set(runner: &Runner, variant: &Variant, sudoku: &Sudoku) -> Printed {
    let clues = variant.clues.cells().iter().map(|&value| (value != 0).then_some(value.into()));
    match runner.format().unwrap_or(Format::Text) {
        Format::Text => variant.to_string().into(),
        Format::Html => print_puzzle(sudoku, &Vec::from_iter(clues), Format::Svg),
        format => print_puzzle(sudoku, &Vec::from_iter(clues), format),
    }
}

fn generate(runner: &Runner, variant: &Variant, count: usize) -> Result<(), Failure> {
    let mut sudoku = variant.sudoku();
    for (cell, value) in sudoku.clues(&variant.clues) {
        sudoku.model.require(cell.eq(value));
    }
    runner.head_book("Variant Sudoku", variant.rules_in_words());
    runner.generate(&sudoku.model, &sudoku.cells, count, |added, _| {
        let mut whole = variant.clone();
        for (cell, value) in sudoku.grid.positions().zip(added) {
            value.inspect(|&value| whole.clues.set(cell, value as u8));
        }
        as_set(runner, &whole, &sudoku)
    })
}

fn list_needless(runner: &Runner, variant: &Variant) -> Result<(), Failure> {
    let outcome = variant.needless_clues(&runner.options())?;
    match (&outcome.value, outcome.stopped) {
        (None, None) => {
            return Err(Failure::input("--needless takes a puzzle that has exactly one solution"));
        }
        (Some(needless), None) if needless.is_empty() => runner.remark("every clue is needed"),
        _ => {}
    }
    let is_json = runner.format() == Some(Format::Json);
    let text = |names: Vec<String>| match is_json {
        true => format!("{}\n", serde_json::Value::from(names)),
        false => names.into_iter().map(|name| name + "\n").collect(),
    };
    runner.conclude(outcome.map(|names| text(names.unwrap_or_default())), "the list is partial")
}

impl Command for Arguments {
    fn run(self, runner: &Runner) -> Result<(), Failure> {
        let (variant, place) = match literal(&self.input) {
            Some(text) => (Variant::read(text.as_bytes()), String::new()),
            None => (Variant::read(runner.open(&self.input)?), place(&self.input)),
        };
        let refuse = |error| Failure::input(format_args!("{place}{error}"));
        let variant = variant.map_err(refuse)?;
        if self.convert {
            variant
                .drawings()
                .inspect(|drawings| runner.remark(format_args!("no rule stands behind {drawings}")));
            if matches!(runner.format(), Some(Format::Line | Format::Json | Format::Html)) {
                return Err(Failure::input(
                    "--convert prints text or a picture, as a line or JSON would lose the rules",
                ));
            }
            return runner.print(format_args!(
                "{}\n",
                as_set(runner, &variant, &variant.sudoku()).to_string().trim_end()
            ));
        }
        variant.check_drawings(&runner.options()).map_err(refuse)?.inspect(|remark| runner.remark(remark));
        if self.needless {
            return list_needless(runner, &variant);
        }
        if let Some(count) = self.generate {
            return generate(runner, &variant, count);
        }
        let sudoku = Arc::new(variant.sudoku());
        let case = Case::new(1, &Arc::new(problem(&sudoku)), sudoku.clues(variant.clues()))
            .with_marks(self.progress.marks(runner, &sudoku)?);
        runner.solve_each(std::iter::once(case))
    }
}
