//! Fillomino.

use ferz::{Grid, Model, cell_name};

use super::super::{Answer, Dice, Entry, Genre, Number, Packing, Puzzle, Setter};

/// Fillomino.
#[derive(Clone, Copy, Debug)]
pub struct Fillomino;

impl Genre for Fillomino {
    type Clue = Number;
    const NAME: &'static str = "fillomino";
    const ABOUT: &'static str =
        "Give every cell a number, so that each group of equal neighbours has that many cells";
    const ALIASES: &'static [&'static str] = &["fillomino01"];
    const PACKING: Packing = Packing::NumbersAndBorders;
    const REMARKS: &'static [(&'static str, &'static str)] = &[(
        "equal neighbours are in one region",
        "otherwise some region could not have the size of its number",
    )];

    fn rules(puzzle: &Puzzle<Number>, model: &mut Model) -> Answer {
        let (height, width) = (puzzle.height(), puzzle.width());
        let numbers = model.int_grid("number", height, width, 1..=height * width);
        let areas = model.int_grid("area", height, width, 1..=height * width);
        let regions = areas.region_sizes(|a, b| numbers[a].eq(numbers[b]));
        model.require(regions.named("equal neighbours are in one region"));
        for (cell, clue) in puzzle.cells.entries() {
            let name = format!("the number in {} is the size of its region", cell_name(cell));
            model.require(numbers[cell].eq(areas[cell]).named(name));
            if let Number::Is(number) = clue {
                model.require(numbers[cell].eq(number));
            }
        }
        for &(a, b) in &puzzle.borders {
            let name = format!("a border parts {} from {}", cell_name(a), cell_name(b));
            model.require(numbers[a].ne(numbers[b]).named(name));
        }
        Answer::numbers(&numbers).with_borders()
    }
}

impl Setter for Fillomino {
    fn wish(_: usize, dice: &mut Dice) -> Option<usize> {
        dice.chance(25).then(|| 2 + dice.below(7))
    }

    fn reveal(sketch: &mut Puzzle<Number>, answer: &Grid<Entry>, _: &mut Dice) {
        sketch.cells =
            answer.map(|entry| entry.number.map_or(Number::Blank, |number| Number::Is(number as usize)));
    }

    fn weaken(_: &Number) -> Option<Number> {
        Some(Number::Blank)
    }
}
