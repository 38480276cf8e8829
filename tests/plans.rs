//! The plan that a question gets, and that each kind of node answers rightly.

mod common;

use ferz::models::colour::{Colouring, Graph};
use ferz::models::queens::Queens;
use ferz::scale::estimate;
use ferz::*;

fn alone() -> Options {
    Options::new().threads(1)
}

/// One more pigeon than there are holes. Unless it `is_crowded` there is one way out, with every variable at 0.
fn pigeons(holes: usize, is_crowded: bool) -> Model {
    let mut model = Model::new();
    let crowded = model.bool_var("crowded");
    let noise = model.int_vars("noise", 30, 0..3);
    let seats = model.int_vars("seat", holes + 1, 0..holes);
    // The noise comes first in the order of a listing, and nothing tells a plain search that it is beside the point.
    for (position, &seat) in seats.iter().enumerate() {
        for &other in &seats[..position] {
            model.require(Constraint::from(crowded).implies(seat.ne(other)));
        }
        model.require(Constraint::from(!crowded).implies((seat + sum(&noise)).le(0)));
    }
    model.require(crowded.as_int().ge(i64::from(is_crowded)));
    model
}

#[test]
fn few_solutions_are_counted_and_listed_by_learning_with_no_hint() {
    for threads in [1, 2] {
        let options = Options::new().threads(threads).node_limit(1_000_000);
        for (is_crowded, expected) in [(true, 0), (false, 1)] {
            let solver = pigeons(5, is_crowded).solver_with(options.clone()).unwrap();
            assert_eq!(solver.count().finished().unwrap(), expected);
            let mut solutions = solver.solutions();
            assert_eq!(solutions.by_ref().count() as u128, expected);
            assert_eq!(solutions.outcome().stopped, None);
        }
    }
}

#[test]
fn a_listing_is_the_same_whichever_plan_wins_its_race() {
    for solutions in [0, 1, 3, 4, 5, 64, 65, 300] {
        let mut model = Model::new();
        let digits = model.int_vars("digit", 3, 0..10);
        model.require(weighted_sum([1, 10, 100].into_iter().zip(&digits)).lt(solutions));
        let list = |options| Vec::from_iter(model.solver_with(options).unwrap().solutions());
        let expected = list(alone().engine(Engine::General));
        assert_eq!(expected.len(), solutions);
        assert!(list(alone()) == expected && list(Options::new().threads(3)) == expected, "{solutions}");
    }
}

#[test]
fn a_count_leaves_an_engine_that_is_getting_nowhere() {
    let mut model = Model::new();
    let grid = model.int_grid("cell", 9, 9, 1..=9);
    grid.rows()
        .chain(grid.columns())
        .chain(grid.blocks(3, 3))
        .for_each(|house| model.require(all_different(house)));
    for (row, total) in [22, 28, 26].into_iter().enumerate() {
        model.require(sum((0..9 - row).map(|step| grid[(row + step, step)])).eq(total));
    }
    let clues = [((2, 1), 5), ((2, 6), 2), ((4, 3), 3), ((4, 4), 7)].map(|(cell, value)| (grid[cell], value));
    let solver = model.solver_with(alone().node_limit(2_000_000)).unwrap().given(clues).unwrap();
    assert_eq!(solver.count().finished().unwrap(), 4468);
}

