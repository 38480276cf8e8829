//! The clues of one puzzle.

use std::fmt;

use ferz::picture::{Picture, Stroke};
use ferz::{Cell, Direction, Grid};

use super::{MAX_CELLS, Notation};

/// The most rows, or columns, of a puzzle.
pub const MAX_SIDE: usize = 200;

/// The sides, in the order in which files and addresses give their clues.
pub(super) const SIDES: [Direction; 4] =
    [Direction::North, Direction::South, Direction::West, Direction::East];

/// What a genre's puzzles have besides their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frame {
    /// Nothing.
    Plain,
    /// The grid is square, and a third number follows its size. This is what that counts, such as `stars`.
    Counted(&'static str),
    /// The grid is square, its size is given a third time, and there are clues outside each side.
    Margins,
}

impl Frame {
    /// How many numbers a puzzle's first line has.
    pub(super) fn numbers(self) -> usize {
        if self == Self::Plain { 2 } else { 3 }
    }

    /// Says what is wrong with a size, if anything.
    pub(super) fn check(self, (height, width): (usize, usize)) -> Result<(), String> {
        if height.min(width) == 0 || height.max(width) > MAX_SIDE || height * width > MAX_CELLS {
            return Err(format!(
                "the size is {height} by {width}, and a puzzle has from 1 to {MAX_SIDE} rows and columns, and at most {MAX_CELLS} cells"
            ));
        }
        if self != Self::Plain && height != width {
            return Err(format!("the size is {height} by {width}, and this genre's grid is square"));
        }
        Ok(())
    }
}

/// The clues of one puzzle. It prints in the text format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle<C> {
    /// The clue of each cell.
    pub cells: Grid<C>,
    /// The third number of the first line, unless the frame is [`Frame::Plain`].
    pub count: Option<usize>,
    /// With [`Frame::Margins`], a row of clues for each side: the top and the bottom from left to right, and then the
    /// left and the right from top to bottom. Otherwise it has no rows.
    pub margins: Grid<C>,
    /// Each cell with a given border, and its neighbour to the right or below. An address can give these, and the
    /// text format cannot.
    pub borders: Vec<(Cell, Cell)>,
}

impl<C: Notation> Puzzle<C> {
    /// A puzzle with no clue. With [`Frame::Counted`], its count is 1.
    pub fn blank(frame: Frame, (height, width): (usize, usize)) -> Self {
        let (count, sides) = match frame {
            Frame::Plain => (None, 0),
            Frame::Counted(_) => (Some(1), 0),
            Frame::Margins => (Some(width), SIDES.len()),
        };
        let blank = |height| Grid::from_fn(height, width, |_, _| C::default());
        Self { cells: blank(height), count, margins: blank(sides), borders: Vec::new() }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.cells.height()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.cells.width()
    }

    /// Each cell that is not `-`, with its clue.
    pub fn clues(&self) -> impl Iterator<Item = (Cell, &C)> {
        self.cells.entries().filter(|(_, clue)| **clue != C::default())
    }

    /// For a position in the [`margins`](Self::margins), its side, and the cells of its line from there inwards.
    pub fn line_from(&self, (side, place): Cell) -> (Direction, Vec<Cell>) {
        let first = [(0, place), (self.height() - 1, place), (place, 0), (place, self.width() - 1)][side];
        (SIDES[side], [first].into_iter().chain(self.cells.sight(first, SIDES[side].opposite())).collect())
    }

    pub(super) fn draw(&self, picture: &mut Picture) {
        let inside = self.cells.entries().map(|((row, column), clue)| ((row as i64, column as i64), clue));
        let outside = self.margins.entries().map(|((side, place), clue)| {
            let (place, far) = (place as i64, self.width() as i64);
            ([(-1, place), (far, place), (place, -1), (place, far)][side], clue)
        });
        for (cell, clue) in inside.chain(outside) {
            clue.marks().into_iter().for_each(|mark| _ = picture.mark(cell, mark));
        }
        for &((row, column), next) in &self.borders {
            picture.line(next, (row + 1, column + 1), Stroke::Border);
        }
    }

    /// The lines of the text format, as words.
    pub(super) fn words(&self) -> Vec<Vec<String>> {
        let size =
            [self.height(), self.width()].into_iter().chain(self.count).map(|number| number.to_string());
        let rows =
            self.margins.rows().chain(self.cells.rows()).map(|row| row.iter().map(C::to_string).collect());
        [size.collect()].into_iter().chain(rows).collect()
    }
}

impl<C: Notation> fmt::Display for Puzzle<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.words().iter().try_for_each(|words| writeln!(formatter, "{}", words.join(" ")))
    }
}
