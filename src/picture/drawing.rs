//! A picture with values put in for its variables.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heat::HeatMap;
use super::network::{Network, Node};
use super::overlay::Overlay;
use super::painter::Painter;
use super::sites::Frame;
use super::svg::Svg;
use super::{Anchor, Content, Element, Mark, Picture, Ruling, Stroke};
use crate::domain::IntVar;
use crate::error::{Error, ErrorKind};
use crate::model::{Cell, Expr, Solution};

/// The most cells that a drawing may span.
const MAX_CELLS: i128 = 1 << 20;

/// A row and a column that may be off the board.
pub(super) type Point = (i64, i64);

/// A picture of one puzzle or one solution. It prints in box-drawing characters.
#[derive(Clone, Debug)]
pub struct Drawing(pub(super) Scene);

#[derive(Clone, Debug)]
pub(super) enum Scene {
    Board(Board),
    Heat(HeatMap),
    Overlay(Overlay),
    /// With each node's value, where it has one.
    Network(Arc<Network>, Vec<Option<i64>>),
}

#[derive(Clone, Debug)]
pub(super) struct Board {
    pub size: Point,
    pub ruling: Ruling,
    pub marks: BTreeMap<Point, Vec<Mark>>,
    pub lines: Vec<(Stroke, Point, Point)>,
    pub cages: Vec<Vec<Point>>,
    /// The cells that the board and all that is off it span.
    pub rows: Range<i64>,
    pub columns: Range<i64>,
}

pub(super) struct Knowledge<'a> {
    pub solution: Option<&'a Solution>,
    pub clues: &'a FxHashMap<usize, i64>,
    /// The value that a variable has, short of a solution.
    pub fixed: &'a dyn Fn(usize) -> Option<i64>,
}

impl Knowledge<'_> {
    fn is_given(&self, term: &Expr) -> bool {
        let mut is_given = true;
        term.visit_views(&mut |view| is_given &= self.clues.contains_key(&view.index()));
        is_given
    }

    pub fn value(&self, term: &Expr) -> Result<Option<i64>, Error> {
        let value = match self.solution {
            Some(solution) => {
                solution.variables.bounds(term).map_err(|error| error.within("the picture"))?;
                term.evaluate(&|index| solution.values[index])
            }
            None => {
                let (mut is_known, value_of) =
                    (true, |index| self.clues.get(&index).copied().or_else(|| (self.fixed)(index)));
                term.visit_views(&mut |view| is_known = is_known && value_of(view.index()).is_some());
                is_known.then(|| term.evaluate(&|index| value_of(index).unwrap_or_default())).flatten()
            }
        };
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    pub fn point(&self, (row, column): &Anchor) -> Result<Option<Point>, Error> {
        Ok(self.value(row)?.zip(self.value(column)?))
    }
}

impl Picture {
    /// The puzzle as it is set: only the variables of `clues` have values.
    ///
    /// It is an error if the drawing would span more than about a million cells, or a graph has more than 1,000 nodes
    /// or 50,000 edges.
    pub fn unsolved(&self, clues: &[(IntVar, i64)]) -> Result<Drawing, Error> {
        self.with_clues(None, clues)
    }

    /// A solution, in which `clues` were given. It is also an error if the picture has another model's variable.
    pub fn solved(&self, solution: &Solution, clues: &[(IntVar, i64)]) -> Result<Drawing, Error> {
        self.with_clues(Some(solution), clues)
    }

    fn with_clues(&self, solution: Option<&Solution>, clues: &[(IntVar, i64)]) -> Result<Drawing, Error> {
        let clues = clues.iter().map(|&(view, value)| (view.index(), view.unshift(value))).collect();
        self.draw(&Knowledge { solution, clues: &clues, fixed: &|_| None })
    }

    pub(super) fn draw(&self, known: &Knowledge) -> Result<Drawing, Error> {
        if let Some(network) = &self.network {
            network.check()?;
            let value = |node: &Node| node.term.as_ref().map_or(Ok(None), |term| known.value(term));
            let values = network.nodes.iter().map(value);
            return Ok(Drawing(Scene::Network(Arc::clone(network), values.collect::<Result<_, _>>()?)));
        }
        Ok(Drawing(Scene::Board(self.draw_board(known)?)))
    }

    pub(super) fn draw_board(&self, known: &Knowledge) -> Result<Board, Error> {
        let point =
            |(row, column): Cell| (row.try_into().unwrap_or(i64::MAX), column.try_into().unwrap_or(i64::MAX));
        let (size, cages) =
            (point(self.size), self.cages.iter().map(|cage| cage.iter().copied().map(point).collect()));
        let mut board = Board { cages: cages.collect(), ..Board::empty(size, self.ruling) };
        self.elements.iter().try_for_each(|element| board.add(element, known))?;
        board.lines.sort_by_key(|line| line.0);
        board.check_size().map(|()| board)
    }
}

impl Board {
    pub fn empty(size: Point, ruling: Ruling) -> Self {
        let (marks, lines, cages) = Default::default();
        Self { size, ruling, marks, lines, cages, rows: 0..size.0, columns: 0..size.1 }
    }

