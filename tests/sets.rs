//! Counts, tallies, candidates and samples, by diagram and by search, against the solutions themselves.
#![allow(dead_code, reason = "each example has a main")]

mod common;
mod draw;
#[path = "../examples/maze.rs"]
mod maze;
#[path = "../examples/minesweeper.rs"]
mod minesweeper;
#[path = "../examples/self_avoiding_walks.rs"]
mod self_avoiding_walks;

use std::collections::BTreeMap;

use common::{ferz, ferz_with_input};
use draw::Draw;
use fastrand::Rng;
use ferz::models::queens::Queens;
use ferz::*;

fn by(engine: Engine) -> Options {
    Options::new().engine(engine).threads(1)
}

/// Every assignment that `check` accepts. Plain backtracking propagates nothing.
fn brute_force(model: &Model) -> Vec<Solution> {
    model.solver_with(Options::new().propagation(Propagation::None)).unwrap().solutions().collect()
}

fn assert_knows(solver: &Solver, variables: &[IntVar], expected: &[Solution], context: &str) {
    assert_eq!(solver.count().finished(), Ok((expected.len() as u128).into()), "{context}");
    let limit = expected.len() / 2 + 1;
    assert_eq!(solver.count_up_to(limit).value, limit.min(expected.len()) as u128, "{context}");
    let tally = solver.tally().finished().unwrap();
    let candidates = solver.candidates().finished().unwrap();
    assert_eq!(candidates.is_none(), expected.is_empty(), "{context}");
    for (position, &variable) in variables.iter().enumerate() {
        let mut counts = BTreeMap::<i64, u128>::new();
        expected.iter().for_each(|solution| *counts.entry(solution.value(variable)).or_default() += 1);
        let listed = Vec::from_iter(counts.iter().map(|(&value, &count)| (value, Count::from(count))));
        assert_eq!(tally.of(variable), listed, "{context}");
        if let Some(candidates) = &candidates {
            assert_eq!(candidates[position], (variable, counts.into_keys().collect()), "{context}");
        }
    }
    let sample = solver.sample(4, 1).finished().unwrap();
    assert_eq!(sample.len(), if expected.is_empty() { 0 } else { 4 }, "{context}");
    assert!(sample.iter().all(|drawn| expected.contains(drawn)), "{context}");
}

/// Under every plan, and with a given.
fn assert_all_know(model: &Model, variables: &[IntVar], random: &mut Rng, seed: u64) -> bool {
    let mut expected = brute_force(model);
    let givens = Vec::from_iter(random.bool().then(|| (variables[0], 1)));
    expected.retain(|solution| givens.iter().all(|&(variable, value)| solution.value(variable) == value));
    let no_memory = by(Engine::Auto).memory_limit(0);
    for options in [by(Engine::Diagram), by(Engine::Auto), by(Engine::General), no_memory] {
        let solver = model.solver_with(options.clone()).unwrap().given(&givens).unwrap();
        // Past its limits the diagram claims nothing.
        if !matches!(solver.count().stopped, Some(Stop::Refused(_))) {
            assert_knows(&solver, variables, &expected, &format!("seed {seed}, {options:?}"));
        }
    }
    !expected.is_empty()
}

