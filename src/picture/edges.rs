//! A graph's edges, which bend round the nodes in their way.

use std::fmt::Write;

use super::painter::Rectangle;
use super::svg::{MARGIN, PALE};

/// With more edges times nodes than this, the edges stay straight.
const MAX_PAIRS: usize = 100_000;
/// The points along an edge that are looked at.
const SAMPLES: u32 = 32;
/// In pixels: the room that an edge leaves a node, and the step by which its bend grows.
const CLEARANCE: f64 = 4.0;
const BEND: f64 = 16.0;
const MAX_BENDS: u32 = 10;

type Point = (f64, f64);

fn middle([x, y, width, height]: Rectangle) -> Point {
    (x + width / 2.0, y + height / 2.0)
}

/// The size of a drawing with these nodes.
pub(super) fn extent(nodes: &[Rectangle]) -> (f64, f64) {
    let reach =
        |axis: usize| nodes.iter().map(|node| node[axis] + node[axis + 2]).fold(0.0, f64::max) + MARGIN;
    (reach(0), reach(1))
}

/// How many points of a quadratic curve lie behind a node other than its ends, or off the drawing.
fn hidden_points(ends: (usize, usize), control: Point, nodes: &[Rectangle], (width, height): Point) -> usize {
    let (from, to) = (middle(nodes[ends.0]), middle(nodes[ends.1]));
    let is_hidden = |sample: &u32| {
        let along = f64::from(*sample) / f64::from(SAMPLES);
        let blend = |from: f64, control: f64, to: f64| {
            (1.0 - along).powi(2) * from + 2.0 * along * (1.0 - along) * control + along.powi(2) * to
        };
        let (x, y) = (blend(from.0, control.0, to.0), blend(from.1, control.1, to.1));
        let hides = |(node, [left, top, width, height]): (usize, &Rectangle)| {
            (left - CLEARANCE..left + width + CLEARANCE).contains(&x)
                && (top - CLEARANCE..top + height + CLEARANCE).contains(&y)
                && node != ends.0
                && node != ends.1
        };
        !(0.0..width).contains(&x) || !(0.0..height).contains(&y) || nodes.iter().enumerate().any(hides)
    };
    (1..SAMPLES).filter(is_hidden).count()
}

/// The control point of the gentlest curve that hides least, unless that is the straight line.
fn bend(ends: (usize, usize), nodes: &[Rectangle], extent: Point) -> Option<Point> {
    let (from, to) = (middle(nodes[ends.0]), middle(nodes[ends.1]));
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    let control = |aside: f64| {
        let (x, y) = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        (x + aside * (to.1 - from.1) / length, y - aside * (to.0 - from.0) / length)
    };
    let hidden = |aside: &f64| hidden_points(ends, control(*aside), nodes, extent);
    if hidden(&0.0) == 0 {
        return None;
    }
    let asides = (0..=MAX_BENDS).flat_map(|steps| [BEND, -BEND].map(|step| step * f64::from(steps)));
    asides.min_by_key(hidden).map(control)
}

/// The edges between nodes with these outlines, as SVG.
pub(super) fn between(edges: &[(usize, usize)], nodes: &[Rectangle]) -> String {
    let (may_bend, extent) = (edges.len() * nodes.len() <= MAX_PAIRS, extent(nodes));
    let mut out = format!("<path fill='none' stroke='{PALE}' stroke-width='1.3' d='");
    for &ends in edges {
        let (from, to) = (middle(nodes[ends.0]), middle(nodes[ends.1]));
        let control = if may_bend { bend(ends, nodes, extent) } else { None };
        let way = control.map_or("L".into(), |(x, y)| format!("Q{x:.1} {y:.1} "));
        _ = write!(out, "M{:.1} {:.1}{way}{:.1} {:.1}", from.0, from.1, to.0, to.1);
    }
    out + "'/>\n"
}

#[test]
fn an_edge_goes_round_a_node_in_its_way() {
    let nodes = [12.0, 112.0, 212.0].map(|left| [left, 40.0, 60.0, 30.0]);
    assert_eq!(bend((0, 1), &nodes, extent(&nodes)), None);
    let control = bend((0, 2), &nodes, extent(&nodes)).unwrap();
    assert_eq!(hidden_points((0, 2), control, &nodes, extent(&nodes)), 0);
}
