//! Every engine, strategy and thread count agrees with brute force on seeded random models.

mod common;

use fastrand::Rng;
use ferz::*;

type Judge = Box<dyn Fn(&[i64]) -> bool>;

/// A model, and the same rules as plain Rust.
struct Random {
    model: Model,
    variables: Vec<IntVar>,
    domains: Vec<Vec<i64>>,
    judges: Vec<Judge>,
}

impl Random {
    fn new(random: &mut Rng) -> Self {
        let mut model = Model::new();
        let (count, base, dense) = (random.usize(0..=6), random.i64(-3..3), random.bool());
        let domains: Vec<Vec<i64>> = (0..count)
            .map(|index| {
                // One larger domain brings in each width of lane.
                let size = if index == 1 && count < 5 {
                    [3, 9, 17, 40][random.usize(..4)]
                } else {
                    count.clamp(2, 4) as i64
                };
                let step = if !dense && random.u8(..6) == 0 { 1000 } else { 1 };
                (0..size).filter(|_| dense || random.u8(..6) > 0).map(|value| base + value * step).collect()
            })
            .collect();
        let variables = domains.iter().map(|domain| model.int_var("x", &domain[..])).collect();
        let mut this = Self { model, variables, domains, judges: Vec::new() };
        (0..random.usize(0..=count)).for_each(|_| this.add_constraint(random));
        this
    }

    fn add_constraint(&mut self, random: &mut Rng) {
        let mut order: Vec<usize> = (0..self.variables.len()).collect();
        random.shuffle(&mut order);
        order.truncate(random.usize(1..=4));
        if random.u8(..10) == 0 {
            order.push(order[0]);
        }
        let shifted = random.bool();
        let terms: Vec<(usize, i64)> =
            order.iter().map(|&index| (index, if shifted { random.i64(-2..=2) } else { 0 })).collect();
        let views: Vec<IntVar> =
            terms.iter().map(|&(index, offset)| self.variables[index] + offset).collect();
        let (x, y, salt) = (views[0], views[views.len() - 1], random.i64(0..100));
        let hash = move |values: &[i64]| {
            values.iter().fold(salt, |hash, value| (hash * 31 + value).rem_euclid(101)) % 4 != 0
        };
        let compare = |test: fn(&i64, &i64) -> bool| -> Judge {
            Box::new(move |values| test(&values[0], &values[values.len() - 1]))
        };
        let (constraint, judge): (_, Judge) = match random.u8(..16) {
            0 => (x.eq(y), compare(i64::eq)),
            1 => (x.ne(y), compare(i64::ne)),
            2 => (x.lt(y), compare(i64::lt)),
            3 => (x.le(y), compare(i64::le)),
            4 => (x.gt(y), compare(i64::gt)),
            5 => (x.ge(y), compare(i64::ge)),
            9 => (sum(&views).le(salt % 9), Box::new(move |values| values.iter().sum::<i64>() <= salt % 9)),
            10 => (
                (x * y % 3).eq(0).or(max(&views).eq(y)),
                Box::new(|values| {
                    values[0] * values[values.len() - 1] % 3 == 0 || values.iter().max() == values.last()
                }),
            ),
            6..9 => (predicate(views, hash), Box::new(hash)),
            _ => (
                all_different(views),
                Box::new(|values| (0..values.len()).all(|i| !values[..i].contains(&values[i]))),
            ),
        };
        self.model.require(constraint.named(self.judges.len().to_string()));
        let read = move |values: &[i64]| {
            terms.iter().map(|&(index, offset)| values[index] + offset).collect::<Vec<_>>()
        };
        self.judges.push(Box::new(move |values| judge(&read(values))));
    }

    fn brute_force(&self) -> Vec<Vec<i64>> {
        common::tuples(&self.domains)
            .into_iter()
            .filter(|tuple| self.judges.iter().all(|judge| judge(tuple)))
            .collect()
    }
}

