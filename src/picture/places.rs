//! Where a picture has room to show the values that variables still have.

use std::collections::BTreeMap;

use serde::Serialize;

use super::drawing::{Board, Knowledge, Point};
use super::live::Part;
use super::painter::{Painter, Rectangle};
use super::{Content, Mark, Ruling};
use crate::model::Variables;

/// A place has pencil marks for at most this many values, and a whole picture for this many.
const MAX_CANDIDATES: usize = 25;
const MAX_ALL_CANDIDATES: usize = 20_000;
/// No more values are tried for one part of a picture, or for all together.
const MAX_TRIED: u64 = 200;
const MAX_ALL_TRIED: u64 = 200_000;
/// The side of the square in the middle of a line that may be drawn.
const LINE_PLACE: f64 = 16.0;

/// A cell, the middle of a line, or a graph's node.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Place {
    pub area: Rectangle,
    /// What would put something here: a variable, its value, and the text for a pencil mark.
    pub candidates: Vec<(usize, i64, String)>,
    /// The variable that is all that this place is about, if there is one.
    pub variable: Option<usize>,
    /// Whether that variable's values are to be written here, as there are too many for candidates.
    pub summarises: bool,
    /// Whether the variable's last value is to be written here too, as the picture does not show it.
    pub shows_value: bool,
    /// Whether a clue or a wall takes up its middle.
    pub is_occupied: bool,
}

impl Place {
    /// The place of a graph's node, with no area yet.
    pub fn of_variable(variable: usize, variables: &Variables) -> Self {
        let domain = variables.domain(variable);
        let summarises = domain.size() > MAX_CANDIDATES as u64;
        let candidate = |value| (variable, value, variables.word(variable, value));
        let candidates = if summarises { Vec::new() } else { domain.values().map(candidate).collect() };
        Self { candidates, variable: Some(variable), summarises, shows_value: true, ..Self::default() }
    }

    fn add(&mut self, variable: usize, value: i64, text: &str) {
        let is_crowded = self.candidates.len() > MAX_CANDIDATES;
        match self.candidates.iter_mut().find(|own| (own.0, own.1) == (variable, value)) {
            Some(own) if own.2.is_empty() => own.2 = text.into(),
            None if !is_crowded => self.candidates.push((variable, value, text.into())),
            _ => {}
        }
    }
}

/// The places of a board, found by drawing each part that depends on one variable with each of its values.
pub(super) fn of_board(
    base: &Board,
    painter: &Painter,
    parts: &[Part],
    known: &Knowledge,
    variables: &Variables,
) -> Vec<Place> {
    let (mut places, mut tried) = (BTreeMap::<(Point, Option<(bool, Point)>), Place>::new(), 0);
    let marks_of = |cell: &Point| base.marks.get(cell).into_iter().flatten();
    for Part { element, scope } in parts {
        let &[variable] = &scope[..] else { continue };
        let (domain, home) = (variables.domain(variable), known.point(&element.spot).ok().flatten());
        let is_number = matches!(element.content, Content::Number(_));
        let is_spoke = matches!(&element.content, Content::Line(end, _) if known.point(end) == Ok(None));
        if let Some(cell) = home.filter(|_| is_number || is_spoke) {
            let place = places.entry((cell, None)).or_default();
            (place.variable, place.summarises) =
                (Some(variable), is_number && domain.size() > MAX_CANDIDATES as u64);
            if is_spoke || place.summarises || marks_of(&cell).any(|mark| mark.text().is_some()) {
                continue;
            }
        }
        if domain.size() > MAX_TRIED {
            continue;
        }
        tried += domain.size();
        if tried > MAX_ALL_TRIED {
            return Vec::new();
        }
        for value in domain.values() {
            let mut drawn = Board::empty((0, 0), Ruling::None);
            _ = drawn.add(element, &Knowledge { fixed: &|_| Some(value), ..*known });
            let is_on_board =
                |cell: &Point| (0..base.size.0).contains(&cell.0) && (0..base.size.1).contains(&cell.1);
            for (cell, marks) in drawn.marks.iter().filter(|entry| home.is_some() || is_on_board(entry.0)) {
                let text = marks.iter().find_map(Mark::text).unwrap_or("");
                places.entry((*cell, None)).or_default().add(variable, value, text);
            }
            if home.is_some()
                && let [(stroke, from, to)] = drawn.lines[..]
            {
                let line = Some((stroke.joins_corners(), to));
                places.entry((from, line)).or_default().add(variable, value, "");
            }
        }
    }
    places.retain(|_, place| place.candidates.len() <= MAX_CANDIDATES);
    if places.values().map(|place| place.candidates.len()).sum::<usize>() > MAX_ALL_CANDIDATES {
        return Vec::new();
    }
    let located = places.into_iter().map(|((from, line), place)| {
        let area = line.map_or(painter.span(from, (from.0 + 1, from.1 + 1)), |(joins_corners, to)| {
            let offset = if joins_corners { (0.0, 0.0) } else { (0.5, 0.5) };
            let (a, b) = (painter.at(from, offset), painter.at(to, offset));
            [(a.0 + b.0 - LINE_PLACE) / 2.0, (a.1 + b.1 - LINE_PLACE) / 2.0, LINE_PLACE, LINE_PLACE]
        });
        let fills = |mark: &Mark| mark.is_dark() || mark.text().is_some();
        Place { area, is_occupied: line.is_none() && marks_of(&from).any(fills), ..place }
    });
    located.collect()
}
