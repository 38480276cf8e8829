//! Placements of shapes on a grid.

use crate::domain::BoolVar;
use crate::model::{Cell, Expr, Grid, Model};

/// One place where a shape may lie.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tile {
    /// Which piece, clue or colour it is for, as its author numbers them.
    pub kind: usize,
    /// The cells that it covers.
    pub cells: Vec<Cell>,
    /// Whether it is laid.
    pub laid: BoolVar,
}

/// The tiles that may be laid on a grid.
///
/// ```
/// use ferz::{Grid, Model, Polyomino, sum};
///
/// let (mut model, board) = (Model::new(), Grid::from_fn(4, 4, |_, _| true));
/// let dominoes = Polyomino::new([(0, 0), (0, 1)]).turns();
/// let places = dominoes.iter().flat_map(|domino| domino.placements(&board));
/// let tiles = model.tiles("domino", (4, 4), places.map(|cells| (0, cells)));
/// for covering in tiles.covering() {
///     model.require(sum(covering).eq(1));
/// }
/// assert_eq!(model.solver()?.count().value, 36);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiles {
    tiles: Vec<Tile>,
    covering: Grid<Vec<BoolVar>>,
}

impl Model {
    /// Adds a flag for each `(kind, cells)` on a grid of `(height, width)`.
    ///
    /// # Panics
    ///
    /// If a cell is off the grid.
    pub fn tiles(
        &mut self,
        name: impl Into<String>,
        (height, width): (usize, usize),
        placements: impl IntoIterator<Item = (usize, Vec<Cell>)>,
    ) -> Tiles {
        let placements: Vec<_> = placements.into_iter().collect();
        let flags = self.bool_vars(name, placements.len());
        let tiles = placements.into_iter().zip(flags).map(|((kind, cells), laid)| Tile { kind, cells, laid });
        let mut tiles =
            Tiles { tiles: tiles.collect(), covering: Grid::from_fn(height, width, |_, _| Vec::new()) };
        for tile in &tiles.tiles {
            for &cell in &tile.cells {
                tiles.covering[cell].push(tile.laid);
            }
        }
        tiles
    }
}

impl Tiles {
    /// Every tile, in the order given.
    pub fn all(&self) -> &[Tile] {
        &self.tiles
    }

    /// For each cell, the flags of the tiles that cover it.
    pub fn covering(&self) -> &Grid<Vec<BoolVar>> {
        &self.covering
    }

    /// For each cell, the position from 1 in [`all`](Self::all) of the one tile that is laid on it, or 0.
    pub fn labels(&self) -> Grid<Expr> {
        let mut labels = self.covering.map(|_| Expr::from(0));
        for (tile, label) in self.tiles.iter().zip(1i64..) {
            tile.cells.iter().for_each(|&cell| labels[cell] += label * tile.laid);
        }
        labels
    }

    /// The flags of the tiles of one kind.
    pub fn of_kind(&self, kind: usize) -> impl Iterator<Item = BoolVar> {
        self.tiles.iter().filter(move |tile| tile.kind == kind).map(|tile| tile.laid)
    }
}
