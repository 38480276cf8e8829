//! One rule of a puzzle: a kind, with its numbers and its cells.

use std::fmt;

use ferz::{Cell, cell_name};
use itertools::Itertools;

use super::automata::sums;
use super::kinds::{Cells, KINDS, Kind, Numbers};

/// No rule has a use for a larger number.
const MAX_NUMBER: usize = 1_000_000;
/// The most digits in the bulb of an arrow.
const MAX_DIGITS: usize = 4;

/// The word that a text has between two cells of a line that do not touch.
pub(super) const JUMP: &str = "jump";

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub kind: &'static Kind,
    pub numbers: Vec<usize>,
    /// For a clue outside the grid, its row or column from the clue's end.
    pub cells: Vec<Cell>,
}

pub(super) fn are_adjacent(one: Cell, other: Cell) -> bool {
    one.0.abs_diff(other.0) + one.1.abs_diff(other.1) == 1
}

pub(super) fn touch(one: Cell, other: Cell) -> bool {
    one.0.abs_diff(other.0) <= 1 && one.1.abs_diff(other.1) <= 1
}

/// The cells from `start` to the edge of the grid, by steps down and to the right.
pub(super) fn ray(start: Cell, (down, right): (isize, isize), size: usize) -> Vec<Cell> {
    let next = |cell: &Cell| cell.0.checked_add_signed(down).zip(cell.1.checked_add_signed(right));
    std::iter::successors(Some(start), next).take_while(|cell| cell.0.max(cell.1) < size).take(size).collect()
}

/// A row or a column, from its left or top end, or from the `far` one.
pub(super) fn line(is_row: bool, index: usize, is_far: bool, size: usize) -> Vec<Cell> {
    let along = |step| if is_far { size - 1 - step } else { step };
    (0..size).map(|step| if is_row { (index, along(step)) } else { (along(step), index) }).collect()
}

pub(super) fn step(from: Cell, to: Cell) -> (isize, isize) {
    (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize)
}

impl Rule {
    /// The rules that a keyword of the table makes of its arguments, or what is wrong with those.
    pub fn all(keyword: &str, numbers: &[usize], cells: &[Cell], size: usize) -> Result<Vec<Self>, String> {
        let kind =
            KINDS.iter().find(|kind| kind.keyword == keyword).expect("the readers name only known kinds");
        if let Some(&cell) = cells.iter().find(|cell| cell.0.max(cell.1) >= size) {
            return Err(format!("{} is off the {size}x{size} grid", cell_name(cell)));
        }
        if cells.len() > size * size {
            return Err(format!(
                "the {} has {} cells, which is more than the grid has",
                kind.noun,
                cells.len()
            ));
        }
        let numbers = checked_numbers(kind, numbers, size)?;
        let rule =
            |cells: &[Cell]| Self { kind, numbers: numbers.clone(), cells: cells.to_vec() }.checked(size);
        match kind.cells {
            Cells::Each | Cells::Corner | Cells::TopCorner if cells.len() > 1 => {
                cells.chunks(1).map(rule).collect()
            }
            _ => Ok(vec![rule(cells)?]),
        }
    }

    fn checked(mut self, size: usize) -> Result<Self, String> {
        let noun = self.kind.noun;
        let count = self.cells.len();
        match (self.kind.cells, &self.cells[..]) {
            (Cells::None, []) => {}
            (Cells::None, _) => return Err(format!("expected nothing after {}", self.kind.keyword)),
            (_, []) => return Err("expected cells such as r1c1 r1c2".into()),
            (Cells::Different | Cells::Rising, cells) => self.check_different(cells, size)?,
            (Cells::Pair, &[one, other]) if are_adjacent(one, other) => {}
            (Cells::Pair, _) => return Err(format!("the {noun} needs two cells that share a side")),
            (Cells::Ends, [_]) => return Err(format!("the {noun} needs two ends")),
            (Cells::Halves, _) if count % 2 == 1 => {
                return Err(format!("the {noun} needs two shapes with as many cells"));
            }
            (Cells::Corner, &[cell]) if cell.0.max(cell.1) + 1 == size => {
                return Err(format!("{} is not the top left of four cells", cell_name(cell)));
            }
            (Cells::TopCorner, &[cell]) if ![(0, 0), (0, size - 1)].contains(&cell) => {
                return Err(format!("a long diagonal starts at r1c1 or r1c{size}"));
            }
            (Cells::Arrow, _) if self.numbers[0] > MAX_DIGITS || self.numbers[0] >= count => {
                return Err(format!(
                    "an arrow needs a bulb of 1 to {MAX_DIGITS} cells, and then at least one more cell"
                ));
            }
            (Cells::Arrow, _) => self.cells[..self.numbers[0]].sort_unstable(),
            (Cells::Diagonal, _) => self.cells = diagonal(&self.cells, size)?,
            _ => {}
        }
        if self.kind.keyword == "cage" && !sums(1..=size, count).contains(&self.numbers[0]) {
            let (least, most) = sums(1..=size, count).into_inner();
            return Err(format!(
                "a {count}-cell cage has a sum from {least} to {most}, not {}",
                self.numbers[0]
            ));
        }
        Ok(self)
    }

    fn check_different(&self, cells: &[Cell], size: usize) -> Result<(), String> {
        if let Some(&cell) = cells.iter().duplicates().next() {
            return Err(format!("{} is listed twice", cell_name(cell)));
        }
        if cells.len() > size {
            return Err(format!("found {} cells, but there are only {size} different values", cells.len()));
        }
        Ok(())
    }