#[test]
fn random_models_of_every_constraint() {
    let mut satisfiable = 0;
    for seed in common::seeds(1500) {
        let mut random = Rng::with_seed(seed);
        let mut model = Model::new();
        let domain =
            |random: &mut Rng| Domain::from_iter((0..=random.i64(1..=3)).chain([random.i64(-2..=1)]));
        let all = Vec::from_iter((0..random.usize(2..=7)).map(|_| model.int_var("x", domain(&mut random))));
        for _ in 0..random.usize(1..=3) {
            let mut variables = all.clone();
            random.shuffle(&mut variables);
            variables.truncate(random.usize(2..=4));
            let mut draw = Draw { random: random.fork(), distant: variables.clone(), variables };
            let terms = Vec::from_iter((0..4).map(|_| draw.term()));
            model.require(match random.u8(..16) {
                0 => nvalue(&terms[1..], &terms[0]),
                1 => value_precede_chain(&terms, [(); 3].map(|()| random.i64(0..3))),
                2 => bin_packing(terms[2..].iter().zip([1, 2]), &terms[..2]),
                3 => bin_packing_load(terms[2..].iter().zip([1, 2]), &terms[..2]),
                _ => draw.constraint(2),
            });
        }
        if model.solver().is_ok() {
            satisfiable += usize::from(assert_all_know(&model, &all, &mut random, seed));
        }
    }
    assert!(satisfiable * 6 > common::seeds(1500).count(), "too few of the models test anything");
}

#[test]
fn loops_paths_and_regions_of_random_graphs() {
    for seed in common::seeds(500) {
        let mut random = Rng::with_seed(seed);
        let nodes = random.usize(2..=6);
        let mut pairs =
            Vec::from_iter((0..random.usize(1..=8)).map(|_| (random.usize(..nodes), random.usize(..nodes))));
        pairs.retain(|pair| pair.0 != pair.1);
        let mut model = Model::new();
        let flags = model.int_vars("edge", pairs.len(), 0..=1);
        let edges = || pairs.iter().zip(&flags).map(|(&(a, b), &flag)| (a, b, flag));
        let kind = random.u8(..7);
        let nodes = if kind == 5 { nodes.min(4) } else { nodes };
        let own = model.int_vars(
            "node",
            nodes,
            [0..2, 0..2, 0..2, 0..1, 0..1, 1..4, 0..nodes][kind as usize].clone(),
        );
        model.require(match kind {
            0 => connected(&own, pairs.clone()),
            1 => connected_by(&own, edges().map(|(a, b, flag)| (a, b, flag.eq(1)))),
            2 => region(&own, pairs.clone(), sum(&flags)),
            3 => single_loop(edges()),
            4 => single_path(edges()),
            5 => regions(&own, edges().filter(|edge| edge.0.max(edge.1) < nodes)),
            _ => circuit(&own).and(sum(&flags).eq(0)),
        });
        assert_all_know(&model, &[flags, own].concat(), &mut random, seed);
    }
}

fn loops(side: usize, shuffled: Option<u64>) -> Model {
    let points = Grid::from_fn(side + 1, side + 1, |row, column| row * (side + 1) + column);
    let mut pairs = Vec::from_iter(points.adjacent_pairs().map(|(a, b)| (points[a], points[b])));
    shuffled.into_iter().for_each(|seed| Rng::with_seed(seed).shuffle(&mut pairs));
    let mut model = Model::new();
    let flags = model.bool_vars("edge", pairs.len());
    model.require(single_loop(pairs.iter().zip(flags).map(|(&(a, b), flag)| (a, b, flag))));
    model
}

#[test]
fn the_order_of_declaration_hardly_matters() {
    let plain = loops(8, None).solver_with(by(Engine::Auto)).unwrap().count();
    // OEIS A140517.
    assert_eq!((&plain.value, plain.stats.engine), (&Count::from(2_318_527_339_461_265), "diagram"));
    for seed in 0..4 {
        let options = by(Engine::Auto).node_limit(4 * plain.stats.nodes + 100_000);
        assert_eq!(
            loops(8, Some(seed)).solver_with(options).unwrap().count().finished(),
            Ok(plain.value.clone())
        );
    }
}

