//! The plan: how a question is answered, as a small tree of data. Every choice of an engine is made in this module,
//! from the shape of the model and from the options, and `execute` runs the result.
//!
//! This is the plan for counting the colourings of a map with an island:
//!
//! ```text
//! the product of 1 part and 1 unconstrained variable
//!   the first to finish of
//!     a list of at most 64 solutions, by packed in turns with learning in turns with general
//!     a decision diagram
//!     packed: the domains are small and most constraints pairwise
//! ```

mod describe;
mod facts;
mod leaf;
mod members;
mod tree;

use std::sync::Arc;

pub(super) use facts::{Facts, check_options};
pub(crate) use leaf::{Leaf, Method};
pub(crate) use members::{Member, TURN, Trend};
pub(super) use tree::lockstep;

use super::compiled::Compiled;
use crate::compile::Components;
use crate::model::Model;

pub(crate) enum Plan {
    /// Searches that take turns, or just one, and meet every solution that is asked for.
    Search(Arc<Leaf>),
    /// The same for a count or an ordered listing, by searches that can do neither. They find all the solutions in any
    /// order, and give up if there are more than `most`.
    Few { leaf: Arc<Leaf>, most: usize },
    /// Partial solutions that have the same completions are counted as one.
    Diagram,
    /// Random assignments are drawn until enough of them are solutions.
    Rejection,
    /// One search for each value that no solution so far has had.
    Probing(Arc<Leaf>),
    /// Plans that take turns until one finishes. The last never gives up.
    Race(Vec<Rival>),
    /// The same question, of a model that has the same answer and is easier. Its first variables are this model's.
    Rewritten { compiled: Arc<Compiled>, reason: &'static str },
    /// Parts that no constraint joins are counted apart. Each gets a plan when its turn comes.
    Product(Components),
    /// By Burnside's lemma, the classes of solutions are as many as the solutions that a symmetry fixes, on average.
    /// There is a model of those for each symmetry, of which the identity is the first.
    Burnside(Vec<Model>),
}

/// One plan in a race.
pub(crate) struct Rival {
    pub plan: Plan,
    /// Its steps in each of the two opening rounds. The last plan begins at the end of those.
    pub head_starts: [u64; 2],
    /// Its steps, as a share of those that the favourite is predicted to need.
    pub share: f64,
    /// The most times as long as the favourite's that its turns are.
    pub weight: u64,
    /// It gets no turn of fewer steps, as that would not repay building it.
    pub shortest_turn: u64,
}

impl Rival {
    /// A plan that will probably lose, and may cost the winner a few per cent.
    fn outsider(plan: Plan) -> Self {
        Self { plan, head_starts: [0; 2], share: 1.0 / 32.0, weight: 1, shortest_turn: 2 * TURN }
    }
}
