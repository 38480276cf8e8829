//! Nonograms against brute force, and the `.non` reader.
#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeMap;

use common::{assert_refuses, ferz_with_input, mutated, seeds, tuples};
use ferz::models::nonogram::{Clues, Nonogram};

const FACE: &str = "title \"Face\"\nwidth 3\nheight 3\n\nrows\n1,1\n0\n3\n\ncolumns\n1,1\n1\n1,1\n";

fn runs(line: impl Iterator<Item = i64>) -> Vec<usize> {
    let line: Vec<i64> = line.collect();
    line.split(|&cell| cell == 0).map(<[i64]>::len).filter(|&run| run > 0).collect()
}

fn solutions(clues: &Clues) -> Vec<Vec<i64>> {
    let nonogram = Nonogram::new(clues);
    let cells =
        |solution: ferz::Solution| solution.values(&nonogram.cells).into_iter().map(i64::from).collect();
    nonogram.model.solver().unwrap().solutions().map(cells).collect()
}

fn clues_of(cells: &[i64], width: usize) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let rows = cells.chunks(width).map(|row| runs(row.iter().copied())).collect();
    (rows, (0..width).map(|column| runs(cells[column..].iter().copied().step_by(width))).collect())
}

#[test]
fn solutions_match_brute_force() {
    for (height, width) in [(1, 1), (1, 6), (5, 2), (3, 4)] {
        let mut pictures = BTreeMap::<_, Vec<_>>::new();
        for cells in tuples(&vec![vec![0, 1]; height * width]) {
            pictures.entry(clues_of(&cells, width)).or_default().push(cells);
        }
        let all: Vec<_> = pictures.keys().collect();
        for seed in seeds(300) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut clues = all[random.usize(..all.len())].clone();
            if random.bool() {
                random.shuffle(&mut clues.0);
                clues.1[0] = all[random.usize(..all.len())].1[0].clone();
            }
            let expected = pictures.get(&clues).cloned().unwrap_or_default();
            assert_eq!(solutions(&Clues::new(clues.0, clues.1)), expected, "seed {seed}");
        }
    }
}

#[test]
fn impossible_clues_need_no_search() {
    assert!(solutions(&Clues::new(vec![vec![usize::MAX]], vec![vec![usize::MAX]])).is_empty());
    assert!(solutions(&Clues::new(vec![vec![1]; 40], vec![vec![1]; 41])).is_empty());
}

#[test]
fn the_command_answers_in_every_format() {
    let out = |flags: &str| ferz_with_input(&format!("nonogram - {flags}"), FACE).out;
    assert_eq!(out(""), "#.#\n...\n###\n");
    assert_eq!(out("--format line"), "101000111\n");
    assert_eq!(out("--format json"), "[[\"#.#\",\"...\",\"###\"]]\n");
    assert_eq!(out("--count"), "1\n");

    let run = ferz_with_input("nonogram -", FACE.strip_suffix(",1\n").unwrap());
    assert_eq!((run.status, run.out.as_str()), (0, ""));
    assert!(run.err.contains("the rows fill 5 cells and the columns 4"), "{}", run.err);
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let clean = Clues::new(vec![vec![1, 1], vec![], vec![3]], vec![vec![1, 1], vec![1], vec![1, 1]]);
    for text in [
        FACE.to_uppercase().replace(',', " "),
        FACE.replace("\n0\n", "\n\n"),
        format!("\u{feff}3 by 3\n{}", FACE.replace('\n', "\r\n\r\n")),
        FACE.replace('1', "1*").replace("\n3\n", "\n3*\n"),
        format!("color * #000000\n{}", FACE.replace('1', "1*")),
        format!("{FACE}goal \"111111111\""),
        "Columns:\n1, 1\n# middle\n1\n1;1\nRows:\n1\t1\n\n3\nheight: 3\nwidth = 3".into(),
    ] {
        assert_eq!(Clues::read(text.as_bytes()).as_ref(), Ok(&clean), "{text}");
    }
    let blank_ends = Clues::read("width 1\nheight 3\nrows\n\n1\n\n\ncolumns\n1".as_bytes());
    assert_eq!(blank_ends, Ok(Clues::new(vec![vec![], vec![1], vec![]], vec![vec![1]])));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("", "line 1: the file ends without a \"height\" line"),
        ("width 1000000000000", "line 1: expected a width from 1 to 1000"),
        ("color a #ff0000\ncolor b #00ff00", "line 2: the puzzle declares a second colour"),
        ("color a #ff0000\nrows\n2a,1", "line 3: the run \"2a\" has a suffix, which gives it a colour"),
        ("rows\n2a,1*", "line 2: the run \"1*\" has a suffix"),
        ("rows\n1,-2", "line 2: expected the length of a run from 0 to 1000, found \"-2\""),
        ("width 2\n1,1", "line 2: found a clue that is not under"),
        (FACE.strip_suffix("1,1\n").unwrap(), "line 12: the columns end after 2 clues, but the width is 3"),
        (&format!("{FACE}1"), "line 10: the columns have 4 clues, but the width is 3"),
        (&FACE.repeat(2), "line 15: a second \"width\""),
        (&format!("rows\n{}", "1\n".repeat(1001)), "line 1002: there are more rows than the limit"),
    ];
    assert_refuses("nonogram -", &cases);
}

#[test]
fn damaged_files_are_solved_or_refused() {
    for seed in seeds(3000) {
        let bytes = mutated(FACE, seed);
        match Clues::read(&bytes[..]) {
            Ok(clues) => solutions(&clues).iter().for_each(|cells| {
                let (rows, columns) = clues_of(cells, clues.columns().len());
                assert_eq!(Clues::new(rows, columns), clues, "seed {seed}");
            }),
            Err(error) => assert!((1..=bytes.len() + 1).contains(&error.line()), "seed {seed}"),
        }
    }
}
