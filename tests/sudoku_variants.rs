//! Sudoku variants against brute force, their file format, and `--generate`.

mod common;

use std::collections::BTreeSet;

use common::{ferz, ferz_with_input, seeds};
use fastrand::Rng;
use ferz::models::sudoku::variant::Variant;
use ferz::models::sudoku::{Reader, Sudoku};

const KILLER: &str = include_str!("fixtures/sudoku-variants/killer.txt");
const MIXED: &str = include_str!("fixtures/sudoku-variants/mixed.txt");

/// A puzzle as plain data, with cells numbered row by row.
#[derive(Default)]
struct Rules {
    size: usize,
    regions: Vec<u8>,
    diagonals: bool,
    cages: Vec<(i64, Vec<usize>)>,
    thermometers: Vec<Vec<usize>>,
    clues: Vec<i64>,
}

impl Rules {
    fn plain(size: usize) -> Self {
        let side = size.isqrt();
        let regions =
            (0..size * size).map(|at| b'A' + (at / size / side * side + at % size / side) as u8).collect();
        Self { size, regions, clues: vec![0; size * size], ..Self::default() }
    }

    /// Whether the last of the first few `cells` breaks no rule.
    fn allows(&self, cells: &[i64]) -> bool {
        let (n, at) = (self.size, cells.len() - 1);
        let sees = |other: usize| {
            let both = |test: &dyn Fn(usize) -> bool| test(at) && test(other);
            at / n == other / n
                || at % n == other % n
                || self.regions[at] == self.regions[other]
                || (self.diagonals
                    && (both(&|cell| cell / n == cell % n) || both(&|cell| cell / n + cell % n == n - 1)))
                || self.cages.iter().any(|cage| both(&|cell| cage.1.contains(&cell)))
        };
        let values =
            |list: &[usize]| list.iter().map(|&cell| cells.get(cell).copied()).collect::<Option<Vec<_>>>();
        [0, cells[at]].contains(&self.clues[at])
            && (0..at).all(|other| cells[other] != cells[at] || !sees(other))
            && self
                .cages
                .iter()
                .all(|cage| values(&cage.1).is_none_or(|all| all.iter().sum::<i64>() == cage.0))
            && self
                .thermometers
                .iter()
                .all(|path| values(path).is_none_or(|all| all.is_sorted_by(|a, b| a < b)))
    }

    fn solutions(&self, start: Vec<i64>) -> Vec<Vec<i64>> {
        if start.len() == self.clues.len() {
            return vec![start];
        }
        let longer = (1..=self.size as i64).map(|value| [&start[..], &[value]].concat());
        longer.filter(|cells| self.allows(cells)).flat_map(|cells| self.solutions(cells)).collect()
    }

    fn file(&self) -> String {
        let n = self.size;
        let names = |cells: &[usize]| {
            String::from_iter(cells.iter().map(|at| format!(" r{}c{}", at / n + 1, at % n + 1)))
        };
        let mut lines = vec![format!("clues {}", String::from_iter(self.clues.iter().map(i64::to_string)))];
        if self.regions != Self::plain(n).regions {
            lines.push("regions".into());
            lines.extend(self.regions.chunks(n).map(|row| String::from_utf8_lossy(row).into()));
        }
        lines.extend(self.diagonals.then(|| "diagonals".into()));
        lines.extend(self.cages.iter().map(|cage| format!("cage {}{}", cage.0, names(&cage.1))));
        lines.extend(self.thermometers.iter().map(|path| format!("thermo{}", names(path))));
        lines.join("\n")
    }
}

