//! Reads what a person has entered into a model with its picture, as the command of the same name does.

use std::fmt::Display;

use ferz::models::colour::{Colouring, Graph};
use ferz::models::cryptarithm::{Cryptarithm, Equation};
use ferz::models::csp::Csp;
use ferz::models::golomb::Golomb;
use ferz::models::knights_tour::KnightsTour;
use ferz::models::langford::Langford;
use ferz::models::magic_square::MagicSquare;
use ferz::models::nonogram::{Clues, Nonogram};
use ferz::models::pencil::{self, Genre, Pencil, genres};
use ferz::models::queens::Queens;
use ferz::models::sudoku::{self, Sudoku, variant::Variant};
use ferz::models::tiling::{Piece, Tiling, Turning, read_board};
use ferz::models::zebra::Zebra;
use ferz::picture::Picture;
use ferz::{IntVar, Model, ReadError, Solution, Solver};
use serde_json::json;

const MAX_QUEENS: usize = 1000;

/// Why an input cannot be used, and where in it the fault lies.
#[derive(Clone)]
pub struct Refusal {
    message: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl Refusal {
    pub fn plain(message: impl Display) -> Self {
        Self { message: message.to_string(), line: None, column: None }
    }

    fn at(line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::plain(message) }
    }
}

impl From<ferz::Error> for Refusal {
    fn from(error: ferz::Error) -> Self {
        Self::plain(error)
    }
}

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        Self { column: error.column(), ..Self::at(error.line(), &error) }
    }
}

impl From<Refusal> for String {
    fn from(Refusal { message, line, column }: Refusal) -> Self {
        json!({ "message": message, "line": line, "column": column }).to_string()
    }
}

pub struct Puzzle {
    pub title: String,
    pub model: Model,
    pub solver: Solver,
    pub picture: Option<Picture>,
    pub clues: Vec<(IntVar, i64)>,
}

