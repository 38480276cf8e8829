//! Each rule of a Sudoku variant, against a test of whole grids that shares no code with the model.

mod common;

use std::collections::BTreeSet;

use common::seeds;
use fastrand::Rng;
use ferz::models::sudoku::Sudoku;
use ferz::models::sudoku::variant::Variant;
use ferz::{Engine, Options};

type Cell = (usize, usize);
/// A full grid, by row and column.
type Full = Vec<Vec<i64>>;
type Test = Box<dyn Fn(&Full) -> bool>;

#[rustfmt::skip]
const RULES: [&str; 40] = [
    "diagonal", "disjoint-groups", "windoku", "anti-knight", "anti-king", "non-consecutive", "all-white-dots",
    "all-black-dots", "all-xv", "candidates", "odd", "even", "maximum", "minimum", "column-index", "row-index", "quad", "cage",
    "different", "sum", "clone", "white-dot", "black-dot", "v", "x", "greater", "thermo", "slow-thermo", "arrow",
    "double-arrow", "whisper", "renban", "palindrome", "between", "lockout", "region-sum", "zipper", "modular", "entropic",
    "little-killer",
];
const OUTSIDE: [&str; 4] = ["sandwich", "skyscraper", "x-sum", "numbered-room"];

fn names(cells: &[Cell]) -> String {
    cells.iter().map(|cell| format!(" r{}c{}", cell.0 + 1, cell.1 + 1)).collect()
}

fn values(grid: &Full, cells: &[Cell]) -> Vec<i64> {
    cells.iter().map(|cell| grid[cell.0][cell.1]).collect()
}

fn differ<T: Ord>(values: impl ExactSizeIterator<Item = T>) -> bool {
    values.len() == BTreeSet::from_iter(values).len()
}

fn total(values: &[i64]) -> i64 {
    values.iter().sum()
}

fn every_cell(n: usize) -> impl Iterator<Item = Cell> + Clone {
    (0..n * n).map(move |at| (at / n, at % n))
}

fn apart(a: Cell, b: Cell) -> (usize, usize) {
    let (down, across) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    (down.min(across), down.max(across))
}

/// Up to `length` cells, each at one of these distances from the one before.
fn walk(random: &mut Rng, n: usize, length: usize, steps: &[(usize, usize)]) -> Vec<Cell> {
    let mut cells = vec![(random.usize(..n), random.usize(..n))];
    for _ in 1..length {
        let next = every_cell(n)
            .filter(|cell| steps.contains(&apart(*cell, cells[cells.len() - 1])) && !cells.contains(cell));
        cells.extend(random.choice(Vec::from_iter(next)));
    }
    cells
}

fn each_pair(n: usize, holds: impl Fn(Cell, Cell, i64, i64) -> bool + 'static) -> Test {
    Box::new(move |grid| {
        every_cell(n).all(|a| every_cell(n).all(|b| a == b || holds(a, b, grid[a.0][a.1], grid[b.0][b.1])))
    })
}

