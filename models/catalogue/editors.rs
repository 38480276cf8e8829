//! Changes to a puzzle's text: one puzzle out of several, a clue set, or a new puzzle like it.

use std::fmt::Debug;
use std::marker::PhantomData;

use ferz::{Cancel, Cell, ReadError, Stop, Wanted};

use super::super::pencil::{self, Notation, Setter};
use super::super::reading::number;
use super::super::sudoku::{self, Reader, Sudoku, variant::Variant};

/// The puzzles of a longer text are not all read.
const MAX_PUZZLES: usize = 100_000;

/// What a setter does with the puzzles of one [`Kind`](super::Kind). Texts are as [`read`](super::read) takes them.
pub trait Editor: Debug + Sync {
    /// The text of each puzzle of a file.
    fn split(&self, text: &str) -> Vec<Result<String, ReadError>> {
        vec![Ok(text.into())]
    }

    /// The commonest words for a clue.
    fn words(&self, text: &str) -> Vec<String>;

    /// The puzzle with `word` as the clue at a row and a column of its picture, or with no clue there if that is empty.
    fn with_clue(&self, text: &str, place: (i64, i64), word: &str) -> Result<String, ReadError>;

    /// Whether it can make [`another`](Self::another).
    fn generates(&self) -> bool {
        true
    }

    /// A new puzzle of the same size and with the same rules, which has one solution.
    fn another(&self, text: &str, seed: u64, wanted: Wanted) -> Result<String, ReadError>;
}

fn cell_within((row, column): (i64, i64), (height, width): (usize, usize)) -> Result<Cell, ReadError> {
    let within = |place: i64, length: usize| usize::try_from(place).ok().filter(|&place| place < length);
    within(row, height)
        .zip(within(column, width))
        .ok_or_else(|| ReadError::unplaced("no clue can stand there"))
}

#[derive(Debug)]
pub(super) struct Queens;

impl Editor for Queens {
    fn words(&self, _: &str) -> Vec<String> {
        vec!["♛".into()]
    }

    fn with_clue(&self, text: &str, (row, column): (i64, i64), word: &str) -> Result<String, ReadError> {
        let square = format!("{row},{column}");
        let others = text.split_whitespace().filter(|other| *other != square);
        Ok(Vec::from_iter(others.chain((!word.is_empty()).then_some(square.as_str()))).join(" "))
    }

    fn generates(&self) -> bool {
        false
    }

    fn another(&self, _: &str, _: u64, _: Wanted) -> Result<String, ReadError> {
        Err(ReadError::unplaced("a board of queens is set by its size alone"))
    }
}

fn digits(size: usize) -> Vec<String> {
    (1..=size).map(|value| value.to_string()).collect()
}

fn set_digit(puzzle: &mut sudoku::Puzzle, place: (i64, i64), word: &str) -> Result<(), ReadError> {
    let size = puzzle.size();
    let value = if word.is_empty() { Ok(0) } else { number(Some(word), "a number", 0..=size) };
    puzzle.set(cell_within(place, (size, size))?, value.map_err(ReadError::unplaced)? as u8);
    Ok(())
}

/// Replaces the clues of `puzzle` by new ones for the rules of `sudoku`.
fn set_anew(
    puzzle: &mut sudoku::Puzzle,
    sudoku: &Sudoku,
    seed: u64,
    wanted: Wanted,
) -> Result<(), ReadError> {
    let solver = sudoku.model.solver().map_err(ReadError::unplaced)?;
    let outcome = solver.generate_with(&sudoku.cells, seed, wanted).map_err(ReadError::unplaced)?;
    let clues = outcome.finished().map_err(ReadError::unplaced)?;
    let clues =
        clues.ok_or_else(|| ReadError::unplaced("these rules have no solution, whatever the givens"))?;
    for (cell, variable) in sudoku.grid.entries() {
        puzzle.set(cell, clues.iter().find(|clue| clue.0 == *variable).map_or(0, |clue| clue.1 as u8));
    }
    Ok(())
}

#[derive(Debug)]
pub(super) struct Sudokus;

impl Editor for Sudokus {
    fn split(&self, text: &str) -> Vec<Result<String, ReadError>> {
        let mut puzzles = Vec::from_iter(Reader::new(text.as_bytes()).take(MAX_PUZZLES + 1));
        if puzzles.len() > MAX_PUZZLES {
            puzzles = vec![Err(ReadError::unplaced(format!("a text holds at most {MAX_PUZZLES} puzzles")))];
        }
        puzzles.into_iter().map(|puzzle| Ok(puzzle?.to_text())).collect()
    }

    fn words(&self, text: &str) -> Vec<String> {
        digits(text.parse().map_or(0, |puzzle: sudoku::Puzzle| puzzle.size()))
    }

    fn with_clue(&self, text: &str, place: (i64, i64), word: &str) -> Result<String, ReadError> {
        let mut puzzle = text.parse()?;
        set_digit(&mut puzzle, place, word)?;
        Ok(puzzle.to_text())
    }