fn configurations() -> Vec<Options> {
    let engines = [Engine::Auto, Engine::General, Engine::Packed].map(|engine| Options::new().engine(engine));
    let strategies = [Propagation::None, Propagation::Forward, Propagation::Arc, Propagation::Domain];
    let strategies = strategies.map(|propagation| Options::new().propagation(propagation));
    let portable = Options::new().engine(Engine::Packed).simd(ferz::Simd::Portable);
    let all = engines.into_iter().chain(strategies).chain([portable]);
    all.flat_map(|options| {
        [VariableOrder::Auto, VariableOrder::Input, VariableOrder::Smallest]
            .map(|order| options.clone().variable(order))
    })
    .collect()
}

#[test]
fn every_configuration_agrees_with_brute_force() {
    for seed in common::seeds(150) {
        let mut random = Rng::with_seed(seed);
        let problem = Random::new(&mut random);
        let mut expected = problem.brute_force();
        let given = (!problem.variables.is_empty() && random.u8(..4) == 0)
            .then(|| (random.usize(..problem.variables.len()), random.i64(-1..3)));
        expected.retain(|tuple| given.is_none_or(|(index, value)| tuple[index] == value));

        for (number, options) in configurations().into_iter().enumerate() {
            let context = format!("seed {seed}, {options:?}");
            let answers = [1, 3].map(|threads| {
                let solver = problem.model.solver_with(options.clone().threads(threads)).unwrap();
                let solver = solver
                    .given(given.map(|(index, value)| (problem.variables[index] + 1, value + 1)))
                    .unwrap();
                assert_eq!(solver.count().finished().unwrap(), expected.len() as u128, "{context}");
                let read = |solutions: Solutions| {
                    solutions.map(|solution| solution.values(&problem.variables)).collect::<Vec<_>>()
                };
                (read(solver.solutions()), read(solver.any_solutions()))
            });
            assert_eq!(answers[0], answers[1], "threads changed the order: {context}");
            let [(mut listed, mut quick), _] = answers;
            if number % 3 == 2 {
                listed.sort();
            }
            quick.sort();
            assert_eq!((&listed, &quick), (&expected, &expected), "{context}");
        }
    }
}

/// Plain recursion over a table of compatible pairs.
fn count_paths(
    chosen: &mut Vec<i64>,
    count: usize,
    size: i64,
    allows: &dyn Fn(usize, i64, usize, i64) -> bool,
) -> u128 {
    if chosen.len() == count {
        return 1;
    }
    let mut total = 0;
    for value in 0..size {
        if chosen.iter().enumerate().all(|(earlier, &other)| allows(earlier, other, chosen.len(), value)) {
            chosen.push(value);
            total += count_paths(chosen, count, size, allows);
            chosen.pop();
        }
    }
    total
}

#[test]
fn the_packed_engine_counts_models_larger_than_one_register() {
    let shapes = [(15, 4, 2), (16, 16, 23), (17, 5, 4), (19, 18, 25), (70, 3, 1), (6, 64, 40), (24, 8, 10)];
    for (seed, (count, size, tightness)) in (0..).zip(shapes) {
        let allows = move |x: usize, a: i64, y: usize, b: i64| {
            let mut random =
                Rng::with_seed(seed + 7 * (x as u64 + 100 * (y as u64 + 100 * (a as u64 + 100 * b as u64))));
            // One planted solution keeps the count above zero.
            (a == x as i64 % size && b == y as i64 % size) || random.u8(..64) >= tightness + 2
        };
        let mut model = Model::new();
        let variables = model.int_vars("x", count, 0..size);
        for (x, y) in (0..count).flat_map(|y| (0..y).map(move |x| (x, y))) {
            model.require(predicate([variables[x], variables[y]], move |values| {
                allows(x, values[0], y, values[1])
            }));
        }
        let expected = count_paths(&mut Vec::new(), count, size, &allows);
        let counted = |simd| {
            let options = Options::new().engine(Engine::Packed).simd(simd).threads(1);
            let outcome = model.solver_with(options).unwrap().count();
            (outcome.value, outcome.stats.nodes, outcome.stats.failures)
        };
        let portable = counted(Simd::Portable);
        assert_eq!(portable.0, expected, "{count} variables of {size} values");
        for simd in [Simd::Bits128, Simd::Avx2, Simd::Avx512].into_iter().filter_map(Simd::available) {
            assert_eq!(counted(simd), portable, "{count} variables of {size} values, with {simd}");
        }
    }
}