/// A rule that holds all over the grid. Those about missing marks get the marks of `known`.
fn everywhere(keyword: &str, n: usize, known: &Full) -> Option<(String, Test)> {
    let width = n / 2;
    let is_side = |a, b| apart(a, b) == (0, 1);
    let marks = |marks: &'static [&'static str], mark: fn(i64, i64) -> [bool; 2]| {
        let mut text = keyword.to_owned();
        let mut marked = Vec::new();
        for (a, b) in every_cell(n)
            .flat_map(|a| every_cell(n).map(move |b| (a, b)))
            .filter(|&(a, b)| a < b && is_side(a, b))
        {
            if let Some(kind) = mark(known[a.0][a.1], known[b.0][b.1]).iter().position(|&fits| fits) {
                text += &format!("\n{}{}", marks[kind], names(&[a, b]));
                marked.push((a, b, kind));
            }
        }
        let holds = move |a: Cell, b: Cell, x, y| match marked
            .iter()
            .find(|own| (own.0, own.1) == (a.min(b), a.max(b)))
        {
            Some(own) => mark(x, y)[own.2],
            None => !is_side(a, b) || mark(x, y) == [false; 2],
        };
        Some((text, each_pair(n, holds)))
    };
    let window = move |cell: Cell| (cell.0 > 0 && cell.0 < 3 && cell.1 > 0 && cell.1 <= width).then_some(());
    let test = match keyword {
        "diagonal" => each_pair(n, move |a, b, x, y| {
            x != y || !((a.0 == a.1 && b.0 == b.1) || (a.0 + a.1 == n - 1 && b.0 + b.1 == n - 1))
        }),
        "disjoint-groups" => {
            each_pair(n, move |a, b, x, y| x != y || (a.0 % 2, a.1 % width) != (b.0 % 2, b.1 % width))
        }
        "windoku" => each_pair(n, move |a, b, x, y| x != y || window(a).and(window(b)).is_none()),
        "anti-knight" => each_pair(n, |a, b, x, y| x != y || apart(a, b) != (1, 2)),
        "anti-king" => each_pair(n, |a, b, x, y| x != y || apart(a, b).1 > 1),
        "non-consecutive" => each_pair(n, move |a, b, x, y| x + 1 != y || !is_side(a, b)),
        "all-white-dots" => return marks(&["white-dot"], |x, y| [(x - y).abs() == 1, false]),
        "all-black-dots" => return marks(&["black-dot"], |x, y| [x == 2 * y || y == 2 * x, false]),
        "all-xv" => return marks(&["v", "x"], |x, y| [x + y == 5, x + y == 10]),
        _ => return None,
    };
    Some((keyword.into(), test))
}

fn outside(keyword: &'static str, n: usize, known: &Full, random: &mut Rng) -> (String, Test) {
    let (is_row, index, is_far) = (random.bool(), random.usize(..n), random.bool());
    let clue = move |grid: &Full| {
        let mut line =
            Vec::from_iter((0..n).map(|along| if is_row { grid[index][along] } else { grid[along][index] }));
        if is_far {
            line.reverse();
        }
        let crusts = Vec::from_iter((0..n).filter(|&at| line[at] == 1 || line[at] == n as i64));
        match keyword {
            "sandwich" => total(&line[crusts[0] + 1..crusts[1]]),
            "skyscraper" => {
                (0..n).filter(|&at| line[..at].iter().all(|&lower| lower < line[at])).count() as i64
            }
            "x-sum" => total(&line[..line[0] as usize]),
            _ => line[line[0] as usize - 1],
        }
    };
    let wanted = clue(known);
    let end = [["top", "bottom"], ["left", "right"]][usize::from(is_row)][usize::from(is_far)];
    (
        format!("{keyword} {wanted} {}{} {end}", if is_row { 'r' } else { 'c' }, index + 1),
        Box::new(move |grid| clue(grid) == wanted),
    )
}

