//! Any bundled puzzle by the name of its command, for programs that let people choose one.
//!
//! ```
//! let puzzle = ferz::models::catalogue::read("cryptarithm", "TO + GO = OUT")?;
//! assert_eq!(puzzle.model.solver()?.given(puzzle.clues)?.count().value, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt::{self, Display};

use ferz::picture::Picture;
use ferz::{Cancel, Grid, IntVar, Model, ReadError, Stop, Variable};

use super::colour::{Colouring, Graph};
use super::cryptarithm::{Cryptarithm, Equation};
use super::csp::Csp;
use super::golomb::{self, Golomb};
use super::knights_tour::{self, KnightsTour};
use super::langford::{self, Langford};
use super::magic_square::{self, MagicSquare};
use super::nonogram::{Clues, Nonogram};
use super::pencil::genres::{ENTRIES, Entry};
use super::pencil::{self, Genre, Pencil, Setter};
use super::queens::{self, Queens};
use super::reading::quoted;
use super::sudoku::{self, Sudoku, variant::Variant};
use super::tiling::{Piece, Tiling, Turning, read_board};
use super::zebra::Zebra;

/// A larger board of queens gets no picture.
const MAX_PICTURED_QUEENS: usize = 1000;

/// A puzzle that is ready to solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// What to call it.
    pub title: String,
    /// The rules.
    pub model: Model,
    /// The [givens](ferz::Solver::given), which are not in the model.
    pub clues: Vec<(IntVar, i64)>,
    /// The variables that make up an answer: a grid of them, or else a single row.
    pub variables: Grid<IntVar>,
    /// How to draw it, if it has a way of its own.
    pub picture: Option<Picture>,
}

/// Why a text is no puzzle. It prints with its place, if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    message: String,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// The character at fault, from 1.
    pub column: Option<usize>,
}

fn refusal(line: impl Into<Option<usize>>, message: impl Display) -> Refusal {
    Refusal { message: message.to_string(), line: line.into(), column: None }
}

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        Self { column: error.column(), ..refusal(error.line(), &error) }
    }
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

fn row(variables: impl IntoIterator<Item = impl Variable>) -> Grid<IntVar> {
    let variables = Vec::from_iter(variables.into_iter().map(|variable| variable.as_int()));
    Grid::from_fn(1, variables.len(), |_, column| variables[column])
}

fn puzzle(title: &str, picture: impl Into<Option<Picture>>, variables: Grid<IntVar>, model: Model) -> Puzzle {
    Puzzle { title: title.into(), model, clues: Vec::new(), variables, picture: picture.into() }
}

fn size(text: &str, most: usize) -> Result<usize, Refusal> {
    let size = text.trim().parse().ok().filter(|&size| size <= most);
    size.ok_or_else(|| {
        refusal(None, format_args!("expected a whole number from 0 to {most}, found {}", quoted(text)))
    })
}

fn genre(name: &str) -> Result<&'static Entry, Refusal> {
    ENTRIES.iter().find(|entry| entry.name == name || entry.aliases.contains(&name)).ok_or_else(|| {
        let names = Vec::from_iter(ENTRIES.iter().map(|entry| entry.name)).join(", ");
        refusal(None, format_args!("expected one of the genres {names}, or a puzz.link address of one"))
    })
}

