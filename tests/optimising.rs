//! Preferences, ordered objectives, diverse solutions and diagnoses, against brute force and at real sizes.

use fastrand::Rng;
use ferz::models::csp::Csp;
use ferz::*;
use itertools::Itertools;

/// A few small variables, and random rules over them with the names `rule 0` and so on.
fn draw(seed: u64, rules: usize) -> (Model, Vec<IntVar>, Vec<Constraint>) {
    let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
    let variables = model.int_vars("x", 4, 0..3);
    let rule = |number| {
        let [x, y, z] = [(); 3].map(|()| variables[random.usize(..4)]);
        let rule = match random.u8(..5) {
            0 => x.lt(y),
            1 => x.ne(y),
            2 => (x + y).eq(z + random.i64(0..=2)),
            3 => all_different([x, y, z]),
            _ => x.eq(random.i64(0..3)),
        };
        rule.named(format!("rule {number}"))
    };
    let rules = (0..rules).map(rule).collect();
    (model, variables, rules)
}

/// Every assignment of a model that has no rules.
fn assignments(model: &Model) -> Vec<Solution> {
    model.solver().unwrap().solutions().collect()
}

fn least_distance(solutions: &[&Vec<i64>]) -> Option<usize> {
    solutions
        .iter()
        .array_combinations()
        .map(|[a, b]| a.iter().zip(b.iter()).filter(|(a, b)| a != b).count())
        .min()
}

#[test]
fn preferences_cost_what_brute_force_says_and_rank_where_they_were_stated() {
    for seed in 0..200 {
        let (mut model, x, rules) = draw(seed, 7);
        let (all, is_first) = (assignments(&model), seed % 2 == 0);
        let weight = |place: usize| (seed as i64 + 3 * place as i64) % 6;
        if !is_first {
            model.maximise(x[0] - x[1]);
        }
        rules.iter().enumerate().for_each(|(place, rule)| model.prefer(rule.clone(), weight(place)));
        model.then_minimise(x[2]);
        let broken = |solution: &Solution| {
            let broken = rules.iter().positions(|rule| !rule.check(solution));
            Vec::from_iter(broken.map(|place| (format!("rule {place}"), weight(place))))
        };
        let rank = |own: &Solution| {
            let first = if is_first { 0 } else { own.value(x[1]) - own.value(x[0]) };
            (first, broken(own).iter().map(|broken| broken.1).sum::<i64>(), own.value(x[2]))
        };
        let optima =
            Vec::from_iter(all.iter().min_set_by_key(|own| rank(own)).iter().map(|own| own.values(&x)));
        let solver = model.solver().unwrap();
        let best = solver.best().finished().unwrap().unwrap();
        assert!(optima.contains(&best.values(&x)), "seed {seed}");
        assert_eq!(model.broken_preferences(&best), broken(&best), "seed {seed}");
        let names = Vec::from_iter(broken(&best).into_iter().map(|own| own.0));
        assert_eq!(model.broken_rules(x.iter().copied().zip(best.values(&x))).unwrap(), names, "seed {seed}");
        let optimal = solver.optimal().finished().unwrap();
        assert_eq!(Vec::from_iter(optimal.solutions().map(|own| own.values(&x))), optima, "seed {seed}");
        assert_eq!(optimal.count().value, optima.len() as u128, "seed {seed}");
        let picked = [optimal.sample(3, seed), solver.diverse(3)].map(|picked| picked.finished().unwrap());
        assert_eq!([picked[0].len(), picked[1].len()], [3, optima.len().min(3)], "seed {seed}");
        assert!(picked.iter().flatten().all(|own| optima.contains(&own.values(&x))), "seed {seed}");
    }
}

#[test]
fn a_new_objective_keeps_the_preferences_and_a_negative_weight_is_refused() {
    let mut model = Model::new();
    let x = model.int_var("x", 0..10);
    model.maximise(x);
    model.prefer(x.ge(4).named("large"), 2);
    model.prefer(x.ge(20).named("large"), 3);
    model.minimise(x);
    let best = model.solver().unwrap().best().value.unwrap();
    assert_eq!((best.value(x), model.broken_preferences(&best)), (4, vec![("large".into(), 3)]));
    model.prefer(x.eq(1), -1);
    let error = model.solver().unwrap_err().to_string();
    assert!(error.contains("preference `x = 1`") && error.contains("a weight is from 0"), "{error}");
}

