//! Limits, laziness and the mistakes that a solver refuses.

use std::time::Duration;

use ferz::models::queens::Queens;
use ferz::*;

fn endless(options: Options) -> Vec<Solver> {
    let engines = [
        options.clone().engine(Engine::Packed),
        options.clone().engine(Engine::General),
        options.propagation(Propagation::Forward),
    ];
    engines.into_iter().map(|options| Queens::new(24).model.solver_with(options).unwrap()).collect()
}

#[test]
fn a_node_limit_stops_at_that_node() {
    for solver in endless(Options::new().node_limit(5000)) {
        let outcome = solver.count();
        assert_eq!((outcome.stopped, outcome.stats.nodes), (Some(Stop::NodeLimit), 5000));
        assert_eq!(outcome.finished(), Err(Stop::NodeLimit));
    }
}

#[test]
fn a_time_limit_stops_counting_and_listing() {
    for solver in endless(Options::new().time_limit(Duration::from_millis(20)).threads(2)) {
        assert_eq!(solver.count().stopped, Some(Stop::TimeLimit));
        let mut solutions = solver.solutions();
        solutions.by_ref().for_each(drop);
        assert_eq!(solutions.outcome().stopped, Some(Stop::TimeLimit));
    }
}

#[test]
fn a_time_limit_stops_one_long_propagation() {
    let mut model = Model::new();
    let (x, y) = (model.int_var("x", 0..1i64 << 60), model.int_var("y", 0..1i64 << 60));
    let factor = model.int_var("factor", 1..=2);
    model.require((x * factor).eq(y));
    model.require(y.lt(x));
    let outcome = model.solver_with(Options::new().time_limit(Duration::from_millis(20))).unwrap().first();
    assert_eq!((outcome.value, outcome.stopped), (None, Some(Stop::TimeLimit)));
}

#[test]
fn another_thread_can_cancel() {
    let cancel = Cancel::new();
    let counts: Vec<_> = endless(Options::new().cancel(&cancel))
        .into_iter()
        .map(|solver| std::thread::spawn(move || solver.count()))
        .collect();
    cancel.cancel();
    assert!(counts.into_iter().all(|count| count.join().unwrap().stopped == Some(Stop::Cancelled)));
}

#[test]
fn solutions_are_lazy() {
    let mut model = Model::new();
    let digits = model.int_vars("digit", 40, 0..10);
    let third = model.solver_with(Options::new().threads(2)).unwrap().solutions().nth(2).unwrap();
    assert_eq!(third.values(&digits[37..]), [0, 0, 2]);
}

#[test]
fn uniqueness_has_three_answers() {
    let unique = |n| Queens::new(n).model.solver().unwrap().unique().finished().unwrap();
    assert!(matches!(unique(1), Uniqueness::Unique(_)));
    assert_eq!(unique(3), Uniqueness::None);
    assert!(matches!(unique(4), Uniqueness::Multiple(first, second) if first != second));
}

#[test]
fn booleans_read_back_as_booleans() {
    let mut model = Model::new();
    let flags = model.bool_vars("flag", 2);
    model.require(flags[0]);
    model.require(!flags[1]);
    assert_eq!(
        [true, false].map(|truth| model.solver().unwrap().given([(!flags[1], truth)]).unwrap().count().value),
        [1, 0]
    );
    model.require((flags[0].eq(true) & !flags[1]) | flags[1]);
    let solution = model.solver().unwrap().first().value.unwrap();
    assert_eq!((solution.values(&flags), solution.value(!flags[1])), (vec![true, false], true));
    assert!(Constraint::from(flags[0]).check(&solution) && !Constraint::from(flags[1]).check(&solution));
}

#[test]
fn mistakes_surface_at_the_solver() {
    let refusal = |state: &dyn Fn(&mut Model, IntVar)| {
        let mut model = Model::new();
        let x = model.int_var("x", 0..10);
        state(&mut model, x);
        model.solver().unwrap_err().kind()
    };
    let foreign = Model::new().int_var("y", 0..3);
    assert_eq!(refusal(&|model, x| model.require(x.ne(foreign))), ErrorKind::ForeignVariable);
    assert_eq!(refusal(&|model, x| model.require((x + MAX_VALUE).ne(0))), ErrorKind::Overflow);
    assert_eq!(refusal(&|model, x| model.require((x + i64::MAX + 5 - i64::MAX).ne(0))), ErrorKind::Overflow);
    assert_eq!(refusal(&|model, _| _ = model.int_var("wide", 0..u64::MAX)), ErrorKind::Overflow);
    assert_eq!(refusal(&|model, _| _ = model.int_vars("many", usize::MAX, 0..2)), ErrorKind::TooLarge);
    let diverged = |model: &mut Model, _| {
        let later = model.clone().int_var("theirs", 0..3);
        model.int_var("ours", 0..3);
        model.require(later.ne(0));
    };
    assert_eq!(refusal(&diverged), ErrorKind::ForeignVariable);
}

#[test]
fn a_panic_on_a_worker_thread_reaches_the_caller() {
    let mut model = Model::new();
    let digits = model.int_vars("digit", 5, 0..6);
    model.require(predicate(&digits, |values| values != [4, 4, 4, 4, 4] || panic!("a bug in the closure")));
    let solver = model.solver_with(Options::new().threads(3)).unwrap();
    for question in [|solver: &Solver| _ = solver.count(), |solver: &Solver| _ = solver.solutions().count()] {
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| question(&solver))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"a bug in the closure"));
    }
}