/// Reads what the command `kind` takes as its argument or in its file. For `queens` that is the size, and then
/// `ROW,COLUMN` for each queen that is placed. A puzz.link address is read as its own genre, whatever the kind.
pub fn read(kind: &str, text: &str) -> Result<Puzzle, Refusal> {
    let bytes = text.as_bytes();
    Ok(match pencil::addressed_genre(text).unwrap_or(kind) {
        "csp" => {
            let csp = Csp::read(bytes)?;
            puzzle("Your problem", None, row(csp.variables), csp.model)
        }
        "queens" => read_queens(text)?,
        "sudoku" => {
            let mut puzzles = sudoku::Reader::new(bytes)
                .map(|puzzle| puzzle.map_err(|error| refusal(error.line(), &error)));
            let first = puzzles.next().ok_or_else(|| refusal(None, "there is no puzzle"))??;
            if let Some(second) = puzzles.next().transpose()? {
                return Err(ReadError::new(second.line(), "a second puzzle; enter one at a time").into());
            }
            let mut sudoku = Sudoku::new(first.box_shape());
            sudoku.require_candidates(&first);
            Puzzle {
                clues: sudoku.clues(&first),
                ..puzzle("Sudoku", sudoku.diagram(), sudoku.grid, sudoku.model)
            }
        }
        "sudoku-variant" => {
            let variant = Variant::read(bytes).map_err(|error| refusal(error.line(), &error))?;
            let sudoku = variant.sudoku();
            Puzzle {
                clues: sudoku.clues(variant.clues()),
                ..puzzle("Sudoku variant", sudoku.diagram(), sudoku.grid, sudoku.model)
            }
        }
        "colour" => {
            let graph = Graph::read(bytes).map_err(|error| error.0)?;
            let colouring = Colouring::fewest(&graph);
            puzzle("Graph colouring", colouring.picture(&graph), row(colouring.colours), colouring.model)
        }
        "nonogram" => {
            let clues = Clues::read(bytes).map_err(|error| error.0)?;
            let nonogram = Nonogram::new(&clues);
            puzzle("Nonogram", nonogram.diagram(&clues), nonogram.cells.map(Variable::as_int), nonogram.model)
        }
        "cryptarithm" => {
            let equation: Equation = text.trim().parse().map_err(|error| refusal(None, error))?;
            let sum = Cryptarithm::new(&equation);
            puzzle("Cryptarithm", sum.picture(&equation), row(sum.letters.values()), sum.model)
        }
        "tiling" => {
            let tiling = Tiling::new(&read_board(bytes)?, &Piece::pentominoes(), Turning::TurnAndFlip)
                .map_err(|error| refusal(None, error))?;
            puzzle(
                "Pentominoes",
                tiling.picture(),
                row(tiling.tiles.all().iter().map(|tile| tile.laid)),
                tiling.model,
            )
        }
        "zebra" => {
            let zebra = Zebra::new();
            puzzle(
                "The zebra puzzle",
                zebra.picture(),
                Grid::from_fn(5, 5, |kind, thing| zebra.houses[kind][thing]),
                zebra.model,
            )
        }
        "golomb" => {
            let golomb = Golomb::new(size(text, golomb::MAX_MARKS)?);
            puzzle("Golomb ruler", golomb.picture(), row(golomb.marks), golomb.model)
        }
        "langford" => {
            let langford = Langford::new(size(text, langford::MAX_NUMBER)?);
            puzzle("Langford pairing", langford.picture(), row(langford.firsts), langford.model)
        }
        "magic-square" => {
            let mut square = MagicSquare::new(size(text, magic_square::MAX_SIDE)?);
            square.steer(false);
            puzzle("Magic square", square.picture(), square.cells, square.model)
        }
        "knights-tour" => {
            let tour = KnightsTour::open(size(text, knights_tour::MAX_SIDE)?);
            puzzle("Knight's tour", tour.picture(), row(tour.next), tour.model)
        }
        other => (genre(other)?.read)(text)?,
    })
}

fn read_queens(text: &str) -> Result<Puzzle, Refusal> {
    let mut words = text.split_whitespace();
    let n = size(words.next().unwrap_or(""), queens::MAX_QUEENS)?;
    let mut queens = Queens::new(n);
    for word in words {
        let square = word.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
        let (row, column) = square
            .filter(|&(row, column)| row < n && column < n)
            .ok_or_else(|| refusal(None, format_args!("{} is no square of the board", quoted(word))))?;
        queens.place(row, column);
    }
    let title = format!("{n} queen{}", if n == 1 { "" } else { "s" });
    Ok(puzzle(&title, (n <= MAX_PICTURED_QUEENS).then(|| queens.picture()), row(queens.rows), queens.model))
}

pub(super) fn read_pencil<G: Genre>(text: &str) -> Result<Puzzle, Refusal> {
    let clues = pencil::Puzzle::read::<G>(text.as_bytes())?;
    let Pencil { model, answer, .. } = Pencil::new::<G>(&clues);
    let title = G::NAME[..1].to_uppercase() + &G::NAME[1..];
    Ok(puzzle(&title, Pencil::picture::<G>(&clues, &answer), row(answer.variables()), model))
}

/// A new pencil puzzle of `(rows, columns)` with one solution, in the text format. Equal seeds give equal puzzles.
pub fn generate(kind: &str, size: (usize, usize), seed: u64, cancel: &Cancel) -> Result<String, Refusal> {
    (genre(kind)?.generate)(size, seed, cancel)
}

pub(super) fn generate_pencil<G: Setter>(
    size: (usize, usize),
    seed: u64,
    cancel: &Cancel,
) -> Result<String, Refusal> {
    let blank = pencil::blank::<G>(size, None).map_err(|reason| refusal(None, reason))?;
    let new = pencil::generate::<G>(&blank, seed, cancel).map_err(|stop| match stop {
        Stop::Cancelled => refusal(None, stop),
        _ => refusal(None, pencil::none_found::<G>(size)),
    });
    Ok(new?.to_string())
}
