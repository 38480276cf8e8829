//! An undirected graph as lists of neighbours.

#[derive(Debug)]
pub(crate) struct Adjacency {
    edges: Vec<(usize, usize)>,
    /// Where each node's arcs begin, and then where the last one's end.
    starts: Vec<u32>,
    /// A neighbour, and the edge that leads to it.
    arcs: Vec<(u32, u32)>,
}

impl Adjacency {
    /// It is an error if an edge ends outside the nodes, or joins one to itself.
    pub fn new(nodes: usize, edges: Vec<(usize, usize)>) -> Result<Self, String> {
        let mut starts = vec![0; nodes + 1];
        for &(a, b) in &edges {
            if a.max(b) >= nodes {
                return Err(format!("the edge from {a} to {b} ends outside the {nodes} nodes"));
            }
            if a == b {
                return Err(format!("an edge joins node {a} to itself"));
            }
            starts[a] += 1;
            starts[b] += 1;
        }
        for node in 1..=nodes {
            starts[node] += starts[node - 1];
        }
        let mut arcs = vec![(0, 0); 2 * edges.len()];
        for (edge, &(a, b)) in edges.iter().enumerate().rev() {
            for (from, to) in [(a, b), (b, a)] {
                starts[from] -= 1;
                arcs[starts[from] as usize] = (to as u32, edge as u32);
            }
        }
        Ok(Self { edges, starts, arcs })
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    /// Each neighbour of a node, with the edge that leads to it.
    #[inline]
    pub fn arcs(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        let arcs = &self.arcs[self.starts[node] as usize..self.starts[node + 1] as usize];
        arcs.iter().map(|&(to, edge)| (to as usize, edge as usize))
    }

    /// The neighbour at a position in a node's list.
    #[inline]
    pub fn neighbour(&self, node: usize, position: u32) -> Option<usize> {
        let place = self.starts[node] + position;
        (place < self.starts[node + 1]).then(|| self.arcs[place as usize].0 as usize)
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
