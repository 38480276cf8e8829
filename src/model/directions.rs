//! Moving about a grid: steps, lines of sight, and the runs between walls.

use super::Grid;

/// A row and a column, from 0.
pub type Cell = (usize, usize);

/// A cell as solvers write it, counting from 1: `(0, 2)` is `r1c3`.
pub fn cell_name((row, column): Cell) -> String {
    format!("r{}c{}", row.saturating_add(1), column.saturating_add(1))
}

/// A way to go on a grid, whose first row is the northernmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    North,
    South,
    East,
    West,
}

impl Direction {
    /// The four of them.
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];

    /// The way back.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

impl<T> Grid<T> {
    /// The cell one step away, unless either is off the grid.
    pub fn step(&self, (row, column): Cell, direction: Direction) -> Option<Cell> {
        let (down, right) = [(-1, 0), (1, 0), (0, 1), (0, -1)][direction as usize];
        let next = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        self.get(row, column).and(self.get(next.0, next.1)).map(|_| next)
    }

    /// The up to four positions that share a side with a cell.
    pub fn beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        Direction::ALL.into_iter().filter_map(move |direction| self.step(cell, direction))
    }

    /// Each two positions that share a side, the earlier one first.
    pub fn adjacent_pairs(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let pair = |cell, direction| Some((cell, self.step(cell, direction)?));
        self.positions()
            .flat_map(move |cell| [pair(cell, Direction::East), pair(cell, Direction::South)])
            .flatten()
    }

    /// A line of sight: the positions from a cell, but without it, to the edge of the grid.
    pub fn sight(&self, from: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.step(from, direction), move |&cell| self.step(cell, direction))
    }

    /// For each cell the number of its group, from 0 in reading order. Two cells that share a side are in one group
    /// if `joined` is true of them, the earlier one first.
    pub fn groups(&self, joined: impl Fn(Cell, Cell) -> bool) -> Grid<usize> {
        let (mut groups, mut count) = (self.map(|_| usize::MAX), 0);
        for first in self.positions() {
            let mut pending = Vec::from_iter((groups[first] == usize::MAX).then_some(first));
            count += pending.len();
            while let Some(cell) = pending.pop() {
                if std::mem::replace(&mut groups[cell], count - 1) == usize::MAX {
                    pending.extend(self.beside(cell).filter(|&next| {
                        groups[next] == usize::MAX && joined(cell.min(next), cell.max(next))
                    }));
                }
            }
        }
        groups
    }

    /// The longest stretches of cells that are `open`: first those across, then those down.
    pub fn runs(&self, open: impl Fn(&T) -> bool) -> Vec<Vec<Cell>> {
        let mut runs = Vec::new();
        for direction in [Direction::East, Direction::South] {
            let is_open = |cell: &Cell| open(&self[*cell]);
            let is_first = |cell: &Cell| {
                is_open(cell) && self.step(*cell, direction.opposite()).filter(is_open).is_none()
            };
            let run =
                |first| [first].into_iter().chain(self.sight(first, direction).take_while(is_open)).collect();
            runs.extend(self.positions().filter(is_first).map(run));
        }
        runs
    }
}
