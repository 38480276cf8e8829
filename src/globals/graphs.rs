//! Connected nodes, and divisions into regions, on any undirected graph.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::machines;
use crate::model::{Constraint, Decomposer, Expr, Global, States, all, global, sum};
use crate::propagation::{Builder, Store};
use crate::propagators::graph::{self, Adjacency};

/// A graph as its author gave it, or what is wrong with it.
#[derive(Debug)]
pub(super) struct Stated(Result<Arc<Adjacency>, String>);

impl Stated {
    pub fn new(nodes: usize, edges: Vec<(usize, usize)>) -> Self {
        Self(Adjacency::new(nodes, edges).map(Arc::new))
    }

    pub fn get(&self) -> &Arc<Adjacency> {
        self.0.as_ref().expect("the constraint has been validated")
    }

    /// `flags` are the bounds of the terms that choose nodes or edges.
    pub fn validate(&self, flags: &[(i64, i64)]) -> Result<(), String> {
        self.0.as_ref().map_err(String::clone)?;
        match flags.iter().position(|&(min, max)| min < 0 || max > 1) {
            Some(position) => {
                Err(format!("the term that chooses node or edge {position} may be neither 0 nor 1"))
            }
            None => Ok(()),
        }
    }

    pub fn parameters(&self) -> Vec<i64> {
        self.0.iter().flat_map(|graph| graph.edges()).flat_map(|&(a, b)| [a as i64, b as i64]).collect()
    }
}

pub(super) fn are_flags(values: &[i64]) -> bool {
    values.iter().all(|value| (0..=1).contains(value))
}

/// The chosen nodes are connected by `edges`, or there are none. Each of `nodes` is a flag or a condition, and an edge
/// is two positions in that list.
///
/// ```
/// let mut model = ferz::Model::new();
/// let lit = model.bool_vars("lit", 3);
/// model.require(ferz::connected(&lit, [(0, 1), (1, 2)]));
/// // Any but the two ends alone.
/// assert_eq!(model.solver()?.count().value, 7);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn connected(
    nodes: impl IntoIterator<Item = impl Into<Expr>>,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Constraint {
    let nodes: Vec<Expr> = nodes.into_iter().map(Into::into).collect();
    let graph = Stated::new(nodes.len(), edges.into_iter().collect());
    global(nodes, Connected { graph, has_size: false })
}

/// The chosen nodes are [`connected`] by those `(from, to, flag)` edges whose flags hold. An edge with an end that is
/// not chosen connects nothing, and its flag is free.
///
/// ```
/// let mut model = ferz::Model::new();
/// let built = model.bool_vars("built", 3);
/// model.require(ferz::connected_by([true; 3], [(0, 1, built[0]), (1, 2, built[1]), (0, 2, built[2])]));
/// // Any two sides of the triangle, or all three.
/// assert_eq!(model.solver()?.count().value, 4);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn connected_by(
    nodes: impl IntoIterator<Item = impl Into<Expr>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Constraint>)>,
) -> Constraint {
    let mut nodes: Vec<Expr> = nodes.into_iter().map(Into::into).collect();
    let count = nodes.len();
    // Each edge gets a node at its middle, which is chosen when the edge can be used.
    let mut halves = Vec::new();
    for (from, to, flag) in edges {
        if from == to || from.max(to) >= count {
            // A solver refuses this, and names the edge.
            return connected(&nodes[..count], [(from, to)]);
        }
        let middle = nodes.len();
        nodes.push(all([flag.into(), nodes[from].eq(1), nodes[to].eq(1)]).into());
        halves.extend([(from, middle), (middle, to)]);
    }
    connected(nodes, halves)
}

/// The chosen nodes are [`connected`], and there are `size` of them. This propagates more than the two rules apart.
pub fn region(
    nodes: impl IntoIterator<Item = impl Into<Expr>>,
    edges: impl IntoIterator<Item = (usize, usize)>,
    size: impl Into<Expr>,
) -> Constraint {
    let mut terms: Vec<Expr> = nodes.into_iter().map(Into::into).collect();
    let graph = Stated::new(terms.len(), edges.into_iter().collect());
    terms.push(size.into());
    global(terms, Connected { graph, has_size: true })
}

#[derive(Debug)]
struct Connected {
    graph: Stated,
    has_size: bool,
}

impl Connected {
    fn split<'a, T: Copy>(&self, terms: &'a [T]) -> (&'a [T], Option<T>) {
        (&terms[..terms.len() - usize::from(self.has_size)], terms.last().copied().filter(|_| self.has_size))
    }
}

