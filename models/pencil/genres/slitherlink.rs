//! Slitherlink.

use ferz::{Grid, Model, cell_name, sum};

use super::super::remarks::ONE_LOOP;
use super::super::{Answer, Dice, Entry, Genre, Number, Packing, Puzzle, Setter};

/// Slitherlink.
#[derive(Clone, Copy, Debug)]
pub struct Slitherlink;

impl Genre for Slitherlink {
    type Clue = Number<0, 4>;
    const NAME: &'static str = "slitherlink";
    const ABOUT: &'static str =
        "Draw one loop along the cells' sides; a number counts its cell's sides on the loop";
    const ALIASES: &'static [&'static str] = &["slither"];
    const PACKING: Packing = Packing::SmallNumbers;

    fn rules(puzzle: &Puzzle<Self::Clue>, model: &mut Model) -> Answer {
        let line = model.fences("loop", puzzle.height(), puzzle.width());
        model.require(line.single_loop().named(ONE_LOOP));
        for (cell, sides) in puzzle.clues().filter_map(|(cell, clue)| Some((cell, clue.get()?))) {
            let name = format!("the {sides} in {} counts its sides on the loop", cell_name(cell));
            model.require(sum(line.around(cell)).eq(sides).named(name));
        }
        Answer::fence(line)
    }
}

impl Setter for Slitherlink {
    fn reveal(sketch: &mut Puzzle<Self::Clue>, answer: &Grid<Entry>, _: &mut Dice) {
        sketch.cells = answer.map(|entry| Number::Is(entry.sides.len()));
    }

    fn weaken(_: &Self::Clue) -> Option<Self::Clue> {
        Some(Number::Blank)
    }
}