#[test]
fn arithmetic_that_could_overflow_is_refused_by_name() {
    let mut model = Model::new();
    let x = model.int_var("x", 0..1i64 << 40);
    model.require((x * x + 1).le(100).named("small square"));
    let error = model.solver().unwrap_err();
    assert!(error.kind() == ErrorKind::Overflow && error.to_string().contains("small square"), "{error}");
}

#[test]
fn long_chains_are_flat_and_deep_nesting_is_refused() {
    let mut model = Model::new();
    let flags = model.bool_vars("flag", 50_000);
    let total = flags.iter().fold(Expr::from(0), |total, flag| total + flag);
    model.require(
        total.eq(0).and(flags.iter().fold(Constraint::from(false), |either, &flag| either.or(!flag))),
    );
    assert_eq!(model.solver().unwrap().count().value, 1);

    let nested = |depth| {
        let mut model = Model::new();
        let x = model.int_var("x", -2..=2);
        model.require((0..depth).fold(Expr::from(x), |term, _| abs(term.ne(0))).eq(1));
        model
            .solver_with(Options::new().engine(Engine::General))
            .map(|solver| solver.count().value)
            .map_err(|error| error.kind())
    };
    assert_eq!((nested(MAX_NESTING / 3), nested(100_000)), (Ok(4.into()), Err(ErrorKind::TooLarge)));
}

#[test]
fn a_stopped_optimisation_keeps_its_best() {
    let mut queens = Queens::new(30);
    queens.model.minimise(weighted_sum((0..).zip(&queens.rows)));
    let outcome = queens.model.solver_with(Options::new().node_limit(5000)).unwrap().best();
    assert!(outcome.value.is_some() && outcome.stopped == Some(Stop::NodeLimit));
}

#[test]
fn random_solutions_follow_their_seed() {
    let solver = Queens::new(12).model.solver().unwrap();
    let [first, again, other] = [1, 1, 2].map(|seed| solver.random(seed).value.unwrap());
    assert!(first == again && !first.differences(&other).is_empty());
}

#[test]
fn grids_give_their_lines() {
    let grid = Grid::from_fn(2, 3, |row, column| row * 3 + column);
    assert_eq!(grid.columns().collect::<Vec<_>>(), [[0, 3], [1, 4], [2, 5]]);
    assert_eq!(grid.main_diagonals(), [[0, 4], [2, 4]]);
    assert_eq!(
        grid.diagonals().map(|line| line.iter().sum()).collect::<Vec<usize>>(),
        [4, 6, 2, 3, 0, 4, 6, 5]
    );
    assert_eq!(grid.blocks(2, 2).collect::<Vec<_>>(), [vec![0, 1, 3, 4], vec![2, 5]]);
    assert_eq!((grid.neighbours(0, 0), grid.surrounding(1, 2)), (vec![1, 3], vec![1, 2, 4]));
}

#[test]
fn choices_compare_by_value() {
    let mut model = Model::new();
    let (ours, theirs) =
        (model.choice("ours", ["tea", "milk", "tea"]), model.choice("theirs", ["juice", "tea"]));
    model.require(ours.eq(&theirs));
    let Uniqueness::Unique(solution) = model.solver().unwrap().unique().value else {
        panic!("only tea is shared")
    };
    assert_eq!(solution.values([&ours, &theirs]), ["tea", "tea"]);
    assert_eq!(solution.to_string(), "ours = tea\ntheirs = tea\n");
}

#[test]
fn every_operation_is_exact_on_large_values() {
    type Pair = (fn(IntVar, IntVar) -> Expr, fn(i128, i128) -> Option<i128>);
    let operations: [Pair; 9] = [
        (
            |x, y| pow(x, y),
            |x, y| if y < 0 { 1i128.checked_div(x.pow(-y as u32)) } else { Some(x.pow(y as u32)) },
        ),
        (|x, y| x * y, |x, y| Some(x * y)),
        (|x, _| x * x, |x, _| Some(x * x)),
        (|x, y| x / y, |x, y| x.checked_div(y)),
        (|x, y| y % x + x % y, |x, y| Some(y.checked_rem(x)? + x.checked_rem(y)?)),
        // With one small operand, these are tabulated.
        (|_, y| pow(-1_500_000, abs(y)), |_, y| Some((-1_500_000_i128).pow(y.unsigned_abs() as u32))),
        (|_, y| -7001 / y + -7001 % y, |_, y| Some((-7001_i128).checked_div(y)? + -7001 % y)),
        (|x, y| abs(x) - max([x, y]), |x, y| Some(x.abs() - x.max(y))),
        (|x, y| element([x, y, x + 1], y), |x, y| [x, y, x + 1].get(y as usize).copied()),
    ];
    let (xs, ys) = ([-1_600_001, -70_001, -300, -20, -1, 0, 7, 9000, 1_600_000], [-3, -2, 0, 1, 2, 3]);
    for (number, (expression, meaning)) in operations.into_iter().enumerate() {
        for bound in [-1_000_000_000_000_000_000_i64, -1_000_000, -8000, -1, 0, 2333, 5000] {
            let mut model = Model::new();
            let (x, y) = (model.int_var("x", xs), model.int_var("y", ys));
            model.require(expression(x, y).gt(bound).or(x.eq(7)));
            let holds = |&[x, y]: &[i64; 2]| {
                x == 7 || meaning(x.into(), y.into()).is_some_and(|value| value > bound.into())
            };
            let expected: Vec<_> = xs.iter().flat_map(|&x| ys.map(|y| [x, y])).filter(holds).collect();
            let solutions = model.solver_with(Options::new().engine(Engine::General)).unwrap().solutions();
            assert_eq!(
                solutions.map(|solution| solution.values([x, y])).collect::<Vec<_>>(),
                expected,
                "operation {number}"
            );
        }
    }
}
