//! Hints replayed by a checker of their own, grades, puzzles to order, and the command line.

mod common;

use common::{ferz, ferz_with_input, seeds, tuples};
use ferz::models::sudoku::{Puzzle, Sudoku};
use ferz::{
    ClueSymmetry, Constraint, Difficulty, Domain, Fact, Hint, IntVar, Link, Model, Reasoning, Wanted,
    all_different, any, sum,
};
use itertools::Itertools;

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

/// The values that each variable has left.
#[derive(Clone)]
struct Replay(Vec<(IntVar, Vec<i64>)>);

impl Replay {
    fn left(&mut self, variable: IntVar) -> &mut Vec<i64> {
        &mut self.0.iter_mut().find(|entry| entry.0 == variable).unwrap().1
    }

    fn knows(&mut self, variable: IntVar, value: i64, holds: bool) -> bool {
        self.left(variable).iter().all(|&own| (own == value) == holds)
    }

    fn learn(&mut self, fact: &Fact, holds: bool) {
        self.left(fact.variable).retain(|&own| (own == fact.value) == holds);
    }

    /// Each link must rest on what is known, and be `valid` by itself. What the step claims must then be known.
    fn check(&mut self, hint: &Hint, valid: &mut impl FnMut(&Link) -> bool) {
        let mut supposed = None;
        for link in &hint.proof {
            assert!(
                link.given.iter().all(|fact| self.knows(fact.variable, fact.value, fact.holds)),
                "{link:?} in {hint}"
            );
            match link.reasoning {
                Reasoning::Supposition => supposed = Some((self.clone(), link.follows[0])),
                _ => assert!(valid(link), "{link:?} in {hint}"),
            }
            link.follows.iter().for_each(|fact| self.learn(fact, fact.holds));
            if link.follows.is_empty() {
                let (before, refuted) = supposed.take().unwrap();
                *self = before;
                self.learn(&refuted, false);
            }
        }
        assert!(supposed.is_none() && !hint.deductions.is_empty(), "{hint}");
        assert!(hint.values.iter().all(|&(variable, value)| self.knows(variable, value, true)), "{hint}");
        assert!(hint.removes.iter().all(|&(variable, value)| self.knows(variable, value, false)), "{hint}");
    }
}

