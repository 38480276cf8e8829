//! Undirected graphs.

/// The most vertices that a file may have.
pub const MAX_VERTICES: usize = 1_000_000;

/// A file's graph, with the line and the vertex of its first loop.
pub(super) type Reading = (Graph, Option<(usize, usize)>);

/// An undirected graph. Its vertices count from 0 here, and from 1 in files and messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
    names: Option<Vec<String>>,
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
        Self { vertices, edges, names: None }
    }

    /// The same with a name for each vertex, and edges between positions in that list.
    ///
    /// # Panics
    ///
    /// If an edge has an end that has no name.
    pub fn named(names: Vec<String>, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let graph = Self::new(names.len(), edges);
        Self { names: Some(names), ..graph }
    }

    /// Each vertex's name, if they have names.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// A vertex's name, or else its number from 1.
    pub(super) fn label(&self, vertex: usize) -> String {
        self.names.as_ref().map_or_else(|| (vertex + 1).to_string(), |names| names[vertex].clone())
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
