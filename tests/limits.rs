//! Past a limit the input is refused; below it, the work stays in proportion.
#![cfg(feature = "cli")]

mod common;

use std::io::{self, Read};

use common::{assert_refuses, ferz_with_input};
use ferz::flatzinc::{Program, Purpose};
use ferz::models::colour::Graph;
use ferz::models::nonogram::Clues;
use ferz::models::sudoku::variant::Variant;
use ferz::models::sudoku::{Puzzle, Reader};
use ferz::scale::ShardResult;
use ferz::{Model, Options};

/// One line, over and over.
struct Endless(std::iter::Cycle<std::str::Bytes<'static>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.iter_mut().zip(&mut self.0).for_each(|(slot, byte)| *slot = byte);
        Ok(buffer.len())
    }
}

/// What each reader says of a line that never stops coming.
fn refusals(line: &'static str) -> [String; 6] {
    let input = || Endless(line.bytes().cycle());
    [
        Reader::new(input()).last().unwrap().unwrap_err().to_string(),
        Variant::read(input()).unwrap_err().to_string(),
        Graph::read(input()).unwrap_err().to_string(),
        Clues::read(input()).unwrap_err().to_string(),
        Program::read(input(), Purpose::One).unwrap_err().to_string(),
        ShardResult::read(input()).unwrap_err().to_string(),
    ]
}

#[test]
fn every_reader_refuses_endless_input() {
    for refusal in refusals("\0") {
        assert!(refusal.contains("NUL byte"), "{refusal}");
    }
    let causes = ["100000 lines", "1 MiB", "100000 lines", "100000 lines", "found `words`", "16 MB"];
    for (refusal, cause) in refusals("words and more words\n").iter().zip(causes) {
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_word_across_the_first_block_of_flatzinc_is_read_whole() {
    for padding in 4088..4098 {
        let text = " ".repeat(padding) + "var 1..2: x; solve satisfy;";
        assert!(Program::read(text.as_bytes(), Purpose::One).is_ok(), "{padding}");
    }
}

#[test]
fn sizes_past_a_limit_are_refused_by_name() {
    assert_refuses("colour -", &[("p edge 1000001 0", "1000000"), ("p edge 9 10000001", "10000000")]);
    assert_refuses("nonogram -", &[("width 1001", "1000")]);
    let nested = format!("solve :: {} satisfy;", "[".repeat(100_000));
    assert_refuses(
        "mzn -",
        &[
            ("array [1..50000001] of var int: a; solve satisfy;", "50000000"),
            ("var 0..4611686018427387904: x; solve satisfy;", "4611686018427387903"),
            (&nested, "100 deep"),
        ],
    );
}

#[test]
fn minus_one_is_a_blank() {
    let line = include_str!("fixtures/sudoku/formats/line-dots.txt").trim();
    let cells: Vec<_> = line.chars().map(|cell| cell.to_string().replace('.', "-1")).collect();
    let rows = |between: &str| cells.chunks(9).map(|row| row.join(between)).collect::<Vec<_>>();
    for text in [rows(" ").join("\n"), rows(",").join("\n"), format!("[[{}]]", rows(", ").join("], ["))] {
        assert_eq!(text.parse::<Puzzle>().unwrap().cells(), line.parse::<Puzzle>().unwrap().cells());
    }
}

/// With a round of propagation for each link, this would take billions of calls.
#[test]
fn a_long_chain_is_solved_in_any_order() {
    let length = 100_000;
    for shuffled in [false, true] {
        let mut model = Model::new();
        let chain = model.int_vars("x", length, 1..=length);
        let mut links: Vec<_> = chain.windows(2).collect();
        if shuffled {
            fastrand::Rng::with_seed(0).shuffle(&mut links);
        }
        links.iter().for_each(|link| model.require(link[0].lt(link[1])));
        let solution = model.solver().unwrap().solutions().next().unwrap();
        assert!(solution.values(&chain).into_iter().eq(1..=length as i64));
    }
}

/// Difference constraints have a least solution, which relaxing every link until nothing moves finds.
#[test]
fn many_orders_with_cycles_give_their_least_solution() {
    let (variables, top, mut solved) = (150, 25, 0);
    for seed in common::seeds(30) {
        let (mut random, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
        let x = model.int_vars("x", variables, 0..=top);
        let mut link = |position| {
            let (a, b) = (random.usize(..variables), random.usize(..variables));
            if position < 10 {
                (a, b, -9)
            } else {
                (a.min(b), a.max(b), i64::from(a != b) * random.i64(0..=4))
            }
        };
        let links: Vec<_> = (0..400).map(&mut link).collect();
        links.iter().for_each(|&(a, b, gap)| model.require((x[a] + gap).le(x[b])));
        let mut least = vec![0; variables];
        while let Some(&(a, b, gap)) =
            links.iter().find(|&&(a, b, gap)| least[a] + gap > least[b] && least[b] <= top)
        {
            least[b] = least[a] + gap;
        }
        let expected = least.iter().all(|&value| value <= top).then_some(least);
        solved += usize::from(expected.is_some());
        let solver = model.solver_with(Options::new().engine(ferz::Engine::General)).unwrap();
        assert_eq!(solver.solutions().next().map(|solution| solution.values(&x)), expected, "seed {seed}");
    }
    assert!(solved > 0);
}

fn each_below_the_other(top: u64) -> String {
    format!(
        "var 1..{top}: x :: output_var; var 1..{top}: y :: output_var;
         constraint int_lt(x, y); constraint int_lt(y, x); solve satisfy;"
    )
}

#[test]
fn creeping_bounds_stop_at_the_time_limit() {
    // A cycle through a product is not seen for what it is.
    let top = 1u64 << 60;
    let text = format!(
        "var 1..{top}: x :: output_var; var 1..{top}: y; var 1..2: z;
         constraint int_times(x, z, y); constraint int_lt(y, x); solve satisfy;"
    );
    for words in ["mzn -", "mzn - --count", "mzn - --estimate", "trace mzn -"] {
        let run = ferz_with_input(&format!("{words} --time-limit 0.1"), &text);
        assert_eq!(run.status, 3, "{words}: {}", run.err);
        assert!(!run.err.contains("would take") && run.out.lines().count() < 2000, "{words}");
    }
}

#[test]
fn a_trace_of_creeping_bounds_stays_short() {
    let run = ferz_with_input("trace mzn -", &each_below_the_other(50_000));
    assert_eq!(run.status, 0);
    assert!((1000..2000).contains(&run.out.lines().count()), "{}", run.out.lines().count());
}