/// A random rule of one kind in the text format, and its test. Its numbers are mostly those of `known`.
fn rule(keyword: &'static str, n: usize, known: &Full, random: &mut Rng) -> (String, Test) {
    if OUTSIDE.contains(&keyword) {
        return outside(keyword, n, known, random);
    }
    if let Some(rule) = everywhere(keyword, n, known) {
        return rule;
    }
    let length = random.usize(2..=n.min(5));
    let cells = match keyword {
        "candidates" | "odd" | "even" | "column-index" | "row-index" => walk(random, n, 1, &[]),
        "quad" => walk(random, n - 1, 1, &[]),
        "white-dot" | "black-dot" | "v" | "x" | "greater" | "maximum" | "minimum" => {
            walk(random, n, 2, &[(0, 1)])
        }
        "clone" => [walk(random, n, 2, &[(0, 1)]), walk(random, n, 2, &[(0, 1)])].concat(),
        "sum" => [walk(random, n, length, &[(0, 1)]), walk(random, n, 2, &[(0, 1)])].concat(),
        "little-killer" => Vec::from_iter((random.usize(..n)..n).zip(0..)),
        _ => walk(random, n, length, &[(0, 1), (1, 1)]),
    };
    let seen = values(known, &cells);
    let (least, most) = (
        total(&Vec::from_iter(1..=seen.len() as i64)),
        (0..seen.len()).map(|less| n as i64 - less as i64).sum(),
    );
    let numbers = match keyword {
        "cage" => vec![total(&seen).clamp(least, most)],
        "sum" | "little-killer" => vec![total(&seen)],
        "candidates" | "quad" => Vec::from_iter((0..random.usize(1..=3)).map(|_| random.i64(1..=n as i64))),
        "white-dot" | "black-dot" | "whisper" | "lockout" | "modular" => vec![random.i64(1..=3)],
        "arrow" => vec![if cells.len() > 4 { 2 } else { 1 }],
        _ => Vec::new(),
    };
    let text = format!(
        "{keyword}{}{}",
        String::from_iter(numbers.iter().map(|number| format!(" {number}"))),
        names(&cells)
    );
    let test = move |grid: &Full| {
        let (v, number) = (values(grid, &cells), numbers.first().copied().unwrap_or(0));
        let (last, (row, column)) = (v.len() - 1, cells[0]);
        let (low, high) = (v[0].min(v[last]), v[0].max(v[last]));
        let beats = |sign: i64| {
            let others = |own: Cell| every_cell(n).filter(move |&other| apart(own, other) == (0, 1));
            cells.iter().all(|&own| {
                others(own).all(|other| {
                    cells.contains(&other) || sign * (grid[own.0][own.1] - grid[other.0][other.1]) > 0
                })
            })
        };
        let classes = |size: usize, class: &dyn Fn(i64) -> i64| {
            v.windows(size.min(v.len())).all(|few| differ(few.iter().map(|&x| class(x))))
        };
        match keyword {
            "candidates" => numbers.contains(&v[0]),
            "odd" => v[0] % 2 == 1,
            "even" => v[0] % 2 == 0,
            "maximum" => beats(1),
            "minimum" => beats(-1),
            "column-index" => grid[row][v[0] as usize - 1] == column as i64 + 1,
            "row-index" => grid[v[0] as usize - 1][column] == row as i64 + 1,
            "quad" => {
                let mut four = [&grid[row][column..column + 2], &grid[row + 1][column..column + 2]].concat();
                numbers
                    .iter()
                    .all(|value| four.iter().position(|own| own == value).map(|at| four.remove(at)).is_some())
            }
            "cage" => differ(v.iter()) && total(&v) == number,
            "different" => differ(v.iter()),
            "sum" | "little-killer" => total(&v) == number,
            "clone" => v[..2] == v[2..],
            "white-dot" => high - low == number,
            "black-dot" => high == low * number,
            "v" => total(&v) == 5,
            "x" => total(&v) == 10,
            "greater" => v[0] > v[1],
            "thermo" => v.is_sorted() && differ(v.iter()),
            "slow-thermo" => v.is_sorted(),
            "arrow" if number == 2 => {
                total(&values(grid, &[cells[0].min(cells[1])])) * 9 + v[0] + v[1] == total(&v[2..])
            }
            "arrow" => v[0] == total(&v[1..]),
            "double-arrow" => v[0] + v[last] == total(&v[1..last]),
            "whisper" => v.windows(2).all(|two| (two[0] - two[1]).abs() >= number),
            "renban" => (1..=n as i64).any(|start| (start..).take(v.len()).all(|value| v.contains(&value))),
            "palindrome" => v.iter().eq(v.iter().rev()),
            "between" => v[1..last].iter().all(|&x| low < x && x < high),
            "lockout" => high - low >= number && v[1..last].iter().all(|x| !(low..=high).contains(x)),
            "region-sum" => {
                let stretches = cells.chunk_by(|a, b| (a.0 / 2, a.1 / (n / 2)) == (b.0 / 2, b.1 / (n / 2)));
                BTreeSet::from_iter(stretches.map(|stretch| total(&values(grid, stretch)))).len() == 1
            }
            "zipper" => {
                BTreeSet::from_iter(
                    (0..=last).map(|at| if 2 * at == last { v[at] } else { v[at] + v[last - at] }),
                )
                .len()
                    == 1
            }
            "modular" => classes(number as usize, &|x| x % number),
            "entropic" => classes(3, &|x| (x + 1) / 2),
            _ => panic!("{keyword} has no test"),
        }
    };
    (text, Box::new(test))
}

