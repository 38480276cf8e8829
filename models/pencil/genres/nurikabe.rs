//! Nurikabe.

use ferz::picture::Mark;
use ferz::{Cell, Grid, Model, any, cell_name};

use super::super::{Answer, Dice, Entry, Genre, Number, Puzzle, Setter};

/// The most cells that the islands may reach between them.
const MAX_REACH: usize = 500_000;

/// Nurikabe.
#[derive(Clone, Copy, Debug)]
pub struct Nurikabe;

impl Genre for Nurikabe {
    type Clue = Number;
    const NAME: &'static str = "nurikabe";
    const ABOUT: &'static str =
        "Shade a connected sea with no 2x2 pool, leaving one island of each number's size";
    const REMARKS: &'static [(&'static str, &'static str)] = &[
        ("the sea is connected", "otherwise the sea would be cut in two"),
        ("islands share no side", "otherwise two islands would touch"),
        (
            "all land is part of a number's island",
            "all land must belong to some number, and no other way is left",
        ),
    ];

    fn rules(puzzle: &Puzzle<Number>, model: &mut Model) -> Answer {
        let sea = model.bool_grid("sea", puzzle.height(), puzzle.width());
        let land = sea.map(|&sea| !sea);
        let islands = model.islands(&land, puzzle.clues().map(|(cell, clue)| (cell, clue.get())));
        for (island, (cell, clue)) in puzzle.clues().enumerate() {
            model.require(land[cell]);
            let name = format!("the island of the {clue} in {} is one piece of that size", cell_name(cell));
            model.require(islands.is_whole(island).named(name));
        }
        model.require(islands.cover_the_land().named("all land is part of a number's island"));
        model.require(islands.lie_apart().named("islands share no side"));
        model.require(sea.connected().named("the sea is connected"));
        for (corner, block) in land.windows(2, 2) {
            model.require(any(block).named(format!("the 2x2 block at {} is not all sea", cell_name(corner))));
        }
        Answer::marked(&sea, Mark::Shade, "x", ["is land", "is sea"])
    }

    fn check(puzzle: &Puzzle<Number>) -> Result<(), String> {
        let cells = puzzle.cells.cells().len();
        let reach: usize =
            puzzle.clues().map(|(_, clue)| clue.get().map_or(cells, |size| cells.min(2 * size * size))).sum();
        if reach > MAX_REACH {
            return Err(format!(
                "the islands can reach about {reach} cells between them, and the limit is {MAX_REACH}"
            ));
        }
        Ok(())
    }
}

impl Setter for Nurikabe {
    const REACH: usize = 2;

    fn vary(sketch: &mut Puzzle<Number>, cells: &[Cell], dice: &mut Dice) {
        cells.iter().for_each(|&cell| sketch.cells[cell] = Number::Blank);
        for &cell in cells {
            if dice.chance(20) && !sketch.cells.surrounding(cell.0, cell.1).contains(&Number::Unknown) {
                sketch.cells[cell] = Number::Unknown;
            }
        }
    }

    fn wish(_: usize, dice: &mut Dice) -> Option<usize> {
        Some(dice.chance(85).into())
    }

    fn reveal(sketch: &mut Puzzle<Number>, answer: &Grid<Entry>, _: &mut Dice) {
        let groups = answer.groups(|a, b| answer[a] == answer[b]);
        for (cell, group) in groups.entries() {
            if sketch.cells[cell] == Number::Unknown {
                sketch.cells[cell] =
                    Number::Is(groups.cells().iter().filter(|&other| other == group).count());
            }
        }
    }
}
