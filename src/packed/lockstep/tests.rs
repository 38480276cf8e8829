//! Proofs against brute force.

use super::*;
use crate::all_different;

/// Every assignment that gives the members of each unit different values.
fn brute_force(domains: &[Vec<i64>], units: &[Vec<usize>]) -> Vec<Vec<i64>> {
    domains.iter().fold(vec![Vec::new()], |partial, domain| {
        let mut longer = Vec::new();
        for (values, &value) in
            partial.iter().flat_map(|values| domain.iter().map(move |value| (values, value)))
        {
            let mut own = units.iter().filter(|unit| unit.contains(&values.len()));
            if own.all(|unit| unit.iter().all(|&other| values.get(other) != Some(&value))) {
                longer.push([&values[..], &[value]].concat());
            }
        }
        longer
    })
}

#[test]
fn exactly_the_puzzles_with_one_solution_are_proved_at_every_width() {
    let (mut random, mut proved, mut split) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..1500 {
        let (base, step, mut model) = (random.i64(-20..20), random.i64(1..=5), Model::new());
        let values = [0, 1, 2, 3].map(|rank| base + step * rank);
        let domains: Vec<Vec<i64>> = (0..9)
            .map(|_| (random.usize(2..=4), random.fork()))
            .map(|(size, mut random)| random.choose_multiple(values, size))
            .collect();
        let units: Vec<Vec<usize>> = (0..random.usize(5..10))
            .map(|_| (random.usize(2..=4), random.fork()))
            .map(|(size, mut random)| random.choose_multiple(0..9, size))
            .collect();
        let variables = Vec::from_iter(domains.iter().enumerate().map(|(index, values)| {
            model.int_var(format!("x{index}"), Domain::from_iter(values.iter().copied()))
        }));
        for unit in &units {
            model.require(all_different(unit.iter().map(|&index| variables[index])));
        }
        let mut given = || (variables[random.usize(..9)], base + step * random.i64(-1..=4));
        let puzzles = Vec::from_iter((0..40).map(|puzzle| Vec::from_iter((0..puzzle % 4).map(|_| given()))));
        let all = brute_force(&domains, &units);
        let expected = Vec::from_iter(puzzles.iter().map(|givens| {
            let mut fitting =
                all.iter().filter(|values| givens.iter().all(|given| values[given.0.index()] == given.1));
            fitting.next().filter(|_| fitting.next().is_none()).map(|only| &only[..])
        }));

        let (lockstep, puzzles) =
            (Lockstep::of(&model).unwrap(), Vec::from_iter(puzzles.iter().map(Vec::as_slice)));
        let levels = [Simd::Portable, Simd::Bits128, Simd::Avx2, Simd::Avx512];
        let splits = Vec::from_iter(levels.into_iter().filter_map(Simd::available).map(|simd| {
            let proofs = lockstep.prove(&[], &puzzles, simd, &mut Meter::default());
            assert_eq!(
                Vec::from_iter(proofs.iter().map(|proof| Some(&proof.as_ref()?.values[..]))),
                expected
            );
            Vec::from_iter(proofs.iter().flatten().map(|proof| proof.splits))
        }));
        for (givens, expected) in puzzles.iter().zip(&expected).take(4) {
            let shared =
                Vec::from_iter(givens.iter().map(|&(variable, value)| Decision::equal(variable, value)));
            let proof = lockstep.prove(&shared, &[&[]], Simd::Auto, &mut Meter::default()).remove(0);
            assert_eq!(proof.as_ref().map(|proof| &proof.values[..]), *expected);
        }
        assert!(splits.iter().all(|each| *each == splits[0]));
        proved += splits[0].len();
        split += splits[0].iter().filter(|&&splits| splits > 0).count();
    }
    assert!(proved > 200 && split > 20, "{proved} and {split}");
}

#[test]
fn any_other_rule_leaves_the_model_to_the_engines() {
    let fits = |span: i64, rule: fn(&[IntVar]) -> crate::Constraint| {
        let mut model = Model::new();
        let x = model.int_vars("x", 3, 0..span);
        model.require(rule(&x));
        Lockstep::of(&model).is_some()
    };
    assert!(fits(16, |x| all_different(x)));
    assert!(!fits(17, |x| all_different(x)));
    assert!(!fits(4, |x| all_different([x[0], x[1] + 1])));
    assert!(!fits(4, |x| all_different([x[0], x[1], x[0]])));
    assert!(!fits(4, |x| x[0].lt(x[1])));
}
