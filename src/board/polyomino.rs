//! Shapes made of cells, and where they fit.

use std::ops::Range;

use crate::model::{Cell, Direction, Grid};

/// A set of cells, wherever it lies. Two are equal if sliding one gives the other.
///
/// ```
/// use ferz::{Grid, Polyomino};
///
/// let corner = Polyomino::new([(0, 0), (0, 1), (1, 0)]);
/// assert_eq!(corner.turns().len(), 4);
/// assert_eq!(corner.placements(&Grid::from_fn(3, 3, |_, _| true)).count(), 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polyomino {
    cells: Vec<Cell>,
}

impl Polyomino {
    /// The shape of these cells, which need not be connected.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        let top = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
        let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
        for cell in &mut cells {
            *cell = (cell.0 - top, cell.1 - left);
        }
        cells.sort_unstable();
        cells.dedup();
        Self { cells }
    }

    /// Its cells, row by row, when it touches the top and the left of a grid.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Its mirror image.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self::new(self.cells.iter().map(|&(row, column)| (row, usize::MAX - column)))
    }

    /// The different shapes that quarter turns make of it.
    pub fn turns(&self) -> Vec<Self> {
        let turn = |shape: &Self| {
            Some(Self::new(shape.cells.iter().map(|&(row, column)| (column, usize::MAX - row))))
        };
        distinct(std::iter::successors(Some(self.clone()), turn).take(4).collect())
    }

    /// The different shapes that quarter turns make of it and of its mirror image.
    pub fn turns_and_flips(&self) -> Vec<Self> {
        distinct([self.turns(), self.flipped().turns()].concat())
    }

    /// The cells that it covers at each place where, without turning, it lies on cells that are `free`.
    pub fn placements(&self, free: &Grid<bool>) -> impl Iterator<Item = Vec<Cell>> {
        let is_free = |(row, column): Cell| free.get(row, column) == Some(&true);
        free.positions().filter_map(move |(top, left)| {
            let shift = |&(row, column): &Cell| (top.saturating_add(row), left.saturating_add(column));
            let shifted = self.cells.iter().map(shift);
            (!self.cells.is_empty() && shifted.clone().all(is_free)).then(|| shifted.collect())
        })
    }
}

impl<T> Grid<T> {
    /// The cells of each rectangle of this `area`, or of any, that holds `seed` and otherwise only cells that are `open`.
    pub fn rectangles(
        &self,
        seed: Cell,
        area: Option<usize>,
        open: impl Fn(&T) -> bool,
    ) -> impl Iterator<Item = Vec<Cell>> {
        self.rectangle_spans(seed, area, open).map(|(rows, columns)| {
            rows.flat_map(|row| columns.clone().map(move |column| (row, column))).collect()
        })
    }

    /// The same rectangles as their rows and their columns, which is far quicker where only their sizes matter.
    pub fn rectangle_spans(
        &self,
        seed: Cell,
        area: Option<usize>,
        open: impl Fn(&T) -> bool,
    ) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let most = area.unwrap_or(usize::MAX).saturating_sub(1);
        let reach = |cell, direction| {
            self.sight(cell, direction).take(most).take_while(|&next| open(&self[next])).count()
        };
        // For each row that the seed's column reaches, how far it is open to the left and to the right.
        let first = seed.0 - reach(seed, Direction::North);
        let rows =
            (first..=seed.0 + reach(seed, Direction::South)).filter(|_| self.get(seed.0, seed.1).is_some());
        let widths: Vec<_> = rows
            .map(|row| [Direction::West, Direction::East].map(|side| reach((row, seed.1), side)))
            .collect();
        let bands = (first..=seed.0).flat_map({
            let end = first + widths.len();
            move |top| (seed.0..end).map(move |bottom| (top, bottom))
        });
        bands.flat_map(move |(top, bottom)| {
            let [left, right] = [0, 1].map(|side| {
                widths[top - first..=bottom - first].iter().map(|row| row[side]).min().unwrap_or(0)
            });
            let height = bottom - top + 1;
            let spans = (seed.1 - left..=seed.1)
                .flat_map(move |start| (seed.1..=seed.1 + right).map(move |end| start..end + 1));
            let spans = spans.take_while(move |_| area.is_none_or(|area| area % height == 0));
            spans
                .filter(move |span| area.is_none_or(|area| area == height * span.len()))
                .map(move |span| (top..bottom + 1, span))
        })
    }
}

fn distinct(mut shapes: Vec<Polyomino>) -> Vec<Polyomino> {
    shapes.sort_unstable();
    shapes.dedup();
    shapes
}
