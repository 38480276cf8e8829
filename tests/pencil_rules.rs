//! Each genre's model against a plain statement of its rules, tried on every answer of small random puzzles.

mod common;

use std::collections::BTreeSet;

use common::{seeds, tuples};
use fastrand::Rng;
use ferz::Cell;
use ferz::models::pencil::genres::*;
use ferz::models::pencil::{Genre, Pencil, Puzzle};

/// Words in rows. It shares nothing with the product's grids.
#[derive(Clone)]
struct Board(Vec<Vec<String>>);

const STEPS: [(char, (isize, isize)); 4] = [('n', (-1, 0)), ('s', (1, 0)), ('e', (0, 1)), ('w', (0, -1))];

impl Board {
    fn new((height, width): Cell, mut word: impl FnMut(Cell) -> String) -> Self {
        Self((0..height).map(|row| (0..width).map(|column| word((row, column))).collect()).collect())
    }

    fn random(size: Cell, words: &str, random: &mut Rng) -> Self {
        Self::new(size, |_| random.choice(Vec::from_iter(words.split(' '))).unwrap().into())
    }

    fn size(&self) -> Cell {
        (self.0.len(), self.0[0].len())
    }

    fn at(&self, cell: Cell) -> &str {
        &self.0[cell.0][cell.1]
    }

    fn cells(&self) -> Vec<Cell> {
        (0..self.size().0).flat_map(|row| (0..self.size().1).map(move |column| (row, column))).collect()
    }

    fn with(&self, word: &str) -> Vec<Cell> {
        self.cells().into_iter().filter(|&cell| self.at(cell) == word).collect()
    }

    fn ray(&self, from: Cell, way: char) -> Vec<Cell> {
        let (down, right) = STEPS.iter().find(|step| step.0 == way).unwrap().1;
        let next = |cell: &Cell| {
            Some((cell.0.checked_add_signed(down)?, cell.1.checked_add_signed(right)?))
                .filter(|next| next.0 < self.size().0 && next.1 < self.size().1)
        };
        std::iter::successors(next(&from), next).collect()
    }

    fn beside(&self, cell: Cell) -> Vec<Cell> {
        STEPS.iter().filter_map(|step| self.ray(cell, step.0).first().copied()).collect()
    }

    /// The cells with the same word that a cell reaches.
    fn group(&self, first: Cell) -> BTreeSet<Cell> {
        let mut group = BTreeSet::from([first]);
        for _ in 0..self.cells().len() {
            group.extend(Vec::from_iter(
                group
                    .iter()
                    .flat_map(|&cell| self.beside(cell))
                    .filter(|&next| self.at(next) == self.at(first)),
            ));
        }
        group
    }

    fn is_connected(&self, word: &str) -> bool {
        self.with(word).first().is_none_or(|&first| self.group(first).len() == self.with(word).len())
    }

    fn are_apart(&self, word: &str) -> bool {
        self.with(word).into_iter().all(|cell| self.beside(cell).iter().all(|&next| self.at(next) != word))
    }

    /// Whether the clue in a cell allows a number.
    fn allows(&self, cell: Cell, number: usize) -> bool {
        self.at(cell).parse().ok().is_none_or(|clue: usize| clue == number)
    }

    fn text(&self) -> String {
        format!("{} {}\n{}", self.size().0, self.size().1, self.rows())
    }

    fn rows(&self) -> String {
        self.0.iter().map(|row| row.join(" ") + "\n").collect()
    }
}

/// Every board of a size over some words.
fn boards(size: Cell, words: &[&str]) -> Vec<Board> {
    let all = tuples(&vec![(0..words.len() as i64).collect(); size.0 * size.1]);
    all.iter()
        .map(|tuple| Board::new(size, |cell| words[tuple[cell.0 * size.1 + cell.1] as usize].into()))
        .collect()
}

