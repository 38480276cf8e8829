//! From the text of each kind of puzzle to its model.

use ferz::picture::{Mark, Picture};
use ferz::{Grid, IntVar, Model, Options, ReadError, Variable};

use super::super::colour::{Colouring, Graph};
use super::super::cryptarithm::Cryptarithm;
use super::super::csp::Csp;
use super::super::golomb::{self, Golomb};
use super::super::knights_tour::{self, KnightsTour};
use super::super::langford::{self, Langford};
use super::super::magic_square::{self, MagicSquare};
use super::super::nonogram::{Clues, Nonogram};
use super::super::pencil::{self, Genre, Pencil};
use super::super::queens::{self, Queens};
use super::super::reading::{number, quoted};
use super::super::sudoku::{self, Sudoku, variant::Variant};
use super::super::tiling::{Piece, Tiling, Turning, read_board};
use super::super::zebra::Zebra;
use super::Puzzle;

/// A larger board of queens gets no picture.
const MAX_PICTURED_QUEENS: usize = 1000;

/// The search that tells whether a variant's drawings can be ignored ends within seconds.
const MAX_CHECKING_NODES: u64 = 30_000_000;

fn row(variables: impl IntoIterator<Item = impl Variable>) -> Grid<IntVar> {
    let variables = Vec::from_iter(variables.into_iter().map(|variable| variable.as_int()));
    Grid::from_fn(1, variables.len(), |_, column| variables[column])
}

/// A puzzle that takes the title and the rules of its kind.
fn puzzle(picture: impl Into<Option<Picture>>, variables: Grid<IntVar>, model: Model) -> Puzzle {
    Puzzle {
        title: String::new(),
        kind: "",
        rules: String::new(),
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

pub(super) fn read_queens(text: &str) -> Result<Puzzle, ReadError> {
    let mut words = text.split_whitespace();
    let n = size(words.next().unwrap_or(""), queens::MAX_QUEENS)?;
    let mut queens = Queens::new(n);
    let mut picture = (n <= MAX_PICTURED_QUEENS).then(|| queens.picture());
    for word in words {
        let square = word.split_once(',').and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
        let (row, column) = square
            .filter(|&(row, column)| row < n && column < n)
            .ok_or_else(|| ReadError::unplaced(format!("{} is no square of the board", quoted(word))))?;
        queens.place(row, column);
        if let Some(picture) = &mut picture {
            [Mark::Tint(0), Mark::Queen].into_iter().for_each(|mark| _ = picture.mark((row, column), mark));
        }
    }
    let title = format!("{n} queen{}", if n == 1 { "" } else { "s" });
    Ok(Puzzle { title, ..puzzle(picture, row(queens.rows), queens.model) })
}

pub(super) fn read_sudoku(text: &str) -> Result<Puzzle, ReadError> {
    let clues: sudoku::Puzzle = text.parse()?;
    let mut sudoku = Sudoku::new(clues.box_shape());
    sudoku.require_candidates(&clues);
    Ok(Puzzle {
        rules: sudoku.rules_in_words(),
        clues: sudoku.clues(&clues),
        ..puzzle(sudoku.diagram(), sudoku.grid, sudoku.model)
    })
}

pub(super) fn read_variant(text: &str) -> Result<Puzzle, ReadError> {
    let variant = Variant::read(text.as_bytes())?;
    let remark = variant.check_drawings(&Options::new().threads(1).node_limit(MAX_CHECKING_NODES))?;
    let sudoku = variant.sudoku();
    Ok(Puzzle {
        remark,
        rules: variant.rules_in_words(),
        clues: sudoku.clues(variant.clues()),
        ..puzzle(sudoku.diagram(), sudoku.grid, sudoku.model)
    })
}

pub(super) fn read_csp(text: &str) -> Result<Puzzle, ReadError> {
    let csp = Csp::read(text.as_bytes())?;
    Ok(puzzle(None, row(csp.variables), csp.model))
}

pub(super) fn read_zebra(_: &str) -> Result<Puzzle, ReadError> {
    let zebra = Zebra::new();
    Ok(puzzle(zebra.picture(), Grid::from_fn(5, 5, |kind, thing| zebra.houses[kind][thing]), zebra.model))
}

pub(super) fn read_graph(text: &str) -> Result<Puzzle, ReadError> {
    let graph = Graph::read(text.as_bytes())?;
    let colouring = Colouring::fewest(&graph);
    Ok(puzzle(colouring.picture(&graph), row(colouring.colours), colouring.model))
}

pub(super) fn read_sum(text: &str) -> Result<Puzzle, ReadError> {
    let equation = text.trim().parse()?;
    let sum = Cryptarithm::new(&equation);
    Ok(puzzle(sum.picture(&equation), row(sum.letters.values()), sum.model))
}

pub(super) fn read_nonogram(text: &str) -> Result<Puzzle, ReadError> {
    let clues = Clues::read(text.as_bytes())?;
    let nonogram = Nonogram::new(&clues);
    let picture = nonogram.diagram(&clues);
    Ok(puzzle(
        picture,
        nonogram.colours.unwrap_or_else(|| nonogram.cells.map(Variable::as_int)),
        nonogram.model,
    ))
}

pub(super) fn read_golomb(text: &str) -> Result<Puzzle, ReadError> {
    let golomb = Golomb::new(size(text, golomb::MAX_MARKS)?);
    Ok(puzzle(golomb.picture(), row(golomb.marks), golomb.model))
}

pub(super) fn read_langford(text: &str) -> Result<Puzzle, ReadError> {
    let langford = Langford::new(size(text, langford::MAX_NUMBER)?);
    Ok(puzzle(langford.picture(), row(langford.firsts), langford.model))
}

pub(super) fn read_magic_square(text: &str) -> Result<Puzzle, ReadError> {
    let mut square = MagicSquare::new(size(text, magic_square::MAX_SIDE)?);
    square.steer(false);
    Ok(puzzle(square.picture(), square.cells, square.model))
}

pub(super) fn read_tour(text: &str) -> Result<Puzzle, ReadError> {
    let tour = KnightsTour::open(size(text, knights_tour::MAX_SIDE)?);
    Ok(puzzle(tour.picture(), row(tour.next), tour.model))
}

pub(super) fn read_tiling(text: &str) -> Result<Puzzle, ReadError> {
    let board = read_board(text.as_bytes())?;
    let tiling =
        Tiling::new(&board, &Piece::pentominoes(), Turning::TurnAndFlip).map_err(ReadError::unplaced)?;
    Ok(puzzle(tiling.picture(), row(tiling.tiles.all().iter().map(|tile| tile.laid)), tiling.model))
}

pub(super) fn read_pencil<G: Genre>(text: &str) -> Result<Puzzle, ReadError> {
    let clues = pencil::Puzzle::read::<G>(text.as_bytes())?;
    let Pencil { model, answer, .. } = Pencil::new::<G>(&clues);
    let rules = Pencil::rules_in_words::<G>(&clues);
    Ok(Puzzle { rules, ..puzzle(Pencil::picture::<G>(&clues, &answer), row(answer.variables()), model) })
}
