//! A picture that fills in as a search goes on: what is there from the start, and a shape for each part that comes to
//! be known. The explorer's page only shows and hides those shapes.

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::drawing::{Board, Knowledge, Point};
use super::network::{Network, Node};
use super::painter::{Layers, Painter, Rectangle};
use super::places::{self, Place};
use super::springs::close_up;
use super::svg::{INK, MARGIN, tint, write_text};
use super::{Content, Element, Mark, Picture, Ruling, edges};
use crate::Error;
use crate::model::{Expr, Solution, Variables};

/// In pixels: the room for a board's numbering, and in a graph the height of a line of text and the width of a letter.
const NUMBERING: f64 = 14.0;
const LINE: f64 = 19.0;
const LETTER: f64 = 8.0;
/// A node's values wrap at this many letters.
const NODE_LETTERS: usize = 12;

/// What the page draws before any variable has a value.
#[derive(Default, Serialize)]
pub(crate) struct View {
    area: Rectangle,
    layers: Layers,
    places: Vec<Place>,
}

#[derive(Default, Serialize)]
pub(crate) struct Shape {
    pub layers: Layers,
    /// What the view must grow to take in.
    area: Option<Rectangle>,
    /// The cell whose one text this is.
    slot: Option<Point>,
    /// The variable that it shows, if it depends on just one.
    variable: Option<usize>,
}

/// An element that is not known from the start, and the variables that it waits for.
pub(super) struct Part {
    pub element: Element,
    pub scope: Vec<usize>,
}

enum Canvas {
    /// With the longest text of any cell.
    Board(Board, usize),
    /// The outline of each part's node.
    Network(Vec<Rectangle>),
}

pub(crate) struct LivePicture {
    pub view: View,
    canvas: Canvas,
    clues: FxHashMap<usize, i64>,
    parts: Vec<Part>,
    /// For each variable, the parts that wait for it.
    watchers: Vec<Vec<usize>>,
}

fn outline([x, y, width, height]: Rectangle, style: &str) -> String {
    format!("<rect x='{x:.1}' y='{y:.1}' width='{width}' height='{height}' rx='8' {style}/>\n")
}

impl Element {
    /// It is an error if one of its variables belongs to another model.
    pub(super) fn scope(&self, variables: &Variables) -> Result<Vec<usize>, Error> {
        let mut scope = Vec::new();
        for term in self.terms() {
            variables.bounds(&term).map_err(|error| error.within("the picture"))?;
            term.visit_views(&mut |view| scope.push(view.index()));
        }
        scope.sort_unstable();
        scope.dedup();
        Ok(scope)
    }

    fn terms(&self) -> Vec<Expr> {
        let own = match &self.content {
            Content::Number(term) | Content::Tint(term) => vec![term],
            Content::Line((row, column), _) => vec![row, column],
            Content::Mark(_) | Content::Label(_) => Vec::new(),
        };
        let terms = [&self.spot.0, &self.spot.1].into_iter().chain(own).cloned();
        terms.chain(self.condition.as_ref().map(Expr::from)).collect()
    }
}

impl LivePicture {
    /// It is an error if the picture is too large to draw, or has another model's variable.
    pub fn new(
        picture: &Picture,
        variables: &Variables,
        clues: FxHashMap<usize, i64>,
    ) -> Result<Self, Error> {
        let part = |element: Element| element.scope(variables).map(|scope| Part { element, scope });
        let (view, canvas, parts) = match &picture.network {
            Some(network) => {
                network.check()?;
                let tint = |term: &Expr| Element {
                    spot: (0.into(), 0.into()),
                    content: Content::Tint(term.clone()),
                    condition: None,
                };
                let terms = network.nodes.iter().filter_map(|node| node.term.as_ref());
                let parts = terms.map(tint).map(part).collect::<Result<Vec<_>, _>>()?;
                let (view, outlines) = network_view(network, variables);
                (view, Canvas::Network(outlines), if network.is_coloured() { parts } else { Vec::new() })
            }
            None => {
                let mut parts = picture.elements.iter().cloned().map(part).collect::<Result<Vec<_>, _>>()?;
                parts.retain(|part| {
                    matches!(part.element.content, Content::Label(_))
                        || part.scope.iter().any(|variable| !clues.contains_key(variable))
                });
                let known = Knowledge { solution: None, clues: &clues, fixed: &|_| None };
                let (view, canvas) = board_view(picture, &parts, &known, variables)?;
                (view, canvas, parts)
            }
        };
        let mut watchers = vec![Vec::new(); variables.len()];
        for (index, part) in parts.iter().enumerate() {
            part.scope.iter().for_each(|&variable| watchers[variable].push(index));
        }
        Ok(Self { view, canvas, clues, parts, watchers })
    }

    /// The parts that come to be known as the variables of `settled` are left with one value each.
    pub fn due(&self, settled: &[usize], fixed: &dyn Fn(usize) -> Option<i64>) -> Vec<usize> {
        let waiting = settled.iter().flat_map(|&variable| &self.watchers[variable]).copied();
        let is_known = |&part: &usize| self.scope(part).iter().all(|&variable| fixed(variable).is_some());
        waiting.sorted_unstable().dedup().filter(is_known).collect()
    }

