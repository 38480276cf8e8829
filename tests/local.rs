//! Local search: its answers are solutions, it finds those that are easy, and it never says that there is none.

mod common;

use std::collections::HashSet;

use common::{ferz, ferz_with_input, seeds, tuples};
use fastrand::Rng;
use ferz::models::queens::Queens;
use ferz::{
    Cancel, Constraint, Engine, IntVar, Model, Options, Stop, Uniqueness, abs, all_different, weighted_sum,
};

type Judge = Box<dyn Fn(&[i64]) -> bool>;

fn local() -> Options {
    Options::new().engine(Engine::Local)
}

fn distinct(values: impl Iterator<Item = i64>) -> bool {
    let mut seen = HashSet::new();
    values.into_iter().all(|value| seen.insert(value))
}

fn is_peaceful(columns: &[i64]) -> bool {
    columns.iter().all(|column| (0..columns.len() as i64).contains(column))
        && [-1, 0, 1]
            .iter()
            .all(|slope| distinct(columns.iter().zip(0..).map(|(column, row)| column + slope * row)))
}

/// A constraint, and the same rule in plain Rust.
fn random_rule(random: &mut Rng, x: &[IntVar]) -> (Constraint, Judge) {
    let [a, b, c] = [(); 3].map(|()| random.usize(..x.len()));
    let (k, w) = (random.i64(-2..4), random.i64(-3..4));
    match random.u8(..12) {
        0 | 1 => (all_different(x), Box::new(|v| distinct(v.iter().copied()))),
        2 => (
            all_different(x.iter().zip(0..).map(|(&x, i)| x + w * i)),
            Box::new(move |v| distinct(v.iter().zip(0..).map(|(v, i)| v + w * i))),
        ),
        3 => (x[a].ne(x[b] + k), Box::new(move |v| v[a] != v[b] + k)),
        4 => (x[a].lt(x[b] + k), Box::new(move |v| v[a] < v[b] + k)),
        5 => ((w * x[a] + x[b]).eq(x[c] + k), Box::new(move |v| w * v[a] + v[b] == v[c] + k)),
        6 => ((w * x[a]).le(k), Box::new(move |v| w * v[a] <= k)),
        7 => ((x[a] + w).ne(k).and(x[b].ge(w)), Box::new(move |v| v[a] + w != k && v[b] >= w)),
        8 => ((x[a] + w).is_in([k, k + 2]), Box::new(move |v| [k, k + 2].contains(&(v[a] + w)))),
        9 => ((x[a] * x[b]).ge(k).or(x[c].eq(w)), Box::new(move |v| v[a] * v[b] >= k || v[c] == w)),
        10 => (x[a].eq(k), Box::new(move |v| v[a] == k)),
        _ => (all_different([abs(x[a] - x[b]), x[c].into()]), Box::new(move |v| (v[a] - v[b]).abs() != v[c])),
    }
}

#[test]
fn solves_exactly_the_random_models_that_have_a_solution() {
    let mut solved = 0;
    for seed in seeds(1500) {
        let mut random = Rng::with_seed(seed);
        let (count, low, alike) = (random.i64(1..6), random.i64(-2..2), random.bool());
        let domain =
            |_| (low..low + count + i64::from(!alike)).filter(|_| alike || random.u8(..4) > 0).collect();
        let domains: Vec<Vec<i64>> = (0..count).map(domain).collect();
        let mut model = Model::new();
        let x: Vec<_> = domains.iter().map(|domain| model.int_var("x", &domain[..])).collect();
        let (rules, judges): (Vec<_>, Vec<_>) =
            (0..random.u8(1..5)).map(|_| random_rule(&mut random, &x)).unzip();
        rules.into_iter().for_each(|rule| model.require(rule));
        let solutions: Vec<_> =
            tuples(&domains).into_iter().filter(|values| judges.iter().all(|judge| judge(values))).collect();

        let nodes = if solutions.is_empty() { 200 } else { 100_000 };
        let outcome = model.solver_with(local().seed(seed).node_limit(nodes)).unwrap().first();
        match outcome.value {
            Some(solution) => assert!(solutions.contains(&solution.values(&x)), "seed {seed}"),
            None => assert!(solutions.is_empty() && outcome.stopped.is_some(), "seed {seed}"),
        }
        solved += usize::from(!solutions.is_empty());

        // Padded until local search takes part in the automatic choice, the model still gets a definite answer.
        model.int_vars("padding", 40, 0..100);
        let answer = model.solver().unwrap().first().finished().unwrap();
        assert_eq!(
            answer.map(|solution| solutions.contains(&solution.values(&x))),
            solutions.first().map(|_| true),
            "seed {seed}"
        );
    }
    assert!(solved > 300);
}

