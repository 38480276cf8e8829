//! The meaning of loops, regions, sight and covers, against published counts and plain definitions.

mod common;

use ferz::*;

fn count(model: &Model) -> u128 {
    let counts = [Engine::Auto, Engine::General].map(|engine| {
        model.solver_with(Options::new().engine(engine)).unwrap().count().value.to_u128().unwrap()
    });
    let learned = model.solver_with(Options::new().engine(Engine::Learning)).unwrap().any_solutions().count();
    assert_eq!([counts[1], learned as u128], [counts[0]; 2]);
    counts[0]
}

#[test]
fn loops_paths_and_connected_sets_of_a_grid() {
    // OEIS A140517, A007764 and A059525, the last with the empty set.
    for (side, loops, paths, sets) in [(2, 1, 2, 14), (3, 13, 12, 219), (4, 213, 184, 11_507)] {
        let mut model = Model::new();
        let line = model.links("line", side, side);
        let mut other = model.clone();
        model.require(line.single_loop());
        other.require(line.single_path((0, 0), (side - 1, side - 1)));
        assert_eq!((count(&model), count(&other)), (loops, paths));

        let mut model = Model::new();
        let cells = model.bool_grid("cell", side, side);
        model.require(cells.connected());
        assert_eq!(model.solver().unwrap().count().value, sets);
    }
}

#[test]
fn regions_of_one_size_are_tilings() {
    // OEIS A172477: the ways to cut an n by n square into n connected regions of n cells.
    for (side, ways) in [(2, 2), (3, 10), (4, 117)] {
        let mut model = Model::new();
        let joined = model.links("joined", side, side);
        model.require(regions(
            vec![side; side * side],
            joined.steps().map(|(a, b, flag)| (a.0 * side + a.1, b.0 * side + b.1, flag)),
        ));
        assert_eq!(count(&model), ways);
    }
}

#[test]
fn what_is_seen_along_a_line() {
    let mut model = Model::new();
    let (heights, clear) = (model.int_vars("height", 4, 1..=3), model.bool_vars("clear", 3));
    let (seen, run) = (visible(&heights), run_length(&clear));
    for solution in model.solver().unwrap().solutions() {
        let line = solution.values(&heights);
        let records = (0..4).filter(|&at| line[..at].iter().all(|&nearer| nearer < line[at])).count();
        assert_eq!(solution.value(&seen), records as i64);
        assert_eq!(
            solution.value(&run),
            solution.values(&clear).iter().take_while(|&&clear| clear).count() as i64
        );
    }
}

#[test]
fn nothing_is_seen_past_a_division_by_zero() {
    for place in 0..3 {
        let mut model = Model::new();
        let divisor = model.int_var("divisor", 0..=2);
        let mut heights = vec![Expr::from(1), Expr::from(3)];
        heights.insert(place, 4 / divisor);
        model.require(visible(heights).ge(0));
        let divisors = model.solver().unwrap().solutions().map(|solution| solution.value(divisor));
        assert_eq!(Vec::from_iter(divisors), [1, 2]);
    }
}

#[test]
fn chosen_edges_connect_what_a_flood_reaches() {
    let ends = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 2)];
    let mut model = Model::new();
    let nodes = model.bool_vars("node", 4);
    let flags = model.bool_vars("edge", ends.len());
    let rule = connected_by(&nodes, ends.iter().zip(&flags).map(|(&(from, to), flag)| (from, to, flag)));
    for solution in model.solver().unwrap().solutions() {
        let chosen = Vec::from_iter((0..4).filter(|&node| solution.value(nodes[node])));
        let mut reached = Vec::from_iter(chosen.first().copied());
        for (&(from, to), &flag) in ends.iter().zip(&flags).cycle().take(4 * ends.len()) {
            let is_open = solution.value(flag) && chosen.contains(&from) && chosen.contains(&to);
            if is_open && reached.contains(&from) != reached.contains(&to) {
                reached.extend([from, to]);
            }
        }
        assert_eq!(rule.check(&solution), chosen.iter().all(|node| reached.contains(node)), "{solution}");
    }
}

#[test]
fn rectangles_are_those_that_a_scan_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let open = Grid::from_fn(random.usize(1..6), random.usize(1..6), |_, _| random.u8(..5) > 0);
        let (seed, area) = (
            (random.usize(..open.height()), random.usize(..open.width())),
            random.bool().then(|| random.usize(0..9)),
        );
        let corners = open.positions().flat_map(|first| open.positions().map(move |last| (first, last)));
        let cells =
            |(first, last): (Cell, Cell)| {
                Vec::from_iter(open.positions().filter(|cell| {
                    (first.0..=last.0).contains(&cell.0) && (first.1..=last.1).contains(&cell.1)
                }))
            };
        let fits = |cells: &Vec<Cell>| {
            cells.contains(&seed)
                && cells.iter().all(|&cell| cell == seed || open[cell])
                && area.is_none_or(|area| area == cells.len())
        };
        let (mut expected, mut found) = (
            Vec::from_iter(corners.map(cells).filter(fits)),
            Vec::from_iter(open.rectangles(seed, area, |&open| open)),
        );
        expected.sort();
        found.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_malformed_graph_is_an_error() {
    let refusal = |rule: &dyn Fn(&[BoolVar], IntVar) -> Constraint| {
        let mut model = Model::new();
        let (flags, digit) = (model.bool_vars("flag", 2), model.int_var("digit", 0..=9));
        model.require(rule(&flags, digit));
        model.solver().unwrap_err().to_string()
    };
    assert!(
        refusal(&|flags, _| connected(flags, [(0, 2)]))
            .contains("the edge from 0 to 2 ends outside the 2 nodes")
    );
    assert!(
        refusal(&|flags, _| connected_by(flags, [(0, 1, true), (0, 2, true)]))
            .contains("outside the 2 nodes")
    );
    assert!(refusal(&|flags, _| single_loop([(7, 7, flags[0])])).contains("joins node 7 to itself"));
    assert!(refusal(&|_, digit| regions([1, 1], [(0, 1, digit)])).contains("neither 0 nor 1"));
}