    /// Whether a line is broken before the cell at `position`. An arrow may branch from any cell before.
    pub fn has_gap_before(&self, position: usize) -> bool {
        let touches = |earlier: &[Cell]| earlier.iter().any(|&cell| touch(cell, self.cells[position]));
        match self.kind.cells {
            _ if position == 0 => false,
            Cells::Arrow => !touches(&self.cells[..position]),
            Cells::Line | Cells::Rising | Cells::Ends => !touches(&self.cells[position - 1..position]),
            _ => false,
        }
    }

    /// For a clue outside the grid: whether it is of a row, which one, and whether it is at the right or the bottom.
    pub fn side(&self) -> (bool, usize, bool) {
        let (first, second) = (self.cells[0], self.cells[1]);
        let is_row = first.0 == second.0;
        (is_row, if is_row { first.0 } else { first.1 }, first > second)
    }

    /// What a person would call it.
    pub fn name(&self) -> String {
        let noun = self.kind.noun;
        let what = match (self.kind.numbers, &self.numbers[..]) {
            (Numbers::Required(..), [number]) => format!("the {noun} of {number}"),
            _ => format!("the {noun}"),
        };
        let cell = |position: usize| cell_name(self.cells[position]);
        match self.kind.cells {
            Cells::None => format!("{what} rule"),
            Cells::Pair => format!("{what} between {} and {}", cell(0), cell(1)),
            Cells::Each | Cells::Corner | Cells::Any | Cells::Different | Cells::Halves => {
                format!("{what} at {}", cell(0))
            }
            Cells::Outside => match self.side() {
                (true, row, is_far) => {
                    format!("{what} {} row {}", if is_far { "right of" } else { "left of" }, row + 1)
                }
                (false, column, is_far) => {
                    format!("{what} {} column {}", if is_far { "below" } else { "above" }, column + 1)
                }
            },
            _ => format!("{what} from {}", cell(0)),
        }
    }
}

fn checked_numbers(kind: &Kind, numbers: &[usize], size: usize) -> Result<Vec<usize>, String> {
    let noun = kind.noun;
    match (kind.numbers, numbers) {
        (Numbers::None, []) => {}
        (Numbers::None, [number, ..]) => {
            return Err(format!("found {number}, but the {noun} takes no number"));
        }
        (Numbers::Optional(_, default), []) => return Ok(vec![default]),
        (Numbers::Required(what, _), []) => {
            return Err(format!("expected the {noun}'s {what} before its cells"));
        }
        (Numbers::Required(what, least), &[number]) if !(least..=MAX_NUMBER).contains(&number) => {
            return Err(format!("the {noun}'s {what} must be from {least} to {MAX_NUMBER}, not {number}"));
        }
        (Numbers::Optional(what, _), &[number]) if !(1..=MAX_NUMBER).contains(&number) => {
            return Err(format!("the {noun}'s {what} must be from 1 to {MAX_NUMBER}, not {number}"));
        }
        (Numbers::Required(..) | Numbers::Optional(..), [_]) => {}
        (Numbers::Required(..) | Numbers::Optional(..), _) => {
            return Err(format!("found {} numbers, but the {noun} takes one", numbers.len()));
        }
        (Numbers::Values, []) => return Err(format!("expected the values of the {noun} before its cell")),
        (Numbers::Values, _) => {
            if let Some(value) = numbers.iter().find(|value| !(1..=size).contains(value)) {
                return Err(format!("{value} is out of the range 1 to {size}"));
            }
            if numbers.len() > size.max(4) {
                return Err(format!("found {} values, which is too many for the {noun}", numbers.len()));
            }
        }
    }
    Ok(numbers.to_vec())
}

/// The whole diagonal, from all its cells or its first two.
fn diagonal(cells: &[Cell], size: usize) -> Result<Vec<Cell>, String> {
    let inward = |place: usize| if place == 0 { 1 } else { -1 };
    // A diagonal of one cell cuts off a corner.
    let (down, right) =
        cells.get(1).map_or((inward(cells[0].0), -inward(cells[0].1)), |&next| step(cells[0], next));
    let whole = ray(cells[0], (down, right), size);
    let is_from_edge = ray(cells[0], (-down, -right), size).len() == 1;
    if down.abs() == 1 && right.abs() == 1 && is_from_edge && (cells.len() == 2 || cells == whole) {
        return Ok(whole);
    }
    Err("expected a diagonal from the edge of the grid: its first two cells, or all of them".into())
}

/// Its line in the text format.
impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind.keyword)?;
        if !matches!(self.kind.numbers, Numbers::Optional(_, default) if self.numbers == [default]) {
            self.numbers.iter().try_for_each(|number| write!(formatter, " {number}"))?;
        }
        if self.kind.cells == Cells::Outside {
            return match self.side() {
                (true, row, is_far) => {
                    write!(formatter, " r{}{}", row + 1, if is_far { " right" } else { "" })
                }
                (false, column, is_far) => {
                    write!(formatter, " c{}{}", column + 1, if is_far { " bottom" } else { "" })
                }
            };
        }
        for (position, &cell) in self.cells.iter().enumerate() {
            if self.has_gap_before(position) {
                write!(formatter, " {JUMP}")?;
            }
            write!(formatter, " {}", cell_name(cell))?;
        }
        Ok(())
    }
}
