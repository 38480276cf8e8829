//! Hints against brute force, and on the command line.

mod common;

use common::{ferz, ferz_with_input, seeds, tuples};
use ferz::{Constraint, IntVar, Model, all_different, sum};

fn random_rule(random: &mut fastrand::Rng, cells: &[IntVar]) -> Constraint {
    let mut picked = cells.to_vec();
    random.shuffle(&mut picked);
    match random.usize(..5) {
        0 => all_different(&picked[..3]),
        1 => sum(&picked[..random.usize(2..=3)]).eq(random.i64(1..=4)),
        2 => picked[0].lt(picked[1]),
        3 => picked[0].ne(random.i64(0..3)),
        _ => picked[0].eq(random.i64(0..3)).or(picked[1].eq(picked[2])),
    }
}

#[test]
fn each_hint_takes_the_fewest_rules_and_says_all_that_they_force() {
    let (mut steps, mut hardest) = (0, 0);
    for seed in seeds(400) {
        let (mut random, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
        let (cells, rules) = (model.int_vars("cell", 4, 0..3), random.usize(2..=7));
        (0..rules).for_each(|rule| model.require(random_rule(&mut random, &cells).named(rule.to_string())));
        let mask = |names: &[String]| names.iter().map(|name| 1 << name.parse::<u32>().unwrap()).sum::<u32>();
        // Each assignment that agrees with what is known, with the rules that it breaks.
        let broken =
            |values: Vec<i64>| (mask(&model.broken_rules(cells.iter().zip(&values)).unwrap()), values);
        let mut left = Vec::from_iter(tuples(&vec![vec![0, 1, 2]; 4]).into_iter().map(broken));
        let forced = |left: &[(u32, Vec<i64>)], rules: u32| {
            let obeying =
                Vec::from_iter(left.iter().filter(|entry| entry.0 & rules == 0).map(|entry| &entry.1));
            let is_open = |cell: usize| left.iter().any(|entry| entry.1[cell] != left[0].1[cell]);
            let is_forced = |&cell: &usize| {
                is_open(cell) && obeying.iter().all(|values| values[cell] == obeying[0][cell])
            };
            Vec::from_iter((0..4).filter(is_forced).map(|cell| (cells[cell], obeying[0][cell])))
        };
        let mut hints = model.solver().unwrap().hints();
        if left.iter().all(|entry| entry.0 != 0) {
            assert_eq!((hints.next(), hints.outcome().value), (None, None), "seed {seed}");
            continue;
        }
        let mut known = 0;
        for hint in hints.by_ref() {
            let fewest = (0..1u32 << rules)
                .filter(|&rules| !forced(&left, rules).is_empty())
                .map(u32::count_ones)
                .min();
            assert_eq!((Some(hint.rules.len() as u32), hint.is_easiest), (fewest, true), "seed {seed}");
            assert_eq!(hint.values, forced(&left, mask(&hint.rules)), "seed {seed}");
            left.retain(|entry| {
                cells
                    .iter()
                    .zip(&entry.1)
                    .all(|(cell, value)| hint.values.iter().all(|fact| fact.0 != *cell || fact.1 == *value))
            });
            (steps, known, hardest) = (steps + 1, known + hint.values.len(), hardest.max(hint.rules.len()));
        }
        assert_eq!(
            (forced(&left, u32::MAX), hints.outcome().value),
            (Vec::new(), Some(4 - known)),
            "seed {seed}"
        );
    }
    assert!(steps > 200 && hardest >= 4, "{steps} steps, of up to {hardest} rules");
}

#[test]
fn a_very_hard_step_is_found_greedily() {
    // Three colours on a long strip of triangles: the far end follows only from every edge of the strip.
    let mut model = Model::new();
    let colours = model.int_vars("colour", 31, 0..3);
    model.require(colours[0].eq(0));
    model.phrase([colours[30]], |_, colour| Some(format!("the last is {colour}")));
    for (from, to) in (0..31).flat_map(|from| (from + 1..31.min(from + 3)).map(move |to| (from, to))) {
        model.require(colours[from].ne(colours[to]));
    }
    let hints = Vec::from_iter(model.solver().unwrap().hints());
    assert_eq!((hints.len(), &hints[0].deductions[..]), (1, &["the last is 0".to_owned()][..]));
    // Each of ten diamonds has five edges.
    assert_eq!(hints[0].rules.len(), 50);
}

#[test]
fn the_command_line_speaks_the_puzzle_s_words() {
    let run = ferz_with_input("sudoku - --hint", "123.\n....\n....\n....\n");
    assert_eq!((run.status, run.out.as_str()), (0, "r1c4 is 4\n  rule: row 1\n"));
    let run = ferz_with_input("nonogram - --steps", "width 2\nheight 2\nrows\n2\n1\ncolumns\n2\n1\n");
    assert!(
        run.out.starts_with("1. r1c1 is filled; r1c2 is filled\n     rule: row 1 shows [2]\n2. "),
        "{}",
        run.out
    );
    assert!(run.out.ends_with("difficulty: easy (the hardest step takes 1 rule)\n"), "{}", run.out);
    assert_eq!(
        ferz("zebra --hint --format line").out,
        "the resident of house 1 is Norwegian | the first house is the Norwegian's\n"
    );

    let record: serde_json::Value =
        serde_json::from_str(&ferz("cryptarithm SEND+MORE=MONEY --steps --format json").out).unwrap();
    assert_eq!(
        (&record["status"], &record["steps"][0]["deductions"][0]),
        (&"solved".into(), &"M = 1".into())
    );
}

#[test]
fn a_puzzle_with_no_solution_or_with_several_says_so() {
    let run = ferz("queens 3 --hint");
    assert_eq!((run.status, run.out.as_str(), run.err.as_str()), (0, "", "no solution\n"));
    let run = ferz("queens 4 --steps");
    assert_eq!(
        (run.out.as_str(), run.err.as_str()),
        ("", "no more follows: this puzzle has several solutions\n")
    );
    for words in [
        "queens 4 --hint --all",
        "queens 4 --steps --format svg",
        "trace queens 4 --hint",
        "sudoku --generate 1 --hint",
    ] {
        assert_eq!(ferz(words).status, 2, "{words}");
    }
}
