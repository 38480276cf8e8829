mod conditions;
mod counting;
mod decomposed;
mod expressions;
mod extensional;
mod graphs;
mod ordering;
mod scheduling;

use super::*;
use crate::*;

/// A model of one rule, over a variable for each of `domains`.
fn model_of(
    domains: impl IntoIterator<Item = impl Into<Domain>>,
    rule: impl Fn(&[IntVar]) -> Constraint,
) -> Model {
    let mut model = Model::new();
    let terms: Vec<_> = domains.into_iter().map(|domain| model.int_var("x", domain)).collect();
    model.require(rule(&terms));
    model
}

/// The domains after propagation alone, unless it finds a conflict.
fn propagated(model: &Model) -> Option<Vec<Domain>> {
    let mut space = post(model, 0..model.constraints.len(), false, false)?.space;
    space.propagate(&mut Meter::default()).ok()?;
    Some((0..model.variables.len()).map(|index| space.store.domain(IntVar::at(index))).collect())
}

/// Their bounds.
fn propagated_bounds(model: &Model) -> Option<Vec<(i64, i64)>> {
    propagated(model)?.iter().map(Domain::bounds).collect()
}

/// The domains after propagation of `rule`, over variables with `domains`, joined by spaces.
fn filtered(domains: &[&[i64]], rule: impl Fn(&[IntVar]) -> Constraint) -> String {
    let Some(domains) = propagated(&model_of(domains.iter().copied(), rule)) else { return "none".into() };
    let digits = |domain: &Domain| domain.values().map(|value| value.to_string()).collect::<String>();
    domains.iter().map(digits).collect::<Vec<_>>().join(" ")
}

#[test]
fn comparisons() -> Result<(), Fault> {
    test(1500, Consistency::Domain, |case| {
        let (x, y) = (case.var(-3..=4), case.var(-3..=4));
        [x.eq(y), x.ne(y), x.lt(y), x.le(y), x.gt(y), x.ge(y)][case.size(0..=5)].clone()
    })
}

fn distinct(case: &mut Case) -> Constraint {
    let (count, values) = (case.size(0..=5), case.number(2..=5));
    all_different(case.vars(count, 0..=values))
}

#[test]
fn all_different_by_value() -> Result<(), Fault> {
    test(500, Consistency::Forward, |case| distinct(case).strength(Strength::Value))
}

#[test]
fn all_different_by_matching() -> Result<(), Fault> {
    test(1500, Consistency::Domain, |case| distinct(case).strength(Strength::Domain))
}

#[test]
fn closures() -> Result<(), Fault> {
    test(500, Consistency::Forward, |case| {
        let (count, modulus) = (case.size(0..=4), case.number(2..=4));
        predicate(case.vars(count, 0..=4), move |values| {
            values.iter().fold(1, |hash, value| hash * 7 + value) % modulus != 1
        })
    })
}

#[test]
fn a_false_claim_is_caught() {
    let fault = test(500, Consistency::Domain, |case| distinct(case).strength(Strength::Value)).unwrap_err();
    assert!(fault.to_string().contains("no support"), "{fault}");
}
