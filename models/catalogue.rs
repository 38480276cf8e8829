//! The one list of the bundled puzzles, for the `ferz` program and for others that let people choose one.
//!
//! ```
//! let puzzle = ferz::models::catalogue::read("cryptarithm", "TO + GO = OUT")?;
//! assert_eq!(puzzle.model.solver()?.given(puzzle.clues)?.count().value, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use ferz::picture::Picture;
use ferz::{Cancel, Grid, IntVar, Model, Options, ReadError, Stop, Variable, Wanted};

use super::address;
use super::colour::{Colouring, Graph};
use super::cryptarithm::Cryptarithm;
use super::csp::Csp;
use super::golomb::{self, Golomb};
use super::knights_tour::{self, KnightsTour};
use super::langford::{self, Langford};
use super::magic_square::{self, MagicSquare};
use super::nonogram::{Clues, Nonogram};
use super::pencil::{self, Genre, Pencil, Setter, genres};
use super::queens::{self, Queens};
use super::reading::{number, quoted};
use super::sudoku::{self, Sudoku, link::Link, variant::Variant};
use super::tiling::{Piece, Tiling, Turning, read_board};
use super::zebra::Zebra;

/// A larger board of queens gets no picture.
const MAX_PICTURED_QUEENS: usize = 1000;

/// The search that tells whether a variant's drawings can be ignored ends within seconds.
const MAX_CHECKING_NODES: u64 = 30_000_000;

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
    /// What its user should be told of how it was read.
    pub remark: Option<String>,
}

type Generator = fn((usize, usize), u64, Wanted, &Cancel) -> Result<String, ReadError>;

/// A kind of puzzle.
#[derive(Debug)]
pub struct Kind {
    /// The name of its command.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// A small puzzle, as [`read`] takes it.
    pub example: &'static str,
    /// What else an address may call it.
    aliases: &'static [&'static str],
    read: fn(&str) -> Result<Puzzle, ReadError>,
    generate: Option<Generator>,
    #[cfg(feature = "cli")]
    pub(super) add_to: fn(ferz::cli::App, &'static str) -> ferz::cli::App,
}

macro_rules! example {
    ($file:literal) => {
        include_str!(concat!("../examples/", $file))
    };
}

/// A macro, because without the feature `cli` the type of a command does not exist.
macro_rules! classic {
    ($name:literal, $title:literal, $command:ty, $read:expr, $example:expr) => {
        Kind {
            name: $name,
            title: $title,
            example: $example,
            aliases: &[],
            read: $read,
            generate: None,
            #[cfg(feature = "cli")]
            add_to: ferz::cli::App::model::<$command>,
        }
    };
}

const fn genre<G: Setter>(title: &'static str, example: &'static str) -> Kind {
    Kind {
        name: G::NAME,
        title,
        example,
        aliases: G::ALIASES,
        read: read_pencil::<G>,
        generate: Some(generate_pencil::<G>),
        #[cfg(feature = "cli")]
        add_to: ferz::cli::App::model::<pencil::Arguments<G, true>>,
    }
}

/// Every kind of puzzle that can be read.
#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    classic!("queens", "Queens", queens::command::Arguments, read_queens, "6"),
    classic!("sudoku", "Sudoku", sudoku::command::Arguments, read_sudoku, example!("puzzles/sudoku.txt")),
    classic!("sudoku-variant", "Sudoku variant", sudoku::variant::command::Arguments, read_variant, example!("puzzles/sudoku-variant.txt")),
    classic!("csp", "Your problem", super::csp::command::Arguments, read_csp, example!("puzzles/csp.txt")),
    classic!("zebra", "The zebra puzzle", super::zebra::command::Arguments, read_zebra, ""),
    classic!("colour", "Graph colouring", super::colour::command::Arguments, read_graph, example!("australia.edges")),
    classic!("cryptarithm", "Cryptarithm", super::cryptarithm::command::Arguments, read_sum, "SEND + MORE = MONEY"),
    classic!("nonogram", "Nonogram", super::nonogram::command::Arguments, read_nonogram, example!("puzzles/nonogram.txt")),
    classic!("golomb", "Golomb ruler", golomb::command::Arguments, read_golomb, "5"),
    classic!("langford", "Langford pairing", langford::command::Arguments, read_langford, "4"),
    classic!("magic-square", "Magic square", magic_square::command::Arguments, read_magic_square, "3"),
    classic!("knights-tour", "Knight's tour", knights_tour::command::Arguments, read_tour, "5"),
    classic!("tiling", "Pentominoes", super::tiling::command::Arguments, read_tiling, example!("puzzles/tiling.txt")),
    genre::<genres::Akari>("Akari", example!("puzzles/akari.txt")),
    genre::<genres::Fillomino>("Fillomino", example!("puzzles/fillomino.txt")),
    genre::<genres::Hitori>("Hitori", example!("puzzles/hitori.txt")),
    genre::<genres::Kakuro>("Kakuro", example!("puzzles/kakuro.txt")),
    genre::<genres::Masyu>("Masyu", example!("puzzles/masyu.txt")),
    genre::<genres::Nurikabe>("Nurikabe", example!("puzzles/nurikabe.txt")),
    genre::<genres::Shikaku>("Shikaku", example!("puzzles/shikaku.txt")),
    genre::<genres::Skyscrapers>("Skyscrapers", example!("puzzles/skyscrapers.txt")),
    genre::<genres::Slitherlink>("Slitherlink", example!("puzzles/slitherlink.txt")),
    genre::<genres::StarBattle>("Star Battle", example!("puzzles/starbattle.txt")),
    genre::<genres::Yajilin>("Yajilin", example!("puzzles/yajilin.txt")),
];

