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
        ("color a #ff0000\ncolor a #00ff00", "line 2: the colour \"a\" is declared twice"),
        ("rows\n2ab", "line 2: expected the length of a run"),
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

#[test]
fn coloured_solutions_match_brute_force() {
    let clue = |line: Vec<i64>| {
        let runs = line.chunk_by(|one, next| one == next).filter(|run| run[0] > 0);
        let runs = Vec::from_iter(runs.map(|run| format!("{}{}", run.len(), ["", "", "r"][run[0] as usize])));
        if runs.is_empty() { "0\n".into() } else { runs.join(",") + "\n" }
    };
    let mut pictures = BTreeMap::<String, Vec<String>>::new();
    for cells in tuples(&vec![vec![0, 1, 2]; 8]) {
        let rows: String = cells.chunks(4).map(|row| clue(row.to_vec())).collect();
        let columns: String = (0..4).map(|column| clue(vec![cells[column], cells[column + 4]])).collect();
        let file = format!("color r #cc0000\nwidth 4\nheight 2\nrows\n{rows}columns\n{columns}");
        pictures
            .entry(file)
            .or_default()
            .push(cells.iter().map(|&cell| ['.', '#', 'r'][cell as usize]).collect());
    }
    let mut ambiguous = 0;
    for (file, expected) in pictures.iter().step_by(7) {
        let clues = Clues::read(file.as_bytes()).unwrap();
        let nonogram = Nonogram::new(&clues);
        let solver = nonogram.model.solver().unwrap();
        let mut found =
            Vec::from_iter(solver.solutions().map(|solution| nonogram.picture(&solution).concat()));
        // With one colour, every filled cell is drawn alike.
        let plain = |picture: &String| {
            if clues.colours().is_empty() { picture.replace('r', "#") } else { picture.clone() }
        };
        let mut expected = Vec::from_iter(expected.iter().map(plain));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{file}");
        ambiguous += usize::from(expected.len() > 1);
    }
    assert!(ambiguous > 0);
    let file = "color r #cc0000\nwidth 2\nheight 1\nrows\n1r,1\ncolumns\n1r\n1";
    assert_eq!(ferz_with_input("nonogram - --format line", file).out, "r1\n");
    assert!(ferz_with_input("nonogram - --format svg", file).out.contains("#cc0000"));
}

#[test]
fn a_long_line_agrees_with_its_automaton() {
    for seed in seeds(30) {
        let mut random = fastrand::Rng::with_seed(seed);
        // Each state stays on 0, and moves on by 1 or further on 1 and 2.
        let mut automaton = ferz::Automaton::new(0);
        for state in 0..200 {
            automaton.transition(state, 0, state).transition(state, 1, state + 1);
            automaton.transition(state, 2, state + [2, 37][state % 2]);
        }
        let word = Vec::from_iter((0..400).map(|_| i64::from(random.u8(..5) < 2)));
        let reached = word.iter().sum::<i64>() as usize;
        automaton.accept(reached).accept(reached + 1).accept(reached + 36);
        let mut model = ferz::Model::new();
        let mut cells = model.int_vars("cell", 400, 0..=2);
        let open = random.choose_multiple(0..400, 6);
        cells[open[0]] = cells[open[1]];
        model.require(ferz::regular(&cells, &automaton));
        let givens = model.variables().map(|own| own.0).zip(word.iter().copied()).enumerate();
        let givens =
            Vec::from_iter(givens.filter(|given| !open[1..].contains(&given.0)).map(|given| given.1));
        let accepts = |values: &Vec<i64>| {
            let value = |at: usize| {
                open.iter().position(|&own| own == at).map_or(word[at], |own| values[own.max(1) - 1])
            };
            let step = |state: usize, at| {
                (state < 200).then(|| state + [0, 1, [2, 37][state % 2]][value(at) as usize])
            };
            (0..400).try_fold(0, step).is_some_and(|end| [reached, reached + 1, reached + 36].contains(&end))
        };
        let expected = tuples(&vec![vec![0, 1, 2]; 5]).into_iter().filter(accepts).count();
        let solver = model.solver_with(ferz::Options::new().engine(ferz::Engine::General)).unwrap();
        assert_eq!(solver.given(givens).unwrap().count().value, expected as u128, "seed {seed}");
    }
}
