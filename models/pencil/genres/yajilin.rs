//! Yajilin.

use std::fmt;

use ferz::picture::Mark;
use ferz::{Cell, Direction, Grid, Model, any, cell_name, sum};

use super::super::answer::LETTERS;
use super::super::remarks::ONE_LOOP;
use super::super::{Answer, Dice, Entry, Genre, MAX_SIDE, Notation, Number, Packing, Puzzle, Setter};

/// Yajilin.
#[derive(Clone, Copy, Debug)]
pub struct Yajilin;

impl Genre for Yajilin {
    type Clue = Arrow;
    const NAME: &'static str = "yajilin";
    const ABOUT: &'static str = "Shade cells, none side by side, and draw one loop through all others; an arrow counts the shaded ones";
    const ALIASES: &'static [&'static str] = &["yajirin"];
    const PACKING: Packing = Packing::Arrows;
    const REMARKS: &'static [(&'static str, &'static str)] =
        &[("shaded cells share no side", "it lies beside a shaded cell, and those never share a side")];

    fn rules(puzzle: &Puzzle<Arrow>, model: &mut Model) -> Answer {
        let shaded = model.bool_grid("shaded", puzzle.height(), puzzle.width());
        let line = model.links("loop", puzzle.height(), puzzle.width());
        model.require(line.single_loop().named(ONE_LOOP));
        for (a, b) in shaded.adjacent_pairs() {
            model.require(any([!shaded[a], !shaded[b]]).named("shaded cells share no side"));
        }
        for (cell, &clue) in puzzle.cells.entries() {
            let name = cell_name(cell);
            if clue == Arrow::None {
                let name = format!("{name} is either shaded or on the loop");
                model.require(shaded[cell].iff(!line.visits(cell)).named(name));
                continue;
            }
            line.at(cell).into_iter().chain([shaded[cell]]).for_each(|flag| model.require(!flag));
            if let Arrow::Points(direction, Some(count)) = clue {
                let name = format!("the {count} in {name} counts the shaded cells that it points at");
                model.require(sum(shaded.select(shaded.sight(cell, direction))).eq(count).named(name));
            }
        }
        Answer::shaded(&shaded).and(Answer::path(line))
    }
}

impl Setter for Yajilin {
    const REACH: usize = 2;

    fn vary(sketch: &mut Puzzle<Arrow>, cells: &[Cell], dice: &mut Dice) {
        for &cell in cells {
            let has_room = |&direction: &Direction| sketch.cells.sight(cell, direction).count() > 1;
            sketch.cells[cell] = match dice.pick(&Vec::from_iter(Direction::ALL.into_iter().filter(has_room)))
            {
                Some(direction) if dice.chance(13) => Arrow::Points(direction, None),
                _ => Arrow::None,
            };
        }
    }

    fn reveal(sketch: &mut Puzzle<Arrow>, answer: &Grid<Entry>, _: &mut Dice) {
        for cell in answer.positions() {
            if let Arrow::Points(direction, count) = &mut sketch.cells[cell] {
                *count = Some(answer.sight(cell, *direction).filter(|&seen| answer[seen].is_marked).count());
            }
        }
    }
}

/// A cell of a [`Yajilin`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrow {
    /// `-`
    #[default]
    None,
    /// `?`: a clue that tells nothing.
    Unknown,
    /// A count and a direction, such as `2e` or `?n`.
    Points(Direction, Option<usize>),
}

/// These go with [`Direction::ALL`].
const ARROWS: [char; 4] = ['↑', '↓', '→', '←'];

impl Arrow {
    fn written(self, directions: [char; 4]) -> String {
        match self {
            Self::None => "-".into(),
            Self::Unknown => "?".into(),
            Self::Points(direction, None) => format!("?{}", directions[direction as usize]),
            Self::Points(direction, Some(count)) => format!("{count}{}", directions[direction as usize]),
        }
    }
}

impl fmt::Display for Arrow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.written(LETTERS))
    }
}

impl Notation for Arrow {
    fn read(word: &str) -> Option<Self> {
        let points = |direction: Direction| {
            let count = word.strip_suffix([LETTERS, ARROWS].map(|names| names[direction as usize]))?;
            let count = Number::<0, MAX_SIDE>::read(count).filter(|&count| count != Number::Blank)?;
            Some(Self::Points(direction, count.get()))
        };
        match word {
            "-" => Some(Self::None),
            "?" | "x" => Some(Self::Unknown),
            _ => Direction::ALL.into_iter().find_map(points),
        }
    }

    fn expected() -> String {
        "a count with n, s, e or w, such as 2e, or ? or -".into()
    }

    fn marks(&self) -> Vec<Mark> {
        if *self == Self::None { Vec::new() } else { vec![Mark::Tint(-1), Mark::Clue(self.written(ARROWS))] }
    }
}
