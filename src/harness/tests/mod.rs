mod conditions;
mod counting;
mod decomposed;
mod expressions;
mod extensional;
mod graphs;
mod ordering;
mod scheduling;

use super::*;
use crate::{Strength, all_different, predicate};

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
