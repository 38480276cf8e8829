//! The rules that take more than a line to state.

use ferz::{Cell, Constraint, Expr, Grid, IntVar, abs, all, all_different, max, min, sum, weighted_sum};
use itertools::{Itertools, iproduct};

use super::super::puzzle::box_shape;
use super::Variant;
use super::rule::{Rule, are_adjacent, ray};

/// How a kind of rule becomes constraints.
#[derive(Debug)]
pub(super) enum State {
    One(fn(&Site) -> Constraint),
    /// Sets of cells that each hold every value once, from the rule's cells and the size.
    Regions(fn(&[Cell], usize) -> Vec<Vec<Cell>>),
    /// One for each two cells that are one of these steps apart, unless a rule with one of these keywords joins them.
    Pairs(&'static [(isize, isize)], &'static [&'static str], fn(IntVar, IntVar) -> Constraint),
}

/// A rule in its puzzle.
pub(super) struct Site<'a> {
    /// The variables of its cells.
    pub at: &'a [IntVar],
    pub numbers: &'a [usize],
    pub size: usize,
    pub rule: &'a Rule,
    pub grid: &'a Grid<IntVar>,
    pub variant: &'a Variant,
}

impl Variant {
    /// The cells beside a rule's one cell that have no rule of its kind.
    pub(super) fn unlike_neighbours(&self, rule: &Rule) -> Vec<Cell> {
        let is_like = |cell| {
            self.rules.iter().any(|other| other.kind.keyword == rule.kind.keyword && other.cells == [cell])
        };
        let cells = iproduct!(0..self.size(), 0..self.size());
        cells.filter(|&cell| are_adjacent(cell, rule.cells[0]) && !is_like(cell)).collect()
    }
}

impl Site<'_> {
    pub fn ends(&self) -> [IntVar; 2] {
        [self.at[0], self.at[self.at.len() - 1]]
    }

    pub fn inner(&self) -> &[IntVar] {
        &self.at[1..self.at.len() - 1]
    }

    /// Each two cells that are equally far from the middle.
    pub fn mirrored(&self) -> impl Iterator<Item = (IntVar, IntVar)> {
        self.at.iter().copied().zip(self.at.iter().copied().rev()).take(self.at.len() / 2)
    }

    pub fn unlike_neighbours(&self) -> impl Iterator<Item = IntVar> {
        self.variant.unlike_neighbours(self.rule).into_iter().map(|cell| self.grid[cell])
    }

    /// Any `length` cells in a row are each of another class.
    pub fn windows_differ(&self, length: usize, class: impl Fn(IntVar) -> Expr) -> Constraint {
        let length = length.min(self.at.len()).min(self.size + 1);
        all(self.at.windows(length).map(|window| all_different(window.iter().copied().map(&class))))
    }

    /// The cell of `line` at the place that `pointer` names, counting from 1, has `value`.
    pub fn points_at(pointer: IntVar, line: &[IntVar], value: usize) -> Constraint {
        all(line.iter().zip(1..).map(|(cell, place)| pointer.eq(place).implies(cell.eq(value))))
    }

    /// The cell names the place in its row that has the number of its column, or the same with those exchanged.
    pub fn index(&self, is_in_row: bool) -> Constraint {
        let (row, column) = self.rule.cells[0];
        let (line, value) =
            if is_in_row { (self.grid.row(row), column) } else { (self.grid.column(column), row) };
        Self::points_at(self.at[0], &line, value + 1)
    }
}

pub(super) fn is_ratio(one: IntVar, other: IntVar, ratio: usize) -> Constraint {
    one.eq(other * ratio).or(other.eq(one * ratio))
}

pub(super) fn diagonal(cells: &[Cell], size: usize) -> Vec<Vec<Cell>> {
    vec![ray(cells[0], (1, if cells[0].1 == 0 { 1 } else { -1 }), size)]
}

pub(super) fn disjoint_groups(_: &[Cell], size: usize) -> Vec<Vec<Cell>> {
    let (height, width) = box_shape(size);
    let group =
        |(row, column)| iproduct!((row..size).step_by(height), (column..size).step_by(width)).collect();
    iproduct!(0..height, 0..width).map(group).collect()
}

pub(super) fn windows(_: &[Cell], size: usize) -> Vec<Vec<Cell>> {
    let (height, width) = box_shape(size);
    let starts = |length: usize| (1..size - length).step_by(length + 1);
    let window = |(row, column)| iproduct!(row..row + height, column..column + width).collect();
    iproduct!(starts(height), starts(width)).map(window).collect()
}

pub(super) fn quad(site: &Site) -> Constraint {
    let (row, column) = site.rule.cells[0];
    let four = site.grid.select(iproduct!(row..row + 2, column..column + 2));
    let times = site.numbers.iter().sorted().dedup_with_count();
    all(times.map(|(times, &value)| sum(four.iter().map(|cell| cell.eq(value))).ge(times)))
}

pub(super) fn clone(site: &Site) -> Constraint {
    let (shape, copy) = site.at.split_at(site.at.len() / 2);
    all(shape.iter().zip(copy).map(|(cell, twin)| cell.eq(twin)))
}

pub(super) fn arrow(site: &Site) -> Constraint {
    let (bulb, shaft) = site.at.split_at(site.numbers[0]);
    let number = weighted_sum((0..).map(|power| 10_i64.pow(power)).zip(bulb.iter().rev()).take(bulb.len()));
    // On a large grid, a value above 9 is no digit.
    all(bulb[1..].iter().map(|digit| digit.le(9))).and(number.eq(sum(shaft)))
}

pub(super) fn lockout(site: &Site) -> Constraint {
    let [first, last] = site.ends();
    let is_outside = |cell: &IntVar| cell.lt(min([first, last])).or(cell.gt(max([first, last])));
    all(site.inner().iter().map(is_outside)).and(abs(first - last).ge(site.numbers[0]))
}

pub(super) fn region_sum(site: &Site) -> Constraint {
    let regions = site.variant.blocks();
    let mut cells = site.rule.cells.clone();
    // A closed line names its first cell again, and its last stretch runs on into its first.
    if cells.len() > 2 && cells.pop_if(|last| *last == site.rule.cells[0]).is_some() {
        let start = cells.iter().position(|&cell| regions[cell] != regions[cells[0]]);
        cells.rotate_left(start.unwrap_or(0));
    }
    let stretches = Vec::from_iter(cells.chunk_by(|&one, &next| regions[one] == regions[next]));
    let total = |position: usize| sum(site.grid.select(stretches[position].to_vec()));
    let shortest = (0..stretches.len()).min_by_key(|&position| stretches[position].len()).unwrap_or(0);
    all((0..stretches.len()).filter(|&other| other != shortest).map(|other| total(other).eq(total(shortest))))
}

pub(super) fn zipper(site: &Site) -> Constraint {
    let mut totals = Vec::from_iter(site.mirrored().map(|(one, other)| one + other));
    if site.at.len() % 2 == 1 {
        totals.push(site.at[site.at.len() / 2].into());
    }
    let (innermost, others) = totals.split_last().expect("a line has a cell");
    all(others.iter().map(|total| total.eq(innermost)))
}
