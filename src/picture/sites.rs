//! Where a picture shows that a variable has a value.

use rustc_hash::FxHashMap;

use super::drawing::{Board, Knowledge, Point};
use super::painter::{Painter, Rectangle};
use super::{Content, Element, Picture, Ruling};
use crate::Error;
use crate::model::{Expr, Variables};

/// A cell has room for the pencil marks of this many values.
pub(super) const MAX_MARKS: u64 = 25;

/// A place that shows a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Cell(Point),
    /// A pencil mark: its position among so many.
    Mark(Point, usize, usize),
    /// With whether it joins corners, and not middles.
    Line(Point, Point, bool),
    Node(usize),
}

/// Where sites lie in one drawing.
pub(super) enum Frame<'a> {
    Board(Painter<'a>),
    /// The outline of each node.
    Network(Vec<Rectangle>),
}

impl Frame<'_> {
    pub fn area(&self, site: Site) -> Rectangle {
        match (self, site) {
            (Self::Board(painter), Site::Cell(cell)) => painter.span(cell, (cell.0 + 1, cell.1 + 1)),
            (_, Site::Mark(cell, rank, count)) => {
                let [x, y, width, height] = self.area(Site::Cell(cell));
                let side = (count - 1).isqrt().max(1) + 1;
                // A wide cell is for words.
                let (columns, rows) = if width > height { (2, count.div_ceil(2)) } else { (side, side) };
                let (width, height) = ((width - 4.0) / columns as f64, (height - 4.0) / rows as f64);
                let (row, column) = ((rank / columns) as f64, (rank % columns) as f64);
                [x + 2.0 + column * width, y + 2.0 + row * height, width, height]
            }
            (Self::Board(painter), Site::Line(from, to, joins_corners)) => {
                let offset = if joins_corners { (0.0, 0.0) } else { (0.5, 0.5) };
                let (one, other) = (painter.at(from, offset), painter.at(to, offset));
                let (width, height) = ((one.0 - other.0).abs(), (one.1 - other.1).abs());
                [one.0.min(other.0) - 6.0, one.1.min(other.1) - 6.0, width + 12.0, height + 12.0]
            }
            (Self::Network(outlines), Site::Node(node)) => {
                let [x, y, width, height] = outlines[node];
                [x - 5.0, y - 5.0, width + 10.0, height + 10.0]
            }
            _ => Rectangle::default(),
        }
    }
}

/// Finds the sites of a picture's variables.
pub(super) struct Finder<'a> {
    /// The elements that depend on one variable alone.
    pub elements: FxHashMap<usize, Vec<&'a Element>>,
    nodes: FxHashMap<usize, usize>,
    variables: &'a Variables,
    no_clues: FxHashMap<usize, i64>,
}

impl<'a> Finder<'a> {
    pub fn new(picture: &'a Picture, variables: &'a Variables) -> Result<Self, Error> {
        let mut elements = FxHashMap::<_, Vec<_>>::default();
        for element in &picture.elements {
            if let [variable] = element.scope(variables)?[..] {
                elements.entry(variable).or_default().push(element);
            }
        }
        let nodes = picture.network.iter().flat_map(|network| network.nodes.iter().enumerate());
        let nodes =
            nodes.filter_map(|(own, node)| Some((node.term.as_ref().and_then(Expr::as_view)?.index(), own)));
        Ok(Self { elements, nodes: nodes.collect(), variables, no_clues: FxHashMap::default() })
    }

    /// An element's cell, unless that depends on its variable.
    pub fn home(&self, element: &Element) -> Option<Point> {
        Knowledge { solution: None, clues: &self.no_clues, fixed: &|_| None }.point(&element.spot).ok()?
    }

    /// What some elements of one variable show if that has a value.
    pub fn drawn(&self, elements: &[&Element], value: i64) -> Board {
        let known = Knowledge { solution: None, clues: &self.no_clues, fixed: &|_| Some(value) };
        let mut drawn = Board::empty((0, 0), Ruling::None);
        elements.iter().for_each(|element| _ = drawn.add(element, &known));
        drawn
    }

    fn of_element(&self, element: &Element, variable: usize, value: i64) -> Option<Site> {
        let (home, domain) = (self.home(element), self.variables.domain(variable));
        if let (Some(cell), Content::Number(_)) = (home, &element.content) {
            let rank =
                if domain.size() <= MAX_MARKS { domain.values().position(|own| own == value) } else { None };
            return Some(
                rank.map_or(Site::Cell(cell), |rank| Site::Mark(cell, rank, domain.size() as usize)),
            );
        }
        // That a flag is false shows where it would if it were true.
        let others = domain.values().take(if home.is_some() { 2 } else { 0 });
        [value].into_iter().chain(others).find_map(|value| {
            let drawn = self.drawn(&[element], value);
            let line =
                drawn.lines.first().map(|&(stroke, from, to)| Site::Line(from, to, stroke.joins_corners()));
            line.or(drawn.marks.keys().next().copied().map(Site::Cell))
        })
    }

    pub fn sites(&self, variable: usize, value: i64) -> Vec<Site> {
        let elements = self.elements.get(&variable).into_iter().flatten();
        let sites = elements.filter_map(|element| self.of_element(element, variable, value));
        sites.chain(self.nodes.get(&variable).copied().map(Site::Node)).collect()
    }

    /// The same, where a value takes its whole cell.
    pub fn whole(&self, variable: usize, value: i64) -> Vec<Site> {
        let widened = |site| if let Site::Mark(cell, ..) = site { Site::Cell(cell) } else { site };
        self.sites(variable, value).into_iter().map(widened).collect()
    }

    /// The sites of a variable that do not depend on its value, and so do not give that away.
    pub fn homes(&self, variable: usize) -> Vec<Site> {
        let (low, high) = self.variables.domain(variable).bounds().unwrap_or_default();
        let (mut homes, others) = (self.whole(variable, low), self.whole(variable, high));
        homes.retain(|site| others.contains(site));
        homes
    }
}