/// Flags, of which each is in some sum that must be 1, with further sums of any bounds. It is the same when reversed.
fn random_cover(random: &mut fastrand::Rng) -> (Model, Vec<BoolVar>) {
    let mut model = Model::new();
    let flags = model.bool_vars("option", random.usize(1..=12));
    let (last, is_symmetric) = (flags.len() - 1, random.bool());
    let mut missing = Vec::from_iter(0..=last);
    for item in 0.. {
        let mut options = Vec::from_iter((0..=last).filter(|_| random.u8(..4) == 0));
        let (is_extra, total) = (missing.is_empty(), random.i64(0..=3));
        options.extend(missing.pop().filter(|option| !options.contains(option)));
        missing.retain(|option| !options.contains(option));
        let relation = random.usize(..3);
        for mirror in 0..=usize::from(is_symmetric) {
            let taken =
                sum(options.iter().map(|&option| flags[if mirror == 0 { option } else { last - option }]));
            model.require(if is_extra {
                [taken.eq(total), taken.le(total), taken.ge(total - 1)][relation].clone()
            } else {
                taken.eq(1)
            });
        }
        if missing.is_empty() && (item > 8 || random.bool()) {
            break;
        }
    }
    model.symmetry(&Vec::from_iter(flags.iter().map(Variable::as_int)), move |option, value| {
        (last - option, value)
    });
    (model, flags)
}

#[test]
fn the_cover_search_agrees_with_brute_force() {
    let mut solved = 0;
    for seed in common::seeds(1500) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (model, flags) = random_cover(&mut random);
        let givens = Vec::from_iter(
            (0..random.usize(..6) / 3 * 2).map(|_| (random.usize(..flags.len()), random.i64(0..=1))),
        );
        let clues = || givens.iter().map(|&(option, value)| (flags[option], value));
        let general =
            model.solver_with(Options::new().engine(Engine::General)).unwrap().given(clues()).unwrap();
        let expected = Vec::from_iter(general.solutions().map(|solution| solution.values(&flags)));
        if flags.len() <= 8 {
            let is_solution = |values: &Vec<i64>| {
                givens.iter().all(|given| values[given.0] == given.1)
                    && model.broken_rules(flags.iter().zip(values)).unwrap().is_empty()
            };
            assert_eq!(
                common::tuples(&vec![vec![0, 1]; flags.len()]).into_iter().filter(is_solution).count(),
                expected.len()
            );
        }
        let is_least = |values: &&Vec<bool>| {
            let mirror = Vec::from_iter(values.iter().rev().copied());
            **values <= mirror || !expected.contains(&mirror)
        };
        let options = Options::new()
            .engine(Engine::Packed)
            .threads(random.usize(1..=2))
            .simd([Simd::Auto, Simd::Portable][random.usize(..2)]);
        let solver = |options: Options| model.solver_with(options).unwrap().given(clues()).unwrap();
        let (plain, classes) = (solver(options.clone()), solver(options.up_to_symmetry(true)));
        assert_eq!(
            Vec::from_iter(plain.solutions().map(|solution| solution.values(&flags))),
            expected,
            "seed {seed}"
        );
        let mut any = Vec::from_iter(plain.any_solutions().map(|solution| solution.values(&flags)));
        any.sort();
        assert_eq!(
            (any, plain.count().value),
            (expected.clone(), (expected.len() as u128).into()),
            "seed {seed}"
        );
        assert_eq!(classes.count().value, expected.iter().filter(is_least).count() as u128, "seed {seed}");
        solved += usize::from(expected.len() > 1);
    }
    assert!(solved > 200, "{solved}");
}

#[test]
fn the_extremum_of_an_empty_list_is_warned_of_by_its_rule() {
    struct Warnings(std::sync::Mutex<Vec<String>>);
    impl log::Log for Warnings {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    static WARNINGS: Warnings = Warnings(std::sync::Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let mut model = Model::new();
    let heights = model.int_vars("height", 2, 1..=2);
    model.require(heights[1].gt(max(&heights[..1])).named("the second is seen"));
    model.require(any([(max(&heights[..0]) + 1).le(heights[0])]).named("the first is seen"));
    assert_eq!(model.solver().unwrap().count().value, 0);
    let warnings = WARNINGS.0.lock().unwrap();
    assert!(
        warnings[0].starts_with("`the first is seen` has the min or max of an empty list"),
        "{warnings:?}"
    );
}

#[test]
fn a_rule_about_a_choice_is_explained_in_words() {
    let mut model = Model::new();
    let drink = model.choice("drink", ["tea", "milk", "water"]);
    model.require(drink.satisfies(|&word| word != "milk"));
    model.require(drink.is(&"milk"));
    assert_eq!(
        model.solver().unwrap().explain().value.unwrap(),
        ["drink in {tea, water}", "drink in {milk}"]
    );
}
