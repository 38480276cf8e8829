//! Hitori.

use std::collections::BTreeMap;

use ferz::{Direction, Grid, Model, any, sum};

use super::super::{Answer, Dice, Entry, Genre, Number, Packing, Pattern, Puzzle, Setter};

/// Hitori.
#[derive(Clone, Copy, Debug)]
pub struct Hitori;

impl Genre for Hitori {
    type Clue = Number<0>;
    const NAME: &'static str = "hitori";
    const ABOUT: &'static str =
        "Shade cells, none side by side, so that no number repeats in a line and the rest stay connected";
    const PACKING: Packing = Packing::EveryCell;
    const REMARKS: &'static [(&'static str, &'static str)] = &[
        ("shaded cells share no side", "it lies beside a shaded cell, and those never share a side"),
        ("the unshaded cells are connected", "otherwise the unshaded cells would be cut in two"),
    ];

    fn rules(puzzle: &Puzzle<Number<0>>, model: &mut Model) -> Answer {
        let shaded = model.bool_grid("shaded", puzzle.height(), puzzle.width());
        let clear = shaded.map(|&shaded| !shaded);
        let mut repeats = BTreeMap::<_, Vec<_>>::new();
        for (cell, number) in puzzle.cells.entries().filter_map(|(cell, clue)| Some((cell, clue.get()?))) {
            repeats.entry(("row", cell.0 + 1, number)).or_default().push(clear[cell]);
            repeats.entry(("column", cell.1 + 1, number)).or_default().push(clear[cell]);
        }
        for ((line, place, number), cells) in repeats.into_iter().filter(|repeat| repeat.1.len() > 1) {
            model.require(sum(cells).le(1).named(format!("{line} {place} keeps at most one {number}")));
        }
        for (a, b) in shaded.adjacent_pairs() {
            model.require(any([clear[a], clear[b]]).named("shaded cells share no side"));
        }
        model.require(clear.connected().named("the unshaded cells are connected"));
        Answer::shaded(&shaded)
    }
}

impl Setter for Hitori {
    /// No number repeats, so any shading will do.
    fn sketch(puzzle: &mut Puzzle<Number<0>>, _: Pattern, dice: &mut Dice) {
        let order = puzzle.height().max(puzzle.width());
        let [rows, columns, numbers] = [(); 3].map(|()| dice.shuffled(0..order));
        let number =
            |row: usize, column: usize| Number::Is(1 + numbers[(rows[row] + columns[column]) % order]);
        puzzle.cells = Grid::from_fn(puzzle.height(), puzzle.width(), number);
    }

    fn wish(_: usize, _: &mut Dice) -> Option<usize> {
        Some(1)
    }

    fn reveal(sketch: &mut Puzzle<Number<0>>, answer: &Grid<Entry>, dice: &mut Dice) {
        for (cell, entry) in answer.entries() {
            let lines =
                dice.shuffled(Direction::ALL.into_iter().flat_map(|direction| answer.sight(cell, direction)));
            if let Some(twin) = lines.into_iter().find(|&twin| entry.is_marked && !answer[twin].is_marked) {
                sketch.cells[cell] = sketch.cells[twin];
            }
        }
    }
}
