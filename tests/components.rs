//! Counts of models that fall into independent components.

mod common;

use common::ferz_with_input;
use fastrand::Rng;
use ferz::models::colour::{Colouring, Graph};
use ferz::models::queens::Queens;
use ferz::*;

/// A rule on a few of `variables`, which may also be a conjunction of rules that have nothing in common.
fn rule(variables: &[IntVar], random: &mut Rng) -> Constraint {
    let [x, y, z] = [(); 3].map(|()| variables[random.usize(..variables.len())]);
    let shared = abs(x - y);
    match random.u8(..10) {
        0 | 1 => x.ne(y + random.i64(-1..=1)),
        2 => x.le(random.i64(0..3)),
        3 => all_different([x, y + 1, z - 1]),
        4 => (shared.clone() * shared).ge(min([x, z]) - max([y, y - 2])),
        5 => element([x, y + 1, x - 1], y).is_in([0, 1, 3]),
        6 => (x + x.lt(y)).ne(2).or(!y.eq(1)),
        7 => predicate([x, z], |values| values[0] + values[1] != 1),
        8 => Constraint::from(random.u8(..8) > 0),
        _ => rule(variables, random).and(rule(variables, random)).strength(Strength::Domain),
    }
}

#[test]
fn the_product_is_the_count_of_brute_force() {
    let mut satisfiable = 0;
    for seed in common::seeds(1500) {
        let (mut model, mut random) = (Model::new(), Rng::with_seed(seed));
        let variables: Vec<_> = (0..random.usize(1..=7))
            .map(|_| model.int_var("x", random.i64(-1..=1)..=random.i64(1..=2)))
            .collect();
        let everything =
            model.solver_with(Options::new().propagation(Propagation::None)).unwrap().solutions();
        let rules: Vec<_> = (0..random.usize(..=4)).map(|_| rule(&variables, &mut random)).collect();
        for rule in &rules {
            model.require(rule.clone());
        }
        // Hints, which may be false.
        let last = variables.len() - 1;
        model.symmetry(&variables, |position, value| (position, 1 - value));
        model.symmetry(&variables, move |position, value| (last - position, value));
        model.branch(variables.iter().rev().step_by(2).copied(), VariableOrder::Input, ValueOrder::Max);
        let is_projected = random.u8(..3) == 0;
        let projection: Vec<_> =
            variables.iter().copied().filter(|_| !is_projected || random.bool()).collect();
        model.project(projection.clone());
        let givens: Vec<_> = (0..random.usize(..3))
            .map(|_| (variables[random.usize(..=last)] + 1, random.i64(1..=3)))
            .collect();

        let expected: std::collections::HashSet<_> = everything
            .filter(|candidate| rules.iter().all(|rule| rule.check(candidate)))
            .filter(|candidate| givens.iter().all(|&(view, value)| candidate.value(view) == value))
            .map(|solution| solution.values(&projection))
            .collect();
        satisfiable += usize::from(!expected.is_empty());
        let (expected, given) = (expected.len() as u128, |options| {
            model.solver_with(options).unwrap().given(givens.clone()).unwrap()
        });
        for propagation in [Propagation::Auto, Propagation::Domain] {
            let outcome = given(Options::new().propagation(propagation).threads(random.usize(1..=2))).count();
            assert_eq!(
                (outcome.value, outcome.stats.solutions),
                (expected.into(), expected.into()),
                "seed {seed}"
            );
            assert_eq!(outcome.stopped, None, "seed {seed}");
        }
        let limit = random.u64(..12);
        let Outcome { value, stopped, stats, .. } = given(Options::new().node_limit(limit)).count();
        assert!(if stopped.is_some() { value <= expected } else { value == expected }, "seed {seed}");
        assert!(stats.nodes <= limit, "seed {seed}");
    }
    assert!(satisfiable * 4 > common::seeds(1500).count(), "too few of the models test anything");
}

#[test]
fn isolated_vertices_do_not_multiply_the_work() {
    let with_cycle = |isolated: usize, palette| {
        let edges = (0..5).map(|step| (isolated + step, isolated + (step + 1) % 5));
        Colouring::new(&Graph::new(isolated + 5, edges), palette).model.solver().unwrap().count()
    };
    assert_eq!(with_cycle(40, 2).finished().unwrap(), 0);
    assert_eq!(with_cycle(40, 3).finished().unwrap(), 30 * 3_u128.pow(40));
}

#[test]
fn a_component_keeps_its_symmetries() {
    let count = |model: &Model| model.solver_with(Options::new().threads(1)).unwrap().count();
    let Queens { mut model, .. } = Queens::new(9);
    let alone = count(&model);
    model.int_var("spare", 0..1_000_000);
    let beside = count(&model);
    assert_eq!(beside.value, 352_000_000);
    assert_eq!((beside.stats.engine, beside.stats.nodes), (alone.stats.engine, alone.stats.nodes));
}

#[test]
fn a_component_without_solutions_spares_the_count_of_the_others() {
    let Queens { mut model, .. } = Queens::new(24);
    let pigeons = model.int_vars("pigeon", 3, 1..=2);
    model.require(all_different(&pigeons));
    assert_eq!(model.solver_with(Options::new().node_limit(100)).unwrap().count().finished().unwrap(), 0);
}

#[test]
fn a_product_past_128_bits_is_exact() {
    let pairs = |count: usize| {
        let mut model = Model::new();
        for pair in model.int_vars("x", 2 * count, 0..=1).chunks(2) {
            model.require(pair[0].ne(pair[1]));
        }
        model
    };
    assert_eq!(pairs(127).solver().unwrap().count().finished().unwrap(), 1 << 127);
    let mut model = pairs(128);
    assert_eq!(model.solver().unwrap().count().finished().unwrap(), Count::from(u128::MAX) + 1);
    model.bool_vars("spare", 200);
    let pigeons = model.int_vars("pigeon", 3, 1..=2);
    model.require(all_different(&pigeons));
    assert_eq!(model.solver().unwrap().count().finished().unwrap(), 0);

    let run = ferz_with_input("colour - --colours 10 --count --stats", "p edge 200 1\ne 1 2\n");
    let count = format!("9{}", "0".repeat(199));
    assert!(run.out.trim() == count && run.err.contains(&format!("solutions: {count}\n")), "{}", run.err);
}

#[test]
fn a_count_past_the_limit_on_digits_is_a_lower_bound() {
    let mut model = Model::new();
    model.int_vars("x", Count::MAX_BITS as usize / 60 + 1, 0..1_i64 << 60);
    let outcome = model.solver().unwrap().count();
    assert!(outcome.stopped == Some(Stop::Overflow) && outcome.value > u128::MAX);
}

#[test]
fn a_cancelled_count_claims_nothing() {
    let (mut model, cancel) = (Model::new(), Cancel::new());
    model.bool_vars("flag", 10);
    cancel.cancel();
    let outcome = model.solver_with(Options::new().cancel(&cancel)).unwrap().count();
    assert_eq!((outcome.value, outcome.stopped), (0.into(), Some(Stop::Cancelled)));
}