const VARIABLE_ORDERS: [VariableOrder; 9] = {
    use VariableOrder::*;
    [Auto, Input, Smallest, Degree, Weighted, Largest, LowestMin, HighestMax, Regret]
};
const VALUE_ORDERS: [ValueOrder; 9] = {
    use ValueOrder::*;
    [Auto, Min, Max, Middle, Random, LeastConstraining, Median, LowerHalf, UpperHalf]
};

/// Random options, and random advice to the search in the model itself.
fn steer(problem: &mut Random, random: &mut Rng) -> Options {
    let mut orders = || (*random.choice(&VARIABLE_ORDERS).unwrap(), *random.choice(&VALUE_ORDERS).unwrap());
    let (own, asked) = (orders(), orders());
    let some: Vec<IntVar> = problem.variables.iter().copied().filter(|_| random.bool()).collect();
    match random.u8(..4) {
        0 => problem.model.branch(&some, own.0, own.1),
        1 => problem.model.branch_with(move |store| {
            some.last().map(|&x| extend::Decision::at_most(x, store.min(x)).opposite())
        }),
        _ => {}
    }
    problem
        .model
        .restart([Restarts::Auto, Restarts::Luby(1), Restarts::Geometric(1, 1.0)][random.usize(..3)]);
    let strategies = [Propagation::None, Propagation::Forward, Propagation::Arc, Propagation::Domain];
    let options = Options::new().seed(random.u64(..)).threads(random.usize(1..=2));
    let options = options.propagation(strategies.get(random.usize(..9)).copied().unwrap_or_default());
    let backjumps = [Propagation::None, Propagation::Forward]
        .map(|propagation| options.clone().propagation(propagation).backjump(true));
    let options = backjumps.get(random.usize(..7)).cloned().unwrap_or(options);
    let options = options.engine(if random.bool() { Engine::General } else { Engine::Auto });
    if random.bool() { options.variable(asked.0).value(asked.1) } else { options }
}

#[test]
fn orders_phases_restarts_and_projections_keep_the_solutions() {
    for seed in common::seeds(2500) {
        let mut random = Rng::with_seed(seed);
        let mut problem = Random::new(&mut random);
        let options = steer(&mut problem, &mut random);
        let projected = random.bool();
        let shown: Vec<usize> =
            (0..problem.variables.len()).filter(|_| !projected || random.bool()).collect();
        let variables: Vec<IntVar> = shown.iter().map(|&index| problem.variables[index]).collect();
        problem.model.project(&variables);
        let mut expected: Vec<Vec<i64>> = problem
            .brute_force()
            .iter()
            .map(|tuple| shown.iter().map(|&index| tuple[index]).collect())
            .collect();
        expected.sort();
        expected.dedup();

        let solver = problem.model.solver_with(options).unwrap();
        assert_eq!(solver.count().value, expected.len() as u128, "seed {seed}");
        for solutions in [solver.solutions(), solver.any_solutions()] {
            let mut found: Vec<_> = solutions.map(|solution| solution.values(&variables)).collect();
            found.sort();
            assert_eq!(found, expected, "seed {seed}");
        }
        let picked = solver.random(seed).value.map(|solution| solution.values(&variables));
        assert!(picked.map_or(expected.is_empty(), |picked| expected.contains(&picked)), "seed {seed}");
    }
}

