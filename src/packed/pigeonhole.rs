//! Refutes an all-different in which some terms share too few values. On its pairs alone that takes a factorial search.

use crate::compile::ConflictGraph;
use crate::model::{Constraint, Model, Views};
use crate::propagation::{Builder, Strength};
use crate::propagators::all_different;
use crate::run::Meter;

/// Whether matching shows that the all-different constraints cannot hold on the values that `graph` allows.
pub(super) fn refutes(model: &Model, graph: &ConflictGraph) -> bool {
    let allowed = |variable| graph.pairs.of(variable).filter(|&pair| graph.allowed[pair]);
    // Where each term has a value for every term, there is a matching.
    let is_crowded = |views: &Views| views.iter().any(|view| allowed(view.index()).count() < views.len());
    let crowded: Vec<_> =
        model.constraints.iter().filter_map(Constraint::as_distinct_views).filter(is_crowded).collect();
    if crowded.is_empty() {
        return false;
    }
    let mut builder = Builder::default();
    for variable in 0..model.variables.len() {
        builder.variable(&allowed(variable).map(|pair| graph.pairs.value(pair)).collect());
    }
    for views in &crowded {
        all_different::post_at(&mut builder, &Vec::from_iter(views.iter()), Strength::Domain);
    }
    // The size of a graph bounds this work, so it needs no limit.
    let mut meter = Meter::default();
    builder.finish().is_none_or(|mut space| space.propagate(&mut meter).is_err())
}