#[test]
fn every_step_of_a_random_model_follows_from_what_it_shows() {
    let mut kinds = Vec::new();
    for seed in seeds(500) {
        let (mut random, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
        let cells = model.int_vars("cell", 5, 0..3);
        (0..random.usize(3..=8))
            .for_each(|rule| model.require(random_rule(&mut random, &cells).named(rule.to_string())));
        let broken = |values: Vec<i64>| (model.broken_rules(cells.iter().zip(&values)).unwrap(), values);
        let all = Vec::from_iter(tuples(&vec![vec![0, 1, 2]; 5]).into_iter().map(broken));
        let place = |variable: IntVar| cells.iter().position(|&cell| cell == variable).unwrap();
        let mut valid = |link: &Link| {
            kinds.push(format!("{:?}", link.reasoning));
            let is_true = |facts: &[Fact], values: &[i64]| {
                facts.iter().all(|fact| (values[place(fact.variable)] == fact.value) == fact.holds)
            };
            let obeys = |broken: &[String]| {
                broken.iter().all(|rule| link.reasoning != Reasoning::Search && !link.rules.contains(rule))
            };
            let mut cases =
                all.iter().filter(|(broken, values)| obeys(broken) && is_true(&link.given, values));
            cases.all(|(_, values)| !link.follows.is_empty() && is_true(&link.follows, values))
        };
        let (solver, mut replay) =
            (model.solver().unwrap(), Replay(cells.iter().map(|&cell| (cell, vec![0, 1, 2])).collect()));
        let (mut hints, mut placed) = (solver.hints(), Vec::new());
        for hint in hints.by_ref() {
            replay.check(&hint, &mut valid);
            placed.extend(hint.values.iter().map(|&(cell, value)| (place(cell), value)));
        }
        // The steps place just the values that every solution has.
        let solutions = Vec::from_iter(all.iter().filter(|entry| entry.0.is_empty()).map(|entry| &entry.1));
        let forced = Vec::from_iter((0..5).filter_map(|cell| {
            Some((cell, solutions.iter().map(|values| values[cell]).all_equal_value().ok()?))
        }));
        assert_eq!(placed.into_iter().sorted().collect_vec(), forced, "seed {seed}");
        assert_eq!(hints.outcome().value, (!solutions.is_empty()).then_some(5 - forced.len()), "seed {seed}");
        assert_eq!(solver.grade().value.is_some(), solutions.len() == 1, "seed {seed}");

        // A mark that fits no solution is pointed to, and one that fits is not.
        let (cell, value) = (random.usize(..5), random.i64(0..3));
        let first = solver.hints_from([(cells[cell], Domain::from([value]))]).unwrap().next();
        let blamed = first.filter(|hint| hint.reasoning == Reasoning::Mistake).map(|hint| hint.removes[0].0);
        let is_wrong = !solutions.is_empty() && solutions.iter().all(|values| values[cell] != value);
        assert_eq!(blamed, is_wrong.then_some(cells[cell]), "seed {seed}");
    }
    assert!(kinds.iter().unique().count() >= 5, "{:?}", kinds.iter().unique().collect_vec());
}

/// Whether a Sudoku's link holds, by a search under its own facts and rules alone.
fn is_valid_in_sudoku(sudoku: &Sudoku, link: &Link) -> bool {
    let mut model = Model::new();
    let cells = model.int_vars("cell", 81, 1..=9);
    let stated = |fact: &Fact| {
        let cell = cells[sudoku.cells.iter().position(|&cell| cell == fact.variable).unwrap()];
        if fact.holds { cell.eq(fact.value) } else { cell.ne(fact.value) }
    };
    link.given.iter().for_each(|fact| model.require(stated(fact)));
    for (kind, number) in link.rules.iter().map(|rule| rule.split_once(' ').unwrap()) {
        let unit = |cell: usize| match kind {
            "row" => cell / 9,
            "column" => cell % 9,
            _ => cell / 27 * 3 + cell % 9 / 3,
        };
        let members = Vec::from_iter(
            (0..81).filter(|&cell| (unit(cell) + 1).to_string() == number).map(|cell| cells[cell]),
        );
        model.require(all_different(&members));
        (1..=9).for_each(|value| model.require(any(members.iter().map(|cell| cell.eq(value)))));
    }
    if !link.follows.is_empty() {
        model.require(any(link.follows.iter().map(|fact| !stated(fact))));
    }
    let options = ferz::Options::new().engine(ferz::Engine::Learning).threads(1);
    model.solver_with(options).unwrap().first().finished().unwrap().is_none()
}

#[test]
fn sudokus_come_to_order_and_their_steps_have_the_usual_names() {
    let sudoku = Sudoku::new((3, 3));
    let (solver, mut names) = (sudoku.model.solver().unwrap(), Vec::new());
    let symmetries =
        [ClueSymmetry::None, ClueSymmetry::HalfTurn, ClueSymmetry::QuarterTurn, ClueSymmetry::Mirror];
    let grades = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Fiendish];
    for seed in seeds(64) {
        let (difficulty, symmetry) = (grades[seed as usize % 4], symmetries[seed as usize / 4 % 4]);
        let clues = solver
            .generate_with(&sudoku.cells, seed, Wanted::new(difficulty, symmetry))
            .unwrap()
            .value
            .unwrap();
        let puzzle = solver.given(&clues).unwrap();
        assert_eq!(
            (puzzle.count().value, puzzle.grade().value.unwrap().difficulty),
            (1u128.into(), difficulty)
        );
        let has_clue =
            |(row, column): (usize, usize)| clues.iter().any(|clue| clue.0 == sudoku.grid[(row, column)]);
        let image = |(row, column)| {
            [(row, column), (8 - row, 8 - column), (column, 8 - row), (row, 8 - column)]
                [seed as usize / 4 % 4]
        };
        assert!(sudoku.grid.positions().all(|cell| has_clue(cell) == has_clue(image(cell))), "seed {seed}");

        let mut replay = Replay(sudoku.cells.iter().map(|&cell| (cell, Vec::from_iter(1..=9))).collect());
        clues.iter().for_each(|&(cell, value)| *replay.left(cell) = vec![value]);
        for hint in puzzle.hints() {
            // Singles are many and alike, so only those of the first puzzles are searched.
            replay
                .check(&hint, &mut |link| (seed >= 2 && hint.cost < 20) || is_valid_in_sudoku(&sudoku, link));
            names.push(hint.technique);
        }
        assert!(replay.0.iter().all(|entry| entry.1.len() == 1));
    }
    for name in [
        "hidden single",
        "naked single",
        "pointing",
        "claiming",
        "naked pair",
        "hidden pair",
        "X-wing",
        "XY-wing",
        "X-chain",
    ] {
        assert!(names.iter().any(|own| own == name), "{name} in {:?}", names.iter().unique().collect_vec());
    }
}

