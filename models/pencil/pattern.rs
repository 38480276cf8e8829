//! Keeps the clues of a new puzzle in a symmetric pattern.

use ferz::{Cell, ClueSymmetry};

use super::{Dice, Notation, Packing, Puzzle, Setter};

/// A cell is varied this often for a clue that matches its image's.
const MAX_TRIES: usize = 64;

/// A symmetry on one puzzle's grid.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    symmetry: ClueSymmetry,
    size: (usize, usize),
    /// How many rows at the top and columns at the left only hold the clues of the rest, as in a Kakuro.
    edge: usize,
}

/// Where a clue can stand.
#[derive(Clone, Copy)]
pub(super) struct Place {
    is_margin: bool,
    cell: Cell,
}

impl Place {
    pub fn of<C>(self, puzzle: &mut Puzzle<C>) -> &mut C {
        if self.is_margin { &mut puzzle.margins[self.cell] } else { &mut puzzle.cells[self.cell] }
    }
}

impl Pattern {
    pub(super) fn new<G: Setter>(symmetry: ClueSymmetry, puzzle: &Puzzle<G::Clue>) -> Self {
        Self {
            symmetry,
            size: (puzzle.height(), puzzle.width()),
            edge: usize::from(G::PACKING == Packing::Sums),
        }
    }

    /// A cell and its images, in reading order.
    pub fn orbit(self, (row, column): Cell) -> Vec<Cell> {
        let Self { symmetry, size: (height, width), edge } = self;
        if row.min(column) < edge {
            return vec![(row, column)];
        }
        let orbit = symmetry.orbit((row - edge, column - edge), (height - edge, width - edge));
        orbit.into_iter().map(|(row, column)| (row + edge, column + edge)).collect()
    }

    /// The same for a position in the margins, which lie round the grid.
    fn margin_orbit(self, (side, place): Cell) -> Vec<Cell> {
        let (far, place) = (self.size.1 + 1, place + 1);
        let orbit = self
            .symmetry
            .orbit([(0, place), (far, place), (place, 0), (place, far)][side], (far + 1, far + 1));
        let position = |(row, column): Cell| match (row % far, row / far, column / far) {
            (0, side, _) => (side, column - 1),
            (_, _, side) => (2 + side, row - 1),
        };
        orbit.into_iter().map(position).collect()
    }

    /// The sets of cells, or of positions in the margins, whose clues stay or go together.
    pub(super) fn orbits<C: Notation>(self, puzzle: &Puzzle<C>, is_margin: bool) -> Vec<Vec<Place>> {
        let orbit = |cell| {
            Some(if is_margin { self.margin_orbit(cell) } else { self.orbit(cell) })
                .filter(|orbit| orbit[0] == cell)
        };
        let orbits = if is_margin { &puzzle.margins } else { &puzzle.cells }.positions().filter_map(orbit);
        orbits.map(|orbit| orbit.into_iter().map(|cell| Place { is_margin, cell }).collect()).collect()
    }

    /// Varies some cells of a sketch, and then their images until those have a clue just where the cells have.
    pub(super) fn vary<G: Setter + ?Sized>(
        self,
        sketch: &mut Puzzle<G::Clue>,
        cells: &[Cell],
        dice: &mut Dice,
    ) {
        G::vary(sketch, cells, dice);
        let is_blank = |sketch: &Puzzle<G::Clue>, cell: Cell| sketch.cells[cell] == G::Clue::default();
        for &cell in cells {
            let orbit = self.orbit(cell);
            for _ in 0..MAX_TRIES {
                let Some(&image) =
                    orbit.iter().find(|&&image| is_blank(sketch, image) != is_blank(sketch, cell))
                else {
                    break;
                };
                G::vary(sketch, &[image], dice);
            }
            if orbit.iter().any(|&image| is_blank(sketch, image)) {
                orbit.into_iter().for_each(|image| sketch.cells[image] = G::Clue::default());
            }
        }
    }

    /// Weakens the clues whose images the answer has left blank.
    pub(super) fn thin_out<G: Setter>(self, puzzle: &mut Puzzle<G::Clue>) {
        if self.symmetry == ClueSymmetry::None {
            return;
        }
        for orbit in puzzle.cells.positions().map(|cell| self.orbit(cell)) {
            if orbit.iter().any(|&cell| puzzle.cells[cell] == G::Clue::default()) {
                for cell in orbit {
                    let clue = &mut puzzle.cells[cell];
                    *clue = G::weaken(clue)
                        .filter(|_| *clue != G::Clue::default())
                        .unwrap_or_else(|| clue.clone());
                }
            }
        }
    }
}