#[test]
fn threads_and_memory_change_no_answer() {
    let model = loops(9, None);
    let answers = |options: Options| {
        let solver = model.solver_with(options.engine(Engine::Diagram)).unwrap();
        let tally = solver.tally().finished().unwrap();
        (
            Vec::from_iter(tally.entries().map(|entry| entry.1.to_vec())),
            solver.sample(3, 5).finished().unwrap(),
        )
    };
    let expected = answers(Options::new().threads(1));
    assert!(answers(Options::new().threads(3)) == expected);
    // Far too little for all the layers, so they are made again from checkpoints.
    assert!(answers(Options::new().memory_limit(6)).0 == expected.0);
    let starved = loops(12, None).solver_with(by(Engine::Diagram).memory_limit(1)).unwrap();
    assert_eq!(starved.count().stopped, Some(Stop::MemoryLimit));
}

#[test]
fn limits_stop_a_diagram() {
    let solver = loops(14, None).solver_with(by(Engine::Diagram).node_limit(50_000)).unwrap();
    let stops = [solver.count().stopped, solver.tally().stopped, solver.sample(1, 0).stopped];
    assert_eq!(stops, [Some(Stop::NodeLimit); 3]);
    let cancel = Cancel::default();
    cancel.cancel();
    let cancelled = loops(14, None).solver_with(Options::new().cancel(&cancel)).unwrap();
    assert_eq!(cancelled.candidates().finished().err(), Some(Stop::Cancelled));
}

/// The statistic's excess over its mean, in standard deviations.
fn chi_squared(drawn: impl IntoIterator<Item = Solution>, solutions: usize) -> f64 {
    let mut times = BTreeMap::<String, f64>::new();
    drawn.into_iter().for_each(|solution| *times.entry(solution.to_string()).or_default() += 1.0);
    assert_eq!(times.len(), solutions);
    let mean = times.values().sum::<f64>() / solutions as f64;
    let statistic: f64 = times.values().map(|seen| (seen - mean).powi(2) / mean).sum();
    (statistic - (solutions - 1) as f64) / (2.0 * (solutions - 1) as f64).sqrt()
}

#[test]
fn every_sampler_is_fair() {
    let mut lopsided = Model::new();
    let digits = lopsided.int_vars("digit", 3, 0..5);
    lopsided.require(increasing(&digits));
    lopsided.bool_var("free");
    for (model, solutions) in [(loops(3, None), 213), (Queens::new(8).model, 92), (lopsided, 70)] {
        for engine in [Engine::Auto, Engine::Diagram, Engine::General] {
            let solver = model.solver_with(by(engine)).unwrap();
            let sample = solver.sample(50 * solutions, 3).finished().unwrap();
            assert!(
                sample[..9] != solver.sample(9, 4).value && sample == solver.sample(50 * solutions, 3).value
            );
            assert!(chi_squared(sample, solutions).abs() < 4.0, "{solutions} by {engine:?}");
        }
    }
}

#[test]
fn a_wide_model_with_many_solutions_is_sampled_by_rejection() {
    let mut model = Model::new();
    let seats = model.int_vars("seat", 200, 0..200);
    model.require(all_different(&seats));
    model.require(seats[0].lt(seats[199]));
    let sample = model.solver().unwrap().sample(300, 0).finished().unwrap();
    let mean = |seat| sample.iter().map(|drawn| drawn.value(seat)).sum::<i64>() / 300;
    assert!((55..78).contains(&mean(seats[0])) && (85..115).contains(&mean(seats[100])));
}

#[test]
fn a_random_solution_is_fair_and_optimal() {
    let mut model = Model::new();
    let flags = model.bool_vars("flag", 9);
    model.require(sum(&flags).le(2));
    model.maximise(sum(&flags));
    let solver = model.solver().unwrap();
    assert!(
        chi_squared((0..720).map(|seed| solver.random(seed).finished().unwrap().unwrap()), 36).abs() < 4.0
    );
    assert_eq!(solver.optimal().finished().unwrap().count().value, 36);
}

