//! Undirected graphs.

/// An undirected graph. Its vertices count from 0 here, and from 1 in files and messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

impl Graph {
    /// A graph with these edges, which may repeat in either direction.
    ///
    /// # Panics
    ///
    /// If an edge has an end that is not below `vertices`.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        assert!(edges.iter().all(|edge| edge.1 < vertices), "an edge ends outside the {vertices} vertices");
        edges.sort_unstable();
        edges.dedup();
        Self { vertices, edges }
    }

    /// The same graph without the edges that join a vertex to itself, which no colouring allows.
    #[must_use]
    pub fn without_loops(mut self) -> Self {
        self.edges.retain(|edge| edge.0 != edge.1);
        self
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Each edge once, with its lower end first, in ascending order.
    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }
}