#[test]
fn a_refusal_gives_its_reason() {
    let solver = Queens::new(8).model.solver_with(Options::new().engine(Engine::Local)).unwrap();
    for stop in [solver.count().stopped, solver.unique().stopped, solver.plan(Question::All).err()] {
        assert!(stop.unwrap().to_string().contains("cannot count, list or prove uniqueness"));
    }
    assert_eq!(solver.check(Question::Count).unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(solver.check(Question::One).is_ok());
    assert_eq!(
        Queens::new(8).model.solver_with(Options::new().threads(1025)).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_random_solution_has_its_own_statistics() {
    let stats = Queens::new(8).model.solver().unwrap().random(5).stats;
    assert!(!stats.engine.is_empty() && stats.solutions == 1 && stats.nodes > 0, "{stats:?}");
}

#[test]
fn other_limits_keep_the_givens_and_other_searches_too() {
    let Queens { model, rows, .. } = Queens::new(8);
    let solver = model.solver().unwrap().given([(rows[0], 0)]).unwrap();
    assert_eq!(solver.with_options(alone().node_limit(1)).unwrap().count().stopped, Some(Stop::NodeLimit));
    let count = solver.with_options(alone().engine(Engine::General)).unwrap().count();
    assert!(count.value == 4 && count.stats.engine == "general" && solver.count().value == 4);
}

#[test]
fn an_estimate_follows_the_plan_of_the_count() {
    let mut parts = Model::new();
    for _ in 0..30 {
        let seats = parts.int_vars("seat", 6, 0..6);
        parts.require(all_different(&seats));
    }
    let classes = alone().up_to_symmetry(true);
    for (model, options, node) in
        [(&parts, alone(), "the product"), (&Queens::new(11).model, classes, "the mean")]
    {
        let solver = model.solver_with(options).unwrap();
        assert!(solver.plan(Question::Count).unwrap().starts_with(node));
        let count = solver.count();
        let guess = estimate(&solver).finished().unwrap();
        assert_eq!(guess.solutions, count.value.to_f64());
        assert!(
            (0.5..2.0).contains(&(guess.nodes / count.stats.nodes as f64)),
            "{guess:?}, {:?}",
            count.stats
        );
    }
}

#[test]
fn many_sets_of_givens_get_the_answers_that_each_gets_alone() {
    for seed in common::seeds(40) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let grid = model.int_grid("cell", 4, 4, 1..=4);
        grid.rows().chain(grid.columns()).for_each(|line| model.require(all_different(line)));
        let solver = model.solver_with(Options::new().threads(random.usize(1..=3))).unwrap();
        let full = solver.random(seed).value.unwrap();
        let shift = i64::from(seed % 4 == 0);
        let mut puzzle = || {
            let cells = Vec::from_iter(grid.cells().iter().filter(|_| random.bool()));
            let clue =
                |&cell: &IntVar| (cell + shift, full.value(cell) + shift + i64::from(random.u8(..20) == 0));
            Vec::from_iter(cells.into_iter().map(clue))
        };
        let puzzles = Vec::from_iter((0..150).map(|_| puzzle()));
        let answers =
            solver.unique_each(&puzzles).unwrap().into_iter().zip(solver.count_each(&puzzles, None).unwrap());
        for (givens, (unique, count)) in puzzles.iter().zip(answers) {
            let alone = solver.given(givens).unwrap();
            assert_eq!(unique.value, alone.unique().value, "seed {seed}");
            assert_eq!(count.value, alone.any_solutions().count() as u128, "seed {seed}");
        }
        let foreign = Model::new().int_var("stranger", 1..=4);
        assert_eq!(solver.unique_each(&[[(foreign, 1)]]).unwrap_err().kind(), ErrorKind::ForeignVariable);
    }
}

#[test]
fn the_fewest_values_are_those_that_a_plain_search_finds() {
    for seed in common::seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model = Model::new();
        let lowest = random.i64(-3..3);
        let all = model.int_vars("x", random.usize(1..9), lowest..lowest + random.i64(1..8));
        for _ in 0..random.usize(..16) {
            let some = random.choose_multiple(&all, 3);
            if some.len() > 1 {
                model.require(if random.u8(..4) == 0 { all_different(some) } else { some[0].ne(some[1]) });
            }
        }
        model.minimise(max(&all));
        let best = |options| model.solver_with(options).unwrap().best().finished().unwrap();
        let value = |best: Option<Solution>| model.objective_value(&best?);
        assert!(model.solver().unwrap().plan(Question::Best).unwrap().starts_with("a rewritten model"));
        assert_eq!(value(best(alone())), value(best(alone().engine(Engine::General))), "seed {seed}");
    }
}

#[test]
fn a_colouring_holds_only_its_rules() {
    let Colouring { mut model, colours, .. } = Colouring::fewest(&Graph::new(4, [(0, 1), (2, 3)]));
    let solver = model.solver().unwrap();
    assert_eq!(solver.forced().finished().unwrap().unwrap(), []);
    for colour in 1..=4 {
        assert!(solver.given([(colours[0], colour)]).unwrap().best().value.is_some());
    }
    model.require(all_different(&colours));
    assert_eq!(model.objective_value(&model.solver().unwrap().best().value.unwrap()), Some(4));
}
