//! Tilings: cover a board with pieces, with no gap and no overlap.
//!
//! ```
//! use ferz::models::tiling::{Piece, Tiling, Turning};
//!
//! let board = ferz::Grid::from_fn(3, 20, |_, _| true);
//! let tiling = Tiling::new(&board, &Piece::pentominoes(), Turning::TurnAndFlip)?;
//! assert_eq!(tiling.model.solver()?.count().value, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(super) mod command;
mod shapes;

use std::collections::HashMap;

use ferz::picture::{Mark, Picture, Ruling};
use ferz::{Cell, Constraint, Grid, Model, Polyomino, Solution, Tile, Tiles, Variable, exact_cover, sum};
use itertools::Itertools;
pub use shapes::{MAX_SIDE, Piece, read_board};

/// The most cells in all the placements of all the pieces.
const MAX_COVERED: usize = 5_000_000;

/// How a piece may be moved, besides sliding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turning {
    /// By quarter turns, and by turning it over.
    TurnAndFlip,
    /// By quarter turns.
    Turn,
}

/// The tiling model. Exchanging two pieces of one shape does not make another tiling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tiling {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// Each place where a piece can lie. Its kind is the position of the first piece of its shape.
    pub tiles: Tiles,
    board: Grid<bool>,
    /// For each kind, the names of its pieces.
    names: Vec<Vec<String>>,
}

impl Tiling {
    /// The rules for covering the cells of `board` that are true. It is an error if the placements are too many.
    pub fn new(board: &Grid<bool>, pieces: &[Piece], turning: Turning) -> Result<Self, String> {
        let forms = |piece: &Piece| {
            if turning == Turning::Turn { piece.shape.turns() } else { piece.shape.turns_and_flips() }
        };
        let forms: Vec<Vec<Polyomino>> = pieces.iter().map(forms).collect();
        let mut copies = vec![Vec::new(); pieces.len()];
        for (piece, own) in pieces.iter().zip(&forms) {
            copies[forms.iter().position(|other| other == own).unwrap_or(0)].push(piece);
        }
        let kinds = || (0..pieces.len()).filter(|&kind| !copies[kind].is_empty());
        let mut placements = Vec::new();
        let mut covered = 0;
        for kind in kinds() {
            for cells in forms[kind].iter().flat_map(|form| form.placements(board)) {
                covered += cells.len();
                if covered > MAX_COVERED {
                    return Err(format!(
                        "the placements of the pieces hold more than the limit of {MAX_COVERED} cells"
                    ));
                }
                placements.push((kind, cells));
            }
        }
        // An ordered listing then fills the board from one of its short sides.
        let along = |&(row, column): &Cell| {
            if board.width() > board.height() { (column, row) } else { (row, column) }
        };
        placements.sort_by_key(|(_, cells)| cells.iter().map(along).min());

        let mut model = Model::new();
        let tiles = model.tiles("placement", (board.height(), board.width()), placements);
        let cells = Vec::from_iter(board.positions().filter(|&cell| board[cell]));
        let options = tiles.all().iter().map(|tile| (tile.laid, tile.cells.iter().copied()));
        model.require(exact_cover(cells.iter().copied(), options).named("each cell is covered once"));
        let mut area = Some(0);
        for kind in kinds() {
            let wanted: Option<usize> = copies[kind].iter().map(|piece| piece.copies).sum();
            let Piece { name, shape, .. } = &pieces[kind];
            area = area.zip(wanted).map(|(area, wanted)| area + wanted.saturating_mul(shape.cells().len()));
            if let Some(wanted) = wanted {
                let times = if wanted == 1 { "once".into() } else { format!("{wanted} times") };
                model.require(
                    sum(tiles.of_kind(kind)).eq(wanted).named(format!("piece {name} is used {times}")),
                );
            }
        }

        // No single cell sees this, so search could take for ever to.
        let unit = pieces.iter().fold(0, |unit, piece| num_integer::gcd(unit, piece.shape.cells().len()));
        let room = cells.len();
        if let Some(area) = area.filter(|&area| area != room) {
            let name = format!("redundant: the pieces have {area} cells, and the board {room}");
            model.require(Constraint::from(false).named(name));
        } else if unit > 0 && room % unit != 0 {
            let name = format!("redundant: each piece has a multiple of {unit} cells, and the board {room}");
            model.require(Constraint::from(false).named(name));
        } else if unit > 0 && cells.len() % unit != 0 {
            let name = format!(
                "redundant: each piece has a multiple of {unit} cells, and the board {}",
                cells.len()
            );
            model.require(Constraint::from(false).named(name));
        }

        let names =
            copies.iter().map(|copies| copies.iter().map(|piece| piece.name.clone()).collect()).collect();
        let mut tiling = Self { model, tiles, board: board.clone(), names };
        tiling.declare_symmetries(&cells);
        tiling.phrase();
        Ok(tiling)
    }