impl Kind {
    /// Whether it is a genre of pencil puzzles, which [`generate`] can make.
    pub fn is_genre(&self) -> bool {
        self.generate.is_some()
    }

    fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name || kind.aliases.contains(&name))
    }
}

pub(super) fn genre_names() -> String {
    Vec::from_iter(KINDS.iter().filter(|kind| kind.is_genre()).map(|kind| kind.name)).join(", ")
}

fn no_such_genre() -> ReadError {
    ReadError::unplaced(format!(
        "expected one of the genres {}, or a puzz.link address of one",
        genre_names()
    ))
}

/// Reads what the command `kind` takes as its argument or in its file. For `queens` that is the size, and then
/// `ROW,COLUMN` for each queen that is placed. A puzz.link address is read as its own genre, whatever the kind.
pub fn read(kind: &str, text: &str) -> Result<Puzzle, ReadError> {
    let is_variant = kind == "variant" || (kind == "sudoku" && Link::of(text).is_some());
    let kind = if is_variant { "sudoku-variant" } else { kind };
    let addressed = address::genre_of(text);
    address::check_not_saved_game(addressed.as_deref().unwrap_or(text)).map_err(ReadError::unplaced)?;
    let kind = Kind::named(addressed.as_deref().unwrap_or(kind)).ok_or_else(no_such_genre)?;
    let mut puzzle = (kind.read)(text)?;
    if puzzle.title.is_empty() {
        puzzle.title = kind.title.into();
    }
    Ok(puzzle)
}

/// A new pencil puzzle of `(rows, columns)` with one solution, in the text format. Equal seeds give equal puzzles.
pub fn generate(
    kind: &str,
    size: (usize, usize),
    seed: u64,
    wanted: Wanted,
    cancel: &Cancel,
) -> Result<String, ReadError> {
    Kind::named(kind).and_then(|kind| kind.generate).ok_or_else(no_such_genre)?(size, seed, wanted, cancel)
}

fn row(variables: impl IntoIterator<Item = impl Variable>) -> Grid<IntVar> {
    let variables = Vec::from_iter(variables.into_iter().map(|variable| variable.as_int()));
    Grid::from_fn(1, variables.len(), |_, column| variables[column])
}

/// A puzzle that takes the title of its kind.
fn puzzle(picture: impl Into<Option<Picture>>, variables: Grid<IntVar>, model: Model) -> Puzzle {
    Puzzle {
        title: String::new(),
        model,
        clues: Vec::new(),
        variables,
        picture: picture.into(),
        remark: None,
    }
}

fn size(text: &str, most: usize) -> Result<usize, ReadError> {
    number(Some(text.trim()), "a whole number", 0..=most).map_err(ReadError::unplaced)
}

fn read_queens(text: &str) -> Result<Puzzle, ReadError> {
    let mut words = text.split_whitespace();
    let n = size(words.next().unwrap_or(""), queens::MAX_QUEENS)?;
    let mut queens = Queens::new(n);
    for word in words {
        let square = word.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
        let (row, column) = square
            .filter(|&(row, column)| row < n && column < n)
            .ok_or_else(|| ReadError::unplaced(format!("{} is no square of the board", quoted(word))))?;
        queens.place(row, column);
    }
    let title = format!("{n} queen{}", if n == 1 { "" } else { "s" });
    let picture = (n <= MAX_PICTURED_QUEENS).then(|| queens.picture());
    Ok(Puzzle { title, ..puzzle(picture, row(queens.rows), queens.model) })
}

