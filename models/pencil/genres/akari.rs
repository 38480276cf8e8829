//! Akari, or Light Up.

use std::fmt;

use ferz::picture::Mark;
use ferz::{Cell, Direction, Grid, Model, cell_name, sum};

use super::super::{Answer, Dice, Entry, Genre, Notation, Number, Packing, Puzzle, Setter};

/// Akari.
#[derive(Clone, Copy, Debug)]
pub struct Akari;

impl Genre for Akari {
    type Clue = AkariClue;
    const NAME: &'static str = "akari";
    const ABOUT: &'static str =
        "Light every open cell with lamps that do not see each other; a number counts the lamps beside it";
    const ALIASES: &'static [&'static str] = &["lightup", "bijutsukan"];
    const PACKING: Packing = Packing::SmallNumbers;

    fn rules(puzzle: &Puzzle<AkariClue>, model: &mut Model) -> Answer {
        let cells = &puzzle.cells;
        let lamps = model.bool_grid("lamp", puzzle.height(), puzzle.width());
        for (cell, &clue) in cells.entries() {
            let name = cell_name(cell);
            let AkariClue::Wall(number) = clue else {
                let seen = |direction| {
                    cells.sight(cell, direction).take_while(|&next| cells[next] == AkariClue::Open)
                };
                let sources = lamps.select(Direction::ALL.into_iter().flat_map(seen).chain([cell]));
                model.require(sum(sources).ge(1).named(format!("{name} is lit")));
                continue;
            };
            model.require(!lamps[cell]);
            if let Some(number) = number {
                let name = format!("the {number} in {name} counts the lamps beside it");
                model.require(sum(lamps.select(cells.beside(cell))).eq(number).named(name));
            }
        }
        for run in cells.runs(|&clue| clue == AkariClue::Open).into_iter().filter(|run| run.len() > 1) {
            let [first, last] = [run[0], run[run.len() - 1]].map(cell_name);
            let name = format!("no lamp sees another from {first} to {last}");
            model.require(sum(lamps.select(run)).le(1).named(name));
        }
        Answer::marked(&lamps, Mark::Lamp, "o", ["has no lamp", "has a lamp"])
    }
}

impl Setter for Akari {
    const REACH: usize = 2;

    fn vary(sketch: &mut Puzzle<AkariClue>, cells: &[Cell], dice: &mut Dice) {
        for &cell in cells {
            sketch.cells[cell] = if dice.chance(22) { AkariClue::Wall(None) } else { AkariClue::Open };
        }
    }

    fn reveal(sketch: &mut Puzzle<AkariClue>, answer: &Grid<Entry>, _: &mut Dice) {
        for cell in answer.positions() {
            if let AkariClue::Wall(number) = &mut sketch.cells[cell] {
                *number = Some(answer.beside(cell).filter(|&next| answer[next].is_marked).count());
            }
        }
    }

    fn weaken(clue: &AkariClue) -> Option<AkariClue> {
        (*clue != AkariClue::Open).then_some(AkariClue::Wall(None))
    }
}

/// A cell of an [`Akari`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AkariClue {
    /// `-`
    #[default]
    Open,
    /// `x`, `#` or `?`, or `0` to `4`.
    Wall(Option<usize>),
}

impl fmt::Display for AkariClue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => formatter.write_str("-"),
            Self::Wall(None) => formatter.write_str("x"),
            Self::Wall(Some(number)) => number.fmt(formatter),
        }
    }
}

impl Notation for AkariClue {
    fn read(word: &str) -> Option<Self> {
        Some(match Number::<0, 4>::read(if matches!(word, "x" | "#") { "?" } else { word })? {
            Number::Blank => Self::Open,
            number => Self::Wall(number.get()),
        })
    }

    fn expected() -> String {
        "x for a wall, a number from 0 to 4, or -".into()
    }

    fn marks(&self) -> Vec<Mark> {
        let Self::Wall(number) = self else { return Vec::new() };
        [Mark::Wall].into_iter().chain(number.map(|number| Mark::Clue(number.to_string()))).collect()
    }
}