    /// The parts that only a whole solution tells.
    pub fn labels(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&part| matches!(self.parts[part].element.content, Content::Label(_)))
    }

    pub fn scope(&self, part: usize) -> &[usize] {
        &self.parts[part].scope
    }

    /// What a known part shows, if anything.
    pub fn shape(
        &self,
        index: usize,
        fixed: &dyn Fn(usize) -> Option<i64>,
        solution: Option<&Solution>,
    ) -> Option<Shape> {
        let known = &Knowledge { solution, clues: &self.clues, fixed };
        let mut drawn = Board::empty((0, 0), Ruling::None);
        drawn.add(&self.parts[index].element, known).ok()?;
        let (base, longest_text) = match (&self.canvas, drawn.marks.values().flatten().next()) {
            (Canvas::Board(base, longest_text), _) => (base, *longest_text),
            (Canvas::Network(outlines), Some(Mark::Tint(value))) => {
                let colour = outline(outlines[index], &format!("fill='{}'", tint(value.saturating_sub(1))));
                return Some(Shape { layers: [colour, String::new(), String::new()], ..Shape::default() });
            }
            (Canvas::Network(_), _) => return None,
        };
        let mut slot = None;
        if let Some((cell, marks)) = drawn.marks.iter_mut().next() {
            let beneath = base.marks.get(cell).into_iter().flatten();
            // Text on a dark cell is painted white, whichever of the two comes later.
            if let Some(text) = marks[0].text() {
                if beneath.clone().any(|mark| mark.text() == Some(text)) {
                    return None;
                }
                slot = Some(*cell);
                marks.extend(beneath.filter(|mark| mark.is_dark()).cloned());
            } else if marks[0].is_dark() {
                marks.extend(beneath.filter(|mark| mark.text().is_some()).cloned());
            }
        } else if drawn.lines.is_empty() {
            return None;
        }
        let painter = Painter::new(&drawn, (base.rows.start, base.columns.start), longest_text).roomy();
        let area = painter.span((drawn.rows.start, drawn.columns.start), (drawn.rows.end, drawn.columns.end));
        let [colours, lines, symbols] = painter.paint();
        Some(Shape {
            layers: [if slot.is_some() { String::new() } else { colours }, lines, symbols],
            area: Some(area),
            slot,
            variable: self.scope(index).iter().copied().exactly_one().ok(),
        })
    }
}

fn board_view(
    picture: &Picture,
    parts: &[Part],
    known: &Knowledge,
    variables: &Variables,
) -> Result<(View, Canvas), Error> {
    let base = picture.draw_board(known)?;
    let texts = parts
        .iter()
        .filter_map(|part| if let Content::Mark(mark) = &part.element.content { mark.text() } else { None });
    let longest_text = texts.map(|text| text.chars().count()).fold(base.longest_text(), usize::max);
    let origin = (base.rows.start, base.columns.start);
    let painter = || Painter::new(&base, origin, longest_text).roomy();
    let (mut layers, [_, _, width, height]) =
        (painter().paint(), painter().span(origin, (base.rows.end, base.columns.end)));
    layers[2].extend(picture.first_number.map(|first| painter().numbering(first)));
    let room = picture.first_number.map_or(0.0, |_| NUMBERING);
    let area = [-room, -room, width + MARGIN * 1.5 + room, height + MARGIN * 1.5 + room];
    let places = places::of_board(&base, &painter(), parts, known, variables);
    Ok((View { area, layers, places }, Canvas::Board(base, longest_text)))
}

/// Each node has its name above its values. Also gives the outlines of the nodes that have a term.
fn network_view(network: &Network, variables: &Variables) -> (View, Vec<Rectangle>) {
    let place_of = |term: &Option<Expr>| {
        let view = term.as_ref()?.as_view().filter(|view| view.offset == 0)?;
        Some(Place::of_variable(view.index(), variables))
    };
    let places = Vec::from_iter(network.nodes.iter().map(|node| place_of(&node.term)));
    let size = |(node, place): (&Node, &Option<Place>)| {
        let candidates = place.as_ref().map_or(&[][..], |place| &place.candidates);
        let widest = candidates.iter().map(|candidate| candidate.2.chars().count() + 1).max();
        let each = widest.unwrap_or(10).min(NODE_LETTERS);
        let across = (NODE_LETTERS / each).clamp(1, candidates.len().max(1));
        let letters = (across * each).max(node.name.chars().count().min(3 * NODE_LETTERS)).max(4) as f64;
        let lines = (1 + candidates.len().div_ceil(across).max(1)) as f64;
        if node.term.is_some() { (LETTER * letters + 10.0, LINE * lines + 4.0) } else { (10.0, 10.0) }
    };
    let sizes = Vec::from_iter(network.nodes.iter().zip(&places).map(size));
    let middles = close_up(network.places(), &sizes);
    let mut view = View::default();
    let area = |((width, height), (x, y)): ((f64, f64), (f64, f64))| {
        [(x - width / 2.0).round(), (y - height / 2.0).round(), width, height]
    };
    let areas = Vec::from_iter(sizes.into_iter().zip(middles).map(area));
    view.layers[0] = edges::between(&network.edges, &areas);
    let mut outlines = Vec::new();
    for (node, place, area @ [left, top, width, height]) in izip!(&network.nodes, places, areas) {
        view.area =
            [0.0, 0.0, view.area[2].max(left + width + MARGIN), view.area[3].max(top + height + MARGIN)];
        if node.term.is_none() {
            view.layers[1] +=
                &format!("<rect x='{left}' y='{top}' width='{width}' height='{height}' fill='{INK}'/>\n");
            continue;
        }
        view.layers[0] += &outline(area, "fill='white'");
        view.layers[1] += &outline(area, &format!("fill='none' stroke='{INK}'"));
        let name = String::from_iter(node.name.chars().take(3 * NODE_LETTERS));
        let style = format!("fill='{INK}' font-weight='bold'");
        write_text(&mut view.layers[2], (left + width / 2.0, top + LINE / 2.0 + 2.0), 14.0, &style, &name);
        let below_name = [left + 3.0, top + LINE + 1.0, width - 6.0, height - LINE - 4.0];
        view.places.extend(place.map(|place| Place { area: below_name, ..place }));
        outlines.push(area);
    }
    (view, outlines)
}
