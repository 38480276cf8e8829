//! The order in which values first occur, which breaks the symmetry of interchangeable values.

use crate::domain::{IntVar, Integer, saturate};
use crate::model::{Constraint, Decomposer, Expr, Global, States, all, global};
use crate::propagation::Builder;
use crate::propagators::value_precede::Precede;

/// Wherever one of `terms` is `after`, an earlier one is `before`. So a value that must precede itself cannot occur.
///
/// ```
/// let mut model = ferz::Model::new();
/// let teams = model.int_vars("team", 3, 0..2);
/// model.require(ferz::value_precede(&teams, 1, 0));
/// assert_eq!(model.solver()?.count().value, 4);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn value_precede(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    before: impl Integer,
    after: impl Integer,
) -> Constraint {
    value_precede_chain(terms, [saturate(before.widen()), saturate(after.widen())])
}

/// Each of `values` precedes the next in `terms`, as in [`value_precede`]. Other values are free.
///
/// ```
/// // The partitions of four people into groups.
/// let mut model = ferz::Model::new();
/// let groups = model.int_vars("group", 4, 0..4);
/// model.require(ferz::value_precede_chain(&groups, 0..4));
/// assert_eq!(model.solver()?.count().value, 15);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn value_precede_chain(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    values: impl IntoIterator<Item = impl Integer>,
) -> Constraint {
    global(terms, Chain(values.into_iter().map(|value| saturate(value.widen())).collect()))
}

#[derive(Debug)]
struct Chain(Vec<i64>);

impl Global for Chain {
    fn name(&self) -> &str {
        if self.0.len() == 2 { "value_precede" } else { "value_precede_chain" }
    }

    fn check(&self, values: &[i64]) -> bool {
        self.0.windows(2).all(|link| {
            let first = values.iter().position(|&value| value == link[1]);
            first.is_none_or(|first| values[..first].contains(&link[0]))
        })
    }

    fn states(&self, _: &[Expr], states: &mut States) -> bool {
        let chain = self.0.clone();
        // The state is how many of the chain's values have appeared. A value that it repeats can never be the first to.
        states.in_order(0, move |&seen: &usize, _, value| {
            match chain.iter().rposition(|&own| own == value) {
                Some(place) if place > seen => None,
                Some(place) => Some(seen.max(place + 1)),
                None => Some(seen),
            }
        });
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        builder.add(Precede { terms: terms.into(), values: self.0[..].into() });
    }

    fn parameters(&self) -> Vec<i64> {
        self.0.clone()
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        if !into.has_room_for(2 * terms.len() as u128 * self.0.len().saturating_sub(1) as u128) {
            return None;
        }
        let mut parts = Vec::new();
        for link in self.0.windows(2) {
            let mut seen = into.truth(false);
            for &term in terms {
                let (is_before, is_after) = (into.is(term, link[0]), into.is(term, link[1]));
                if into.store().truth(is_after) != Some(false) {
                    parts.push(is_after.implies(seen));
                }
                seen = into.any_of([seen, is_before]);
            }
        }
        Some(all(parts))
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        self.decompose(terms, into).map(|ordered| into.require(ordered)).is_some()
    }
}
