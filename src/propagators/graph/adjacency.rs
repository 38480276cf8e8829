//! An undirected graph as lists of neighbours.

use crate::domain::Lists;

#[derive(Debug)]
pub(crate) struct Adjacency {
    nodes: usize,
    edges: Vec<(usize, usize)>,
    /// Each node's neighbours, with the edges that lead to them, in the order of the edges.
    arcs: Lists<(u32, u32)>,
}

impl Adjacency {
    /// It is an error if an edge ends outside the nodes, or joins one to itself.
    pub fn new(nodes: usize, edges: Vec<(usize, usize)>) -> Result<Self, String> {
        for &(a, b) in &edges {
            if a.max(b) >= nodes {
                return Err(format!("the edge from {a} to {b} ends outside the {nodes} nodes"));
            }
            if a == b {
                return Err(format!("an edge joins node {a} to itself"));
            }
        }
        let arcs = Lists::grouped(nodes, || {
            let last_first = edges.iter().enumerate().rev();
            last_first
                .flat_map(|(edge, &(a, b))| [(a, (b as u32, edge as u32)), (b, (a as u32, edge as u32))])
        });
        Ok(Self { nodes, edges, arcs })
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    /// Each neighbour of a node, with the edge that leads to it.
    #[inline]
    pub fn arcs(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.arcs.of(node).iter().map(|&(to, edge)| (to as usize, edge as usize))
    }

    /// The neighbour at a position in a node's list.
    #[inline]
    pub fn neighbour(&self, node: usize, position: u32) -> Option<usize> {
        self.arcs.of(node).get(position as usize).map(|arc| arc.0 as usize)
    }

    /// The graph whose nodes are these edges, joined where they touch, unless it has more than `limit` edges.
    pub fn line_graph(&self, limit: usize) -> Option<Self> {
        let mut touching = Vec::new();
        for node in 0..self.nodes() {
            for (earlier, (_, edge)) in self.arcs(node).enumerate() {
                touching.extend(self.arcs(node).take(earlier).map(|arc| (arc.1, edge)));
                (touching.len() <= limit).then_some(())?;
            }
        }
        Self::new(self.edges.len(), touching).ok()
    }

    /// For each node, the lowest one that it reaches over the edges that `joins` accepts.
    pub fn components(&self, joins: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut lowest, mut pending) = (vec![usize::MAX; self.nodes()], Vec::new());
        for first in 0..self.nodes() {
            pending.push(first);
            while let Some(node) = pending.pop() {
                if lowest[node] == usize::MAX {
                    lowest[node] = first;
                    pending.extend(self.arcs(node).filter(|arc| joins(arc.1)).map(|arc| arc.0));
                }
            }
        }
        lowest
    }
}