/// Every single loop through the cells, as the boundary of some of the squares between them.
fn loops(size: Cell) -> Vec<Board> {
    let outline = |inside: &Board| {
        let has = |row: usize, column: usize| {
            inside.0.get(row).and_then(|row| row.get(column)).is_some_and(|word| word == "x")
        };
        Board::new(size, |(row, column)| {
            let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let [nw, ne, sw, se] = [has(up, left), has(up, column), has(row, left), has(row, column)];
            let word: String = [('n', nw != ne), ('s', sw != se), ('e', ne != se), ('w', nw != sw)]
                .iter()
                .filter(|side| side.1)
                .map(|side| side.0)
                .collect();
            if word.is_empty() { "-".into() } else { word }
        })
    };
    let is_single = |line: &Board| {
        let on = Vec::from_iter(line.cells().into_iter().filter(|&cell| line.at(cell) != "-"));
        let mut reached = BTreeSet::from_iter(on.first().copied());
        for _ in &on {
            reached.extend(Vec::from_iter(
                reached.iter().flat_map(|&cell| line.at(cell).chars().map(move |way| line.ray(cell, way)[0])),
            ));
        }
        !on.is_empty() && reached.len() == on.len() && on.iter().all(|&cell| line.at(cell).len() == 2)
    };
    boards((size.0 - 1, size.1 - 1), &["-", "x"]).iter().map(outline).filter(is_single).collect()
}

/// `draw` gives a puzzle's text, and its answers.
fn agrees<G: Genre>(cases: u64, draw: impl Fn(&mut Rng) -> (String, Vec<Board>)) {
    let mut solvable = 0;
    for seed in seeds(cases) {
        let (text, answers) = draw(&mut Rng::with_seed(seed));
        let pencil = Pencil::new::<G>(
            &Puzzle::read::<G>(text.as_bytes()).unwrap_or_else(|error| panic!("{text}{error}")),
        );
        let solver = pencil
            .model
            .solver_with(
                ferz::Options::new().engine([ferz::Engine::Auto, ferz::Engine::Learning][seed as usize % 2]),
            )
            .unwrap();
        let mut found = Vec::from_iter(
            solver
                .any_solutions()
                .map(|solution| Board(pencil.answer.words(&solution).rows().collect()).rows()),
        );
        let mut expected = Vec::from_iter(answers.iter().map(Board::rows));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{text}");
        solvable += u64::from(!found.is_empty());
    }
    assert!(solvable >= cases / 10, "only {solvable} puzzles have a solution");
}

fn keep(all: &[Board], obeys: impl Fn(&Board) -> bool) -> Vec<Board> {
    all.iter().filter(|answer| obeys(answer)).cloned().collect()
}

#[test]
fn akari() {
    let all = boards((3, 3), &["-", "o"]);
    agrees::<Akari>(80, |random| {
        let puzzle = Board::random((3, 3), "- - - - - - - - - - - - x ? 0 1 2", random);
        let lamps = |answer: &Board, cells: Vec<Cell>| {
            cells.into_iter().filter(|&cell| answer.at(cell) == "o").count()
        };
        let seen = |cell| {
            STEPS
                .iter()
                .flat_map(|step| {
                    puzzle.ray(cell, step.0).into_iter().take_while(|&next| puzzle.at(next) == "-")
                })
                .collect()
        };
        let is_right = |answer: &Board, cell| match puzzle.at(cell) {
            "-" => (answer.at(cell) == "o") == (lamps(answer, seen(cell)) == 0),
            _ => answer.at(cell) == "-" && puzzle.allows(cell, lamps(answer, puzzle.beside(cell))),
        };
        (puzzle.text(), keep(&all, |answer| puzzle.cells().into_iter().all(|cell| is_right(answer, cell))))
    });
}

#[test]
fn fillomino() {
    let all = keep(&boards((2, 3), &["1", "2", "3", "4", "5", "6"]), |answer| {
        answer.cells().into_iter().all(|cell| answer.allows(cell, answer.group(cell).len()))
    });
    agrees::<Fillomino>(80, |random| {
        let puzzle = Board::random((2, 3), "- - - - - - - ? 1 2 3 4", random);
        (
            puzzle.text(),
            keep(&all, |answer| {
                puzzle.cells().into_iter().all(|cell| puzzle.allows(cell, answer.at(cell).parse().unwrap()))
            }),
        )
    });
}