    fn another(&self, text: &str, seed: u64, wanted: Wanted) -> Result<String, ReadError> {
        let mut puzzle: sudoku::Puzzle = text.parse()?;
        let sudoku = Sudoku::new(puzzle.box_shape());
        set_anew(&mut puzzle, &sudoku, seed, wanted)?;
        Ok(puzzle.to_text())
    }
}

#[derive(Debug)]
pub(super) struct Variants;

impl Editor for Variants {
    fn words(&self, text: &str) -> Vec<String> {
        digits(Variant::read(text.as_bytes()).map_or(0, |variant| variant.clues().size()))
    }

    fn with_clue(&self, text: &str, place: (i64, i64), word: &str) -> Result<String, ReadError> {
        let mut variant = Variant::read(text.as_bytes())?;
        set_digit(variant.clues_mut(), place, word)?;
        Ok(variant.to_string())
    }

    fn another(&self, text: &str, seed: u64, wanted: Wanted) -> Result<String, ReadError> {
        let mut variant = Variant::read(text.as_bytes())?;
        let (sudoku, before) = (variant.sudoku(), variant.clues().clone());
        set_anew(variant.clues_mut(), &sudoku, seed, wanted)?;
        if *variant.clues() == before {
            return Err(ReadError::unplaced("these rules leave no other puzzle; take some away first"));
        }
        Ok(variant.to_string())
    }
}

pub(super) struct Pencils<G>(PhantomData<fn() -> G>);

impl<G> Pencils<G> {
    pub const NEW: Self = Self(PhantomData);
}

impl<G: Setter> Debug for Pencils<G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(G::NAME)
    }
}

impl<G: Setter> Editor for Pencils<G> {
    fn split(&self, text: &str) -> Vec<Result<String, ReadError>> {
        let written = |(line, puzzle): (usize, Result<pencil::Puzzle<G::Clue>, ReadError>)| {
            let puzzle = puzzle?;
            // Only its address can give a puzzle's borders.
            let address = if puzzle.borders.is_empty() { None } else { text.lines().nth(line - 1) };
            Ok(address.map_or_else(|| puzzle.to_string(), String::from))
        };
        match pencil::Puzzle::read_all::<G>(text.as_bytes()) {
            Ok(puzzles) => puzzles.into_iter().map(written).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    fn words(&self, _: &str) -> Vec<String> {
        let words = "0 1 2 3 4 5 6 7 8 9 w b x ?".split(' ');
        let is_clue = |word: &&str| G::Clue::read(word).is_some_and(|clue| clue.to_string() == *word);
        words.filter(is_clue).map(String::from).collect()
    }

    fn with_clue(&self, text: &str, (row, column): (i64, i64), word: &str) -> Result<String, ReadError> {
        let mut puzzle = pencil::Puzzle::read::<G>(text.as_bytes())?;
        if !puzzle.borders.is_empty() {
            return Err(ReadError::unplaced("this puzzle has borders, which its text would lose"));
        }
        let (margins, height, width) = (puzzle.margins.height(), puzzle.height(), puzzle.width());
        let side =
            [row == -1, row == height as i64, column == -1, column == width as i64].iter().position(|&is| is);
        let place = match side.filter(|_| margins > 0) {
            Some(side) => cell_within((side as i64, if side < 2 { column } else { row }), (margins, width))?,
            None => {
                cell_within((row, column), (height, width)).map(|(row, column)| (row + margins, column))?
            }
        };
        puzzle.set(place, if word.is_empty() { "-" } else { word }, "").map_err(ReadError::unplaced)?;
        G::check(&puzzle).map_err(ReadError::unplaced)?;
        Ok(puzzle.to_string())
    }

    fn another(&self, text: &str, seed: u64, wanted: Wanted) -> Result<String, ReadError> {
        let puzzle = pencil::Puzzle::read::<G>(text.as_bytes())?;
        generate_counted::<G>((puzzle.height(), puzzle.width()), puzzle.count, seed, wanted, &Cancel::new())
    }
}

pub(super) fn generate_pencil<G: Setter>(
    size: (usize, usize),
    seed: u64,
    wanted: Wanted,
    cancel: &Cancel,
) -> Result<String, ReadError> {
    generate_counted::<G>(size, None, seed, wanted, cancel)
}

fn generate_counted<G: Setter>(
    size: (usize, usize),
    count: Option<usize>,
    seed: u64,
    wanted: Wanted,
    cancel: &Cancel,
) -> Result<String, ReadError> {
    let blank = pencil::blank::<G>(size, count, wanted).map_err(ReadError::unplaced)?;
    match pencil::generate::<G>(&blank, seed, wanted, cancel) {
        Ok(puzzle) => Ok(puzzle.to_string()),
        Err(stop @ Stop::Cancelled) => Err(ReadError::unplaced(stop)),
        Err(_) => Err(ReadError::unplaced(pencil::none_found::<G>(size, wanted))),
    }
}
