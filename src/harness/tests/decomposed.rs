//! `subcircuit`, and the global constraints that are decomposed even when they are required.

use std::sync::Arc;

use super::conditions::{amount, near, origin, several, successors, test_as_condition};
use super::*;
use crate::extend::{Builder, Global, global};
use crate::model::Rule;

/// A bundled rule with its own propagator alone, as when it is too large to decompose.
#[derive(Debug)]
struct Whole(Arc<dyn Global>);

impl Global for Whole {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn check(&self, values: &[i64]) -> bool {
        self.0.check(values)
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        self.0.post(terms, builder);
    }
}

fn whole(constraint: Constraint) -> Constraint {
    let Rule::Global(terms, rule) = constraint.rule else { panic!("not a global constraint") };
    global(terms.iter(), Whole(rule))
}

fn test_every_form(claim: Consistency, draw: impl Fn(&mut Case) -> Constraint) -> Result<(), Fault> {
    test(600, claim, &draw)?;
    test(600, Consistency::None, |case| whole(draw(case)))?;
    test_as_condition(Consistency::None, draw)
}

#[test]
fn subcircuits() -> Result<(), Fault> {
    test(1500, Consistency::Forward, |case| subcircuit(successors(case)))
}

/// Counts the cycles through `first`, and no earlier node, that go on from `node` and leave out no mandatory one.
pub(super) fn cycles_from(first: usize, node: usize, visited: u32, edges: &[Vec<usize>]) -> u128 {
    let is_complete =
        (0..edges.len()).all(|other| visited >> other & 1 == 1 || edges[other].contains(&other));
    let fresh = edges[node].iter().filter(|&&next| next > first && visited >> next & 1 == 0);
    u128::from(is_complete && node != first && edges[node].contains(&first))
        + fresh.map(|&next| cycles_from(first, next, visited | 1 << next, edges)).sum::<u128>()
}

#[test]
fn subcircuits_of_sparse_graphs() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let count = random.usize(6..=11);
        let mut has_edge = |from, to| if from == to { random.u8(..8) > 0 } else { random.usize(..count) < 3 };
        let edges: Vec<Vec<_>> =
            (0..count).map(|from| (0..count).filter(|&to| has_edge(from, to)).collect()).collect();
        let mut model = Model::new();
        let (flag, successors) =
            (model.bool_var("flag"), edges.iter().map(|targets| model.int_var("next", &targets[..])));
        let rule = subcircuit(successors);
        model.require(if random.bool() { rule } else { flag.iff(rule) });
        // Unlike a plain restriction, this leaves the flag open while the rule is compiled.
        model.require(sum([flag, flag]).eq(2));
        let tours: u128 = (0..count).map(|first| cycles_from(first, first, 1 << first, &edges)).sum();
        let no_tour = (0..count).all(|node| edges[node].contains(&node));
        assert_eq!(model.solver()?.count().value, tours + u128::from(no_tour), "{edges:?}");
    }
    Ok(())
}

#[test]
fn subcircuit_prunes_without_search() {
    let all: &[i64] = &[0, 1, 2, 3, 4];
    assert_eq!(filtered(&[&[1], &[0], all, all, all], |x| subcircuit(x)), "1 0 2 3 4");
    // Node 4 must be visited, so the path from 0 to 1 may not close.
    assert_eq!(filtered(&[&[1], all, all, all, &[0, 2, 3]], |x| subcircuit(x)), "1 234 0234 0234 023");
    // Nothing leads back from the second triangle.
    let one_way: [&[i64]; 6] = [&[1, 2, 3], &[0, 1, 2], &[0, 1, 2], &[3, 4, 5], &[3, 4, 5], &[3, 4, 5]];
    assert_eq!(filtered(&one_way, |x| subcircuit(x)), "12 012 012 3 4 5");
}

#[test]
fn rectangles() -> Result<(), Fault> {
    test_every_form(Consistency::None, |case| {
        let origin = origin(case);
        let side =
            |case: &mut Case| if case.size(0..=2) == 0 { amount(case) } else { case.number(1..=2).into() };
        let count = case.size(0..=3);
        diffn((0..count).map(|_| (near(case, origin, -1..=1), case.plain_var(0..=2), side(case), side(case))))
    })
}

#[test]
fn rectangles_that_exceed_their_box_fail_without_search() {
    let mut model = Model::new();
    let (x, y) = (model.int_vars("x", 7, 0..=3), model.int_vars("y", 7, 0..=3));
    model.require(diffn(x.iter().zip(&y).map(|(x, y)| (x, y, 2, 2))));
    assert_eq!(propagated(&model), None);
    let rule = |x: &[IntVar]| diffn([(x[0], 0, 3, 1), (x[1], 0, 3, 1)]);
    assert_eq!(filtered(&[&[0, 1, 2], &[1, 2, 3, 4]], rule), "01 34");
    assert_eq!(filtered(&[&[0, 1, 2], &[1, 2, 3, 4]], |x| whole(rule(x))), "01 34");
}

