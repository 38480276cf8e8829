//! The nodes that are not their own successors form one tour.
//!
//! A node is *skipped* if it is its own successor, and *mandatory* once it cannot be.

mod paths;
mod reachable;

use super::all_different;
use crate::domain::IntVar;
use crate::propagation::{Builder, Form};

/// With more nodes than this, reachability costs too much.
const MAX_REACHABLE_NODES: usize = 500;

/// Adds all-different at the strength that the builder asks for, and the propagators against a second tour.
pub(crate) fn post(builder: &mut Builder, successors: &[IntVar]) {
    let last = successors.len() as i64 - 1;
    builder.restrict(|store| successors.iter().try_for_each(|&next| store.set_bounds(next, 0, last)));
    all_different::post(builder, successors);
    builder.state(0, || Form::Tour(successors.to_vec()));
    // Two tours take four nodes.
    if successors.len() >= 4 {
        builder.add(paths::Paths::new(successors));
        // Its reasons would name most of the graph.
        if successors.len() <= MAX_REACHABLE_NODES && !builder.is_learning() {
            builder.add(reachable::Reachable::new(successors));
        }
    }
}