#[test]
fn places_queens_repeatably() {
    for n in (4..70).chain([1, 500, 30_000]) {
        let queens = Queens::new(n);
        let board = |seed| {
            let outcome = queens.model.solver_with(local().seed(seed)).unwrap().first();
            assert_eq!(outcome.stats.engine, "local");
            outcome.value.unwrap().values(&queens.rows)
        };
        assert!(is_peaceful(&board(1)) && board(1) == board(1), "{n} queens");
        assert!(n < 20 || board(1) != board(2), "{n} queens");
    }
}

#[test]
fn honours_clues() {
    let mut queens = Queens::new(20_000);
    queens.place(0, 3);
    queens.model.require(queens.rows[19_999].is_in([3, 77]));
    queens.model.require(queens.rows[5].lt(10));
    (0..200).for_each(|row| queens.block(row, row));
    let solver = queens.model.solver().unwrap().given([(queens.rows[9], 1234)]).unwrap();
    let board = solver.first().finished().unwrap().unwrap().values(&queens.rows);
    assert!(is_peaceful(&board) && board[5] < 10 && (0..200).all(|row| board[row] != row as i64));
    assert_eq!([board[0], board[9], board[19_999]], [3, 1234, 77]);
}

#[test]
fn balances_sums_over_wide_domains() {
    let mut model = Model::new();
    let x = model.int_vars("x", 3, 0..1_000_000_000_000i64);
    model.require(weighted_sum([1, 2, 3].into_iter().zip(&x)).eq(1_234_567_890_123i64));
    model.require(x[0].lt(x[1]));
    let v = model.solver_with(local()).unwrap().first().value.unwrap().values(&x);
    assert!(v[0] + 2 * v[1] + 3 * v[2] == 1_234_567_890_123 && v[0] < v[1]);
}

#[test]
fn no_question_of_completeness_is_finished() {
    let solver = Queens::new(6).model.solver_with(local()).unwrap();
    let mut all = solver.solutions();
    assert_eq!(all.next(), None);
    for stopped in
        [solver.count().stopped, solver.unique().stopped, solver.best().stopped, all.outcome().stopped]
    {
        assert!(matches!(stopped, Some(Stop::Refused(_))));
    }
}

#[test]
fn other_questions_stay_complete() {
    let solver = Queens::new(100).model.solver().unwrap();
    assert_eq!(solver.first().stats.engine, "local");
    assert!(matches!(solver.unique().finished(), Ok(Uniqueness::Multiple(first, second)) if first != second));
    assert_eq!(ferz("queens 100 --limit 5 --format line").out.lines().collect::<HashSet<_>>().len(), 5);
    assert_eq!(Queens::new(10_001).model.solver().unwrap().count().stopped, Some(Stop::TooLarge));
}

