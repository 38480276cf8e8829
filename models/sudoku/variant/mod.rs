//! Sudoku with further rules, in any mix: cages, thermometers, arrows, dots, lines, clues outside the grid and more.
//!
//! `kinds` is the table of the rules. The readers of `text`, `iss` and `fpuzzles` each fill the same list of them.
//!
//! ```
//! use ferz::models::sudoku::variant::Variant;
//!
//! let variant = Variant::read("size 4\n thermo r1c1 r1c2 r1c3 r1c4\n cage 4 r2c1".as_bytes())?;
//! let mut sudoku = variant.sudoku();
//! // A rule of your own.
//! sudoku.model.require(sudoku.grid[(2, 0)].gt(sudoku.grid[(3, 0)]));
//! let solver = sudoku.model.solver()?.given(sudoku.clues(variant.clues()))?;
//! let solution = solver.first().finished()?.unwrap();
//! assert_eq!(solution.values(&sudoku.cells[..6]), [1, 2, 3, 4, 4, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automata;
mod block;
#[cfg(feature = "cli")]
pub(in super::super) mod command;
mod drawing;
mod fpuzzles;
mod iss;
mod kinds;
mod links;
mod meanings;
mod prose;
mod questions;
mod rule;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::ops::RangeInclusive;

use ferz::{Cell, Grid, ReadError, cell_name};
use itertools::Itertools;
use meanings::{Site, State};
use rule::Rule;

use super::super::reading::lines_within;
use super::puzzle::box_shape;
use super::{Puzzle, Sudoku};

const SIDES: RangeInclusive<usize> = 3..=25;
const MAX_RULES: usize = 10_000;

/// A Sudoku with further rules. It prints in the text format.
#[derive(Clone, Debug)]
pub struct Variant {
    clues: Puzzle,
    has_boxes: bool,
    /// The cells under each letter of a jigsaw's map.
    regions: Option<BTreeMap<String, Vec<Cell>>>,
    rules: Vec<Rule>,
    /// What a link draws with no rule behind it.
    drawings: Vec<String>,
}

impl From<Puzzle> for Variant {
    fn from(puzzle: Puzzle) -> Self {
        let size = puzzle.size();
        let mut variant = Self::blank(size);
        for (position, values) in puzzle.candidates() {
            // A cell with no candidate is two rules that conflict.
            let lists = if values.is_empty() {
                vec![vec![1], vec![2]]
            } else {
                vec![values.iter().map(|&value| value.into()).collect()]
            };
            for list in lists {
                variant
                    .add("candidates", &list, &[(position / size, position % size)])
                    .expect("a puzzle's values are in range");
            }
        }
        Self { clues: puzzle.with_candidates(Vec::new()), ..variant }
    }
}

impl Variant {
    /// Reads one puzzle of up to 1 MiB: in the text format of `docs/variants.md`, as a string or an address of the
    /// Interactive Sudoku Solver, or as an f-puzzles or SudokuPad address. Nothing is fetched.
    ///
    /// A link may draw a rule that it states only in prose: see [`check_drawings`](Self::check_drawings).
    pub fn read(input: impl Read) -> Result<Self, ReadError> {
        let lines = lines_within(input, usize::MAX)?;
        links::read(&lines).unwrap_or_else(|| text::read(&lines))
    }

    fn blank(size: usize) -> Self {
        let clues = Puzzle::checked(size, vec![0; size * size], 1);
        Self {
            clues,
            has_boxes: box_shape(size).0 > 1,
            regions: None,
            rules: Vec::new(),
            drawings: Vec::new(),
        }
    }

    /// The clues, for [`Sudoku::clues`]. All cells are blank if the file gives none.
    pub fn clues(&self) -> &Puzzle {
        &self.clues
    }

    pub(in super::super) fn clues_mut(&mut self) -> &mut Puzzle {
        &mut self.clues
    }

    fn size(&self) -> usize {
        self.clues.size()
    }

    /// Adds a rule, once the boxes and the regions are known.
    fn add(&mut self, keyword: &str, numbers: &[usize], cells: &[Cell]) -> Result<(), String> {
        let size = self.size();
        let lack = match keyword {
            "disjoint-groups" | "windoku" if box_shape(size).0 == 1 => "a size that has boxes",
            "region-sum" if !self.has_boxes && self.regions.is_none() => "boxes or regions",
            "entropic" if !size.is_multiple_of(3) => "a size that is a multiple of 3",
            _ => "",
        };
        if !lack.is_empty() {
            return Err(format!("the rule {keyword} needs {lack}"));
        }
        for rule in Rule::all(keyword, numbers, cells, size)? {
            let is_same = |old: &Rule| old.kind.keyword == keyword && old.cells == rule.cells;
            if matches!(rule.kind.state, State::One(_)) || !self.rules.iter().any(is_same) {
                self.rules.push(rule);
            }
        }
        if self.rules.len() > MAX_RULES {
            return Err(format!("a puzzle has at most {MAX_RULES} rules"));
        }
        Ok(())
    }

