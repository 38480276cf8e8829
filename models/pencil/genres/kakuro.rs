//! Kakuro.

use std::collections::HashMap;
use std::fmt;

use ferz::picture::Mark;
use ferz::{Cell, Direction, Grid, Model, all_different, cell_name, sum};
use itertools::Itertools;

use super::super::{Answer, Dice, Entry, Genre, Notation, Number, Packing, Pattern, Puzzle, Setter};

/// The directions of a block's two sums.
const WAYS: [(Direction, &str); 2] = [(Direction::South, "below"), (Direction::East, "right of")];

/// Kakuro.
#[derive(Clone, Copy, Debug)]
pub struct Kakuro;

/// A sum that is told, with its block and the cells to fill on that side of it.
struct Sum {
    block: Cell,
    side: &'static str,
    total: usize,
    run: Vec<Cell>,
}

fn sums(cells: &Grid<KakuroClue>) -> impl Iterator<Item = Sum> {
    cells.entries().flat_map(move |(block, clue)| {
        WAYS.into_iter().zip(clue.sums()).filter_map(move |((direction, side), total)| {
            let run = cells.sight(block, direction).take_while(|&cell| cells[cell] == KakuroClue::Open);
            Some(Sum { block, side, total: total?, run: run.collect() })
        })
    })
}

impl Genre for Kakuro {
    type Clue = KakuroClue;
    const NAME: &'static str = "kakuro";
    const ABOUT: &'static str = "Fill each run with different digits that add up to its sum";
    const PACKING: Packing = Packing::Sums;

    fn rules(puzzle: &Puzzle<KakuroClue>, model: &mut Model) -> Answer {
        let cells = &puzzle.cells;
        let digits = Grid::from_fn(cells.height(), cells.width(), |row, column| {
            (cells[(row, column)] == KakuroClue::Open).then(|| model.int_var(cell_name((row, column)), 1..=9))
        });
        let digits_of = |run: &[Cell]| Vec::from_iter(run.iter().filter_map(|&cell| digits[cell]));
        let totals = HashMap::<_, _>::from_iter(sums(cells).map(|sum| (sum.run, sum.total)));
        for run in cells.runs(|&clue| clue == KakuroClue::Open) {
            let [first, last] = [run[0], run[run.len() - 1]].map(cell_name);
            let name = format!("{first} to {last} are different digits");
            let different = all_different(digits_of(&run));
            model.require(match totals.get(&run) {
                Some(total) => (different & sum(digits_of(&run)).eq(total))
                    .named(format!("{name} that add up to {total}")),
                None => different.named(name),
            });
        }
        // A lone cell is a run both down and across, so it may have a second sum. A sum may also have no run.
        for Sum { block, side, total, run } in sums(cells) {
            if run.is_empty() || totals[&run] != total {
                let name = format!("the digits {side} {} add up to {total}", cell_name(block));
                model.require(sum(digits_of(&run)).eq(total).named(name));
            }
        }
        Answer::numbers(&digits)
    }

    fn check(puzzle: &Puzzle<KakuroClue>) -> Result<(), String> {
        let Some(Sum { block, side, total, .. }) = sums(&puzzle.cells).find(|sum| sum.run.is_empty()) else {
            return Ok(());
        };
        let block = cell_name(block);
        Err(format!("{block} has the sum {total}, but no cell to fill is {side} it; a block is DOWN,ACROSS"))
    }
}

impl Setter for Kakuro {
    const REACH: usize = 1;

    /// Blocks are added one by one until no run is long, but never so as to leave a run of one or to cut the grid apart.
    fn sketch(puzzle: &mut Puzzle<KakuroClue>, pattern: Pattern, dice: &mut Dice) {
        let mut open = Grid::from_fn(puzzle.height(), puzzle.width(), |row, column| row.min(column) > 0);
        // Four rows of four with no block in them almost never have one solution.
        let shortest = if puzzle.height().max(puzzle.width()) > 5 { 4 } else { 3 };
        for longest in [7, 6, 5, shortest, shortest] {
            for cell in dice.shuffled(open.positions()) {
                if !open.runs(|&open| open).iter().any(|run| run.len() > longest && run.contains(&cell)) {
                    continue;
                }
                let mut trial = open.clone();
                let orbit = pattern.orbit(cell);
                orbit.iter().for_each(|&cell| trial[cell] = false);
                while let Some(lone) = trial.runs(|&open| open).iter().find(|run| run.len() == 1) {
                    pattern.orbit(lone[0]).into_iter().for_each(|cell| trial[cell] = false);
                }
                let groups = trial.groups(|a, b| trial[a] && trial[b]);
                let left = Vec::from_iter(trial.positions().filter(|&cell| trial[cell]));
                let were_open = open.cells().iter().filter(|&&open| open).count();
                if left.len() + 3 * orbit.len() >= were_open
                    && left.iter().map(|&cell| groups[cell]).all_equal()
                {
                    open = trial;
                }
            }
        }
        puzzle.cells = open.map(|&open| if open { KakuroClue::Open } else { KakuroClue::default() });
    }

    /// Very low and very high sums can be made in few ways.
    fn wish(_: usize, dice: &mut Dice) -> Option<usize> {
        dice.pick(&[1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 7, 8, 8, 8, 9, 9, 9])
    }

    fn reveal(sketch: &mut Puzzle<KakuroClue>, answer: &Grid<Entry>, _: &mut Dice) {
        for block in answer.positions().filter(|&cell| answer[cell].number.is_none()) {
            let digits = |direction| answer.sight(block, direction).map_while(|cell| answer[cell].number);
            let [down, across] =
                WAYS.map(|way| Some(digits(way.0).sum::<i64>() as usize).filter(|&total| total > 0));
            sketch.cells[block] = KakuroClue::Block(down, across);
        }
    }
}

/// A cell of a [`Kakuro`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KakuroClue {
    /// `0`: a cell to fill.
    Open,
    /// `DOWN,ACROSS`, either of which may be missing or `?`, or `-` with neither.
    Block(Option<usize>, Option<usize>),
}

impl KakuroClue {
    fn sums(self) -> [Option<usize>; 2] {
        if let Self::Block(down, across) = self { [down, across] } else { [None; 2] }
    }

    fn words(self) -> [String; 2] {
        self.sums().map(|total| total.map_or(String::new(), |total| total.to_string()))
    }
}

impl Default for KakuroClue {
    fn default() -> Self {
        Self::Block(None, None)
    }
}

impl fmt::Display for KakuroClue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => formatter.write_str("0"),
            Self::Block(None, None) => formatter.write_str("-"),
            Self::Block(..) => formatter.write_str(&self.words().join(",")),
        }
    }
}

impl Notation for KakuroClue {
    const DASH_IS_BLANK: bool = false;

    fn read(word: &str) -> Option<Self> {
        let total = |word: &str| {
            if word.is_empty() { Some(None) } else { Number::<1, 45>::read(word).map(Number::get) }
        };
        match word {
            "0" => Some(Self::Open),
            "-" | "x" | "?" => Some(Self::default()),
            _ => {
                let (down, across) = word.split_once([',', '\\'])?;
                Some(Self::Block(total(down)?, total(across)?))
            }
        }
    }

    fn expected() -> String {
        "0 for a cell to fill, - for a block, or DOWN,ACROSS with sums from 1 to 45".into()
    }

    fn marks(&self) -> Vec<Mark> {
        match (self, self.words()) {
            (Self::Open, _) => Vec::new(),
            (Self::Block(None, None), _) => vec![Mark::Wall],
            (_, [down, across]) => vec![Mark::Split(down, across)],
        }
    }
}