#[test]
fn typed_problems_have_preferences_and_may_still_name_a_variable_prefer() {
    let read = |rules: &str| Csp::read(format!("A, prefer in 1..3\n{rules}").as_bytes());
    let best = |rules: &str| {
        let csp = read(rules).unwrap();
        let best = csp.model.solver().unwrap().best().value.unwrap();
        (best.values(&csp.variables), csp.model.broken_preferences(&best))
    };
    let wishes = "prefer 5: A > 2\nPrefer: A < 2\nprefer not A = 3\nprefer + 1 = A\nprefer not in {1}";
    assert_eq!(best(wishes), (vec![3, 2], vec![("Prefer: A < 2".into(), 1), ("prefer not A = 3".into(), 1)]));
    assert_eq!(best("prefer = 1\nminimise A\nprefer 9: A = 2").0, [1, 1]);
    assert_eq!(best("prefer = 1\nprefer 9: A = 2\nminimise A").0, [2, 1]);
    for (rules, cause) in [
        ("prefer -2: A = 1", "a weight is"),
        ("prefer 2 A = 1", "a colon follows"),
        ("A = 1: 2", "unexpected"),
    ] {
        let error = read(rules).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn few_solutions_are_spread_as_far_as_any_can_be() {
    for seed in 0..150 {
        let (mut model, x, rules) = draw(seed, 2);
        rules.into_iter().for_each(|rule| model.require(rule));
        let shown = &x[..3 + seed as usize % 2];
        model.project(shown);
        let (solver, count) = (model.solver().unwrap(), seed as usize % 5);
        let all = Vec::from_iter(solver.solutions().map(|own| own.values(shown)));
        let picked =
            Vec::from_iter(solver.diverse(count).finished().unwrap().iter().map(|own| own.values(shown)));
        assert!(
            picked.len() == count.min(all.len()) && picked.iter().all(|own| all.contains(own)),
            "seed {seed}"
        );
        let best = all.iter().combinations(picked.len()).map(|set| least_distance(&set)).max().flatten();
        assert_eq!(least_distance(&picked.iter().collect_vec()), best, "seed {seed}");
    }
}

#[test]
fn many_solutions_are_searched_for_distant_ones_under_the_givens() {
    let mut model = Model::new();
    let seats = model.int_vars("seat", 12, 0..12);
    model.require(all_different(&seats));
    let picked = model.solver().unwrap().given([(seats[0], 5)]).unwrap().diverse(4).finished().unwrap();
    let picked = Vec::from_iter(picked.iter().map(|own| own.values(&seats)));
    assert!(picked.len() == 4 && picked.iter().all(|own| own[0] == 5));
    assert_eq!(least_distance(&picked.iter().collect_vec()), Some(11));
}

#[test]
fn a_second_objective_improves_while_the_first_is_unproved() {
    // Some two of the pigeons must share a hole, and no search here can prove it.
    let mut model = Model::new();
    let (holes, prices) = (model.int_vars("hole", 21, 0..20), model.int_vars("price", 30, 0..10));
    model.minimise(sum(holes.iter().array_combinations().map(|[a, b]| (a * a).eq(b * b))));
    model.then_maximise(sum(&prices));
    model.start_from(prices.iter().map(|&price| (price, 0)));
    let improvements = |threads| {
        let solver = model.solver_with(Options::new().threads(threads).node_limit(3_000_000)).unwrap();
        let is_short =
            |own: &Solution| (model.objective_value(own), own.value(sum(&prices))) != (Some(1), 270);
        let mut solutions = solver.improvements();
        let before = Vec::from_iter(solutions.by_ref().take_while(is_short).map(|own| own.values(&holes)));
        assert_eq!((solutions.outcome().stopped, solutions.outcome().stats.bound), (None, Some(0)));
        before
    };
    assert_eq!(improvements(1), improvements(3));
}

#[test]
fn a_diagnosis_has_a_minimal_conflict_and_the_fewest_rules_to_drop() {
    let mut several = 0;
    for seed in 0..200 {
        let (mut model, _, rules) = draw(seed, 8);
        let broken = |own: &Solution| {
            Vec::from_iter(rules.iter().positions(|rule| !rule.check(own)).map(|at| format!("rule {at}")))
        };
        let breaches = Vec::from_iter(assignments(&model).iter().map(broken));
        rules.iter().for_each(|rule| model.require(rule.clone()));
        let fewest = breaches.iter().map(Vec::len).min().unwrap();
        let Some(diagnosis) = model.solver().unwrap().diagnose().finished().unwrap() else {
            assert_eq!(fewest, 0, "seed {seed}");
            continue;
        };
        let met = |broken: &Vec<String>| {
            Vec::from_iter(diagnosis.conflict.iter().filter(|own| broken.contains(own)))
        };
        assert!(breaches.iter().all(|broken| !met(broken).is_empty()), "seed {seed}");
        assert!(
            diagnosis.conflict.iter().all(|rule| breaches.iter().any(|broken| met(broken) == [rule])),
            "seed {seed}"
        );
        assert!(
            diagnosis.is_fewest && diagnosis.to_drop.len() == fewest && breaches.contains(&diagnosis.to_drop),
            "seed {seed}"
        );
        several += u32::from(fewest > 1);
    }
    assert!(several > 50);
}

#[test]
fn a_long_chain_is_explained_without_a_search_for_each_link() {
    for is_closed in [false, true] {
        let mut model = Model::new();
        let links = model.int_vars("x", 3001, 0..if is_closed { 10_000 } else { 3000 });
        links.windows(2).for_each(|pair| model.require(pair[0].lt(pair[1])));
        model.require(if is_closed { links[3000].lt(links[0]) } else { links[0].ne(7) });
        let outcome = model.solver_with(Options::new().threads(1).node_limit(50_000)).unwrap().explain();
        assert_eq!(outcome.finished().unwrap().unwrap().len(), 3000 + usize::from(is_closed));
    }
}

#[test]
fn an_understaffed_roster_is_reported_by_its_families_of_rules() {
    let (mut model, staff) = (Model::new(), ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]);
    let on = model.bool_grid("on", staff.len(), 28);
    for (row, name) in staff.iter().enumerate() {
        model.require(sum(on.row(row)).le(17).named(format!("{name} works at most 17 days")));
        for day in 0..22 {
            model.require(
                sum(&on.row(row)[day..day + 7]).le(6).named(format!("rest for {name} from day {day}")),
            );
        }
    }
    (0..28).for_each(|day| model.require(sum(on.column(day)).ge(5).named(format!("cover day {day}"))));
    let report = model.solver().unwrap().diagnose().finished().unwrap().unwrap().to_string();
    let lines = Vec::from_iter(report.lines());
    assert_eq!(
        lines[1],
        "  * works at most 17 days (8 rules, from “Ann works at most 17 days” to “Hal works at most 17 days”)"
    );
    assert_eq!(lines[2], "  cover day * (28 rules, from “cover day 0” to “cover day 27”)");
    assert_eq!((lines[3], lines.len()), ("there is a solution without this rule:", 5));
    let alone = Options::new().threads(1);
    let nodes = model.solver_with(alone.clone()).unwrap().explain().stats.nodes;
    let stopped = model.solver_with(alone.node_limit(nodes - 1)).unwrap().diagnose();
    assert!(
        stopped.stopped.is_some()
            && stopped.value.is_some_and(|own| !own.is_minimal && own.conflict.len() >= 36)
    );
}

#[test]
fn too_few_people_for_a_choice_of_three_shifts_is_seen_by_counting() {
    let mut model = Model::new();
    let shifts = model.int_grid("shift", 5, 14, 0..3);
    shifts.rows().for_each(|own| model.require(sum(own.iter().map(|day| day.ne(0))).le(8)));
    for (day, (kind, needed)) in shifts.columns().cartesian_product([(1, 2), (2, 1)]) {
        model.require(sum(day.into_iter().map(|shift| shift.eq(kind))).eq(needed));
    }
    let solver = model.solver_with(Options::new().engine(Engine::Learning).node_limit(20_000)).unwrap();
    assert_eq!(solver.first().finished(), Ok(None));
}