#[test]
fn bins() -> Result<(), Fault> {
    test_every_form(Consistency::None, |case| {
        let unit = [1, 1, 1, MAX_VALUE / 12][case.size(0..=3)];
        let items: Vec<_> =
            (0..case.size(0..=4)).map(|_| (case.var(-1..=2), unit * case.number(0..=3))).collect();
        let limit = |case: &mut Case| match (unit, case.size(0..=1)) {
            (1, 0) => case.var(-1..=4).into(),
            _ => Expr::from(unit * case.number(0..=5)),
        };
        let limits: Vec<_> = (0..case.size(0..=3)).map(|_| limit(case)).collect();
        if case.size(0..=1) == 0 { bin_packing(items, limits) } else { bin_packing_load(items, limits) }
    })
}

#[test]
fn bins_prune_without_search() {
    let any_bin: &[i64] = &[0, 1, 2];
    assert_eq!(filtered(&[any_bin; 4], |x| bin_packing(x.iter().zip([3, 3, 2, 2]), [3, 3, 3])), "none");
    let rule = |x: &[IntVar]| bin_packing(x.iter().zip([3, 2, 1]), [4, 4, 1]);
    assert_eq!(filtered(&[&[0], any_bin, any_bin], rule), "0 1 012");
    assert_eq!(filtered(&[&[0], any_bin, any_bin], |x| whole(rule(x))), "0 1 012");
    // The capacities must add up to the weights.
    assert_eq!(
        filtered(&[&[0, 1], &[0, 1], &[0, 1, 2]], |x| bin_packing(x[..2].iter().zip([2, 2]), [x[2], x[2]])),
        "01 01 2"
    );
}

#[test]
fn bad_weights_are_refused() {
    let message = |weights: [i64; 2]| {
        let mut model = Model::new();
        model.require(bin_packing([0, 0].into_iter().zip(weights), [5]));
        model.validate().unwrap_err().to_string()
    };
    assert!(message([1, -2]).contains("index 1 has the negative weight -2"));
    assert!(message([i64::MAX, 1]).contains("weights add up to more"));
}

#[test]
fn numbers_of_values() -> Result<(), Fault> {
    test_every_form(Consistency::Forward, |case| {
        let origin = origin(case);
        nvalue(several(case, origin, 4), case.var(-1..=4))
    })?;
    // Wide terms are compared pair by pair.
    test(60, Consistency::Forward, |case| {
        let wide = case.model.int_var("wide", -100..=200);
        nvalue(case.vars(2, 0..=1).into_iter().chain([wide]), case.var(1..=3))
    })
}

#[test]
fn numbers_of_values_prune_without_search() {
    let any_value: &[i64] = &[0, 1, 2, 3];
    for rule in [|x: &[IntVar]| nvalue(&x[1..], x[0]), |x: &[IntVar]| whole(nvalue(&x[1..], x[0]))] {
        assert_eq!(filtered(&[&[1, 2], &[0], &[3], any_value, any_value], rule), "2 0 3 03 03");
        assert_eq!(filtered(&[&[3, 4], &[0], &[0], any_value, any_value], rule), "3 0 0 123 123");
    }
    assert_eq!(filtered(&[&[0, 1], &[0, 1], &[0, 1]], |x| nvalue(x, 3)), "none");
}

#[test]
fn precedences() -> Result<(), Fault> {
    test_every_form(Consistency::Domain, |case| {
        let origin = origin(case);
        value_precede(several(case, origin, 5), origin + case.number(-1..=2), origin + case.number(-1..=2))
    })?;
    test_every_form(Consistency::Forward, |case| {
        let origin = origin(case);
        let mut values: Vec<_> = (0..case.size(0..=4)).map(|_| origin + case.number(-1..=2)).collect();
        values.extend((case.size(0..=5) == 0).then_some(i64::MIN));
        value_precede_chain(several(case, origin, 5), values)
    })
}

#[test]
fn chains_prune_without_search() {
    let any_value: &[i64] = &[0, 1, 2, 3];
    assert_eq!(filtered(&[any_value; 3], |x| value_precede_chain(x, 0..4)), "0 01 012");
    assert_eq!(filtered(&[any_value; 3], |x| whole(value_precede_chain(x, 0..4))), "0 01 012");
    assert_eq!(filtered(&[any_value, any_value, &[2]], |x| value_precede_chain(x, 0..4)), "0 1 2");
}

#[test]
fn large_constraints_stay_small() {
    let rules: [fn(&[IntVar]) -> Constraint; 4] = [
        |x| diffn(x.chunks(2).map(|corner| (corner[0], corner[1], 2, 2))),
        |x| bin_packing(x.iter().zip([1; 1000]), [1; 1000]),
        |x| nvalue(x, 1000),
        |x| value_precede_chain(x, 0..1000),
    ];
    for rule in rules {
        let model = model_of(vec![0..1000; 1000], rule);
        assert!(post(&model, 0..1, false, false).unwrap().space.store.variable_count() < 3000);
        assert!(propagated(&model).is_some());
    }
}
