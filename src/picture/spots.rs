//! The places of a picture that a player can select, and what can be entered at each.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::drawing::{Board, Point};
use super::network::Network;
use super::sites::{Finder, Site};
use super::{Content, Element, Mark};
use crate::model::{Expr, Phrasebook, Variables, cell_name};

/// A larger picture has no spots, and so cannot be played on.
const MAX_SPOTS: usize = 70_000;
/// No more values are tried for all the variables together.
const MAX_TRIED: u64 = 200_000;

/// A cell, a line that may be drawn, or a graph's node.
#[derive(Debug)]
pub struct Spot {
    /// Where it is, in words.
    pub name: String,
    /// Its row and its column, if it is a cell.
    pub cell: Option<(i64, i64)>,
    /// The variable whose number is written here.
    pub number: Option<usize>,
    /// The positions of the entries that cover it.
    pub entries: Vec<usize>,
    /// What the puzzle shows here from the start, in words.
    pub clue: String,
    pub(super) site: Site,
}

impl Spot {
    /// Whether it is the middle of a line.
    pub fn is_line(&self) -> bool {
        matches!(self.site, Site::Line(..))
    }
}

/// Something to draw other than a number, such as a queen, a line or a tile: a value of a variable.
#[derive(Debug)]
pub struct Entry {
    /// The variable's position.
    pub variable: usize,
    /// Its value.
    pub value: i64,
    /// The text that it shows, if any.
    pub label: String,
    /// What it means.
    pub words: String,
    /// The positions of the spots that it covers, in order; or those that it leads from and to, if it is a move.
    pub spots: Vec<usize>,
    /// Whether it leads from one cell to another.
    pub is_move: bool,
}

#[derive(Default)]
pub(super) struct Spots {
    pub spots: Vec<Spot>,
    pub entries: Vec<Entry>,
    positions: BTreeMap<Site, usize>,
}

fn clue_words(marks: &[Mark]) -> String {
    let word = |mark: &Mark| {
        Some(match mark {
            Mark::Clue(text) | Mark::Word(text) | Mark::Note(text) => text.clone(),
            Mark::Split(below, above) => [("down", below), ("across", above)]
                .into_iter()
                .filter(|sum| !sum.1.is_empty())
                .map(|(way, sum)| format!("{sum} {way}"))
                .join(", "),
            Mark::Wall => "a wall".into(),
            Mark::WhiteCircle => "a white circle".into(),
            Mark::BlackCircle => "a black circle".into(),
            Mark::Queen => "a queen".into(),
            _ => return None,
        })
    };
    marks.iter().filter_map(word).join(", ")
}

impl Spots {
    fn add_spot(&mut self, site: Site, name: String) -> usize {
        *self.positions.entry(site).or_insert_with(|| {
            let cell = if let Site::Cell(cell) = site { Some(cell) } else { None };
            self.spots.push(Spot {
                name,
                cell,
                number: None,
                entries: Vec::new(),
                clue: String::new(),
                site,
            });
            self.spots.len() - 1
        })
    }

    fn add_entry(&mut self, entry: Entry) {
        for &spot in if entry.is_move { &entry.spots[..1] } else { &entry.spots } {
            self.spots[spot].entries.push(self.entries.len());
        }
        self.entries.push(entry);
    }

    pub fn of_network(network: &Network, variables: &Variables, phrases: &Phrasebook) -> Self {
        let mut spots = Self::default();
        for (position, node) in network.nodes.iter().enumerate() {
            let Some(variable) = node.term.as_ref().and_then(Expr::as_view).map(|view| view.index()) else {
                continue;
            };
            let spot = spots.add_spot(Site::Node(position), node.name.clone());
            if !variables.is_labelled(variable) {
                spots.spots[spot].number = Some(variable);
                continue;
            }
            for value in variables.domain(variable).values() {
                let (label, words) = (variables.word(variable, value), phrases.words(variable, value));
                spots.add_entry(Entry { variable, value, label, words, spots: vec![spot], is_move: false });
            }
        }
        spots
    }