#[test]
fn the_examples_have_their_known_counts() {
    let count = |model: Model| model.solver().unwrap().count().finished().unwrap();
    // OEIS A007764 and A007341.
    assert_eq!(count(self_avoiding_walks::walks(9)), 3_266_598_486_981_642);
    assert_eq!(count(maze::maze(5).0), 557_568_000);
    assert!(minesweeper::main().is_ok());
    // The 1 has one mine among its three neighbours, and the other is among the five cells beyond.
    let numbers = Grid::from_fn(3, 3, |row, column| (row + column == 0).then_some(1));
    let (model, mine) = minesweeper::minesweeper(&numbers, 2);
    let tally = model.solver().unwrap().tally().finished().unwrap();
    assert_eq!([(0, 0), (1, 1), (2, 2)].map(|cell| tally.share(mine[cell], 1)), [0.0, 1.0 / 3.0, 0.2]);
}

#[test]
fn the_command_line_prints_values_and_samples() {
    let dice = "A, B in 1..6\nA + B = 10\nA >= B\n";
    let printed = |flags: &str| ferz_with_input(&format!("csp - {flags}"), dice).out;
    assert_eq!(printed("--candidates"), "A in {5, 6}\nB in {4, 5}\n");
    assert_eq!(printed("--tally"), "A in {5: 1, 6: 1}\nB in {4: 1, 5: 1}\n");
    assert_eq!(printed("--tally --format json"), "{\"A\":{\"5\":1,\"6\":1},\"B\":{\"4\":1,\"5\":1}}\n");
    assert_eq!(
        printed("--sample 30 --format line").lines().filter(|line| ["5 5", "6 4"].contains(line)).count(),
        30
    );
    let best = ferz_with_input("csp - --tally", &format!("{dice}maximise A\n"));
    assert_eq!(best.out, "A in {6: 1}\nB in {4: 1}\n");
    for flags in ["--tally", "--candidates", "--sample 2"] {
        let none = ferz(&format!("queens 3 {flags}"));
        assert_eq!((none.status, none.out.as_str(), none.err.as_str()), (0, "", "no solution\n"));
        assert_eq!(ferz(&format!("queens 30 {flags} --node-limit 10")).status, 3);
        assert_eq!(ferz(&format!("queens 8 {flags} --count")).status, 2);
        assert_eq!(ferz(&format!("trace queens 8 {flags}")).status, 2);
    }
}

#[test]
fn each_puzzle_of_a_file_gets_its_values() {
    let file = "1234341221434...\n11..............\n12343412........\n";
    let lines = ferz_with_input("sudoku - --tally --format json", file).out;
    let tallies =
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()));
    let last = |tally: &serde_json::Value| tally.as_object().unwrap().values().map(ToString::to_string).max();
    assert!(tallies.len() == 3 && tallies[1].is_null(), "{lines}");
    assert_eq!([last(&tallies[0]).unwrap(), last(&tallies[2]).unwrap()], ["{\"4\":1}", "{\"4\":4}"]);
}

#[test]
fn a_heat_map_shows_the_shares() {
    let board = ferz("queens 8 --tally --format picture").out;
    let first_row = Vec::from_iter(board.lines().nth(1).unwrap().split(['┃', '│']).map(str::trim));
    assert_eq!(first_row[1..9], ["4%", "9%", "17%", "20%", "20%", "17%", "9%", "4%"]);
    assert_eq!(ferz("queens 8 --tally --format svg").out.matches("<title>").count(), 64);

    // A line that waits for two variables is drawn from the solutions.
    for (values, shown) in [(3, "<title>33%</title>"), (100, "<title>~")] {
        let mut model = Model::new();
        let ends = model.int_vars("end", 2, 0..values);
        let mut picture = picture::Picture::board(1, 2, picture::Ruling::Lines);
        picture.line((0, 0), (0, 1), picture::Stroke::Path).when(ends[0].lt(ends[1]));
        let map = picture.heat_map(&model.solver().unwrap()).unwrap().finished().unwrap().unwrap();
        assert!(map.to_svg().contains(shown), "{}", map.to_svg());
    }
}