#[test]
fn hitori() {
    let all = keep(&boards((3, 4), &["-", "x"]), |answer| answer.are_apart("x") && answer.is_connected("-"));
    agrees::<Hitori>(150, |random| {
        let puzzle = Board::random((3, 4), "1 2 3 4 5 ?", random);
        let is_alone = |answer: &Board, cell| {
            puzzle.at(cell) == "?"
                || [puzzle.ray(cell, 's'), puzzle.ray(cell, 'e')]
                    .concat()
                    .into_iter()
                    .all(|other| answer.at(other) == "x" || puzzle.at(other) != puzzle.at(cell))
        };
        (puzzle.text(), keep(&all, |answer| answer.with("-").into_iter().all(|cell| is_alone(answer, cell))))
    });
}

#[test]
fn kakuro() {
    let all = boards((2, 2), &["1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    agrees::<Kakuro>(40, |random| {
        let sums = Board::random((1, 4), "? 4 7 9 10 12 16", random);
        let lines = [[(0, 0), (1, 0)], [(0, 1), (1, 1)], [(0, 0), (0, 1)], [(1, 0), (1, 1)]];
        let adds_up = |answer: &Board, line: usize| {
            let [a, b] = lines[line].map(|cell| answer.at(cell).parse::<usize>().unwrap());
            a != b && sums.allows((0, line), a + b)
        };
        let framed = |answer: &Board| {
            Board::new((3, 3), |(row, column)| {
                if row.min(column) == 0 { "-".into() } else { answer.0[row - 1][column - 1].clone() }
            })
        };
        let [a, b, c, d] = &sums.0[0][..] else { unreachable!() };
        (
            format!("3 3\n- {a}, {b},\n,{c} 0 0\n,{d} 0 0\n"),
            keep(&all, |answer| (0..4).all(|line| adds_up(answer, line))).iter().map(framed).collect(),
        )
    });
}

/// Blocks lie anywhere, so runs may be of one cell, and may have no sum.
#[test]
fn kakuro_of_any_layout() {
    let fillings = boards((1, 4), &["1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    agrees::<Kakuro>(60, |random| {
        let mut layout = Board::random((3, 3), "- 0", random);
        layout.with("0").into_iter().skip(3).for_each(|cell| layout.0[cell.0][cell.1] = "-".into());
        let open = layout.with("0");
        let run = |from, way| {
            Vec::from_iter(layout.ray(from, way).into_iter().take_while(|cell| open.contains(cell)))
        };
        let puzzle = Board::new((3, 3), |cell| {
            let mut total = |way| {
                if run(cell, way).is_empty() { "" } else { random.choice(["", "?", "4", "5"]).unwrap() }
            };
            if open.contains(&cell) { "0".into() } else { format!("{},{}", total('s'), total('e')) }
        });
        let is_right = |answer: &Board, cell, way, side| {
            let digits = run(cell, way).into_iter().map(|next| answer.at(next).parse::<usize>().unwrap());
            match puzzle.at(cell) {
                "0" => digits.into_iter().all(|digit| digit.to_string() != answer.at(cell)),
                sums => sums
                    .split(',')
                    .nth(side)
                    .unwrap()
                    .parse()
                    .ok()
                    .is_none_or(|total: usize| total == digits.sum::<usize>()),
            }
        };
        let fill = |digits: &Board| {
            Board::new((3, 3), |cell| {
                open.iter().position(|&own| own == cell).map_or("-", |at| digits.at((0, at))).into()
            })
        };
        let all = Vec::from_iter(fillings.iter().step_by(9usize.pow(4 - open.len() as u32)).map(fill));
        let obeys = |answer: &Board| {
            puzzle
                .cells()
                .into_iter()
                .all(|cell| is_right(answer, cell, 's', 0) && is_right(answer, cell, 'e', 1))
        };
        (puzzle.text(), keep(&all, obeys))
    });
}

