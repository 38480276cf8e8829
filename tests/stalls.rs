//! Easy questions on which a search can do far too much work. Each is held to a number of nodes, never to a time.

mod common;

use std::collections::HashSet;

use fastrand::Rng;
use ferz::*;

fn within(nodes: u64, model: &Model) -> Solver {
    model.solver_with(Options::new().node_limit(nodes)).unwrap()
}

#[test]
fn pigeons_that_share_too_few_holes_are_refuted_without_search() {
    for roomy in [2, 15] {
        let mut model = Model::new();
        let pigeons =
            [model.int_vars("cramped", 15, 1..=30), model.int_vars("roomy", roomy, 1..=30)].concat();
        model.require(all_different(&pigeons));
        for pigeon in &pigeons[..15] {
            model.require(pigeon.le(14));
        }
        assert_eq!(within(0, &model).count().finished().unwrap(), 0);
        assert_eq!(within(0, &model).solutions().next(), None);
    }
}

#[test]
fn the_strength_that_a_model_asks_for_holds_below_the_root() {
    // Fourteen pigeons fit fifteen holes, until a decision gives two of those to lodgers. The holes are the even numbers,
    // so bounds cannot tell.
    let count = |strength| {
        let mut model = Model::new();
        let upstairs = model.bool_var("upstairs");
        let lodgers = model.int_vars("lodger", 2, 1..=40);
        let pigeons = model.int_vars("pigeon", 14, Domain::from_iter((2..=30).step_by(2)));
        for (lodger, lower) in lodgers.iter().zip([2, 4]) {
            model.require(predicate([upstairs.into(), Expr::from(lodger)], move |values| {
                values[1] == lower + 4 * values[0]
            }));
        }
        model.require(all_different([lodgers, pigeons].concat()).strength(strength));
        within(100, &model).count()
    };
    let strong = count(Strength::Domain);
    assert!(strong.stats.nodes > 0, "the root must not settle it");
    assert_eq!(strong.finished().unwrap(), 0);
    assert_eq!(count(Strength::Bounds).finished(), Err(Stop::NodeLimit));
}

#[test]
fn a_large_all_different_with_an_exception_is_solved_by_repair() {
    for lowest in [0, 1] {
        let mut model = Model::new();
        let seats = model.int_vars("seat", 5000, lowest..=5000);
        model.require(all_different_except(&seats, 0));
        let outcome = model.solver().unwrap().first();
        assert_eq!(outcome.stats.engine, "local");
        let taken: Vec<_> =
            outcome.value.unwrap().values(&seats).into_iter().filter(|&seat| seat != 0).collect();
        assert_eq!(taken.iter().collect::<HashSet<_>>().len(), taken.len());
    }
}

#[test]
fn repair_lets_the_exception_repeat() {
    let mut model = Model::new();
    let seats = model.int_vars("seat", 100, -3..=6);
    model.require(all_different_except(&seats, -2));
    let solver = model.solver_with(Options::new().engine(Engine::Local).node_limit(1000)).unwrap();
    let solution = solver.given([(seats[0], -2), (seats[1], -2)]).unwrap().first().value.unwrap();
    assert!(solution.values(&seats).iter().filter(|&&seat| seat == -2).count() >= 91);
}

#[test]
fn an_objective_that_a_long_equation_defines_is_approached_from_its_good_end() {
    for (maximise, weight) in [(true, 1), (true, -3), (false, 2), (false, -1)] {
        let mut model = Model::new();
        let (terms, total) = (model.int_vars("x", 30_000, 0..=1), model.int_var("total", -99_999..=99_999));
        model.require((weight * sum(&terms)).eq(total));
        if maximise {
            model.maximise(total)
        } else {
            model.minimise(total)
        }
        let best = within(70_000, &model).best().finished().unwrap().unwrap();
        assert_eq!(best.value(total), if maximise == (weight > 0) { 30_000 * weight } else { 0 });
    }
}

