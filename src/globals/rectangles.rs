//! Rectangles that do not overlap.

use super::cumulative;
use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::{Constraint, Decomposer, Expr, Global, all, any, global, max, min, pair_count, pairs};
use crate::propagation::Builder;
use crate::propagators::diffn::Apart;

/// Of each two rectangles, each `(x, y, width, height)`, one ends where the other starts or before, along `x` or
/// along `y`.
///
/// A rectangle of zero width or height may touch another, but not lie inside it or cross it.
///
/// It propagates pair by pair and, unless a size can be negative, as a [`cumulative`] along each axis.
///
/// ```
/// // Two dominoes lie flat in a box of 3 by 2.
/// let mut model = ferz::Model::new();
/// let (x, y) = (model.int_vars("x", 2, 0..=1), model.int_vars("y", 2, 0..=1));
/// model.require(ferz::diffn([(x[0], y[0], 2, 1), (x[1], y[1], 2, 1)]));
/// assert_eq!(model.solver()?.count().value, 8);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn diffn(
    rectangles: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
) -> Constraint {
    let terms = rectangles
        .into_iter()
        .flat_map(|(x, y, width, height)| -> [Expr; 4] { [x.into(), y.into(), width.into(), height.into()] });
    global(terms, Diffn)
}

/// Over each rectangle's x, y, width and height.
#[derive(Debug)]
struct Diffn;

impl Global for Diffn {
    fn name(&self) -> &str {
        "diffn"
    }

    fn check(&self, values: &[i64]) -> bool {
        let before = |a: [i64; 4], b: [i64; 4]| {
            (0..2).any(|axis| i128::from(a[axis]) + i128::from(a[axis + 2]) <= b[axis].into())
        };
        pairs(values.as_chunks().0).all(|(a, b)| before(a, b) || before(b, a))
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        builder.add(Apart(terms.as_chunks().0.into()));
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let rectangles: &[[IntVar; 4]] = terms.as_chunks().0;
        let before = |a: [IntVar; 4], b: [IntVar; 4]| [0, 1].map(|axis| (a[axis] + a[axis + 2]).le(b[axis]));
        let apart = |(a, b)| any(before(a, b).into_iter().chain(before(b, a)));
        into.has_room_for(4 * pair_count(rectangles.len())).then(|| all(pairs(rectangles).map(apart)))
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        let (rectangles, store): (&[[IntVar; 4]], _) = (terms.as_chunks().0, into.store());
        // This leaves room for the far edges, and for the distance between any two edges.
        let is_moderate = |&term: &IntVar| store.min(term).abs().max(store.max(term)) <= MAX_VALUE / 4;
        let has_sizes = |&[_, _, width, height]: &[IntVar; 4]| store.min(width).min(store.min(height)) >= 0;
        if rectangles.len() > 2 && terms.iter().all(is_moderate) && rectangles.iter().all(has_sizes) {
            for (along, across) in [(0, 1), (1, 0)] {
                let sides: Vec<_> =
                    rectangles.iter().map(|shape| (shape[across], shape[across + 2])).collect();
                let tasks =
                    rectangles.iter().map(|shape| (shape[along], shape[along + 2], shape[across + 2]));
                let room = extent(&sides, into);
                into.require(cumulative(tasks, room));
            }
        }
        self.decompose(terms, into).map(|apart| into.require(apart)).is_some()
    }
}

/// The distance from the first start to the last end of some segments, each `(start, length)`.
fn extent(segments: &[(IntVar, IntVar)], into: &mut dyn Decomposer) -> IntVar {
    let store = into.store();
    let (low, high) = segments.iter().fold((i64::MAX, i64::MIN), |(low, high), &(start, length)| {
        (low.min(store.min(start)), high.max(store.max(start) + store.max(length)))
    });
    let end_of = |&(start, length): &(IntVar, IntVar)| {
        into.store().value(length).map(|length| start + length).unwrap_or_else(|| {
            let end = into.variable(Domain::from(low..=high));
            into.require((start + length).eq(end));
            end
        })
    };
    let ends: Vec<_> = segments.iter().map(end_of).collect();
    let [first, last, extent] =
        [low..=high, low..=high, 0..=high - low].map(|range| into.variable(range.into()));
    into.require(min(segments.iter().map(|segment| segment.0)).eq(first));
    into.require(max(ends).eq(last));
    into.require((first + extent).eq(last));
    extent
}
