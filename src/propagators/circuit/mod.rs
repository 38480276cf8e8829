//! Each node's successor leads through all the nodes and back.

mod connected;
pub(super) mod cycles;
mod paths;

use super::all_different;
use crate::domain::IntVar;
use crate::propagation::{Builder, Form};

/// Adds all-different at the strength that the builder asks for, and the propagators against subtours.
pub(crate) fn post(builder: &mut Builder, successors: &[IntVar]) {
    let last = successors.len() as i64 - 1;
    builder.restrict(|store| successors.iter().try_for_each(|&next| store.set_bounds(next, 0, last)));
    if last < 1 {
        return;
    }
    builder
        .restrict(|store| successors.iter().zip(0..).try_for_each(|(&next, node)| store.remove(next, node)));
    all_different::post(builder, successors);
    builder.state(0, || Form::Tour(successors.to_vec()));
    let paths = paths::Paths::new(builder, successors);
    builder.add(paths);
    // Its reasons would name most of the graph.
    if !builder.is_learning() {
        builder.add(connected::Connected::new(successors));
    }
}