#[test]
fn branch_and_bound_improves_strictly_up_to_the_optimum() {
    for seed in common::seeds(2500) {
        let mut random = Rng::with_seed(seed);
        let mut problem = Random::new(&mut random);
        let options = steer(&mut problem, &mut random);
        let weights: Vec<i64> = problem.variables.iter().map(|_| random.i64(-3..=3)).collect();
        let (sign, bent) = (if random.bool() { 1 } else { -1 }, random.bool());
        let total = weighted_sum(weights.iter().zip(&problem.variables));
        let objective = if bent { abs(total - 3) } else { total };
        if sign == 1 {
            problem.model.maximise(objective)
        } else {
            problem.model.minimise(objective)
        }
        let score = |tuple: &Vec<i64>| {
            let total: i64 = weights.iter().zip(tuple).map(|(weight, value)| weight * value).sum();
            sign * if bent { (total - 3).abs() } else { total }
        };
        let solver = problem.model.solver_with(options).unwrap();
        let scores: Vec<i64> =
            solver.improvements().map(|solution| score(&solution.values(&problem.variables))).collect();
        assert!(scores.is_sorted_by(|a, b| a < b), "seed {seed}");
        assert_eq!(scores.last().copied(), problem.brute_force().iter().map(score).max(), "seed {seed}");
    }
}

#[test]
fn restarts_lose_and_repeat_nothing_in_a_deep_tree() {
    for (n, seed) in (6..=9).flat_map(|n| (0..25).map(move |seed| (n, seed))) {
        let mut model = models::queens::Queens::new(n).model;
        let expected = model.solver().unwrap().count().value;
        model.restart(Restarts::Luby(1));
        let solver = model.solver_with(Options::new().value(ValueOrder::Random).seed(seed)).unwrap();
        assert_eq!(expected, solver.any_solutions().count() as u128, "{n} queens, seed {seed}");
    }
}

#[test]
fn the_authors_questions_agree_with_brute_force() {
    for seed in common::seeds(1000) {
        let mut random = Rng::with_seed(seed);
        let problem = Random::new(&mut random);
        let (solutions, solver, variables) =
            (problem.brute_force(), problem.model.solver().unwrap(), &problem.variables);
        let tuples = common::tuples(&problem.domains);
        if let Some(tuple) = random.choice(&tuples) {
            let broken = (0..problem.judges.len())
                .filter(|&rule| !problem.judges[rule](tuple))
                .map(|rule| rule.to_string());
            assert_eq!(
                problem.model.broken_rules(variables.iter().zip(tuple)).unwrap(),
                broken.collect::<Vec<_>>(),
                "seed {seed}"
            );
        }
        let Some(first) = solutions.first() else {
            let names = solver.explain().finished().unwrap().unwrap();
            let rules: Vec<usize> = names.iter().filter_map(|name| name.parse().ok()).collect();
            let satisfiable = |but: Option<&usize>| {
                tuples
                    .iter()
                    .any(|tuple| rules.iter().all(|rule| Some(rule) == but || problem.judges[*rule](tuple)))
            };
            assert!(
                !satisfiable(None) && rules.iter().all(|rule| satisfiable(Some(rule))),
                "seed {seed}: {names:?}"
            );
            continue;
        };
        assert_eq!(solver.explain().value, None);
        let forced = (0..first.len())
            .filter(|&index| solutions.iter().all(|solution| solution[index] == first[index]));
        assert_eq!(
            solver.forced().value,
            Some(forced.map(|index| (variables[index], first[index])).collect()),
            "seed {seed}"
        );

        let position =
            |clue: &(IntVar, i64)| variables.iter().position(|variable| *variable == clue.0).unwrap();
        let matching = |clues: &[(IntVar, i64)], but: usize| {
            solutions
                .iter()
                .filter(|solution| {
                    clues
                        .iter()
                        .enumerate()
                        .all(|(index, clue)| index == but || solution[position(clue)] == clue.1)
                })
                .count()
        };
        let puzzle = solver.generate(variables, seed).unwrap().value.unwrap();
        assert!(
            matching(&puzzle, usize::MAX) == 1 && (0..puzzle.len()).all(|but| matching(&puzzle, but) > 1),
            "seed {seed}"
        );
        let clues: Vec<_> =
            variables.iter().copied().zip(first.iter().copied()).filter(|_| random.bool()).collect();
        let redundant: Vec<_> =
            (0..clues.len()).filter(|&but| matching(&clues, but) == matching(&clues, usize::MAX)).collect();
        assert_eq!(solver.redundant_clues(clues).unwrap().value, redundant, "seed {seed}");
    }
}