#[test]
fn masyu() {
    let all = loops((4, 4));
    agrees::<Masyu>(200, |random| {
        let puzzle = Board::random((4, 4), "- - - - - - - - - - - - - - - - - - - - - w b ?", random);
        let is_right = |line: &Board, cell| {
            let is_straight = |cell| ["ns", "ew"].contains(&line.at(cell));
            let straight_on = || line.at(cell).chars().all(|way| is_straight(line.ray(cell, way)[0]));
            puzzle.at(cell) == "-"
                || line.at(cell) != "-"
                    && is_straight(cell) != straight_on()
                    && puzzle.at(cell) != if is_straight(cell) { "b" } else { "w" }
        };
        (puzzle.text(), keep(&all, |line| puzzle.cells().into_iter().all(|cell| is_right(line, cell))))
    });
}

#[test]
fn nurikabe() {
    let has_pool = |answer: &Board| {
        (0..2).any(|row| {
            (0..3).any(|column| (0..4).all(|at| answer.at((row + at / 2, column + at % 2)) == "x"))
        })
    };
    let all = keep(&boards((3, 4), &["-", "x"]), |answer| answer.is_connected("x") && !has_pool(answer));
    agrees::<Nurikabe>(100, |random| {
        let mut puzzle = Board::random((3, 4), "-", random);
        for _ in 0..random.usize(1..=3) {
            puzzle.0[random.usize(..3)][random.usize(..4)] =
                random.choice(["?", "1", "2", "3", "4", "6"]).unwrap().into();
        }
        let is_island = |answer: &Board, cell| {
            let (island, is_clue) = (answer.group(cell), |cell: &&Cell| puzzle.at(**cell) != "-");
            island.iter().filter(is_clue).count() == 1 && puzzle.allows(cell, island.len())
        };
        let is_right = |answer: &Board| {
            answer.with("x").iter().all(|&cell| puzzle.at(cell) == "-")
                && answer.with("-").into_iter().all(|cell| is_island(answer, cell))
        };
        (puzzle.text(), keep(&all, is_right))
    });
}

#[test]
fn shikaku() {
    // Every division into rectangles, each numbered as it is begun in reading order.
    fn divide(board: &Board, next: usize, all: &mut Vec<Board>) {
        let Some(&first) = board.with("-").first() else { return all.push(board.clone()) };
        for last in board.cells().into_iter().filter(|last| last.0 >= first.0 && last.1 >= first.1) {
            let is_inside =
                |cell: Cell| (first.0..=last.0).contains(&cell.0) && (first.1..=last.1).contains(&cell.1);
            if board.cells().into_iter().all(|cell| !is_inside(cell) || board.at(cell) == "-") {
                divide(
                    &Board::new(board.size(), |cell| {
                        if is_inside(cell) { next.to_string() } else { board.at(cell).into() }
                    }),
                    next + 1,
                    all,
                );
            }
        }
    }
    let mut all = Vec::new();
    divide(&Board::new((3, 3), |_| "-".into()), 1, &mut all);
    agrees::<Shikaku>(200, |random| {
        let puzzle = Board::random((3, 3), "- - - - - - - - - - ? ? ? 2 3 4", random);
        let is_right = |answer: &Board, cell| {
            let region = answer.with(answer.at(cell));
            region.iter().filter(|&&cell| puzzle.at(cell) != "-").count() == 1
                && puzzle.allows(cell, region.len())
        };
        (puzzle.text(), keep(&all, |answer| answer.cells().into_iter().all(|cell| is_right(answer, cell))))
    });
}

#[test]
fn skyscrapers() {
    let is_latin = |answer: &Board| {
        answer.cells().into_iter().all(|cell| {
            [answer.ray(cell, 's'), answer.ray(cell, 'e')]
                .concat()
                .iter()
                .all(|&other| answer.at(other) != answer.at(cell))
        })
    };
    let all = keep(&boards((3, 3), &["1", "2", "3"]), is_latin);
    agrees::<Skyscrapers>(200, |random| {
        let (clues, givens) = (
            Board::random((4, 3), "- - - - - - - - - ? 1 2 3", random),
            Board::random((3, 3), "- - - - - - - - - - - 1 3", random),
        );
        let seen = |answer: &Board, (side, place): Cell| {
            let (first, way) =
                [((0, place), 's'), ((2, place), 'n'), ((place, 0), 'e'), ((place, 2), 'w')][side];
            let line = Vec::from_iter(
                [vec![first], answer.ray(first, way)].concat().into_iter().map(|cell| answer.at(cell)),
            );
            (0..3).filter(|&at| line[..at].iter().all(|nearer| *nearer < line[at])).count()
        };
        let is_right = |answer: &Board| {
            clues.cells().into_iter().all(|place| clues.allows(place, seen(answer, place)))
                && givens
                    .cells()
                    .into_iter()
                    .all(|cell| givens.allows(cell, answer.at(cell).parse().unwrap()))
        };
        (format!("3 3 3\n{}{}", clues.rows(), givens.rows()), keep(&all, is_right))
    });
}