    /// Adds a rule of a link, which draws a closed line by naming its first cell again.
    fn add_line(&mut self, keyword: &str, numbers: &[usize], cells: &[Cell]) -> Result<(), String> {
        match cells {
            [first, open @ .., last] if keyword == "renban" && first == last => {
                self.add(keyword, numbers, &cells[..=open.len()])
            }
            _ => self.add(keyword, numbers, cells),
        }
    }

    /// Adds a cage of a link, which may have no sum, or a cell that counts twice.
    fn add_cage(&mut self, total: Option<usize>, cells: &[Cell]) -> Result<(), String> {
        let once = Vec::from_iter(cells.iter().copied().unique());
        match total {
            Some(total) if once.len() == cells.len() => self.add("cage", &[total], cells),
            Some(total) => self.add("different", &[], &once).and_then(|()| self.add("sum", &[total], cells)),
            None => self.add("different", &[], &once),
        }
    }

    /// Adds a given. A second one in the same cell is a rule, so that the two conflict.
    fn give(&mut self, cell: Cell, value: usize) -> Result<(), String> {
        Rule::all("candidates", &[value], &[cell], self.size())?;
        match self.clues.cells()[cell.0 * self.size() + cell.1] {
            0 => self.clues.set(cell, value as u8),
            old if usize::from(old) != value => self.add("candidates", &[value], &[cell])?,
            _ => {}
        }
        Ok(())
    }

    /// Makes a region of the cells that have each label, and letters them as they first appear.
    fn set_regions<T: PartialEq>(&mut self, labels: &Grid<T>) -> Result<(), String> {
        let mut groups = Vec::<Vec<Cell>>::new();
        for (cell, label) in labels.entries() {
            match groups.iter_mut().find(|group| labels[group[0]] == *label) {
                Some(group) => group.push(cell),
                None => groups.push(vec![cell]),
            }
        }
        if let Some(cells) = groups.iter().find(|cells| cells.len() != self.size()) {
            return Err(format!(
                "the region from {} has {} cells, but needs {}",
                cell_name(cells[0]),
                cells.len(),
                self.size()
            ));
        }
        self.regions = Some(('A'..).map(String::from).zip(groups).collect());
        Ok(())
    }

    fn region_numbers(&self) -> Option<Grid<usize>> {
        let mut numbers = Grid::from_fn(self.size(), self.size(), |_, _| 0);
        for (number, cells) in self.regions.as_ref()?.values().enumerate() {
            cells.iter().for_each(|&cell| numbers[cell] = number);
        }
        Some(numbers)
    }

    /// A number for each box, or for each region if there are no boxes.
    fn blocks(&self) -> Grid<usize> {
        let (height, width) = box_shape(self.size());
        let boxes =
            || Grid::from_fn(self.size(), self.size(), |row, column| row / height * height + column / width);
        self.region_numbers().filter(|_| !self.has_boxes).unwrap_or_else(boxes)
    }

    /// The model of every rule but the clues.
    pub fn sudoku(&self) -> Sudoku {
        let size = self.size();
        let mut sudoku =
            if self.has_boxes { Sudoku::new(box_shape(size)) } else { Sudoku::without_boxes(size) };
        for (letter, cells) in self.regions.iter().flatten() {
            sudoku.require_each_once(format!("region {letter}"), &sudoku.grid.select(cells.clone()));
        }
        let mut rules = Vec::from_iter(&self.rules);
        rules.sort_by_cached_key(|rule| rule.kind.position());
        rules.into_iter().for_each(|rule| self.state(rule, &mut sudoku));
        sudoku.diagram = Some(self.draw(sudoku.diagram()));
        sudoku
    }

    fn state(&self, rule: &Rule, sudoku: &mut Sudoku) {
        let (size, noun) = (self.size(), rule.kind.noun);
        match rule.kind.state {
            State::One(state) => {
                let at = sudoku.grid.select(rule.cells.clone());
                let site =
                    Site { at: &at, numbers: &rule.numbers, size, rule, grid: &sudoku.grid, variant: self };
                sudoku.model.require(state(&site).named(rule.name()));
            }
            State::Regions(regions) => {
                for cells in regions(&rule.cells, size) {
                    let name = format!("the {noun} from {}", cell_name(cells[0]));
                    sudoku.require_each_once(name, &sudoku.grid.select(cells));
                }
            }
            State::Pairs(steps, exempting, state) => {
                let marked = self.rules.iter().filter(|other| exempting.contains(&other.kind.keyword));
                let marked =
                    BTreeSet::from_iter(marked.map(|other| {
                        (other.cells[0].min(other.cells[1]), other.cells[0].max(other.cells[1]))
                    }));
                let what = if exempting.is_empty() { rule.name() } else { format!("the {noun}") };
                for (one, &step) in itertools::iproduct!(sudoku.grid.positions(), steps) {
                    if let Some(&other) = rule::ray(one, step, size).get(1)
                        && !marked.contains(&(one, other))
                    {
                        let name = format!("{what} between {} and {}", cell_name(one), cell_name(other));
                        sudoku.model.require(state(sudoku.grid[one], sudoku.grid[other]).named(name));
                    }
                }
            }
        }
    }
}
