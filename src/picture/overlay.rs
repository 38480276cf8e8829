//! A drawing with highlights, pencil marks and a chain over it.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use itertools::Itertools;

use super::drawing::{Drawing, Point, Scene};
use super::edges::extent;
use super::sites::{Frame, Site};
use super::svg::{MARGIN, Svg, captioned, document, write_text};

const CHAIN: &str = "#7048e8";
const GONE: &str = "#d6201a";

/// Why a site is lit. A later one is painted over an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It has a variable of the rules that are used.
    Setting,
    Premise,
    Link,
    Removed,
    Placed,
}

impl Role {
    fn colour(self) -> &'static str {
        ["#fff6cf", "#ffdf6b", "#d9ccff", "#ffc4c0", "#a9e8b5"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Overlay {
    pub puzzle: Box<Drawing>,
    pub caption: String,
    /// Cells have room for a text of this many letters, and for several as pencil marks.
    pub letters: usize,
    pub lights: BTreeSet<(Role, Site)>,
    /// Pencil marks and crosses, each with whether it is struck out.
    pub marks: Vec<(Site, String, bool)>,
    pub chain: Vec<Site>,
    /// The ends of the puzzle's lines.
    pub lines: BTreeSet<(Point, Point)>,
}

impl From<Overlay> for Drawing {
    fn from(overlay: Overlay) -> Self {
        Self(Scene::Overlay(overlay))
    }
}

impl Overlay {
    pub fn new(puzzle: Drawing) -> Self {
        let lines = if let Scene::Board(board) = &puzzle.0 { &board.lines[..] } else { &[] };
        let lines = lines.iter().map(|line| (line.1, line.2)).collect();
        let (caption, lights, marks, chain) = Default::default();
        Self { puzzle: puzzle.into(), caption, letters: 0, lights, marks, chain, lines }
    }

    pub fn light(&mut self, role: Role, sites: Vec<Site>) {
        // The outlines of all the tiles that are ruled out would hide the rest.
        let is_outline = sites.len() > 1 && matches!(sites[0], Site::Line(..));
        if role > Role::Premise || !is_outline {
            self.lights.extend(sites.into_iter().map(|site| (role, site)));
        }
    }

    pub fn write(&mut self, site: Site, text: String) {
        self.marks.push((site, text, false));
    }

    pub fn strike(&mut self, site: Site, text: String) {
        self.marks.push((site, text, true));
    }

    /// Puts a cross where there is nothing else.
    pub fn cross(&mut self, site: Site) {
        let is_empty = match (&self.puzzle.0, site) {
            (Scene::Board(board), Site::Cell(cell)) => !board.marks.contains_key(&cell),
            (_, Site::Line(from, to, _)) => !self.lines.contains(&(from, to)),
            _ => false,
        };
        if is_empty {
            self.write(site, "×".into());
        }
    }

    pub fn frame(&self) -> Frame<'_> {
        match &self.puzzle.0 {
            Scene::Board(board) if self.letters > 0 => Frame::Board(board.painter(self.letters).roomy()),
            _ => self.puzzle.frame(),
        }
    }

    /// The colours that go beneath the puzzle, and the outlines that go over it.
    fn paint_lights(&self, frame: &Frame) -> [String; 2] {
        let [mut colours, mut outlines] = [const { String::new() }; 2];
        for &(role, site) in &self.lights {
            let ([x, y, width, height], colour) = (frame.area(site), role.colour());
            let radius = if let Site::Node(_) = site { height / 2.0 } else { 0.0 };
            _ = writeln!(
                colours,
                "<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' rx='{radius}' fill='{colour}'/>"
            );
            if let (Scene::Board(board), Site::Cell(cell)) = (&self.puzzle.0, site)
                && board.is_coloured(cell)
            {
                let [x, y, width, height] = [x + 3.0, y + 3.0, width - 6.0, height - 6.0];
                let colour = if role == Role::Removed { GONE } else { colour };
                let stroke = if role == Role::Setting { 2 } else { 4 };
                _ = writeln!(
                    outlines,
                    "<rect x='{x}' y='{y}' width='{width}' height='{height}' fill='none' stroke='{colour}' stroke-width='{stroke}'/>"
                );
            }
        }
        [colours, outlines]
    }

    fn paint_marks(&self, frame: &Frame, out: &mut String) {
        let middle = |site: &Site| {
            let [x, y, width, height] = frame.area(*site);
            (x + width / 2.0, y + height / 2.0)
        };
        for (from, to) in self.chain.iter().map(middle).tuple_windows() {
            let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(f64::round);
            _ = writeln!(
                out,
                "<path d='M{x1} {y1}L{x2} {y2}' stroke='{CHAIN}' stroke-width='1.5' stroke-opacity='0.7'/>"
            );
        }
        for (site, text, is_struck) in &self.marks {
            let ([_, _, width, height], (x, y)) = (frame.area(*site), middle(site));
            let fitting = width / (0.55 * text.chars().count() as f64);
            let (y, size) = match site {
                Site::Mark(..) => (y, (0.95 * height).min(12.0).min(fitting)),
                Site::Node(_) => (y + height / 2.0, 10.0),
                Site::Cell(_) => (y, fitting.min(14.0)),
                Site::Line(..) => (y, 14.0),
            };
            let style = match is_struck {
                true => format!("fill='{GONE}' font-weight='bold' text-decoration='line-through'"),
                false => "fill='#4a4a4a'".into(),
            };
            write_text(out, (x, y), size, &style, text);
        }
    }

    pub fn to_svg(&self) -> Svg {
        let frame = self.frame();
        let [colours, mut above] = self.paint_lights(&frame);
        self.paint_marks(&frame, &mut above);
        let (size, puzzle) = match (frame, &self.puzzle.0) {
            (Frame::Board(painter), Scene::Board(board)) => {
                let (x, y) = painter.at((board.rows.end, board.columns.end), (0.0, 0.0));
                ((x + MARGIN, y + MARGIN), painter.paint().concat())
            }
            (Frame::Network(outlines), Scene::Network(network, values)) => {
                (extent(&outlines), network.paint(values, &outlines))
            }
            _ => return self.puzzle.svg(),
        };
        let svg = document(size, &[colours, puzzle, above].concat());
        if self.caption.is_empty() { svg } else { captioned(&svg, &self.caption) }
    }
}

/// The terminal has no colours, so it shows the puzzle so far and the words.
impl fmt::Display for Overlay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.puzzle, self.caption)
    }
}