#[test]
fn slitherlink() {
    // One loop has a connected inside, and an outside that is connected round the edge of the board.
    let framed = |inside: &Board| {
        Board::new((5, 6), |(row, column)| {
            inside
                .0
                .get(row.wrapping_sub(1))
                .and_then(|row| row.get(column.wrapping_sub(1)))
                .map_or("-".into(), String::clone)
        })
    };
    let all = keep(&boards((3, 4), &["-", "x"]), |inside| {
        !inside.with("x").is_empty() && inside.is_connected("x") && framed(inside).is_connected("-")
    });
    agrees::<Slitherlink>(60, |random| {
        let puzzle = Board::random((3, 4), "- - - - - - ? 0 1 2 2 3", random);
        let is_right = |inside: &Board| {
            let whole = framed(inside);
            let sides = |cell: Cell| {
                whole
                    .beside((cell.0 + 1, cell.1 + 1))
                    .into_iter()
                    .filter(|&next| whole.at(next) != inside.at(cell))
                    .count()
            };
            puzzle.cells().into_iter().all(|cell| puzzle.allows(cell, sides(cell)))
        };
        (puzzle.text(), keep(&all, is_right))
    });
}

#[test]
fn starbattle() {
    let is_spread = |columns: &Vec<i64>| {
        BTreeSet::from_iter(columns).len() == 5
            && columns.windows(2).all(|pair| pair[0].abs_diff(pair[1]) > 1)
    };
    let stars = |columns: Vec<i64>| {
        Board::new(
            (5, 5),
            |(row, column)| if columns[row] == column as i64 { "x".into() } else { "-".into() },
        )
    };
    let all = Vec::from_iter(tuples(&vec![vec![0, 1, 2, 3, 4]; 5]).into_iter().filter(is_spread).map(stars));
    agrees::<StarBattle>(150, |random| {
        let mut puzzle = Board::random((5, 5), "1 2 3 a b", random);
        puzzle.0[0] = ["1", "2", "3", "a", "b"].map(String::from).into();
        (
            format!("5 5 1\n{}", puzzle.rows()),
            keep(&all, |answer| {
                BTreeSet::from_iter(answer.with("x").into_iter().map(|cell| puzzle.at(cell))).len() == 5
            }),
        )
    });
}

#[test]
fn yajilin() {
    let all = loops((4, 4));
    agrees::<Yajilin>(200, |random| {
        let puzzle = Board::random((4, 4), &format!("{}? ?n 0e 1s 1w 0n", "- ".repeat(45)), random);
        let shaded = |line: &Board| {
            Board::new((4, 4), |cell| {
                if line.at(cell) == "-" && puzzle.at(cell) == "-" { "x".into() } else { line.at(cell).into() }
            })
        };
        let is_right = |answer: &Board, cell| match puzzle.at(cell).as_bytes() {
            b"-" => true,
            _ if answer.at(cell) != "-" => false,
            &[count @ b'0'..=b'9', way] => {
                answer.ray(cell, way.into()).into_iter().filter(|&seen| answer.at(seen) == "x").count()
                    == usize::from(count - b'0')
            }
            _ => true,
        };
        (
            puzzle.text(),
            keep(&Vec::from_iter(all.iter().map(shaded)), |answer| {
                answer.are_apart("x") && puzzle.cells().into_iter().all(|cell| is_right(answer, cell))
            }),
        )
    });
}
