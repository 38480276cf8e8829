//! Shikaku.

use ferz::{Cell, Grid, Model, cell_name, sum};

use super::super::{Answer, Dice, Entry, Genre, Number, Puzzle, Setter};

/// The most cells in all the rectangles that the numbers could have.
const MAX_COVERED: usize = 5_000_000;

/// Shikaku.
#[derive(Clone, Copy, Debug)]
pub struct Shikaku;

fn is_blank(clue: &Number) -> bool {
    *clue == Number::Blank
}

impl Genre for Shikaku {
    type Clue = Number;
    const NAME: &'static str = "shikaku";
    const ABOUT: &'static str =
        "Divide the grid into rectangles that each hold one number, which is its area";

    fn rules(puzzle: &Puzzle<Number>, model: &mut Model) -> Answer {
        let rectangles = puzzle.clues().enumerate().flat_map(|(kind, (cell, clue))| {
            puzzle.cells.rectangles(cell, clue.get(), is_blank).map(move |cells| (kind, cells))
        });
        let tiles = model.tiles("rectangle", (puzzle.height(), puzzle.width()), rectangles);
        for (kind, (cell, clue)) in puzzle.clues().enumerate() {
            let name = format!("the {clue} in {} has one rectangle of that area", cell_name(cell));
            model.require(sum(tiles.of_kind(kind)).eq(1).named(name));
        }
        for (cell, covering) in tiles.covering().entries().filter(|entry| is_blank(&puzzle.cells[entry.0])) {
            let name = format!("{} is in exactly one rectangle", cell_name(cell));
            model.require(sum(covering).eq(1).named(name));
        }
        Answer::tiles(tiles)
    }

    fn check(puzzle: &Puzzle<Number>) -> Result<(), String> {
        let spans = |(cell, clue): (Cell, &Number)| puzzle.cells.rectangle_spans(cell, clue.get(), is_blank);
        let mut covered = 0;
        for (rows, columns) in puzzle.clues().flat_map(spans) {
            covered += rows.len() * columns.len();
            if covered > MAX_COVERED {
                return Err(format!(
                    "the rectangles that the numbers could have hold more than the limit of {MAX_COVERED} cells"
                ));
            }
        }
        Ok(())
    }
}

impl Setter for Shikaku {
    const REACH: usize = 2;

    fn vary(sketch: &mut Puzzle<Number>, cells: &[Cell], dice: &mut Dice) {
        for &cell in cells {
            sketch.cells[cell] = if dice.chance(17) { Number::Unknown } else { Number::Blank };
        }
    }

    fn wish(_: usize, _: &mut Dice) -> Option<usize> {
        Some(1)
    }

    fn reveal(sketch: &mut Puzzle<Number>, answer: &Grid<Entry>, _: &mut Dice) {
        for (cell, entry) in answer.entries() {
            if sketch.cells[cell] == Number::Unknown {
                sketch.cells[cell] =
                    Number::Is(answer.cells().iter().filter(|other| other.tile == entry.tile).count());
            }
        }
    }
}
