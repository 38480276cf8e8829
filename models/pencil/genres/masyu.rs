//! Masyu.

use std::fmt;

use ferz::Direction::{East, North, South, West};
use ferz::picture::Mark;
use ferz::{Cell, Constraint, Direction, Grid, Links, Model, all, any, cell_name};

use super::super::remarks::ONE_LOOP;
use super::super::{Answer, Dice, Entry, Genre, Notation, Packing, Puzzle, Setter};

const AXES: [[Direction; 2]; 2] = [[North, South], [East, West]];

/// Masyu.
#[derive(Clone, Copy, Debug)]
pub struct Masyu;

/// The loop goes straight through, and turns just before or just after.
fn white(line: &Links, cell: Cell) -> Constraint {
    let runs = |axis: [Direction; 2], length| all(axis.map(|direction| line.runs(cell, direction, length)));
    any(AXES.map(|axis| runs(axis, 1) & !runs(axis, 2)))
}

/// The loop turns, and goes straight through the next cell on both sides.
fn black(line: &Links, cell: Cell) -> Constraint {
    all(AXES.map(|axis| any(axis.map(|direction| line.runs(cell, direction, 2)))))
}

impl Genre for Masyu {
    type Clue = Pearl;
    const NAME: &'static str = "masyu";
    const ABOUT: &'static str = "Draw one loop that goes straight through white pearls and turns on black ones, and does the opposite beside them";
    const ALIASES: &'static [&'static str] = &["mashu", "pearl"];
    const PACKING: Packing = Packing::Circles;

    fn rules(puzzle: &Puzzle<Pearl>, model: &mut Model) -> Answer {
        let line = model.links("loop", puzzle.height(), puzzle.width());
        model.require(line.single_loop().named(ONE_LOOP));
        for (cell, pearl) in puzzle.clues() {
            let (name, white, black) = (cell_name(cell), white(&line, cell), black(&line, cell));
            model.require(match pearl {
                Pearl::White => {
                    white.named(format!("the loop goes straight on white {name}, and turns beside it"))
                }
                Pearl::Black => black.named(format!("the loop turns on black {name}, and not beside it")),
                _ => (white | black).named(format!("the pearl in {name} is white or black")),
            });
        }
        Answer::path(line)
    }
}

impl Setter for Masyu {
    fn reveal(sketch: &mut Puzzle<Pearl>, answer: &Grid<Entry>, _: &mut Dice) {
        for (cell, entry) in answer.entries() {
            let [first, second] = entry.sides[..] else { continue };
            let goes_on =
                |side| answer.step(cell, side).is_some_and(|next| answer[next].sides.contains(&side));
            sketch.cells[cell] = match (first == second.opposite(), goes_on(first) && goes_on(second)) {
                (true, false) => Pearl::White,
                (false, true) => Pearl::Black,
                _ => Pearl::None,
            };
        }
    }

    fn weaken(_: &Pearl) -> Option<Pearl> {
        Some(Pearl::None)
    }
}

/// A cell of a [`Masyu`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pearl {
    /// `-`
    #[default]
    None,
    /// `w`
    White,
    /// `b`
    Black,
    /// `?`: a pearl of either colour.
    Unknown,
}

impl fmt::Display for Pearl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(["-", "w", "b", "?"][*self as usize])
    }
}

impl Notation for Pearl {
    fn read(word: &str) -> Option<Self> {
        match word {
            "-" => Some(Self::None),
            "w" | "○" => Some(Self::White),
            "b" | "●" => Some(Self::Black),
            "?" => Some(Self::Unknown),
            _ => None,
        }
    }

    fn expected() -> String {
        "w for a white pearl, b for a black one, ? or -".into()
    }

    fn marks(&self) -> Vec<Mark> {
        match self {
            Self::None => Vec::new(),
            Self::White => vec![Mark::WhiteCircle],
            Self::Black => vec![Mark::BlackCircle],
            Self::Unknown => vec![Mark::WhiteCircle, Mark::Clue("?".into())],
        }
    }
}
