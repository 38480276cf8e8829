//! How many different values occur.

use std::collections::{BTreeMap, HashSet};

use crate::domain::{BoolVar, Domain, IntVar};
use crate::model::{Constraint, Decomposer, Expr, Global, States, any, global, pair_count, sum};
use crate::propagation::Builder;
use crate::propagators::nvalue::DistinctValues;

/// Terms with this many values each, or as many as there are terms, are counted value by value.
const FEW_VALUES: u128 = 64;

/// `terms` take exactly `distinct` different values.
///
/// ```
/// let mut model = ferz::Model::new();
/// let stripes = model.int_vars("stripe", 3, 0..4);
/// model.require(ferz::nvalue(&stripes, 2));
/// assert_eq!(model.solver()?.count().value, 36);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn nvalue(terms: impl IntoIterator<Item = impl Into<Expr>>, distinct: impl Into<Expr>) -> Constraint {
    global([distinct.into()].into_iter().chain(terms.into_iter().map(Into::into)), NValue)
}

/// Over the number of values, and then the terms.
#[derive(Debug)]
struct NValue;

impl Global for NValue {
    fn name(&self) -> &str {
        "nvalue"
    }

    fn check(&self, values: &[i64]) -> bool {
        values[1..].iter().collect::<HashSet<_>>().len() as i64 == values[0]
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let values =
            Domain::from_ranges(states.values()[1..].iter().flat_map(|own| own.ranges().iter().copied()));
        if values.size() > FEW_VALUES as u64 {
            return false;
        }
        let is_used = |value| any(terms[1..].iter().map(|term| term.eq(value)));
        states.require(sum(values.values().map(is_used)).eq(&terms[0]));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        builder.add(DistinctValues::new(&terms[1..], terms[0]));
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let actual = into.variable(Domain::from(0..terms.len()));
        into.require(nvalue(&terms[1..], actual));
        Some(actual.eq(terms[0]))
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        let (distinct, terms) = (terms[0], &terms[1..]);
        into.require(distinct.is_in(terms.len().min(1)..=terms.len()));
        let choices: u128 = terms.iter().map(|&term| u128::from(into.store().size(term))).sum();
        let count = terms.len() as u128;
        if choices <= count * count.max(FEW_VALUES) && into.has_room_for(choices) {
            count_used_values(terms, distinct, into);
            return true;
        }
        if into.has_room_for(pair_count(terms.len())) {
            count_repeats(terms, distinct, into);
        }
        // Pairs cannot keep a term among the values that are already taken, as the propagator does.
        false
    }
}

fn count_used_values(terms: &[IntVar], distinct: IntVar, into: &mut dyn Decomposer) {
    let mut takers = BTreeMap::<i64, Vec<BoolVar>>::new();
    for &term in terms {
        for value in into.store().domain(term).values() {
            takers.entry(value).or_default().push(into.is(term, value));
        }
    }
    let (mut used, mut repeats) = (Vec::new(), Vec::new());
    for takers in takers.into_values() {
        let is_used = into.any_of(takers.iter().copied());
        used.push(is_used);
        if takers.len() > 1 {
            let surplus = into.variable(Domain::from(0..takers.len()));
            into.require(sum(takers).eq(is_used + surplus));
            repeats.push(surplus);
        }
    }
    into.require(sum(used).eq(distinct));
    // Redundant: it is what forbids repeats when many values are wanted.
    into.require((sum(repeats) + distinct).eq(terms.len()));
}

fn count_repeats(terms: &[IntVar], distinct: IntVar, into: &mut dyn Decomposer) {
    let repeats = (1..terms.len()).map(|later| any(terms[..later].iter().map(|term| term.eq(terms[later]))));
    into.require((sum(repeats) + distinct).eq(terms.len()));
}
