//! One loop, or one path, among the edges of an undirected graph.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::graphs::{Stated, are_flags};
use crate::domain::{BoolVar, Domain, IntVar};
use crate::machines;
use crate::model::{Constraint, Decomposer, Expr, Global, States, any, global, sum};
use crate::propagation::{Builder, Store};
use crate::propagators::graph::{Connected, Subloops};
use crate::propagators::sparing::Sparing;

/// A node with at most this many edges has its degree stated in clauses, and one with more in sums.
const MAX_CLAUSAL_DEGREE: usize = 4;
/// In a denser graph, connectivity is seldom in doubt and slow to test.
const MAX_TOUCHING_PER_EDGE: usize = 32;
/// Connectivity is tested once in as many calls as its cost is worth. A separation lasts until then.
const EDGES_PER_SKIP: usize = 4;

/// The chosen edges form exactly one loop, which need not pass every node. An edge is two nodes, which are any
/// numbers, and a flag or a condition that chooses it.
///
/// ```
/// let mut model = ferz::Model::new();
/// let roads = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].map(|(a, b)| (a, b, model.bool_var("road")));
/// model.require(ferz::single_loop(roads));
/// // Four triangles and three squares.
/// assert_eq!(model.solver()?.count().value, 7);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn single_loop(edges: impl IntoIterator<Item = (usize, usize, impl Into<Expr>)>) -> Constraint {
    planar_loop(edges.into_iter().map(|(a, b, chosen)| (a, b, chosen.into())), Vec::new())
}

/// The chosen edges, given as for [`single_loop`], form exactly one path of at least one edge. To say where it ends,
/// require one chosen edge at a node.
pub fn single_path(edges: impl IntoIterator<Item = (usize, usize, impl Into<Expr>)>) -> Constraint {
    let mut edges: Vec<_> = edges.into_iter().map(|(a, b, chosen)| (a, b, chosen.into())).collect();
    let mut incident = BTreeMap::<usize, Vec<Expr>>::new();
    for (a, b, chosen) in &edges {
        for &node in [a, b] {
            incident.entry(node).or_default().push(chosen.clone());
        }
    }
    // A path is a loop through one more node, which is joined to its ends.
    let outside = (0..).find(|node| !incident.contains_key(node)).unwrap_or_default();
    let ends: Vec<_> =
        incident.into_iter().map(|(node, edges)| (outside, node, Expr::from(sum(edges).eq(1)))).collect();
    let has_ends = sum(ends.iter().map(|end| &end.2)).ge(1);
    edges.extend(ends);
    single_loop(edges).and(has_ends)
}

/// A [`single_loop`] in a graph that is drawn in the plane, with the `faces` on the two sides of each edge, or with
/// none. Face 0 is the outside, and every other face must share an edge with a lower one.
pub(crate) fn planar_loop(
    edges: impl Iterator<Item = (usize, usize, Expr)>,
    faces: Vec<(usize, usize)>,
) -> Constraint {
    let mut numbers = FxHashMap::default();
    let mut number = |node: usize| {
        let next = numbers.len();
        *numbers.entry(node).or_insert(next)
    };
    let mut to_itself = None;
    let (ends, terms): (Vec<_>, Vec<_>) = edges
        .inspect(|edge| to_itself = to_itself.or((edge.0 == edge.1).then_some(edge.0)))
        .map(|(a, b, chosen)| ((number(a), number(b)), chosen))
        .unzip();
    let some_edge = sum(&terms).ge(1);
    global(terms, AtMostOneLoop { graph: Stated::new(numbers.len(), ends), to_itself, faces }).and(some_edge)
}

/// Unlike one loop, this has a witness that fits every graph.
#[derive(Debug)]
struct AtMostOneLoop {
    graph: Stated,
    /// A node that an edge joins to itself, by its author's number.
    to_itself: Option<usize>,
    faces: Vec<(usize, usize)>,
}

impl Global for AtMostOneLoop {
    fn name(&self) -> &str {
        "single_loop"
    }

    fn parameters(&self) -> Vec<i64> {
        self.graph.parameters()
    }

    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        match self.to_itself {
            Some(node) => Err(format!("an edge joins node {node} to itself")),
            None => self.graph.validate(bounds),
        }
    }

    fn check(&self, values: &[i64]) -> bool {
        let graph = self.graph.get();
        let degree = |node: usize| graph.arcs(node).filter(|arc| values[arc.1] == 1).count();
        if !are_flags(values) || (0..graph.nodes()).any(|node| !matches!(degree(node), 0 | 2)) {
            return false;
        }
        let lowest = graph.components(|edge| values[edge] == 1);
        (0..graph.nodes()).filter(|&node| lowest[node] == node && degree(node) > 0).count() <= 1
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let graph = std::sync::Arc::clone(self.graph.get());
        for node in 0..graph.nodes() {
            let edges = Vec::from_iter(
                graph.arcs(node).map(|arc| arc.1).filter(|&edge| states.values()[edge].contains(1)),
            );
            states.require(sum(edges.iter().map(|&edge| &terms[edge])).is_in([0, 2]));
            if edges.iter().any(|&edge| states.values()[edge].size() > 1) {
                states.near(edges);
            }
        }
        states.in_any_order(move |reads| machines::Loop::new(graph.nodes(), graph.edges(), reads));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let subloops = Subloops::new(builder, self.graph.get(), terms);
        builder.add_incremental(subloops);
        // Without this, every way to close one of two separated parts would be refuted by itself.
        if let Some(touching) = self.graph.get().line_graph(MAX_TOUCHING_PER_EDGE * terms.len()) {
            let connected = Connected::new(&touching.into(), terms, None, builder.store());
            builder.add_incremental(Sparing::skipping(connected, (terms.len() / EDGES_PER_SKIP) as u32));
        }
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        let (graph, edges) = (self.graph.get(), Vec::from_iter(terms.iter().map(|&term| into.is(term, 1))));
        for node in 0..graph.nodes() {
            require_two_or_none(&Vec::from_iter(graph.arcs(node).map(|arc| edges[arc.1])), into);
        }
        // A loop parts the inside from the outside, which shows at once that it crosses any cut an even number of times.
        let count = self.faces.iter().map(|&(a, b)| a.max(b)).max().unwrap_or(0);
        let mut inside = vec![into.truth(false)];
        inside.extend((0..count).map(|_| BoolVar::new(into.variable(Domain::from(0..=1)))));
        for (&(a, b), edge) in self.faces.iter().zip(edges) {
            let (a, b) = (inside[a], inside[b]);
            for clause in [[!edge, a, b], [!edge, !a, !b], [edge, a, !b], [edge, !a, b]] {
                into.require_any(&clause);
            }
        }
        false
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        Some(vec![Some(0); terms.len()])
    }
}

fn require_two_or_none(edges: &[BoolVar], into: &mut dyn Decomposer) {
    if edges.len() > MAX_CLAUSAL_DEGREE {
        let passed = into.flag(any(edges));
        return into.require(sum(edges).eq(2 * passed));
    }
    for (position, &edge) in edges.iter().enumerate() {
        let mut goes_on = edges.to_vec();
        goes_on[position] = !edge;
        into.require_any(&goes_on);
        for (first, second) in crate::model::pairs(&edges[..position]) {
            into.require_any(&[!first, !second, !edge]);
        }
    }
}