    pub fn check_size(&self) -> Result<(), Error> {
        let length =
            |range: &Range<i64>| (i128::from(range.end) - i128::from(range.start)).clamp(1, MAX_CELLS + 1);
        if length(&self.rows) * length(&self.columns) > MAX_CELLS {
            let reason = format!("a picture may span at most {MAX_CELLS} cells");
            return Err(Error::new(ErrorKind::TooLarge, reason));
        }
        Ok(())
    }

    /// Makes room for all that is on another board.
    pub fn cover(&mut self, other: &Self) {
        self.include((other.rows.start, other.columns.start), 0);
        self.include((other.rows.end, other.columns.end), 0);
    }

    /// Makes room for a cell, or with an `extent` of 0 for its top left corner.
    fn include(&mut self, (row, column): Point, extent: i64) {
        for (range, place) in [(&mut self.rows, row), (&mut self.columns, column)] {
            *range = range.start.min(place)..range.end.max(place.saturating_add(extent));
        }
    }

    pub fn add(&mut self, element: &Element, known: &Knowledge) -> Result<(), Error> {
        let shown =
            element.condition.as_ref().map_or(Ok(Some(1)), |condition| known.value(&condition.into()))?;
        let (Some(1), Some(point)) = (shown, known.point(&element.spot)?) else { return Ok(()) };
        let mark = match &element.content {
            Content::Mark(mark) => Some(mark.clone()),
            Content::Number(term) if known.is_given(term) => {
                known.value(term)?.map(|value| Mark::Clue(value.to_string()))
            }
            Content::Number(term) => known.value(term)?.map(|value| Mark::Word(value.to_string())),
            Content::Tint(term) => known.value(term)?.map(Mark::Tint),
            Content::Label(words) => known.solution.map(|solution| Mark::Word(words.0(solution))),
            Content::Line(end, stroke) => {
                if let Some(end) = known.point(end)? {
                    let extent = i64::from(!stroke.joins_corners());
                    self.include(point, extent);
                    self.include(end, extent);
                    self.lines.push((*stroke, point, end));
                }
                None
            }
        };
        if let Some(mark) = mark {
            self.include(point, 1);
            put(self.marks.entry(point).or_default(), mark);
        }
        Ok(())
    }

    /// Whether a cell has a colour of its own, which hides one beneath it.
    pub fn is_coloured(&self, cell: Point) -> bool {
        let is_colour = |mark: &Mark| mark.is_dark() || matches!(mark, Mark::Tint(_) | Mark::Paint(..));
        self.ruling == Ruling::Chequered || self.marks.get(&cell).into_iter().flatten().any(is_colour)
    }

    /// A painter whose cells have room for its texts, and for one of `letters`.
    pub fn painter(&self, letters: usize) -> Painter<'_> {
        Painter::new(self, (self.rows.start, self.columns.start), self.longest_text().max(letters))
    }

    /// The longest text in the middle of a cell, in characters.
    pub fn longest_text(&self) -> usize {
        let texts = self.marks.values().flatten().filter_map(Mark::text);
        texts.map(|text| text.chars().count()).max().unwrap_or(0)
    }
}

/// A cell has room for one text. An answer that repeats its clue leaves that as it is.
fn put(marks: &mut Vec<Mark>, mark: Mark) {
    match marks.iter_mut().find(|old| old.text().is_some() && mark.text().is_some()) {
        Some(old) if old.text() == mark.text() => {}
        Some(old) => *old = mark,
        None => marks.extend((!marks.contains(&mark)).then_some(mark)),
    }
}

impl Mark {
    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Clue(text) | Self::Word(text) = self { Some(text) } else { None }
    }

    pub(super) fn is_dark(&self) -> bool {
        match self {
            Self::Paint([red, green, blue], _) => {
                3 * u32::from(*red) + 6 * u32::from(*green) + u32::from(*blue) < 1280
            }
            _ => matches!(self, Self::Wall | Self::Shade | Self::Split(..)),
        }
    }
}

impl Stroke {
    pub(super) fn joins_corners(self) -> bool {
        matches!(self, Self::Border | Self::Fence)
    }
}

impl Drawing {
    /// The drawing as an SVG document, on white.
    pub fn to_svg(&self) -> String {
        self.svg().text
    }

    pub(crate) fn svg(&self) -> Svg {
        match &self.0 {
            Scene::Board(board) => board.to_svg(),
            Scene::Heat(map) => map.to_svg(),
            Scene::Overlay(overlay) => overlay.to_svg(),
            Scene::Network(network, values) => network.to_svg(values),
        }
    }

    pub(super) fn frame(&self) -> Frame<'_> {
        match &self.0 {
            Scene::Board(board) => Frame::Board(board.painter(0)),
            Scene::Heat(map) => Frame::Board(map.painter()),
            Scene::Overlay(overlay) => overlay.frame(),
            Scene::Network(network, values) => Frame::Network(network.outlines(values)),
        }
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match &self.0 {
            Scene::Board(board) => board.to_text(),
            Scene::Heat(map) => map.to_board().to_text(),
            Scene::Overlay(overlay) => overlay.to_string(),
            Scene::Network(network, values) => network.to_text(values),
        })
    }
}
