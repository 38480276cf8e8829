//! Seeded random models over every kind of constraint, on every engine, against brute force by `check`.
//!
//! `FERZ_SEEDS=1000000 cargo test --release --test differential` is the long run.

mod common;

use fastrand::Rng;
use ferz::*;

struct Draw {
    random: Rng,
    /// Views with small values, and the variables behind them, whose values may lie anywhere.
    variables: Vec<IntVar>,
    distant: Vec<IntVar>,
}

impl Draw {
    fn term(&mut self) -> Expr {
        let [x, y] = [(); 2].map(|()| self.variables[self.random.usize(..self.variables.len())]);
        match self.random.u8(..40) {
            0..3 => self.random.i64(-1..4).into(),
            3..7 => (x + self.random.i64(-1..=1)).into(),
            7 => x - y,
            8 => x * y,
            9 => x / y,
            10 => x % y,
            11 => abs(x - 1) + x.lt(y),
            12 => element([x, y + 1, x - 1], y),
            13 => max([x, y]) - min([x, y - 1]),
            14 => pow(x % 3, y % 3),
            15 => self.distant[0].into(),
            16 => self.distant[0] / (y - 2),
            17 => self.distant[1] % (x - 5),
            18 => self.distant[0] - self.distant[1],
            19 => -x,
            20 => self.distant[1] * (y - 2),
            21 => pow(x - 4, y * 7),
            _ => x.into(),
        }
    }

    /// Mostly distinct variables, which is where propagators do their real work.
    fn terms(&mut self) -> Vec<Expr> {
        self.random.shuffle(&mut self.variables);
        let plain = self.variables[..self.random.usize(1..=self.variables.len())].to_vec();
        plain.into_iter().map(|x| if self.random.u8(..5) == 0 { self.term() } else { x.into() }).collect()
    }

    fn constraint(&mut self, depth: u8) -> Constraint {
        let (terms, others, x, y) = (self.terms(), self.terms(), self.term(), self.term());
        let mut numbers = self.random.fork();
        let mut rows = || {
            (0..numbers.usize(..20))
                .map(|_| terms.iter().map(|_| numbers.i64(0..4)).collect())
                .collect::<Vec<Vec<_>>>()
        };
        let constraint = match self.random.u8(..if depth == 0 { 20 } else { 25 }) {
            0 => x.eq(y),
            1 => x.ne(y),
            2 => x.le(y),
            3 => weighted_sum(terms.iter().map(|term| (self.random.i64(-2..=3), term))).eq(x),
            4 => sum(terms).lt(x + 4),
            5 | 6 => all_different(terms),
            7 => all_different_except(terms, 0),
            8 => table(&terms, rows()),
            9 => forbidden_table(&terms, rows()),
            10 => {
                let mut automaton = Automaton::new(0);
                (0..12).for_each(|_| {
                    _ = automaton.transition(numbers.usize(..3), numbers.i64(0..4), numbers.usize(..3))
                });
                regular(terms, automaton.accept(1).accept(2))
            }
            11 => count(terms, x, y),
            12 => global_cardinality(terms, [(0, x), (2, y)]),
            13 => circuit(terms),
            14 => inverse(&terms[..terms.len().min(others.len())], &others[..terms.len().min(others.len())]),
            15 if numbers.bool() => lex_less(terms, others),
            15 => lex_at_most(terms, others),
            16 if numbers.bool() => increasing(terms),
            16 => strictly_increasing(terms),
            17 => cumulative(terms.iter().map(|start| (start, numbers.i64(0..3), self.term())), x),
            18 => disjunctive(terms.iter().map(|start| (start, self.term()))),
            19 => predicate(terms, |values| values.iter().sum::<i64>() % 3 != 0).and(x.is_in([0, 1, 3])),
            20 => !self.constraint(depth - 1),
            21 | 22 => self.constraint(depth - 1).or(self.constraint(depth - 1)),
            23 => self.constraint(depth - 1).implies(self.constraint(depth - 1)),
            _ => self.constraint(depth - 1).iff(self.constraint(depth - 1)),
        };
        [Strength::Value, Strength::Bounds, Strength::Domain]
            .get(self.random.usize(..6))
            .into_iter()
            .copied()
            .fold(constraint, Constraint::strength)
    }
}

/// Lists, probes and optimises by learning alone.
fn learning_agrees(model: &Model, expected: &[Solution], draw: &mut Draw, seed: u64) {
    let options = Options::new().engine(Engine::Learning).seed(seed).threads(1);
    let solver = model.solver_with(options.clone()).unwrap();
    let mut found: Vec<_> = solver.any_solutions().collect();
    found.sort_by_key(|solution| solution.values(&draw.distant));
    assert_eq!(found, expected, "seed {seed}");
    let studied =
        study::compare(&solver, study::Goal::count(), &[study::Strategy::clause_learning()]).unwrap()[0];
    assert_eq!((studied.stats.solutions, studied.stopped), (expected.len() as u128, None), "seed {seed}");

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
        for options in [general, Options::new().engine(Engine::Packed).simd(random.bool()), textbook] {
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
