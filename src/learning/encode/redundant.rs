//! What the search may use beside the kernel, on a problem that proves hard. It follows from the constraints.

use super::Encoder;
use crate::domain::IntVar;
use crate::learning::kernel::{Lit, Row, Term};

/// A square lies above this many of its chords at most.
const MAX_CHORDS: i64 = 256;
/// Larger factors would give rows that floats cannot tell from others.
const MAX_FACTOR: i64 = 1 << 24;

/// A task that surely takes some time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Task {
    pub start: Term,
    /// Its least.
    pub duration: i64,
}

#[derive(Default)]
pub(crate) struct Redundant {
    pub(in crate::learning) rows: Vec<Row>,
    /// For each node of each tour, the nodes that can follow it, each with its literal.
    pub(in crate::learning) tours: Vec<Vec<Vec<(usize, Lit)>>>,
    /// Pairs of tasks that cannot overlap.
    pub(in crate::learning) apart: Vec<[Task; 2]>,
}

impl Encoder {
    /// Notes the arcs, if other constraints have given each a literal.
    pub(super) fn tour(&mut self, successors: &[IntVar]) {
        let arcs = |&next: &IntVar| {
            let (values, term) = (&self.kernel.values[next.index() + 1], Term::of_variable(next.index() + 1));
            let (min, max) = values.domain.bounds()?;
            let bound = |value| if value == min { term.at_most(min) } else { term.at_least(max) };
            let lit = |value| values.find(value, value).or((values.domain.size() <= 2).then(|| bound(value)));
            values.domain.values().map(|value| Some(((value + next.offset) as usize, lit(value)?))).collect()
        };
        self.redundant.tours.extend(successors.iter().map(arcs).collect::<Option<_>>());
    }

    /// The planes that enclose a product (McCormick, 1976), or for a square the lines through neighbouring points.
    pub(super) fn product(&mut self, left: Term, right: Term, result: Term) {
        let trail = &self.kernel.trail;
        let [(a, b), (c, d)] = [left, right].map(|term| (trail.min(term), trail.max(term)));
        if [a, b, c, d].iter().any(|end| end.abs() > MAX_FACTOR) {
            return;
        }
        // sign × (left − x) × (right − y) ≥ 0
        let plane = |(sign, x, y): (i64, i64, i64)| Row {
            terms: vec![(sign * y, left), (sign * x, right), (-sign, result)],
            bound: (sign * x * y).into(),
        };
        let corners = [(1, a, c), (1, b, d), (-1, a, d), (-1, b, c)];
        let points = (a..b).step_by(((b - a) / MAX_CHORDS + 1) as usize).filter(|_| left == right);
        self.redundant.rows.extend(corners.into_iter().chain(points.map(|x| (1, x, x + 1))).map(plane));
    }
}