fn read_sudoku(text: &str) -> Result<Puzzle, ReadError> {
    let clues: sudoku::Puzzle = text.parse()?;
    let mut sudoku = Sudoku::new(clues.box_shape());
    sudoku.require_candidates(&clues);
    Ok(Puzzle { clues: sudoku.clues(&clues), ..puzzle(sudoku.diagram(), sudoku.grid, sudoku.model) })
}

fn read_variant(text: &str) -> Result<Puzzle, ReadError> {
    let variant = Variant::read(text.as_bytes())?;
    let remark = variant.check_drawings(&Options::new().threads(1).node_limit(MAX_CHECKING_NODES))?;
    let sudoku = variant.sudoku();
    Ok(Puzzle {
        remark,
        clues: sudoku.clues(variant.clues()),
        ..puzzle(sudoku.diagram(), sudoku.grid, sudoku.model)
    })
}

fn read_csp(text: &str) -> Result<Puzzle, ReadError> {
    let csp = Csp::read(text.as_bytes())?;
    Ok(puzzle(None, row(csp.variables), csp.model))
}

fn read_zebra(_: &str) -> Result<Puzzle, ReadError> {
    let zebra = Zebra::new();
    Ok(puzzle(zebra.picture(), Grid::from_fn(5, 5, |kind, thing| zebra.houses[kind][thing]), zebra.model))
}

fn read_graph(text: &str) -> Result<Puzzle, ReadError> {
    let graph = Graph::read(text.as_bytes())?;
    let colouring = Colouring::fewest(&graph);
    Ok(puzzle(colouring.picture(&graph), row(colouring.colours), colouring.model))
}

fn read_sum(text: &str) -> Result<Puzzle, ReadError> {
    let equation = text.trim().parse()?;
    let sum = Cryptarithm::new(&equation);
    Ok(puzzle(sum.picture(&equation), row(sum.letters.values()), sum.model))
}

fn read_nonogram(text: &str) -> Result<Puzzle, ReadError> {
    let clues = Clues::read(text.as_bytes())?;
    let nonogram = Nonogram::new(&clues);
    let picture = nonogram.diagram(&clues);
    Ok(puzzle(
        picture,
        nonogram.colours.unwrap_or_else(|| nonogram.cells.map(Variable::as_int)),
        nonogram.model,
    ))
}

fn read_golomb(text: &str) -> Result<Puzzle, ReadError> {
    let golomb = Golomb::new(size(text, golomb::MAX_MARKS)?);
    Ok(puzzle(golomb.picture(), row(golomb.marks), golomb.model))
}

fn read_langford(text: &str) -> Result<Puzzle, ReadError> {
    let langford = Langford::new(size(text, langford::MAX_NUMBER)?);
    Ok(puzzle(langford.picture(), row(langford.firsts), langford.model))
}

fn read_magic_square(text: &str) -> Result<Puzzle, ReadError> {
    let mut square = MagicSquare::new(size(text, magic_square::MAX_SIDE)?);
    square.steer(false);
    Ok(puzzle(square.picture(), square.cells, square.model))
}

fn read_tour(text: &str) -> Result<Puzzle, ReadError> {
    let tour = KnightsTour::open(size(text, knights_tour::MAX_SIDE)?);
    Ok(puzzle(tour.picture(), row(tour.next), tour.model))
}

fn read_tiling(text: &str) -> Result<Puzzle, ReadError> {
    let board = read_board(text.as_bytes())?;
    let tiling =
        Tiling::new(&board, &Piece::pentominoes(), Turning::TurnAndFlip).map_err(ReadError::unplaced)?;
    Ok(puzzle(tiling.picture(), row(tiling.tiles.all().iter().map(|tile| tile.laid)), tiling.model))
}

fn read_pencil<G: Genre>(text: &str) -> Result<Puzzle, ReadError> {
    let clues = pencil::Puzzle::read::<G>(text.as_bytes())?;
    let Pencil { model, answer, .. } = Pencil::new::<G>(&clues);
    Ok(puzzle(Pencil::picture::<G>(&clues, &answer), row(answer.variables()), model))
}

fn generate_pencil<G: Setter>(
    size: (usize, usize),
    seed: u64,
    wanted: Wanted,
    cancel: &Cancel,
) -> Result<String, ReadError> {
    let blank = pencil::blank::<G>(size, None, wanted).map_err(ReadError::unplaced)?;
    match pencil::generate::<G>(&blank, seed, wanted, cancel) {
        Ok(puzzle) => Ok(puzzle.to_string()),
        Err(stop @ Stop::Cancelled) => Err(ReadError::unplaced(stop)),
        Err(_) => Err(ReadError::unplaced(pencil::none_found::<G>(size, wanted))),
    }
}
