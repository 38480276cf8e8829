//! How often values occur.

use crate::domain::{Domain, IntVar, Integer, saturate};
use crate::model::{Constraint, Decomposer, Expr, Global, States, all, global, sum};
use crate::propagation::Builder;
use crate::propagators::cardinality;
use crate::propagators::count::Count;

/// Exactly `times` of `terms` equal `value`. Either may be a variable, even one of the terms.
///
/// ```
/// // A magic sequence: each entry tells how often its position occurs.
/// let mut model = ferz::Model::new();
/// let entries = model.int_vars("entry", 5, 0..5);
/// for (position, &entry) in entries.iter().enumerate() {
///     model.require(ferz::count(&entries, position, entry));
/// }
/// assert_eq!(model.solver()?.solutions().next().unwrap().values(&entries), [2, 1, 2, 0, 0]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn count(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    value: impl Into<Expr>,
    times: impl Into<Expr>,
) -> Constraint {
    global([value.into(), times.into()].into_iter().chain(terms.into_iter().map(Into::into)), Occurrences)
}

/// Over the value, the number of times, and then the terms.
#[derive(Debug)]
struct Occurrences;

impl Global for Occurrences {
    fn name(&self) -> &str {
        "count"
    }

    fn check(&self, values: &[i64]) -> bool {
        occurrences(&values[2..], values[0]) == values[1]
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        states.require(sum(terms[2..].iter().map(|term| term.eq(&terms[0]))).eq(&terms[1]));
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        Count::post(builder, &terms[2..], terms[0], terms[1]);
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let actual = into.variable(Domain::from(0..=terms.len() - 2));
        into.require(count(&terms[2..], terms[0], actual));
        Some(actual.eq(terms[1]))
    }
}

/// For each `(value, times)` in `counts`, exactly `times` of `terms` equal `value`. Other values are free.
///
/// By default it reasons about each value and about the sum of the counts. At a greater
/// [strength](Constraint::strength) it removes every value of a term that the bounds of the counts rule out.
///
/// ```
/// let mut model = ferz::Model::new();
/// let shifts = model.int_vars("shift", 4, 0..3);
/// model.require(ferz::global_cardinality(&shifts, [(1, 2), (2, 1)]));
/// assert_eq!(model.solver()?.count().value, 12);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn global_cardinality(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    counts: impl IntoIterator<Item = (impl Integer, impl Into<Expr>)>,
) -> Constraint {
    let (values, counts): (_, Vec<Expr>) =
        counts.into_iter().map(|(value, times)| (saturate(value.widen()), times.into())).unzip();
    global(counts.into_iter().chain(terms.into_iter().map(Into::into)), Cardinality { values })
}

/// Over the count of each of `values`, and then the terms.
#[derive(Debug)]
struct Cardinality {
    values: Vec<i64>,
}

impl Global for Cardinality {
    fn name(&self) -> &str {
        "global_cardinality"
    }

    fn check(&self, values: &[i64]) -> bool {
        let (counts, terms) = values.split_at(self.values.len());
        self.values.iter().zip(counts).all(|(&value, &times)| occurrences(terms, value) == times)
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let (counts, terms) = terms.split_at(self.values.len());
        for (&value, times) in self.values.iter().zip(counts) {
            states.require(sum(terms.iter().map(|term| term.eq(value))).eq(times));
        }
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let (counts, terms) = terms.split_at(self.values.len());
        cardinality::post(builder, terms, &self.values, counts);
    }

    fn parameters(&self) -> Vec<i64> {
        self.values.clone()
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let (counts, terms) = terms.split_at(self.values.len());
        let actual: Vec<_> = counts.iter().map(|_| into.variable(Domain::from(0..=terms.len()))).collect();
        into.require(global_cardinality(terms, self.values.iter().copied().zip(&actual)));
        Some(all(actual.iter().zip(counts).map(|(actual, times)| actual.eq(times))))
    }
}

fn occurrences(values: &[i64], value: i64) -> i64 {
    values.iter().filter(|&&other| other == value).count() as i64
}
