//! Draws the rules as setters do.

use std::collections::BTreeSet;

use ferz::Cell;
use ferz::picture::{Badge, Mark, Picture, Side, Stroke};
use itertools::Itertools;

use super::Variant;
use super::kinds::Numbers;
use super::meanings::State;
use super::rule::{Rule, step, touch};

/// A colour is a number for [`Mark::Tint`].
#[derive(Debug)]
pub(super) enum Look {
    /// It holds all over the grid.
    Nothing,
    Diagonal,
    Regions,
    Candidates,
    Mark(&'static Mark),
    Tint(i64),
    /// Whether the cell is the greater.
    Extremum(bool),
    Quad,
    /// With what stands before its sum.
    Cage(&'static str),
    Badge(Badge, &'static str),
    Greater,
    Thermometer(Option<u8>),
    Arrow,
    DoubleArrow,
    Line(u8),
    Ends(u8, &'static Mark),
    LittleKiller,
    /// With the shape around its number.
    Outside(Option<&'static Mark>),
}

struct Canvas {
    picture: Picture,
    /// The places around the grid that have a clue.
    taken: BTreeSet<(isize, isize)>,
}

impl Variant {
    /// Adds the rules to the picture of a plain grid.
    pub(super) fn draw(&self, picture: Picture) -> Picture {
        let mut canvas = Canvas { picture, taken: BTreeSet::new() };
        match self.region_numbers() {
            // The borders of the boxes are taken, so these regions get colours.
            Some(regions) if self.has_boxes => {
                regions
                    .entries()
                    .for_each(|(cell, &region)| _ = canvas.picture.mark(cell, Mark::Tint(region as i64)));
            }
            Some(regions) => canvas.picture.regions(&regions),
            None => {}
        }
        self.rules.iter().for_each(|rule| canvas.rule(rule, self));
        canvas.picture
    }
}

impl Canvas {
    fn rule(&mut self, rule: &Rule, variant: &Variant) {
        let (cells, size) = (&rule.cells[..], variant.size());
        // A number that goes without saying is not written.
        let number = match rule.kind.numbers {
            Numbers::Optional(_, default) if rule.numbers == [default] => String::new(),
            _ => rule.numbers.iter().join(if size > 9 || matches!(rule.kind.look, Look::Candidates) {
                ","
            } else {
                ""
            }),
        };
        match rule.kind.look {
            Look::Nothing => {}
            Look::Diagonal => {
                _ = self.picture.line(cells[0], (size - 1, size - 1 - cells[0].1), Stroke::Guide)
            }
            Look::Regions => {
                if let State::Regions(regions) = rule.kind.state {
                    self.marks(&regions(cells, size).concat(), &Mark::Tint(-1));
                }
            }
            Look::Candidates => self.marks(cells, &Mark::Note(number)),
            Look::Mark(mark) => self.marks(cells, mark),
            Look::Tint(colour) => self.marks(cells, &Mark::Tint(colour)),
            Look::Extremum(is_greater) => {
                self.marks(cells, &Mark::Tint(-1));
                for other in variant.unlike_neighbours(rule) {
                    self.greater(if is_greater { [cells[0], other] } else { [other, cells[0]] });
                }
            }
            Look::Quad => self.marks(cells, &Mark::Badge(Side::Corner, Badge::White, number)),
            Look::Cage(prefix) => {
                self.picture.cage(cells.iter().copied());
                if let Some(&first) = cells.iter().min().filter(|_| !number.is_empty()) {
                    self.picture.mark(first, Mark::Note(format!("{prefix}{number}")));
                }
            }
            Look::Badge(badge, letter) => {
                self.badge([cells[0], cells[1]], badge, format!("{letter}{number}"))
            }
            Look::Greater => self.greater([cells[0], cells[1]]),
            Look::Thermometer(colour) => {
                self.marks(&cells[..1], &Mark::Bulb);
                self.line(cells, colour.map_or(Stroke::Tube, Stroke::Ribbon));
            }
            Look::Arrow => self.arrow(cells, rule.numbers[0]),
            Look::DoubleArrow => {
                self.marks(&[cells[0], cells[cells.len() - 1]], &Mark::Ring);
                self.line(cells, Stroke::Guide);
            }
            Look::Line(colour) | Look::Ends(colour, _) => {
                if let Look::Ends(_, mark) = rule.kind.look {
                    self.marks(&[cells[0], cells[cells.len() - 1]], mark);
                }
                self.line(cells, Stroke::Ribbon(colour));
                if !number.is_empty() {
                    self.picture.mark(cells[0], Mark::Note(number));
                }
            }
            Look::LittleKiller => {
                let inward = |place: usize| if place == 0 { 1 } else { -1 };
                let way = cells
                    .get(1)
                    .map_or((inward(cells[0].0), -inward(cells[0].1)), |&next| step(cells[0], next));
                let arrow = ["↖", "↗", "↙", "↘"][usize::from(way.0 > 0) * 2 + usize::from(way.1 > 0)];
                self.outside(cells[0], way, None, number + arrow);
            }
            Look::Outside(shape) => self.outside(cells[0], step(cells[0], cells[1]), shape, number),
        }
    }

    fn marks(&mut self, cells: &[Cell], mark: &Mark) {
        cells.iter().for_each(|&cell| _ = self.picture.mark(cell, mark.clone()));
    }

    fn line(&mut self, cells: &[Cell], stroke: Stroke) {
        cells.windows(2).for_each(|pair| _ = self.picture.line(pair[0], pair[1], stroke));
    }

    fn badge(&mut self, [one, other]: [Cell; 2], badge: Badge, text: String) {
        let side = if one.0 == other.0 { Side::Right } else { Side::Below };
        self.picture.mark(one.min(other), Mark::Badge(side, badge, text));
    }

    fn greater(&mut self, cells @ [greater, less]: [Cell; 2]) {
        let signs = if greater.0 == less.0 { ["<", ">"] } else { ["∧", "∨"] };
        self.badge(cells, Badge::Bare, signs[usize::from(greater < less)].into());
    }

    fn arrow(&mut self, cells: &[Cell], digits: usize) {
        self.marks(&cells[..digits], &Mark::Ring);
        self.line(&cells[..digits], Stroke::Tube);
        for (position, &cell) in cells.iter().enumerate().skip(digits) {
            let from = cells[..position].iter().rev().find(|&&earlier| touch(earlier, cell));
            let is_tip = cells.get(position + 1).is_none_or(|&next| !touch(cell, next));
            let stroke = if is_tip { Stroke::Arrow } else { Stroke::Guide };
            self.picture.line(*from.unwrap_or(&cells[position - 1]), cell, stroke);
        }
    }

    /// Writes a clue at the first free place before `first`, from which its cells go by `way`.
    fn outside(&mut self, first: Cell, way: (isize, isize), shape: Option<&Mark>, text: String) {
        let places = (1..).map(|back| (first.0 as isize - back * way.0, first.1 as isize - back * way.1));
        let place =
            places.into_iter().find(|&place| self.taken.insert(place)).expect("there are places without end");
        for mark in shape.cloned().into_iter().chain([Mark::Clue(text)]) {
            self.picture.mark((place.0 as i64, place.1 as i64), mark);
        }
    }
}