type Reading = Result<Puzzle, Refusal>;
/// A genre's command, what else an address may call it, and its reader.
type GenreEntry = (&'static str, &'static [&'static str], fn(&str) -> Reading);

const fn genre<G: Genre>() -> GenreEntry {
    (G::NAME, G::ALIASES, |text| {
        let puzzle = pencil::Puzzle::read::<G>(text.as_bytes())?;
        let Pencil { model, answer, .. } = Pencil::new::<G>(&puzzle);
        Puzzle::new(
            G::NAME[..1].to_uppercase() + &G::NAME[1..],
            Some(Pencil::picture::<G>(&puzzle, &answer)),
            model,
        )
    })
}

const GENRES: [GenreEntry; 11] = [
    genre::<genres::Akari>(),
    genre::<genres::Fillomino>(),
    genre::<genres::Hitori>(),
    genre::<genres::Kakuro>(),
    genre::<genres::Masyu>(),
    genre::<genres::Nurikabe>(),
    genre::<genres::Shikaku>(),
    genre::<genres::Skyscrapers>(),
    genre::<genres::Slitherlink>(),
    genre::<genres::StarBattle>(),
    genre::<genres::Yajilin>(),
];

/// The genre that a text names, if it is a puzz.link address.
fn addressed_genre(text: &str) -> Option<&'static GenreEntry> {
    let query = text
        .trim()
        .split_once("/p?")
        .or_else(|| text.trim().split_once("/p.html?"))
        .filter(|parts| !parts.0.contains('\n'))?
        .1;
    let name =
        query.split('/').next()?.rsplit('&').next()?.trim_end_matches("_edit").trim_end_matches("_play");
    GENRES.iter().find(|genre| genre.0 == name || genre.1.contains(&name))
}

fn size(text: &str, most: usize) -> Result<usize, Refusal> {
    let size = text.trim().parse().ok().filter(|size| (1..=most).contains(size));
    size.ok_or_else(|| Refusal::plain(format!("expected a whole number from 1 to {most}")))
}

impl Puzzle {
    fn new(title: impl Into<String>, picture: Option<Picture>, model: Model) -> Reading {
        Ok(Self { title: title.into(), solver: model.solver()?, model, picture, clues: Vec::new() })
    }

    /// An address is read as its own genre, whatever the kind.
    pub fn read(kind: &str, text: &str, wants_all: bool) -> Reading {
        if let Some(genre) = addressed_genre(text).or_else(|| GENRES.iter().find(|genre| genre.0 == kind)) {
            return genre.2(text);
        }
        let bytes = text.as_bytes();
        match kind {
            "csp" => Self::new("Your problem", None, Csp::read(bytes)?.model),
            "queens" => Self::queens(text),
            "sudoku" => {
                let mut puzzles = sudoku::Reader::new(bytes)
                    .map(|puzzle| puzzle.map_err(|error| Refusal::at(error.line(), &error)));
                let puzzle = puzzles.next().ok_or_else(|| Refusal::plain("there is no puzzle"))??;
                if let Some(second) = puzzles.next().transpose()? {
                    return Err(Refusal::at(
                        second.line(),
                        format_args!("line {}: a second puzzle; enter one at a time", second.line()),
                    ));
                }
                let mut sudoku = Sudoku::new(puzzle.box_shape());
                sudoku.require_candidates(&puzzle);
                Self::sudoku("Sudoku", sudoku, &puzzle)
            }
            "sudoku-variant" => {
                let variant = Variant::read(bytes).map_err(|error| Refusal::at(error.line(), &error))?;
                Self::sudoku("Sudoku variant", variant.sudoku(), variant.clues())
            }
            "colour" => {
                let graph = Graph::read(bytes).map_err(|error| Refusal::at(error.line(), &error))?;
                let colouring = Colouring::fewest(&graph);
                Self::new("Graph colouring", Some(colouring.picture(&graph)), colouring.model)
            }
            "nonogram" => {
                let clues = Clues::read(bytes).map_err(|error| Refusal::at(error.line(), &error))?;
                let nonogram = Nonogram::new(&clues);
                Self::new("Nonogram", Some(nonogram.diagram(&clues)), nonogram.model)
            }
            "cryptarithm" => {
                let equation: Equation = text.trim().parse().map_err(Refusal::plain)?;
                let puzzle = Cryptarithm::new(&equation);
                Self::new("Cryptarithm", Some(puzzle.picture(&equation)), puzzle.model)
            }
            "tiling" => {
                let tiling = Tiling::new(&read_board(bytes)?, &Piece::pentominoes(), Turning::TurnAndFlip)
                    .map_err(Refusal::plain)?;
                Self::new("Pentominoes", Some(tiling.picture()), tiling.model)
            }
            "zebra" => {
                let zebra = Zebra::new();
                Self::new("The zebra puzzle", Some(zebra.picture()), zebra.model)
            }
            "golomb" => {
                let golomb = Golomb::new(size(text, 20)?);
                Self::new("Golomb ruler", Some(golomb.picture()), golomb.model)
            }
            "langford" => {
                let langford = Langford::new(size(text, 40)?);
                Self::new("Langford pairing", Some(langford.picture()), langford.model)
            }
            "magic-square" => {
                let mut square = MagicSquare::new(size(text, 12)?);
                square.steer(wants_all);
                Self::new("Magic square", Some(square.picture()), square.model)
            }
            "knights-tour" => {
                let tour = KnightsTour::open(size(text, 20)?);
                Self::new("Knight's tour", Some(tour.picture()), tour.model)
            }
            _ => Err(Refusal::plain(format_args!(
                "expected an address such as https://puzz.link/p?GENRE/COLUMNS/ROWS/CLUES, of one of these genres: {}",
                GENRES.map(|genre| genre.0).join(", ")
            ))),
        }
    }

    /// The size, and then `ROW,COLUMN` for each queen that is placed.
    fn queens(text: &str) -> Reading {
        let mut words = text.split_whitespace();
        let n = size(words.next().unwrap_or(""), MAX_QUEENS)?;
        let mut queens = Queens::new(n);
        for word in words {
            let square =
                word.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
            let (row, column) = square
                .filter(|&(row, column)| row < n && column < n)
                .ok_or_else(|| Refusal::plain(format!("{word:?} is no square of the board")))?;
            queens.place(row, column);
        }
        Self::new(format!("{n} queen{}", if n == 1 { "" } else { "s" }), Some(queens.picture()), queens.model)
    }

    fn sudoku(title: &str, sudoku: Sudoku, puzzle: &sudoku::Puzzle) -> Reading {
        let (clues, blank) = (sudoku.clues(puzzle), Self::new(title, Some(sudoku.diagram()), sudoku.model)?);
        Ok(Self { solver: blank.solver.given(clues.iter().copied())?, clues, ..blank })
    }

    /// A solution as SVG, unless it is too large to draw.
    pub fn drawn(&self, solution: &Solution) -> Option<String> {
        let picture = self.picture.clone().unwrap_or_else(|| Picture::constraint_graph(&self.model));
        Some(picture.solved(solution, &self.clues).ok()?.to_svg())
    }
}
