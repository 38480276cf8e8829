//! A tour of some of the nodes, and any tour as a condition.

use super::all_different;
use crate::domain::{Domain, IntVar};
use crate::model::{Constraint, Decomposer, Expr, Global, all, element, global, pair_count, sum};
use crate::propagation::{Builder, Store};
use crate::propagators;

/// The nodes that are not their own successors, if there are any, form one tour. Nodes count from 0.
///
/// The strength applies to the successors being different.
///
/// ```
/// let mut model = ferz::Model::new();
/// let next = model.int_vars("next", 3, 0..3);
/// model.require(ferz::subcircuit(&next));
/// // No tour, three of two nodes, and two of all three.
/// assert_eq!(model.solver()?.count().value, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn subcircuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    global(successors, Subcircuit)
}

#[derive(Debug)]
struct Subcircuit;

impl Global for Subcircuit {
    fn name(&self) -> &str {
        "subcircuit"
    }

    fn check(&self, values: &[i64]) -> bool {
        let next = |node: i64| values.get(usize::try_from(node).ok()?).copied();
        let mut visited = (0..values.len() as i64).filter(|&node| next(node) != Some(node));
        let Some(first) = visited.next() else { return true };
        let tour = std::iter::successors(next(first), |&node| next(node));
        tour.take(values.len()).position(|node| node == first) == Some(visited.count())
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        propagators::subcircuit::post(builder, terms);
    }

    fn decompose(&self, successors: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let count = successors.len();
        if count < 2 {
            return Some(all(successors.iter().map(|next| next.eq(0))));
        }
        if !has_room_to_walk(count, into) {
            return None;
        }
        let visited: Vec<_> = successors.iter().zip(0..).map(|(&next, node)| !into.is(next, node)).collect();
        let length = into.variable(Domain::from(0..=count));
        into.require(sum(&visited).eq(length));
        // The first visited node, or else the last node.
        let first = into.variable(Domain::from(0..count));
        let mut begun = into.truth(false);
        for (node, &is_visited) in visited[..count - 1].iter().enumerate() {
            begun = into.any_of([begun, is_visited]);
            into.require(begun.iff(first.le(node)));
        }
        Some(is_tour(successors, first, length, into))
    }

    fn witness(&self, successors: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        Some((0..successors.len() as i64).map(Some).collect())
    }
}

/// The condition that the successors form one tour of all the nodes.
pub(super) fn is_circuit(successors: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
    let count = successors.len();
    if count < 2 {
        return Some(all(successors.iter().map(|next| next.eq(0))));
    }
    has_room_to_walk(count, into).then(|| {
        let (first, length) = (into.constant(0), into.constant(count as i64));
        let moving = successors.iter().zip(0..count).map(|(next, node)| next.ne(node));
        is_tour(successors, first, length, into).and(all(moving))
    })
}

fn has_room_to_walk(count: usize, into: &dyn Decomposer) -> bool {
    into.has_room_for(3 * pair_count(count))
}

/// The condition that the successors are a permutation, in which the cycle of `first` has at least `length` nodes.
fn is_tour(successors: &[IntVar], first: IntVar, length: IntVar, into: &mut dyn Decomposer) -> Constraint {
    let nodes = Domain::from(0..successors.len());
    let (mut parts, mut steps) = (Vec::new(), Vec::new());
    for &next in successors {
        let is_node = into.flag(next.is_in(nodes.clone()));
        parts.push(is_node.into());
        steps.push(into.either_within(is_node, next, &nodes, 0));
    }
    let mut here = first;
    for taken in 1..successors.len() {
        let next = into.variable(nodes.clone());
        into.require(element(&steps, here).eq(next));
        parts.push(next.ne(first).or(length.le(taken)));
        here = next;
    }
    parts.push(all_different(successors));
    all(parts)
}