#[test]
fn the_last_rung_finishes_what_no_chain_does() {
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
    assert_eq!(hints[0].reasoning, Reasoning::Search);
}

const SINGLES: &str = "...........1..6.474.72...69...432....368.....7......8.3126..........5.....9.4.6.1";

#[test]
fn the_command_line_speaks_the_puzzle_s_words() {
    let run = ferz_with_input("sudoku - --hint", "123.\n....\n....\n....\n");
    assert_eq!(
        (run.status, run.out.as_str()),
        (0, "r1c4 is 4\n  hidden single: row 1 has no other place for 4\n")
    );
    let run = ferz_with_input("nonogram - --steps", "width 2\nheight 2\nrows\n2\n1\ncolumns\n2\n1\n");
    assert!(
        run.out.starts_with("1. r1c1 is filled; r1c2 is filled\n     one rule: row 1 shows [2]\n2. "),
        "{}",
        run.out
    );
    assert!(run.out.contains("\ndifficulty: easy (score 1"), "{}", run.out);
    assert_eq!(
        ferz("zebra --hint --format line").out,
        "the drink of house 3 is milk | the middle house has milk\n"
    );
    assert!(ferz("slitherlink examples/puzzles/slitherlink.txt --steps").out.contains("would be a dead end"));

    let record: serde_json::Value =
        serde_json::from_str(&ferz("cryptarithm SEND+MORE=MONEY --steps --format json").out).unwrap();
    assert_eq!(
        (&record["status"], &record["steps"][0]["removes"]),
        (&"solved".into(), &serde_json::json!([["M", 0]]))
    );
    let hardest = record["steps"].as_array().unwrap().iter().filter_map(|step| step["cost"].as_u64()).max();
    assert_eq!(record["score"].as_f64().map(|score| score as u64), hardest);

    let grades = ferz_with_input("sudoku - --grade", &format!("{SINGLES}\n{}\n", ".".repeat(81))).out;
    assert!(grades.starts_with("easy 1") && grades.ends_with("\nmultiple\n"), "{grades}");
    let drawn = ferz(&format!("sudoku {SINGLES} --hint --format svg")).out;
    assert!(drawn.contains("hidden single") && drawn.contains("#a9e8b5"), "{drawn}");
}

#[test]
fn a_hint_starts_from_the_player_s_grid_and_points_to_a_mistake() {
    let puzzle: Puzzle = SINGLES.parse().unwrap();
    let answer = ferz(&format!("sudoku {SINGLES} --format line")).out;
    let from = |grid: &str| ferz_with_input(&format!("sudoku {SINGLES} --hint --from -"), grid).out;
    assert!(from(&format!(".{}", &answer[1..])).starts_with(&format!("r1c1 is {}\n", &answer[..1])));
    assert_eq!(puzzle.cells()[..2], [0, 0]);
    let wrong = from(&format!("{}{}", &answer[1..2], &SINGLES[1..]));
    assert!(wrong.starts_with(&format!("it is wrong that r1c1 is {}\n  mistake", &answer[1..2])), "{wrong}");
    let marks = "123456789".replace(&answer[..1], ".") + &"123456789".repeat(80);
    assert!(from(&marks).starts_with("the marks for r1c1 leave out its value"), "{}", from(&marks));
}

#[test]
fn a_grade_that_is_out_of_reach_is_said_to_be() {
    let run = ferz("sudoku --generate 1 --size 4 --difficulty fiendish");
    assert_eq!((run.status, run.out.as_str()), (3, ""));
    assert!(run.err.contains("the grade fiendish may be out of reach"), "{}", run.err);
    let run = ferz("akari --generate --size 2x2 --difficulty fiendish");
    assert!(run.status == 2 && run.err.contains("no fiendish akari puzzle of 2 by 2"), "{}", run.err);
}

#[test]
fn a_book_has_its_rules_its_grades_and_its_answers() {
    let book = ferz("sudoku --generate 5 --difficulty medium --format html").out;
    let (front, back) = book.split_once("<h2>Answers").unwrap();
    assert!(front.contains("each box holds") && front.contains("<b>5</b> <span>medium"));
    assert_eq!(
        (front.matches("<svg").count(), back.matches("<text").count(), book.matches("<section").count()),
        (5, 5 * 81, 3)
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
        "queens 4 --grade --format svg",
        "queens 4 --format html",
        "queens 4 --difficulty easy",
        "akari --generate --size 4x5 --clue-symmetry quarter-turn",
        "trace queens 4 --hint",
        "sudoku --generate 1 --hint",
    ] {
        assert_eq!(ferz(words).status, 2, "{words}");
    }
}