#[test]
fn a_long_sum_keeps_its_meaning_in_parts() {
    // The heaviest weight gives a part that no variable could hold.
    for heaviest in [1, -5, MAX_VALUE] {
        let mut model = Model::new();
        let (terms, is_low) = (model.int_vars("x", 1100, 0..=1), model.bool_var("low"));
        let weight = |position| if position % 500 == 499 { heaviest } else { [1, 2, -1][position % 3] };
        let total = weighted_sum(terms.iter().enumerate().map(|(position, term)| (weight(position), term)));
        model.require(total.le(0).iff(is_low).and(total.ne(2)));
        let open = [0, 127, 128, 499, 999, 1024, 1099];
        let zeroes = (0..terms.len()).filter(|position| !open.contains(position)).map(|at| (terms[at], 0));
        let solver = model.solver().unwrap().given(zeroes).unwrap();

        let add =
            |values: &Vec<i64>| open.iter().zip(values).map(|(&at, &x)| i128::from(weight(at) * x)).sum();
        let totals: Vec<i128> = common::tuples(&vec![vec![0, 1]; open.len()]).iter().map(add).collect();
        let expected: Vec<_> = totals.iter().filter(|&&total| total != 2).map(|&total| total <= 0).collect();
        assert_eq!(solver.solutions().map(|solution| solution.value(is_low)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_search_on_a_power_meets_only_powers() {
    for order in [ValueOrder::Min, ValueOrder::Max] {
        let mut model = Model::new();
        let (base, exponent) = (model.int_var("base", -3..=3), model.int_var("exponent", 0..=20));
        let power = model.int_var("power", -MAX_VALUE..=3_000_000_000_i64);
        model.require(pow(base, exponent).eq(power));
        model.branch([power], VariableOrder::Input, order);
        let first = within(100, &model).first().finished().unwrap().unwrap();
        assert_eq!(first.value(power).abs(), 3_i64.pow(19));
    }
}

#[test]
fn powers_agree_with_exact_arithmetic() {
    for seed in common::seeds(1000) {
        let mut random = Rng::with_seed(seed);
        let mut range = |centres: &[i64]| {
            let low = centres[random.usize(..centres.len())] - random.i64(0..4);
            low..=low + random.i64(0..6)
        };
        let bases = range(&[0, 0, 0, -5, 7, -(1 << 31), 1 << 20]);
        let exponents = range(&[0, 1, 3, 3, 39, 62, 64, 1 << 40]);
        let [low, high] = [(); 2].map(|()| random.i64(-MAX_VALUE..=MAX_VALUE) >> random.u32(..64));
        let results = low.min(high)..=low.max(high);
        let exact = |base: i64, exponent: i64| match (base, exponent) {
            (0, ..=-1) => None,
            (-1..=1, 1..) | (-1 | 1, _) => Some(base.pow(2 - (exponent & 1) as u32)),
            (_, ..=-1) => Some(0),
            _ => base.checked_pow(exponent.try_into().ok()?),
        };
        let pairs = common::tuples(&[bases.clone().collect(), exponents.clone().collect()]);
        let triples = pairs.iter().filter_map(|pair| Some([pair[0], pair[1], exact(pair[0], pair[1])?]));
        let expected: Vec<_> = triples.filter(|triple| results.contains(&triple[2])).collect();

        let mut model = Model::new();
        let [base, exponent, power] = [bases, exponents, results].map(|values| model.int_var("x", values));
        model.require(pow(base, exponent).eq(power));
        let solutions = model.solver_with(Options::new().threads(1)).unwrap().solutions();
        let found: Vec<_> =
            solutions.map(|solution| [base, exponent, power].map(|x| solution.value(x))).collect();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_wide_domain_is_listed_in_any_order_of_values() {
    for order in [ValueOrder::Random, ValueOrder::Median, ValueOrder::Middle] {
        let listed = |highest: i64| {
            let mut model = Model::new();
            let x = model.int_var("x", -7..=highest);
            let solutions = model.solver_with(Options::new().value(order)).unwrap().any_solutions();
            solutions.take(100_000).map(|solution| solution.value(x)).collect::<HashSet<_>>()
        };
        assert_eq!(listed(1_000_000_000_000).len(), 100_000, "{order:?}");
        assert_eq!(listed(9000), (-7..=9000).collect(), "{order:?}");
    }
}