#[test]
fn stops_at_limits() {
    let outcome = Queens::new(3).model.solver_with(local().node_limit(1000)).unwrap().first();
    assert_eq!((outcome.stopped, outcome.stats.nodes), (Some(Stop::NodeLimit), 1000));
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(
        Queens::new(500).model.solver_with(local().cancel(&cancel)).unwrap().first().stopped,
        Some(Stop::Cancelled)
    );
    for words in
        ["queens 3 --engine local --time-limit 0.05", "queens 8 --engine local --place 0,0 --place 1,1"]
    {
        let run = ferz(words);
        assert!(run.status == 3 && run.out.is_empty() && run.err.contains("unknown"), "{words}: {}", run.err);
    }
}

#[test]
fn large_impossible_problems_are_proved_so() {
    for clues in ["--place 0,0 --place 7,7", "--place 0,5 --place 7,5", "--place 4,4 --block 4,4"] {
        let run = ferz(&format!("queens 100000 {clues}"));
        assert_eq!((run.status, run.err.trim()), (0, "no solution"), "{clues}");
    }
    let mut queens = Queens::new(10_001);
    queens.place(0, 0);
    queens.model.require(queens.rows[1].lt(2));
    assert_eq!(queens.model.solver().unwrap().first().finished(), Ok(None));
}

#[test]
fn refuses_what_it_cannot_do() {
    for (words, reason) in [
        ("queens 8 --engine local --count", "only finds one"),
        ("queens 8 --engine local --all", "only finds one"),
        ("queens 8 --engine local --limit 2", "only finds one"),
        ("trace queens 8 --engine local --all", "only finds one"),
        ("queens 8 --engine local --propagation arc", "neither propagates"),
        ("golomb 5 --engine local", "does not optimise"),
        ("queens 10001 --count", "limit is 100000000"),
        ("queens 10001 --engine general", "limit is 100000000"),
        ("queens 10001 --format json", "at most 10000"),
        ("queens 20000001", "20000000"),
    ] {
        let run = ferz(words);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(reason), "{words}: {}", run.err);
    }
}

#[test]
fn colours_a_large_graph() {
    let mut random = Rng::with_seed(1);
    let pairs = (0..30_000).map(|_| (random.usize(..3000), random.usize(..3000)));
    let edges: Vec<_> = pairs.filter(|(a, b)| a != b).collect();
    let lines: String = edges.iter().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
    let run = ferz_with_input(
        "colour - --colours 9 --format line --stats",
        &format!("p edge 3000 {}\n{lines}", edges.len()),
    );
    let colours: Vec<u8> = run.out.split_whitespace().map(|colour| colour.parse().unwrap()).collect();
    assert_eq!(run.stat("engine"), "local");
    assert!(
        edges.iter().all(|&(a, b)| colours[a] != colours[b])
            && colours.iter().all(|colour| (1..=9).contains(colour))
    );
}

#[test]
fn joins_compare_and_trace() {
    let row = |words: &str| {
        let rows: Vec<serde_json::Value> = serde_json::from_str(&ferz(words).out).unwrap();
        rows.into_iter().find(|row| row["engine"] == "local")
    };
    let solved = row("compare queens 8 --format json").unwrap();
    assert!(solved["propagation"] == "min-conflicts" && solved["solutions"] == 1);
    assert_eq!(row("compare queens 3 --format json").unwrap()["stopped"], true);
    assert_eq!(row("compare queens 6 --all --format json").or(row("compare golomb 4 --format json")), None);

    // Playing the trace's moves gives the board that the search prints.
    let (trace, mut board) = (ferz("trace queens 8 --engine local --stats"), [0; 8]);
    for line in trace.out.lines() {
        let numbers: Vec<usize> =
            line.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).collect();
        match line.split(' ').next() {
            Some("place") => board[numbers[0]] = numbers[1],
            Some("move") => board.swap(numbers[0], numbers[3]),
            _ => {}
        }
    }
    assert_eq!(
        ferz("queens 8 --engine local --format line").out.trim(),
        board.map(|column| column.to_string()).join(" ")
    );
    assert_eq!(trace.stat("nodes"), solved["nodes"].to_string());
}
