//! Graph colouring: give each vertex a colour that none of its neighbours has.
//!
//! ```
//! use ferz::models::colour::{Colouring, Graph};
//!
//! let triangle = Graph::read("p edge 3 3\ne 1 2\ne 2 3\ne 3 1".as_bytes())?;
//! assert_eq!(Colouring::new(&triangle, 4).model.solver()?.count().finished()?, 24);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(super) mod command;
mod dimacs;
mod edge_list;
mod graph;
mod names;

use std::collections::BTreeSet;

use ferz::picture::Picture;
use ferz::{IntVar, Model, Strength, all_different, max};

pub use dimacs::MAX_EDGES;
pub use graph::{Graph, MAX_VERTICES};

/// Up to this many colours, each swap of two neighbouring ones is declared as a symmetry.
const MAX_SWAPPED: i64 = 16;

/// A colouring model. Colours count from 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Colouring {
    /// The rules, to solve or to add to.
    pub model: Model,
    /// The colour of each vertex.
    pub colours: Vec<IntVar>,
}

impl Colouring {
    /// Every colouring from a palette of `palette` colours. Swapping two colours makes another.
    pub fn new(graph: &Graph, palette: usize) -> Self {
        let Self { mut model, colours } = Self::proper(graph, palette);

        // Search alone would try every way to colour a clique that is too large.
        let clique = model.clique();
        if clique.len() > palette {
            let differ = all_different(&clique).strength(Strength::Domain);
            model.require(differ.named(format!("redundant: a clique needs {} colours", clique.len())));
        }

        let last = i64::try_from(palette).unwrap_or(i64::MAX);
        for low in 1..last.min(MAX_SWAPPED) {
            let swap = move |colour| colour + i64::from(colour == low) - i64::from(colour == low + 1);
            model.symmetry(&colours, move |vertex, colour| (vertex, swap(colour)));
        }
        if last > MAX_SWAPPED {
            // With any one swap, a rotation generates the rest.
            model.symmetry(&colours, move |vertex, colour| (vertex, colour % last + 1));
        }
        Self { model, colours }
    }

    /// Every colouring from as many colours as there are vertices, with the highest colour as the objective.
    pub fn fewest(graph: &Graph) -> Self {
        let Self { mut model, colours } = Self::proper(graph, graph.vertices());
        if colours.is_empty() {
            model.minimise(0);
        } else {
            model.minimise(max(&colours));
        }
        Self { model, colours }
    }

    /// The `graph` that it was made from, with each vertex in its colour.
    pub fn picture(&self, graph: &Graph) -> Picture {
        let nodes = self.colours.iter().enumerate().map(|(vertex, colour)| (graph.label(vertex), colour));
        let (mut picture, colours) =
            (Picture::graph(nodes, graph.edges().iter().copied()), self.colours.clone());
        picture.caption(move |solution| match BTreeSet::from_iter(solution.values(&colours)).len() {
            1 => "It takes one colour.".into(),
            used => format!("It takes {used} colours."),
        });
        picture
    }

    /// The one rule of the puzzle: neighbours differ. An edge needs no name, as it prints as its two vertices.
    fn proper(graph: &Graph, palette: usize) -> Self {
        let mut model = Model::new();
        let name = |vertex: usize| {
            graph.names().map_or_else(|| format!("vertex {}", vertex + 1), |names| names[vertex].clone())
        };
        let colours =
            Vec::from_iter((0..graph.vertices()).map(|vertex| model.int_var(name(vertex), 1..=palette)));
        for &(a, b) in graph.edges().iter() {
            model.require(colours[a].ne(colours[b]));
        }
        Self { model, colours }
    }
}
