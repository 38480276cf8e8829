//! The one list of the bundled puzzles, for the `ferz` program and for others that let people choose one.
//!
//! ```
//! let puzzle = ferz::models::catalogue::read("cryptarithm", "TO + GO = OUT")?;
//! assert_eq!(puzzle.model.solver()?.given(puzzle.clues)?.count().value, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod editors;
mod readers;
mod recognise;

pub use editors::Editor;
use editors::{Pencils, Queens, Sudokus, Variants};
use ferz::picture::Picture;
use ferz::{Cancel, Grid, IntVar, Model, ReadError, Wanted};
use readers::*;
pub use recognise::recognise;

use super::address;
use super::pencil::{Setter, genres};
use super::sudoku::link::Link;

/// A puzzle that is ready to solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// What to call it.
    pub title: String,
    /// The name of its [`Kind`].
    pub kind: &'static str,
    /// The rules in sentences, for someone who has the picture.
    pub rules: String,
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
#[non_exhaustive]
pub struct Kind {
    /// The name of its command.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// A small puzzle, as [`read`] takes it.
    pub example: &'static str,
    /// How to change the text of a puzzle, if its clues stand in cells.
    pub editor: Option<&'static dyn Editor>,
    /// What all its puzzles ask, unless each says that itself.
    rules: &'static str,
    /// What else an address may call it.
    aliases: &'static [&'static str],
    read: fn(&str) -> Result<Puzzle, ReadError>,
    generate: Option<Generator>,
    #[cfg(feature = "cli")]
    pub(super) add_to: fn(ferz::cli::App, &'static str) -> ferz::cli::App,
}

macro_rules! example {
    ($file:literal) => {
        include_str!(concat!("../../examples/", $file))
    };
}

/// A macro, because without the feature `cli` the type of a command does not exist.
macro_rules! classic {
    ($name:literal, $title:literal, $command:ty, $read:expr, $example:expr, $rules:literal) => {
        Kind {
            name: $name,
            title: $title,
            example: $example,
            editor: None,
            rules: $rules,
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
        editor: Some(&Pencils::<G>::NEW),
        rules: "",
        aliases: G::ALIASES,
        read: read_pencil::<G>,
        generate: Some(editors::generate_pencil::<G>),
        #[cfg(feature = "cli")]
        add_to: ferz::cli::App::model::<super::pencil::Arguments<G, true>>,
    }
}

/// Every kind of puzzle that can be read.
#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    classic!("queens", "Queens", super::queens::command::Arguments, read_queens, "6",
        "Place a queen in each row, so that no two share a column or a diagonal.").edited_by(&Queens),
    classic!("sudoku", "Sudoku", super::sudoku::command::Arguments, read_sudoku, example!("puzzles/sudoku.txt"),
        "").edited_by(&Sudokus),
    classic!("sudoku-variant", "Sudoku variant", super::sudoku::variant::command::Arguments, read_variant, example!("puzzles/sudoku-variant.txt"),
        "").edited_by(&Variants),
    classic!("csp", "Your problem", super::csp::command::Arguments, read_csp, example!("puzzles/csp.txt"),
        "Give each variable one of its values, so that every rule holds."),
    classic!("zebra", "The zebra puzzle", super::zebra::command::Arguments, read_zebra, "",
        "Five houses stand in a row, each with a colour, a resident, a drink, a smoke and a pet. Who owns the zebra, and who drinks water?"),
    classic!("colour", "Graph colouring", super::colour::command::Arguments, read_graph, example!("australia.edges"),
        "Give each vertex a colour that none of its neighbours has, with as few colours as you can. Colours are numbered from 1."),
    classic!("cryptarithm", "Cryptarithm", super::cryptarithm::command::Arguments, read_sum, "SEND + MORE = MONEY",
        "Give each letter a digit of its own, so that the sum is right and no word begins with 0."),
    classic!("nonogram", "Nonogram", super::nonogram::command::Arguments, read_nonogram, example!("puzzles/nonogram.txt"),
        "Fill cells so that each row and each column shows the runs that its numbers list, in order."),
    classic!("golomb", "Golomb ruler", super::golomb::command::Arguments, read_golomb, "5",
        "Find the shortest ruler on which no two pairs of marks are the same distance apart. The top row has the marks, and beneath each are its distances to those before it."),
    classic!("langford", "Langford pairing", super::langford::command::Arguments, read_langford, "4",
        "Set out two of each number in a row, so that between the two Ks there stand K numbers."),
    classic!("magic-square", "Magic square", super::magic_square::command::Arguments, read_magic_square, "3",
        "Fill the square with the numbers from 1 up, each once, so that the rows, the columns and both diagonals have one sum."),
    classic!("knights-tour", "Knight's tour", super::knights_tour::command::Arguments, read_tour, "5",
        "Move a knight so that it visits every square once."),
    classic!("tiling", "Pentominoes", super::tiling::command::Arguments, read_tiling, example!("puzzles/tiling.txt"),
        "Cover the board with the twelve pentominoes, each once. They may be turned and flipped."),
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

    const fn edited_by(self, editor: &'static dyn Editor) -> Self {
        Self { editor: Some(editor), ..self }
    }

    /// The kind that a link or an address is of, whatever kind was expected.
    fn of_link(text: &str) -> Option<Result<&'static Self, ReadError>> {
        let name = address::genre_of(text).or_else(|| Link::of(text).map(|_| "sudoku-variant".into()))?;
        let checked = address::check_not_saved_game(&name).map_err(ReadError::unplaced);
        Some(checked.and_then(|()| Self::named(&name).ok_or_else(no_such_genre)))
    }

    /// The kind of a command's name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = if name == "variant" { "sudoku-variant" } else { name };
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
    address::check_not_saved_game(text).map_err(ReadError::unplaced)?;
    // What begins like a variant's link may be a row of another kind of puzzle.
    let may_be_link = kind == "sudoku" || address::genre_of(text).is_some();
    let linked = if may_be_link { Kind::of_link(text) } else { None };
    let kind = linked.unwrap_or_else(|| Kind::named(kind).ok_or_else(no_such_genre))?;
    let mut puzzle = (kind.read)(text)?;
    if puzzle.title.is_empty() {
        puzzle.title = kind.title.into();
    }
    puzzle.rules += kind.rules;
    Ok(Puzzle { kind: kind.name, ..puzzle })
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