fn solutions(file: &str) -> Vec<Vec<i64>> {
    let variant = Variant::read(file.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{file}"));
    let sudoku = variant.sudoku();
    let solver = sudoku.model.solver().unwrap().given(sudoku.clues(variant.clues())).unwrap();
    solver.solutions().map(|solution| solution.values(&sudoku.cells)).collect()
}

#[test]
fn small_variants_agree_with_brute_force() {
    let mut solvable = 0;
    for seed in seeds(300) {
        let mut random = Rng::with_seed(seed);
        let mut rules = Rules { diagonals: random.u8(..4) == 0, ..Rules::plain(4) };
        for _ in 0..random.u8(..3) {
            rules.regions.swap(random.usize(..16), random.usize(..16));
        }
        let mut cells = Vec::from_iter(0..16);
        random.shuffle(&mut cells);
        for four in cells.chunks(4).take(random.usize(..3)) {
            let count = random.usize(1..=4);
            rules.cages.push((random.choose_multiple(1..=4, count).iter().sum(), four[..count].to_vec()));
        }
        let paths = [&[0, 1][..], &[5, 10, 11], &[15, 14, 9, 4], &[6, 3, 2], &[12, 8]];
        let count = random.usize(..3);
        rules.thermometers = random.choose_multiple(paths.iter().map(|path| path.to_vec()), count);
        rules.clues[random.usize(..16)] = random.i64(0..=4);
        let expected = rules.solutions(Vec::new());
        solvable += usize::from(!expected.is_empty());
        assert_eq!(solutions(&rules.file()), expected, "seed {seed}:\n{}", rules.file());
    }
    assert!(solvable > 50);
}

#[test]
fn full_size_puzzles_have_the_solution_that_they_were_made_from() {
    let killer = include_str!("fixtures/sudoku-variants/killer.solution");
    for (file, solution) in
        [(KILLER, killer), (MIXED, include_str!("fixtures/sudoku-variants/mixed.solution"))]
    {
        assert_eq!(ferz_with_input("sudoku-variant - --format line", file).out, solution);
        let retyped =
            format!("\u{feff}{}", file.to_uppercase().replace(' ', ",\t").replace('\n', " # note\r\n\r\n"));
        assert_eq!(ferz_with_input("variant - --format line", &retyped).out, solution);
    }
}

#[test]
fn a_cage_too_large_for_an_automaton_still_holds() {
    let full = include_str!("fixtures/sudoku/sizes/16x16.solution");
    let puzzle = Reader::new(full.as_bytes()).next().unwrap().unwrap();
    let total: u8 = puzzle.cells()[..8].iter().sum();
    for (sum, count) in [(total, 1), (total + 1, 0)] {
        let file = format!("clues\n{full}\ncage {sum} r1c1 r1c2 r1c3 r1c4 r1c5 r1c6 r1c7 r1c8");
        assert_eq!(solutions(&file).len(), count);
    }
}

#[test]
fn a_conflict_is_explained_in_the_setters_words() {
    let run = ferz_with_input("variant - --explain", "cage 3 r1c1 r1c2\ndiagonals\nthermo r2c1 r2c2 r1c2");
    assert_eq!((run.status, &run.out[..]), (0, "none\n"));
    assert!(
        run.err.contains("the cage of 3 at r1c1") && run.err.contains("the thermometer from r2c1"),
        "{}",
        run.err
    );
    assert!(!run.err.contains("diagonal"), "{}", run.err);
}

#[test]
fn errors_name_line_and_cause() {
    for (file, message) in [
        ("# nothing", "line 1: the input holds no puzzle"),
        ("cage 3 r1c1 r1c5\nsize 4", "line 1: r1c5 is off the 4x4 grid"),
        ("cage 3 r0c1", "line 1: found \"r0c1\", expected a cell"),
        ("white-dot r1c1 r2c2", "line 1: the white dot needs two cells that share a side"),
        ("sandwich 5 r10", "line 1: found \"r10\", expected a row or a column up to 9"),
        ("little-killer 5 r2c2 r3c3", "line 1: expected a diagonal from the edge"),
        ("size 7\nwindoku", "line 2: the rule windoku needs a size that has boxes"),
        ("quad 1 10 r1c1", "line 1: 10 is out of the range 1 to 9"),
        ("modular 0 r1c1", "line 1: the modular line's modulus must be from 1"),
        ("antiknigth", "line 1: found \"antiknigth\", expected size"),
        ("cage r1c1", "line 1: found \"r1c1\", expected the cage's sum"),
        ("cage 18 r1c1 r1c2", "line 1: a 2-cell cage has a sum from 3 to 17, not 18"),
        ("thermo r1c1 r1c3", "line 1: the thermometer has a gap between r1c1 and r1c3"),
        ("thermo r1c1 r1c2 r1c1", "line 1: r1c1 is listed twice"),
        ("regions\nAABB\nAABB\nCCDD\nCCCD", "line 4: region C, from r3c1, has 5 cells, but needs 4"),
        ("regions\nAABB\nAAB", "line 3: row 2 has 3 cells, but row 1 has 4"),
        ("clues\n1...\n....\ndiagonals", "line 1: this grid has 2 rows, but needs 4"),
        ("clues\n1...\n....\n..5.\n....", "line 4: 5 at row 3, column 3 is out of the range 1 to 4"),
        ("clues 1...............\ndiagnals", "line 2: row 2 has 8 cells, but row 1 has 16"),
        ("clues\n1...\n....\n....\n....\ndiagnals", "line 6: found \"diagnals\", expected size"),
        ("size 6\nclues 1...............", "line 2: this grid is 4x4, but line 1 makes the size 6"),
        ("size 26", "line 1: found \"26\", expected a size"),
        ("size 4\nsize 4", "line 2: size was already given on line 1"),
    ] {
        let run = ferz_with_input("variant -", file);
        assert!(run.status == 2 && run.err.contains(message), "{file:?} gave {}", run.err);
    }
}

#[test]
fn generated_puzzles_are_unique_and_minimal() {
    for (size, count) in [(4, 16), (6, 4), (8, 2), (9, 3), (10, 1)] {
        let run = ferz(&format!("sudoku --generate {count} --size {size} --seed 5"));
        let puzzles: Vec<_> = Reader::new(run.out.as_bytes()).map(Result::unwrap).collect();
        assert_eq!((puzzles.len(), run.out.lines().count()), (count, count));
        for puzzle in puzzles {
            assert_eq!(puzzle.size(), size);
            let sudoku = Sudoku::new(puzzle.box_shape());
            let (rules, clues) = (sudoku.model.solver().unwrap(), sudoku.clues(&puzzle));
            let found = |without: usize| {
                let kept = (0..clues.len()).filter(|&at| at != without).map(|at| clues[at]);
                rules.given(kept).unwrap().solutions().take(2).count()
            };
            assert_eq!(found(clues.len()), 1);
            assert!((0..clues.len()).all(|without| found(without) == 2));
        }
    }
}

#[test]
fn generating_depends_on_the_seed_alone() {
    let generate = |flags: &str| ferz(&format!("sudoku --generate 4 {flags}")).out;
    let lines = generate("--seed 1 --threads 1");
    assert_eq!(BTreeSet::from_iter(lines.lines().filter(|line| line.len() == 81)).len(), 4);
    assert_eq!(generate("--seed 1 --threads 3"), lines);
    assert_ne!(generate("--seed 2"), lines);
    let read = |text: &str| Vec::from_iter(Reader::new(text.as_bytes()).map(Result::unwrap));
    for format in ["text", "json"] {
        assert_eq!(read(&generate(&format!("--seed 1 --format {format}"))), read(&lines), "{format}");
    }
    for words in ["sudoku", "sudoku - --generate 1", "sudoku --generate 1 --count"] {
        assert_eq!(ferz(words).status, 2, "{words}");
    }
}

#[test]
fn puzzles_that_are_tried_together_get_the_answers_that_they_get_alone() {
    let (mut random, mut file) = (Rng::with_seed(1), String::new());
    for puzzle in ferz("sudoku --generate 150 --format line").out.lines() {
        // A lost clue gives several solutions, and a changed one mostly none.
        let mut cells = puzzle.as_bytes().to_vec();
        cells[random.usize(..81)] = random.choice(*b"....5").unwrap();
        file +=
            &(String::from_utf8(cells).unwrap() + ["\n", "\n", "\n2..1.....32.....\n"][random.usize(..3)]);
    }
    for question in ["--format line", "--count", "--count --limit 0"] {
        // A limit on nodes holds for each puzzle, so each is then searched alone.
        let alone = ferz_with_input(&format!("sudoku - {question} --node-limit 1000000000"), &file);
        let together = [1, 2].map(|threads| {
            ferz_with_input(&format!("sudoku - {question} --stats --threads {threads}"), &file)
        });
        assert_eq!((&together[0].out, &together[1].out), (&alone.out, &alone.out));
        assert_eq!(together[0].stat("nodes"), together[1].stat("nodes"));
        assert!(
            question != "--format line" || ["none", "multiple"].iter().all(|word| alone.out.contains(word))
        );
    }
}
