//! Rectangles of variables, and their lines.

use std::ops::{Index, IndexMut};

/// Cells in rows and columns, which count from 0. Index it with `grid[(row, column)]`.
///
/// ```
/// let mut model = ferz::Model::new();
/// let square = model.int_grid("cell", 4, 4, 1..=4);
/// for line in square.rows().chain(square.columns()) {
///     model.require(ferz::all_different(line));
/// }
/// assert_eq!(model.solver()?.count().value, 576);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    cells: Vec<T>,
    height: usize,
    width: usize,
}

impl<T: Clone> Grid<T> {
    /// A grid whose cells are `cell(row, column)`.
    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let cells = (0..height * width).map(|index| cell(index / width, index % width)).collect();
        Self { cells, height, width }
    }

    /// One row, from the left.
    pub fn row(&self, row: usize) -> Vec<T> {
        (0..self.width).map(|column| self[(row, column)].clone()).collect()
    }

    /// One column, from the top.
    pub fn column(&self, column: usize) -> Vec<T> {
        (0..self.height).map(|row| self[(row, column)].clone()).collect()
    }

    /// Each row.
    pub fn rows(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.height).map(|row| self.row(row))
    }

    /// Each column.
    pub fn columns(&self) -> impl Iterator<Item = Vec<T>> {
        (0..self.width).map(|column| self.column(column))
    }

    /// The two diagonals that start in the top corners: the left one's, then the right one's.
    pub fn main_diagonals(&self) -> [Vec<T>; 2] {
        [self.ray(0, 0, 1), self.ray(0, self.width.wrapping_sub(1), -1)]
    }

    /// Every diagonal of any length, each from the top: those that run down to the right, then down to the left.
    pub fn diagonals(&self) -> impl Iterator<Item = Vec<T>> {
        [(1, 0), (-1, self.width.wrapping_sub(1))].into_iter().flat_map(move |(step, side)| {
            let starts = self.positions().filter(move |&(row, column)| row == 0 || column == side);
            starts.map(move |(row, column)| self.ray(row, column, step))
        })
    }

    /// The blocks of `height` by `width` that tile the grid, row by row. Those at the edges may be smaller.
    pub fn blocks(&self, height: usize, width: usize) -> impl Iterator<Item = Vec<T>> {
        let is_corner = move |&(row, column): &(usize, usize)| {
            (row.checked_rem(height), column.checked_rem(width)) == (Some(0), Some(0))
        };
        self.positions().filter(is_corner).map(move |(top, left)| {
            let rows = top..self.height.min(top.saturating_add(height));
            let columns = left..self.width.min(left.saturating_add(width));
            rows.flat_map(|row| columns.clone().map(move |column| self[(row, column)].clone())).collect()
        })
    }

    /// Every block of `height` by `width` that fits, overlapping the others, with its top left `(row, column)`.
    pub fn windows(&self, height: usize, width: usize) -> impl Iterator<Item = ((usize, usize), Vec<T>)> {
        let fits = move |&(row, column): &(usize, usize)| {
            height <= self.height - row && width <= self.width - column
        };
        self.positions().filter(fits).map(move |(top, left)| {
            let cells =
                (0..height * width).map(|place| self[(top + place / width, left + place % width)].clone());
            ((top, left), cells.collect())
        })
    }

    /// The cells at some positions.
    pub fn select(&self, positions: impl IntoIterator<Item = (usize, usize)>) -> Vec<T> {
        positions.into_iter().map(|cell| self[cell].clone()).collect()
    }

    /// The up to four cells that share a side with a cell.
    pub fn neighbours(&self, row: usize, column: usize) -> Vec<T> {
        self.at_offsets(row, column, [(-1, 0), (0, -1), (0, 1), (1, 0)])
    }

    /// The up to eight cells that share a side or a corner with a cell.
    pub fn surrounding(&self, row: usize, column: usize) -> Vec<T> {
        self.at_offsets(row, column, [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])
    }

    /// The cells at each `(rows down, columns right)` from a cell, leaving out those off the grid.
    pub fn at_offsets(
        &self,
        row: usize,
        column: usize,
        offsets: impl IntoIterator<Item = (isize, isize)>,
    ) -> Vec<T> {
        let cell = |(down, right)| self.get(row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        offsets.into_iter().filter_map(cell).cloned().collect()
    }

    fn ray(&self, row: usize, column: usize, step: isize) -> Vec<T> {
        let length = self.height.min(self.width) as isize;
        self.at_offsets(row, column, (0..length).map(|distance| (distance, distance * step)))
    }
}

impl<T> Grid<T> {
    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Every `(row, column)`, row by row.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let width = self.width;
        (0..self.cells.len()).map(move |index| (index / width, index % width))
    }

    /// Every cell with its `(row, column)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = ((usize, usize), &T)> {
        self.positions().zip(&self.cells)
    }

    /// Where a cell is in [`cells`](Self::cells).
    pub(crate) fn place(&self, (row, column): (usize, usize)) -> usize {
        row * self.width + column
    }

    /// A cell, unless it is off the grid.
    pub fn get(&self, row: usize, column: usize) -> Option<&T> {
        (row < self.height && column < self.width).then(|| &self.cells[row * self.width + column])
    }

    /// A grid of the same shape, of what `change` makes of each cell.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { cells: self.cells.iter().map(change).collect(), height: self.height, width: self.width }
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        self.get(row, column).unwrap_or_else(|| {
            panic!("cell {row},{column} is off the {} by {} grid", self.height, self.width)
        })
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, cell: (usize, usize)) -> &mut T {
        // A column past the last would otherwise reach into the next row.
        _ = &self[cell];
        let place = self.place(cell);
        &mut self.cells[place]
    }
}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.iter()
    }
}

/// Rows on lines of their own, with the cells aligned to the right.
impl<T: std::fmt::Display> std::fmt::Display for Grid<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cells: Vec<String> = self.cells.iter().map(T::to_string).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let aligned: Vec<String> = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
        aligned.chunks(self.width.max(1)).try_for_each(|row| writeln!(formatter, "{}", row.join(" ")))
    }
}