/// Some givens of a random grid as a line, and every plain Sudoku that has them.
fn grids(n: usize, random: &mut Rng) -> (String, Vec<Full>) {
    let sudoku = Sudoku::new((2, n / 2));
    let solver = sudoku.model.solver_with(Options::new().threads(1)).unwrap();
    let mut given = vec![0; n * n];
    if n > 4 {
        let shuffled = random.choose_multiple(1..=n as i64, n);
        let row = random.usize(..n) * n;
        let full = solver
            .given(sudoku.cells[row..].iter().copied().zip(shuffled))
            .unwrap()
            .solutions()
            .nth(random.usize(..200));
        let full = full.unwrap().values(&sudoku.cells);
        random.choose_multiple(0..n * n, 7).into_iter().for_each(|at| given[at] = full[at]);
    }
    let clues = sudoku.cells.iter().copied().zip(given.iter().copied()).filter(|clue| clue.1 > 0);
    let all = solver
        .given(clues)
        .unwrap()
        .solutions()
        .map(|solution| Vec::from_iter(solution.value(&sudoku.grid).rows()))
        .collect();
    (given.iter().map(i64::to_string).collect(), all)
}

fn assert_agrees(text: &str, expected: &[&Full]) {
    let variant = Variant::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    // What it prints is the same puzzle.
    let sudoku = Variant::read(variant.to_string().as_bytes()).unwrap().sudoku();
    for engine in [Engine::Auto, Engine::Packed] {
        let solver = sudoku.model.solver_with(Options::new().engine(engine).threads(1)).unwrap();
        let solver = solver.given(sudoku.clues(variant.clues())).unwrap();
        let found = Vec::from_iter(
            solver.solutions().map(|solution| Vec::from_iter(solution.value(&sudoku.grid).rows())),
        );
        assert!(
            found.iter().eq(expected.iter().copied()),
            "{} for {} in\n{text}",
            found.len(),
            expected.len()
        );
        assert_eq!(solver.count().value, expected.len() as u128, "{text}");
    }
    sudoku.diagram().unsolved(&[]).unwrap().to_svg();
}

#[test]
fn each_rule_alone_agrees_with_brute_force() {
    let mut telling = BTreeSet::new();
    for seed in seeds(8) {
        let mut random = Rng::with_seed(seed);
        let n = if seed % 2 == 0 { 4 } else { 6 };
        let (clues, all) = grids(n, &mut random);
        for keyword in RULES.into_iter().chain(OUTSIDE).filter(|&keyword| n == 6 || keyword != "entropic") {
            let (text, test) = rule(keyword, n, &all[random.usize(..all.len())], &mut random);
            let expected = Vec::from_iter(all.iter().filter(|grid| test(grid)));
            assert_agrees(&format!("{text}\nclues {clues}"), &expected);
            telling.extend((1..all.len()).contains(&expected.len()).then_some(keyword));
        }
    }
    assert!(telling.len() >= RULES.len(), "{telling:?}");
}

#[test]
fn mixed_rules_agree_with_brute_force() {
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let (clues, all) = grids(6, &mut random);
        for _ in 0..6 {
            let known = &all[random.usize(..all.len())];
            let (mut text, mut expected) = (format!("clues {clues}"), Vec::from_iter(&all));
            // Marks and extremes would change what the others of their kinds mean.
            let kinds = ["cage", "cage", "sum", "little-killer"].iter().chain(&RULES[14..]).chain(&OUTSIDE);
            let kinds = Vec::from_iter(kinds);
            for _ in 0..12 {
                let (line, test) = rule(kinds[random.usize(..kinds.len())], 6, known, &mut random);
                if test(known) {
                    text += &format!("\n{line}");
                    expected.retain(|grid| test(grid));
                }
            }
            assert_agrees(&text, &expected);
        }
    }
}
