//! All variables take different values.

mod matching;
mod value;
mod word_matching;

use crate::domain::IntVar;
use crate::propagation::{Builder, Store};

/// Removes each fixed variable's value from the others.
pub(crate) fn post_value(builder: &mut Builder, variables: &[IntVar]) {
    let propagator = value::ByValue::new(builder, variables);
    builder.add(propagator);
}

/// Removes every value that no solution of the constraint uses.
pub(crate) fn post_domain(builder: &mut Builder, variables: &[IntVar]) {
    post_value(builder, variables);
    match word_base(builder.store(), variables) {
        Some(base) => builder.add(word_matching::WordMatching::new(variables, base)),
        None => builder.add(matching::Matching::new(variables)),
    }
}

/// The smallest value of any of `variables`, if all their values lie within a word of it.
pub(crate) fn word_base(store: &Store, variables: &[IntVar]) -> Option<i64> {
    let min = variables.iter().map(|&variable| store.min(variable)).min()?;
    variables.iter().all(|&variable| store.max(variable) - min < 64).then_some(min)
}