    /// Declares each turn and reflection that takes the board to itself, and the pieces of each kind to one kind.
    fn declare_symmetries(&mut self, cells: &[Cell]) {
        let tiles = self.tiles.all();
        let places: HashMap<&[Cell], usize> = tiles.iter().map(|tile| &tile.cells[..]).zip(0..).collect();
        let flags = Vec::from_iter(tiles.iter().map(|tile| tile.laid.as_int()));
        let (top, bottom) = cells.iter().map(|cell| cell.0).minmax().into_option().unwrap_or_default();
        let (left, right) = cells.iter().map(|cell| cell.1).minmax().into_option().unwrap_or_default();
        for code in 1..8 {
            let image = |&(row, column): &Cell| {
                let down = if code & 1 == 0 { row - top } else { bottom - row };
                let across = if code & 2 == 0 { column - left } else { right - column };
                if code & 4 == 0 { (top + down, left + across) } else { (top + across, left + down) }
            };
            let images = |cells: &[Cell]| cells.iter().map(image).sorted_unstable().collect_vec();
            if images(cells) != cells {
                continue;
            }
            let moved: Option<Vec<usize>> =
                tiles.iter().map(|tile| places.get(&images(&tile.cells)[..]).copied()).collect();
            if let Some(moved) = moved {
                self.model.symmetry(&flags, move |tile, laid| (moved[tile], laid));
            }
        }
    }

    fn phrase(&mut self) {
        let (tiles, names) = (self.tiles.all().to_vec(), self.names.clone());
        self.model.phrase(self.tiles.all().iter().map(|tile| tile.laid), move |tile, laid| {
            let cells = tiles[tile].cells.iter().copied().map(ferz::cell_name).join(" ");
            (laid == 1).then(|| format!("piece {} covers {cells}", names[tiles[tile].kind][0]))
        });
    }

    /// A solution as the name of the piece on each cell, or `-` off the board. Pieces that share a name get a number
    /// after it, as in `L.2`.
    pub fn labels(&self, solution: &Solution) -> Grid<String> {
        let laid = Vec::from_iter(self.tiles.all().iter().filter(|tile| solution.value(tile.laid)));
        let mut used = vec![0; self.names.len()];
        let name = |tile: &&Tile| {
            used[tile.kind] += 1;
            self.names[tile.kind][(used[tile.kind] - 1) % self.names[tile.kind].len()].as_str()
        };
        let names = Vec::from_iter(laid.iter().map(name));
        let mut labels = self.board.map(|_| "-".to_owned());
        let totals = names.iter().copied().counts();
        let mut numbers = HashMap::<&str, usize>::new();
        for (tile, name) in laid.iter().zip(names) {
            let number = *numbers.entry(name).and_modify(|number| *number += 1).or_insert(1);
            let label = if totals[name] == 1 { name.to_owned() } else { format!("{name}.{number}") };
            tile.cells.iter().for_each(|&cell| labels[cell].clone_from(&label));
        }
        labels
    }

    /// The board, with each piece in its own colour.
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::board(self.board.height(), self.board.width(), Ruling::None);
        for hole in self.board.positions().filter(|&cell| !self.board[cell]) {
            picture.mark(hole, Mark::Wall);
        }
        for tile in self.tiles.all() {
            for &cell in &tile.cells {
                picture.mark(cell, Mark::Tint(tile.kind as i64)).when(tile.laid);
            }
            let name = self.names[tile.kind][0].chars().take(4).collect();
            picture.mark(tile.cells[tile.cells.len() / 2], Mark::Clue(name)).when(tile.laid);
        }
        picture.regions(&self.tiles.labels());
        picture.count_from(1);
        picture
    }
}