impl Global for Connected {
    fn name(&self) -> &str {
        if self.has_size { "region" } else { "connected" }
    }

    fn parameters(&self) -> Vec<i64> {
        self.graph.parameters()
    }

    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        self.graph.validate(self.split(bounds).0)
    }

    fn check(&self, values: &[i64]) -> bool {
        let (graph, (nodes, size)) = (self.graph.get(), self.split(values));
        let lowest =
            graph.components(|edge| <[_; 2]>::from(graph.edges()[edge]).iter().all(|&end| nodes[end] == 1));
        let groups = (0..nodes.len()).filter(|&node| nodes[node] == 1 && lowest[node] == node);
        are_flags(nodes) && groups.count() <= 1 && size.is_none_or(|size| size == nodes.iter().sum::<i64>())
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let graph = Arc::clone(self.graph.get());
        if self.has_size {
            states.require(sum(&terms[..graph.nodes()]).eq(&terms[graph.nodes()]));
        }
        for &(a, b) in graph.edges() {
            if states.values()[a].contains(1) && states.values()[b].contains(1) {
                states.near([a, b]);
            }
        }
        states.in_any_order(move |reads| machines::Connected::new(&graph, reads));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let (nodes, size) = self.split(terms);
        builder.add(graph::Connected::new(self.graph.get(), nodes, size, builder.store()));
        builder.add_steps(size.map_or(0, |_| nodes.len() / 2));
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        if let (nodes, Some(size)) = self.split(terms) {
            into.require(sum(nodes).eq(size));
        }
        false
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        Some(vec![Some(0); terms.len()])
    }
}

/// The nodes fall into connected regions, and each of `sizes` is that of its node's region. An edge is two positions
/// in that list, and a flag or a condition that holds exactly when they are in one region.
///
/// ```
/// let mut model = ferz::Model::new();
/// let joined = model.bool_vars("joined", 3);
/// model.require(ferz::regions([2; 4], (0..3).map(|node| (node, node + 1, joined[node]))));
/// assert_eq!(model.solver()?.first().value.unwrap().values(&joined), [true, false, true]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn regions(
    sizes: impl IntoIterator<Item = impl Into<Expr>>,
    edges: impl IntoIterator<Item = (usize, usize, impl Into<Expr>)>,
) -> Constraint {
    let sizes: Vec<Expr> = sizes.into_iter().map(Into::into).collect();
    let (ends, links): (_, Vec<Expr>) = edges.into_iter().map(|(a, b, link)| ((a, b), link.into())).unzip();
    let rule = Regions { nodes: sizes.len(), graph: Stated::new(sizes.len(), ends) };
    global(sizes.into_iter().chain(links), rule)
}

#[derive(Debug)]
struct Regions {
    nodes: usize,
    graph: Stated,
}

impl Global for Regions {
    fn name(&self) -> &str {
        "regions"
    }

    fn parameters(&self) -> Vec<i64> {
        self.graph.parameters()
    }

    fn validate(&self, bounds: &[(i64, i64)]) -> Result<(), String> {
        self.graph.validate(&bounds[self.nodes..])
    }

    fn check(&self, values: &[i64]) -> bool {
        let (graph, (sizes, links)) = (self.graph.get(), values.split_at(self.nodes));
        let (lowest, mut counts) = (graph.components(|edge| links[edge] == 1), vec![0; self.nodes]);
        for &region in &lowest {
            counts[region] += 1;
        }
        graph.edges().iter().zip(links).all(|(&(a, b), &link)| link == i64::from(lowest[a] == lowest[b]))
            && sizes.iter().zip(&lowest).all(|(&size, &region)| size == counts[region])
    }

    fn states(&self, _: &[Expr], states: &mut States) -> bool {
        let graph = Arc::clone(self.graph.get());
        for node in 0..self.nodes {
            states.near(graph.arcs(node).map(|arc| self.nodes + arc.1).chain([node]));
        }
        states.in_any_order(move |reads| machines::Regions::new(graph.nodes(), graph.edges(), reads));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let nodes = self.nodes as i64;
        builder.restrict(|store| {
            terms[..self.nodes].iter().try_for_each(|&size| store.set_bounds(size, 1, nodes))
        });
        let regions = graph::Regions::new(builder, self.graph.get(), terms);
        builder.add_incremental(regions);
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        for (&(a, b), &link) in self.graph.get().edges().iter().zip(&terms[self.nodes..]) {
            let joined = into.is(link, 1);
            into.require(joined.implies(terms[a].eq(terms[b])));
        }
        false
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        Some((0..terms.len()).map(|position| Some((position < self.nodes).into())).collect())
    }
}