#[test]
fn a_race_hands_a_count_to_the_packed_engine_where_that_is_faster() {
    let costas_arrays = |order: usize| {
        let mut model = Model::new();
        let x = model.int_vars("x", order, 0..order);
        model.require(all_different(&x));
        for gap in 1..order {
            model.require(all_different((gap..order).map(|place| x[place] - x[place - gap])));
        }
        // On several threads, which engine wins depends on their timing.
        let count = model.solver_with(Options::new().threads(1)).unwrap().count();
        (count.value.to_u128().unwrap(), count.stats.engine)
    };
    assert_eq!(costas_arrays(6).0, 116);
    assert_eq!(costas_arrays(10), (2160, "packed"));
}

/// A Latin square with random sums, formulas and symmetric rules, which between them need every kind of filter.
#[test]
fn filters_agree_with_the_general_engine() {
    use ferz::{Constraint, Expr, abs, count, element, max, min, predicate, sum, visible, weighted_sum};
    let mut solvable = 0;
    for seed in common::seeds(400) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let least = random.i64(-2..=2);
        let grid = model.int_grid("cell", 4, 4, least..least + 4);
        for line in grid.rows().chain(grid.columns()) {
            match random.bool() {
                true => model.require(all_different(&line)),
                false => {
                    (0..4).for_each(|one| (0..one).for_each(|other| model.require(line[one].ne(line[other]))))
                }
            }
        }
        for _ in 0..random.usize(1..=4) {
            let pool = if random.bool() { grid.row(random.usize(..4)) } else { grid.cells().to_vec() };
            let length = random.usize(3..=5);
            let mut some = random.choose_multiple(pool, length);
            random.shuffle(&mut some);
            let (a, b, c, number) = (some[0], some[1], some[2], random.i64(0..=3));
            let weights = Vec::from_iter(some.iter().map(|_| random.i64(-3..=3)));
            let rule: Constraint = match random.u8(..12) {
                0..=2 => sum(&some).eq(some.len() as i64 * (least + 1) + number),
                3 => weighted_sum(weights.into_iter().zip(&some)).eq(number),
                4 => weighted_sum(weights.into_iter().zip(&some)).lt(number),
                5 => (max(&some) - min(&some)).eq(number),
                6 => visible(&some).ne(number),
                7 => element(&some[1..], a - least).ge(b / c),
                8 => count(&some, least + number, 1),
                9 => {
                    all_different([abs(a), abs(b), abs(c), Expr::from(number), Expr::from(random.i64(2..=5))])
                }
                10 => predicate(&some, move |values| values.iter().product::<i64>() % 4 != number),
                _ => (a + b).is_in([number, 5]).iff((c % 2).eq(0)),
            };
            model.require(rule);
        }
        let solver = |engine| model.solver_with(Options::new().engine(engine).threads(1)).unwrap();
        let expected = Vec::from_iter(solver(Engine::General).solutions());
        assert_eq!(Vec::from_iter(solver(Engine::Packed).solutions()), expected, "seed {seed}");
        assert_eq!(solver(Engine::Packed).count().value, expected.len() as u128, "seed {seed}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 100, "{solvable}");
}
