//! The unknowns of puzzles on a grid: lines between cells, islands, and placed shapes.

mod islands;
mod links;
mod polyomino;
mod tiles;

pub use islands::Islands;
pub use links::Links;
pub use polyomino::Polyomino;
pub use tiles::{Tile, Tiles};

use crate::globals::{connected, regions};
use crate::model::{Cell, Constraint, Expr, Grid};

impl<T: Clone + Into<Expr>> Grid<T> {
    /// The cells that hold, which are flags or conditions, are connected by their sides, or there are none.
    ///
    /// ```
    /// let mut model = ferz::Model::new();
    /// let shaded = model.bool_grid("shaded", 2, 2);
    /// model.require(shaded.connected());
    /// assert_eq!(model.solver()?.count().value, 14);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn connected(&self) -> Constraint {
        let edges = self.adjacent_pairs().map(|(a, b)| (self.place(a), self.place(b)));
        connected(self.cells().iter().cloned(), edges)
    }

    /// Each cell is the size of its region, where two cells that share a side are in one region exactly when `joined`
    /// holds of them.
    pub fn region_sizes<J: Into<Expr>>(&self, mut joined: impl FnMut(Cell, Cell) -> J) -> Constraint {
        let edges = self.adjacent_pairs().map(|(a, b)| (self.place(a), self.place(b), joined(a, b)));
        regions(self.cells().iter().cloned(), edges)
    }
}