    /// `base` is the puzzle as it is set. Its rows and columns count from `first`.
    pub fn of_board(
        base: &Board,
        first: usize,
        finder: &Finder,
        open: impl Iterator<Item = usize>,
        (variables, phrases): (&Variables, &Phrasebook),
    ) -> Self {
        let mut spots = Self::default();
        if base.rows.clone().count().saturating_mul(base.columns.clone().count()) > MAX_SPOTS {
            return spots;
        }
        for cell in iproduct!(base.rows.clone(), base.columns.clone()) {
            let name = match (usize::try_from(cell.0), usize::try_from(cell.1)) {
                (Ok(row), Ok(column)) if first == 1 => cell_name((row, column)),
                _ => format!("row {}, column {}", cell.0 + first as i64, cell.1 + first as i64),
            };
            let spot = spots.add_spot(Site::Cell(cell), name);
            spots.spots[spot].clue = base.marks.get(&cell).map_or(String::new(), |marks| clue_words(marks));
        }
        let mut tried = 0;
        for (variable, elements) in
            open.filter_map(|variable| Some((variable, finder.elements.get(&variable)?)))
        {
            if spots.add_number(base, finder, variable, elements) {
                continue;
            }
            tried += variables.domain(variable).size().min(MAX_TRIED + 1);
            if tried > MAX_TRIED {
                return Self::default();
            }
            for value in variables.domain(variable).values() {
                spots.add_drawn(base, &finder.drawn(elements, value), finder, (variable, value), phrases);
            }
        }
        spots
    }

    /// Tells whether a variable is written as a number in cells of its own.
    fn add_number(&mut self, base: &Board, finder: &Finder, variable: usize, elements: &[&Element]) -> bool {
        let numbers = elements.iter().filter(|element| matches!(element.content, Content::Number(_)));
        let cells = Vec::from_iter(numbers.filter_map(|element| finder.home(element)));
        for cell in &cells {
            let has_clue = base.marks.get(cell).into_iter().flatten().any(|mark| mark.text().is_some());
            if let Some(&spot) = self.positions.get(&Site::Cell(*cell)).filter(|_| !has_clue) {
                self.spots[spot].number = Some(variable);
            }
        }
        !cells.is_empty()
    }

    /// Adds the entry that draws this, if it draws anything on the board.
    fn add_drawn(
        &mut self,
        base: &Board,
        drawn: &Board,
        finder: &Finder,
        (variable, value): (usize, i64),
        phrases: &Phrasebook,
    ) {
        let words = phrases.words(variable, value);
        let is_on_board =
            |cell: &Point| (0..base.size.0).contains(&cell.0) && (0..base.size.1).contains(&cell.1);
        let mut cells = Vec::from_iter(drawn.marks.keys().copied().filter(is_on_board));
        let (mut spots, mut is_move) = (Vec::new(), false);
        match drawn.lines[..] {
            _ if !cells.is_empty() => {}
            [] => return,
            [(stroke, from, to)] => {
                let site = Site::Line(from, to, stroke.joins_corners());
                is_move = !finder.homes(variable).contains(&site);
                if is_move {
                    cells = vec![from, to];
                } else {
                    spots.push(self.add_spot(site, words.clone()));
                }
            }
            // An outline stands for the cells within it.
            _ => {
                let corners = drawn.lines.iter().flat_map(|line| [line.1, line.2]);
                let (top, bottom) =
                    corners.clone().map(|corner| corner.0).minmax().into_option().unwrap_or_default();
                let (left, right) = corners.map(|corner| corner.1).minmax().into_option().unwrap_or_default();
                cells.extend(iproduct!(top..bottom, left..right));
            }
        }
        // Nothing goes on a wall.
        let is_blocked = |cell: &Point| base.marks.get(cell).into_iter().flatten().any(Mark::is_dark);
        if cells.len() == 1 && is_blocked(&cells[0]) {
            return;
        }
        spots.extend(cells.iter().filter_map(|cell| self.positions.get(&Site::Cell(*cell))));
        let label = drawn.marks.values().flatten().find_map(Mark::text).unwrap_or_default().into();
        if !spots.is_empty() {
            self.add_entry(Entry { variable, value, label, words, spots, is_move });
        }
    }
}
