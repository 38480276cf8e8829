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
        let (constraint, judge): (_, Judge) = match random.u8(..14) {
            0 => (x.eq(y), compare(i64::eq)),
            1 => (x.ne(y), compare(i64::ne)),
            2 => (x.lt(y), compare(i64::lt)),
            3 => (x.le(y), compare(i64::le)),
            4 => (x.gt(y), compare(i64::gt)),
            5 => (x.ge(y), compare(i64::ge)),
            6..9 => (predicate(views, hash), Box::new(hash)),
            _ => (
                all_different(views),
                Box::new(|values| (0..values.len()).all(|i| !values[..i].contains(&values[i]))),
            ),
        };
        self.model.require(constraint);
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
    let portable = Options::new().engine(Engine::Packed).simd(false);
    let all = engines.into_iter().chain(strategies).chain([portable]);
    all.flat_map(|options| {
        [VariableOrder::Auto, VariableOrder::Input, VariableOrder::Smallest]
            .map(|order| options.clone().variable(order))
    })
    .collect()
}

#[test]
fn every_configuration_agrees_with_brute_force() {
    for seed in common::seeds(400) {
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
                assert_eq!(solver.count().finished(), Ok(expected.len() as u128), "{context}");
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
        let [fast, portable] = [true, false].map(|simd| {
            let outcome = model
                .solver_with(Options::new().engine(Engine::Packed).simd(simd).threads(1))
                .unwrap()
                .count();
            (outcome.value, outcome.stats.nodes)
        });
        assert_eq!((fast.0, fast), (expected, portable), "{count} variables of {size} values");
    }
}
