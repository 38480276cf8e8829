//! All variables take different values.

mod bounds;
mod matching;
mod value;
mod word_matching;

use super::sparing::Sparing;
use crate::domain::IntVar;
use crate::propagation::{Builder, Form, Store, Strength};

/// Under learning, a domain far wider than the list gets literals only for the values that it loses.
const MAX_SPARE_VALUES: u64 = 512;

/// Adds the propagators for the strength that the builder asks for. The default is value strength and, where
/// domains are wider than the list is long, bounds for as long as they pay.
pub(crate) fn post(builder: &mut Builder, variables: &[IntVar]) {
    post_at(builder, variables, builder.strength().unwrap_or(Strength::Value));
    if builder.strength().is_none() && is_roomy(builder.store(), variables) && variables.len() > 2 {
        builder.add(Sparing::new(bounds::ByBounds::new(variables)));
    }
}

pub(crate) fn post_at(builder: &mut Builder, variables: &[IntVar], strength: Strength) {
    post_by_value(builder, variables, None);
    match strength {
        Strength::Value => {}
        // Clauses soon learn what a matching finds, and its reasons are long.
        Strength::Domain if builder.is_learning() && !is_roomy(builder.store(), variables) => {}
        _ if builder.is_learning() => builder.add(Sparing::new(bounds::ByBounds::new(variables))),
        Strength::Bounds => builder.add(bounds::ByBounds::new(variables)),
        Strength::Domain => match word_base(builder.store(), variables) {
            Some(base) => builder.add(word_matching::WordMatching::new(variables, base)),
            None => builder.add(matching::Matching::new(variables, None)),
        },
    }
}

/// The same where any number of variables may take `exempt`. Anything above value strength is domain strength.
pub(crate) fn post_except(builder: &mut Builder, variables: &[IntVar], exempt: i64) {
    post_by_value(builder, variables, Some(exempt));
    if builder.strength() > Some(Strength::Value) && !builder.is_learning() {
        builder.add(matching::Matching::new(variables, Some(exempt)));
    }
}

fn is_roomy(store: &Store, variables: &[IntVar]) -> bool {
    variables.iter().any(|&variable| store.size(variable) > variables.len() as u64)
}

fn post_by_value(builder: &mut Builder, variables: &[IntVar], exempt: Option<i64>) {
    let size = builder.store().encoded_size(variables);
    let is_sparse =
        |&variable: &IntVar| builder.store().size(variable) > MAX_SPARE_VALUES + 4 * variables.len() as u64;
    if variables.iter().any(is_sparse) || !builder.state(size, || Form::Distinct(variables.to_vec(), exempt))
    {
        let by_value = value::ByValue::new(builder, variables, exempt);
        builder.add(by_value);
    }
}

/// The smallest value of any of `variables`, if all their values lie within a word of it.
pub(crate) fn word_base(store: &Store, variables: &[IntVar]) -> Option<i64> {
    let min = variables.iter().map(|&variable| store.min(variable)).min()?;
    variables.iter().all(|&variable| store.max(variable) - min < 64).then_some(min)
}
