//! Seeded random models over every kind of constraint, on every engine, against brute force by `check`.
//!
//! `FERZ_SEEDS=1000000 cargo test --release --test differential` is the long run.

mod common;
mod draw;

use draw::Draw;
use fastrand::Rng;
use ferz::*;

/// Lists, probes and optimises by learning alone.
fn learning_agrees(model: &Model, expected: &[Solution], draw: &mut Draw, seed: u64) {
    let options = Options::new().engine(Engine::Learning).seed(seed).threads(1);
    let solver = model.solver_with(options.clone()).unwrap();
    let mut found: Vec<_> = solver.any_solutions().collect();
    found.sort_by_key(|solution| solution.values(&draw.distant));
    assert_eq!(found, expected, "seed {seed}");
    let studied = study::compare(&solver, study::Goal::count(), &[study::Strategy::clause_learning()])
        .unwrap()
        .remove(0);
    assert_eq!(
        (studied.stats.solutions, studied.stopped),
        ((expected.len() as u128).into(), None),
        "seed {seed}"
    );

    let forced = expected.first().map(|first| {
        let values = draw.distant.iter().map(|&variable| (variable, first.value(variable)));
        values
            .filter(|&(variable, value)| expected.iter().all(|other| other.value(variable) == value))
            .collect()
    });
    assert_eq!(solver.forced().finished(), Ok(forced), "seed {seed}");

    let objective = weighted_sum(draw.variables.iter().map(|&variable| (draw.random.i64(-3..=3), variable)));
    let mut model = model.clone();
    model.maximise(objective.clone());
    let best = model.solver_with(options).unwrap().best().finished().unwrap();
    let optimum = expected.iter().map(|solution| solution.value(&objective)).max();
    assert!(best.iter().all(|best| expected.contains(best)), "seed {seed}");
    assert_eq!(best.map(|best| best.value(&objective)), optimum, "seed {seed}");
}

#[test]
fn every_engine_agrees_with_brute_force_on_every_constraint() {
    let mut satisfiable = 0;
    for seed in common::seeds(5000) {
        let (mut model, mut random) = (Model::new(), Rng::with_seed(seed));
        let far = [0, 0, 0, -7, 100_000, -(1 << 31), 1 << 45, -(1 << 60), MAX_VALUE - 100][random.usize(..9)];
        let (distant, variables): (Vec<_>, Vec<_>) = (0..random.usize(2..=4))
            .map(|_| {
                let stray = [1, 1, 1, 1, -1, -2, -3, 90, -70_000, -(1 << 33)][random.usize(..10)];
                let base = if random.u8(..4) == 0 { 0 } else { far };
                let values = (0..=random.i64(1..=3)).chain([stray]).map(|value| base + value);
                let variable = model.int_var("x", values.collect::<Domain>());
                (variable, variable - base)
            })
            .unzip();
        let everything =
            model.solver_with(Options::new().propagation(Propagation::None)).unwrap().solutions();
        let mut draw = Draw { random: random.fork(), variables, distant };
        let constraints: Vec<_> = (0..random.usize(1..=3)).map(|_| draw.constraint(2)).collect();
        constraints.iter().for_each(|constraint| model.require(constraint.clone()));
        if model.solver().is_err_and(|error| error.kind() == ErrorKind::Overflow) {
            continue;
        }
        let expected: Vec<_> = everything
            .filter(|candidate| constraints.iter().all(|constraint| constraint.check(candidate)))
            .collect();
        satisfiable += usize::from(!expected.is_empty());

        let textbook = [Propagation::None, Propagation::Forward, Propagation::Arc][random.usize(..3)];
        let textbook =
            Options::new().propagation(textbook).backjump(textbook != Propagation::Arc && random.bool());
        let general = Options::new()
            .engine(Engine::General)
            .propagation([Propagation::Auto, Propagation::Domain][random.usize(..2)]);
        for options in [
            general,
            Options::new().engine(Engine::Packed).simd([Simd::Auto, Simd::Portable][random.usize(..2)]),
            textbook,
        ] {
            let solver = model.solver_with(options.clone().threads(1)).unwrap();
            assert_eq!(solver.solutions().collect::<Vec<_>>(), expected, "seed {seed}, {options:?}");
            assert_eq!(solver.count().value, expected.len() as u128, "seed {seed}, {options:?}");
        }
        learning_agrees(&model, &expected, &mut draw, seed);
        let local = model
            .solver_with(Options::new().engine(Engine::Local).seed(seed).node_limit(20))
            .unwrap()
            .first();
        assert!(
            local.value.map_or(local.stopped.is_some(), |found| expected.contains(&found)),
            "seed {seed}"
        );
    }
    assert!(satisfiable * 5 > common::seeds(5000).count(), "too few of the models test anything");
}
