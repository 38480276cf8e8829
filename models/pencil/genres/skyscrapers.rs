//! Skyscrapers.

use ferz::{Direction, Grid, Model, all_different, visible};

use super::super::{Answer, Dice, Entry, Frame, Genre, Number, Puzzle, Setter};

/// The most rows of a puzzle.
const MAX_SIZE: usize = 30;

/// Skyscrapers.
#[derive(Clone, Copy, Debug)]
pub struct Skyscrapers;

impl Genre for Skyscrapers {
    type Clue = Number;
    const NAME: &'static str = "skyscrapers";
    const ABOUT: &'static str =
        "Put each height once in every row and column; a clue counts the buildings seen from its side";
    const FRAME: Frame = Frame::Margins;
    const ALIASES: &'static [&'static str] = &["skyscraper", "building"];

    fn rules(puzzle: &Puzzle<Number>, model: &mut Model) -> Answer {
        let size = puzzle.width();
        let heights = model.int_grid("height", size, size, 1..=size);
        for ((row, column), number) in heights.rows().zip(heights.columns()).zip(1..) {
            model.require(all_different(row).named(format!("row {number} has each height once")));
            model.require(all_different(column).named(format!("column {number} has each height once")));
        }
        for (cell, height) in puzzle.clues().filter_map(|(cell, clue)| Some((cell, clue.get()?))) {
            model.require(heights[cell].eq(height));
        }
        for (place, seen) in puzzle.margins.entries().filter_map(|(place, clue)| Some((place, clue.get()?))) {
            let (side, cells) = puzzle.line_from(place);
            let viewpoint = match side {
                Direction::North => "top of column",
                Direction::South => "bottom of column",
                Direction::West => "left of row",
                Direction::East => "right of row",
            };
            let name = format!("the {seen} at the {viewpoint} {} counts the buildings seen", place.1 + 1);
            model.require(visible(heights.select(cells)).eq(seen).named(name));
        }
        Answer::numbers(&heights)
    }

    fn check(puzzle: &Puzzle<Number>) -> Result<(), String> {
        let size = puzzle.width();
        let is_excess = |clue: &Number| clue.get().is_some_and(|number| number > size);
        if size > MAX_SIZE {
            Err(format!("the size is {size}, and the limit for skyscrapers is {MAX_SIZE}"))
        } else if let Some((cell, clue)) = puzzle.clues().find(|(_, clue)| is_excess(clue)) {
            Err(format!("{} is {clue}, and the tallest height is {size}", ferz::cell_name(cell)))
        } else if let Some(clue) = puzzle.margins.cells().iter().find(|clue| is_excess(clue)) {
            Err(format!("a clue outside the grid is {clue}, and a line has only {size} buildings"))
        } else {
            Ok(())
        }
    }
}

impl Setter for Skyscrapers {
    fn wish(width: usize, dice: &mut Dice) -> Option<usize> {
        Some(1 + dice.below(width))
    }

    fn reveal(sketch: &mut Puzzle<Number>, answer: &Grid<Entry>, _: &mut Dice) {
        let heights = answer.map(|entry| entry.number.unwrap_or(0) as usize);
        sketch.cells = heights.map(|&height| Number::Is(height));
        for place in sketch.margins.positions() {
            let line = heights.select(sketch.line_from(place).1);
            let is_seen = |&at: &usize| line[..at].iter().all(|&nearer| nearer < line[at]);
            sketch.margins[place] = Number::Is((0..line.len()).filter(is_seen).count());
        }
    }

    fn weaken(_: &Number) -> Option<Number> {
        Some(Number::Blank)
    }
}
