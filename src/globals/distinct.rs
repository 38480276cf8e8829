//! Terms that differ.

use std::collections::{BTreeMap, HashSet};

use crate::domain::{IntVar, Integer, MAX_VALUE, saturate};
use crate::machines;
use crate::model::{Constraint, Decomposer, Expr, Global, Rule, States, all, global, pair_count, pairs};
use crate::propagation::{Builder, Store};
use crate::propagators::all_different::{post, post_except};

const FEW_TERMS: usize = 16;

/// No two of `terms` are equal.
pub fn all_different(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Rule::AllDifferent(terms.into_iter().map(Into::into).collect()).into()
}

/// The rule of [`all_different`], for the compiler. In a model it has a form of its own, which the engines know.
#[derive(Debug)]
pub(crate) struct Distinct;

impl Global for Distinct {
    fn name(&self) -> &str {
        "all_different"
    }

    fn check(&self, values: &[i64]) -> bool {
        let mut seen = HashSet::new();
        values.iter().all(|value| seen.insert(value))
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        distinct_states(terms, None, states)
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        post(builder, terms);
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        into.has_room_for(pair_count(terms.len())).then(|| all(pairs(terms).map(|(x, y)| x.ne(y))))
    }

    fn witness(&self, terms: &[IntVar], store: &Store) -> Option<Vec<Option<i64>>> {
        let lowest = terms.iter().map(|&term| store.min(term)).min()?.min(MAX_VALUE - terms.len() as i64);
        (terms.len() > 2).then(|| (lowest..).take(terms.len()).map(Some).collect())
    }
}

/// No two of `terms` are equal, unless they equal `value`.
///
/// By default it acts when a term is fixed. At a greater [strength](Constraint::strength) it is domain consistent.
///
/// ```
/// let mut model = ferz::Model::new();
/// let seats = model.int_vars("seat", 2, 0..=2);
/// model.require(ferz::all_different_except(&seats, 0));
/// assert_eq!(model.solver()?.count().value, 7);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn all_different_except(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    value: impl Integer,
) -> Constraint {
    global(terms, DifferentExcept(saturate(value.widen())))
}

#[derive(Debug)]
struct DifferentExcept(i64);

impl Global for DifferentExcept {
    fn name(&self) -> &str {
        "all_different_except"
    }

    fn check(&self, values: &[i64]) -> bool {
        let mut seen = HashSet::new();
        values.iter().all(|&value| value == self.0 || seen.insert(value))
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        distinct_states(terms, Some(self.0), states)
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        post_except(builder, terms, self.0);
    }

    fn parameters(&self) -> Vec<i64> {
        vec![self.0]
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        if !into.has_room_for(2 * pair_count(terms.len())) {
            return None;
        }
        let exempt: Vec<_> = terms.iter().map(|&term| (term, into.is(term, self.0))).collect();
        // Either exemption would do, but with both a repeat is seen to be harmless from each side.
        Some(all(pairs(&exempt).map(|((x, x_exempt), (y, y_exempt))| x.ne(y).or(x_exempt).or(y_exempt))))
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        let is_value = (-MAX_VALUE..=MAX_VALUE).contains(&self.0);
        (terms.len() > 2 && is_value).then(|| vec![Some(self.0); terms.len()])
    }
}

/// A bit for each value, or a rule for each two terms if those are few and their values many.
fn distinct_states(terms: &[Expr], exempt: Option<i64>, states: &mut States) -> bool {
    let mut takers = BTreeMap::<i64, Vec<usize>>::new();
    for (position, values) in states.values().iter().enumerate() {
        values
            .values()
            .filter(|&value| Some(value) != exempt)
            .for_each(|value| takers.entry(value).or_default().push(position));
    }
    if takers.len() <= u128::BITS as usize || terms.len() > FEW_TERMS {
        // Where each value is open to few terms, it needs its bit only while those are read.
        if takers.values().all(|takers| 4 * takers.len() <= terms.len()) {
            takers.into_values().for_each(|takers| states.near(takers));
        }
        states.in_any_order(move |reads| machines::Distinct::new(reads, exempt));
        return true;
    }
    for (one, other) in pairs(&Vec::from_iter(terms)) {
        let differ = one.ne(other);
        states.require(exempt.map_or(differ.clone(), |exempt| differ.or(one.eq(exempt))));
    }
    true
}
