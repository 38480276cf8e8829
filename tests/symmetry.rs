//! Declared symmetries, true and false, never change a count.

mod common;

use fastrand::Rng;
use ferz::models::queens::Queens;
use ferz::*;

fn count(model: &Model, options: Options) -> u128 {
    model.solver_with(options).unwrap().count().finished().unwrap().to_u128().unwrap()
}

/// The eight images of a board, worked out without the model's declarations.
fn images(board: &[i64]) -> Vec<Vec<i64>> {
    let mut transposed = vec![0; board.len()];
    board.iter().enumerate().for_each(|(row, &column)| transposed[column as usize] = row as i64);
    let mirrored =
        |board: Vec<i64>| [board.iter().map(|column| board.len() as i64 - 1 - column).collect(), board];
    let flipped = |board: Vec<i64>| [board.iter().rev().copied().collect(), board];
    [board.to_vec(), transposed].into_iter().flat_map(mirrored).flat_map(flipped).collect()
}

#[test]
fn queens_with_clues_keep_their_counts_and_classes() {
    for seed in common::seeds(300) {
        let mut random = Rng::with_seed(seed);
        let n = random.usize(1..=9);
        let mut queens = Queens::new(n);
        for _ in 0..random.usize(0..3) {
            let (row, column, last) = (random.usize(..n), random.usize(..n), n - 1);
            // Clues in symmetric pairs leave part of the group standing.
            let twin = [(row, column), (column, row), (row, last - column), (last - row, last - column)]
                [random.usize(..4)];
            let clue = if random.u8(..3) == 0 { Queens::place } else { Queens::block };
            [(row, column), twin].into_iter().for_each(|(row, column)| clue(&mut queens, row, column));
        }
        let list = |options| -> Vec<_> {
            queens
                .model
                .solver_with(options)
                .unwrap()
                .solutions()
                .map(|board| board.values(&queens.rows))
                .collect()
        };
        let boards = list(Options::new().propagation(Propagation::None));
        let is_least =
            |board: &&Vec<i64>| images(board).iter().all(|image| image >= board || !boards.contains(image));
        let least: Vec<_> = boards.iter().filter(is_least).cloned().collect();
        for engine in [Engine::Packed, Engine::General] {
            let options = Options::new().engine(engine).threads(random.usize(1..=2));
            assert_eq!(count(&queens.model, options.clone()), boards.len() as u128, "seed {seed}");
            assert_eq!(
                count(&queens.model, options.clone().up_to_symmetry(true)),
                least.len() as u128,
                "seed {seed}"
            );
            assert_eq!(list(options.up_to_symmetry(true)), least, "seed {seed}");
        }
        let (row, column) = (random.usize(..n), random.i64(0..n as i64));
        let given = queens.model.solver().unwrap().given([(queens.rows[row], column)]).unwrap();
        assert_eq!(
            given.count().value,
            boards.iter().filter(|board| board[row] == column).count() as u128,
            "seed {seed}"
        );
    }
}

#[test]
fn arbitrary_declarations_never_change_a_count() {
    for seed in common::seeds(1500) {
        let mut random = Rng::with_seed(seed);
        let (n, size) = (random.usize(2..=6), random.i64(2..=4));
        let mut model = Model::new();
        let variables = model.int_vars("x", n, 0..size);
        // Rings have true rotations, mirrors and value symmetries, which a further rule may break.
        for step in (1..n).filter(|_| random.bool()).collect::<Vec<_>>() {
            (0..n).for_each(|index| model.require(variables[index].ne(variables[(index + step) % n])));
        }
        match random.u8(..6) {
            0 => model.require(variables[0].lt(variables[1])),
            1 => model.require(variables[1].eq(0)),
            2 => model
                .require(predicate(&variables, |values| values[0] + values[1] != values[values.len() - 1])),
            _ => {}
        }
        let expected = count(&model, Options::new().propagation(Propagation::None));
        type Map = fn(usize, i64, usize, i64) -> (usize, i64);
        let maps: [Map; 7] = [
            |x, value, n, _| ((x + 1) % n, value),
            |x, value, n, _| (n - 1 - x, value),
            |x, value, _, size| (x, (value + 1) % size),
            |x, value, _, _| (x, if value < 2 { 1 - value } else { value }),
            |x, value, _, _| (value as usize, x as i64),
            |x, value, _, _| (x / 2, value + 1),
            |x, value, _, size| (x, (value + x as i64) % size),
        ];
        for map in maps.into_iter().filter(|_| random.bool()) {
            model.symmetry(&variables, move |x, value| map(x, value, n, size));
        }
        assert_eq!(count(&model, Options::new().threads(1)), expected, "seed {seed}");
        if let Ok(classes) = model.solver_with(Options::new().up_to_symmetry(true)) {
            assert_eq!(
                classes.count().finished().unwrap(),
                classes.solutions().count() as u128,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn classes_under_renamed_values_are_those_of_the_listed_group() {
    for seed in common::seeds(600) {
        let mut random = Rng::with_seed(seed);
        let (n, size) = (random.usize(2..=5), random.usize(2..=5));
        let mut model = Model::new();
        let (other, x) = (model.int_var("other", 0..2), model.int_vars("x", n, 0..size));
        for _ in 0..random.usize(..4) {
            let [a, b, c] = [(); 3].map(|()| x[random.usize(..n)]);
            // The last four tell the values apart.
            model.require(match random.u8(..14) {
                0..4 => a.ne(b),
                4..6 => all_different([a + 1, b + 1, c + 1]),
                6..8 => a.eq(b).or(other.eq(1)),
                8..10 => sum([a.eq(b), b.eq(c)]).le(other),
                10 => a.ne(b + 1),
                11 => a.ne(other),
                12 => a.ne(b).or(c.eq(0)),
                _ => a.le(b),
            });
        }
        let mut renamings = vec![Vec::from_iter(0..size as i64); random.usize(1..4)];
        for renaming in &mut renamings {
            match random.u8(..4) {
                0 => random.shuffle(renaming),
                1 => renaming.rotate_left(1),
                _ => renaming.swap(random.usize(..size), random.usize(..size)),
            }
            let renaming = renaming.clone();
            model.symmetry(&x, move |position, value| (position, renaming[value as usize]));
        }
        let givens: Vec<_> = (0..random.usize(..3))
            .map(|_| ([other, x[random.usize(..n)]][random.usize(..2)], random.i64(0..2)))
            .collect();
        let solver = |options| model.solver_with(options).unwrap().given(givens.iter().copied()).unwrap();
        let list = |options| -> Vec<(i64, Vec<i64>)> {
            solver(options).solutions().map(|found| (found.value(other), found.values(&x))).collect()
        };
        let (mut least, mut seen) = (list(Options::new()), std::collections::HashSet::new());
        least.retain(|solution| {
            let (is_new, mut images) = (!seen.contains(solution), vec![solution.1.clone()]);
            while let Some(image) = images.pop() {
                if seen.insert((solution.0, image.clone())) {
                    images.extend(
                        renamings.iter().map(|to| image.iter().map(|&value| to[value as usize]).collect()),
                    );
                }
            }
            is_new
        });
        for engine in [Engine::Auto, Engine::General] {
            let options = Options::new().engine(engine).threads(1).up_to_symmetry(true);
            assert_eq!(list(options.clone()), least, "seed {seed}");
            assert_eq!(solver(options).count().value, least.len() as u128, "seed {seed}");
        }
    }
}

#[test]
fn twenty_colours_need_no_list_of_their_orders() {
    let mut model = Model::new();
    let colours = model.int_vars("colour", 8, 0..20);
    model.require(all(colours.windows(2).map(|ends| ends[0].ne(ends[1]))));
    model.symmetry(&colours, |vertex, colour| (vertex, (colour + 1) % 20));
    model.symmetry(&colours, |vertex, colour| (vertex, if colour < 2 { 1 - colour } else { colour }));
    // A path of eight has as many partitions into independent sets as seven things have partitions.
    assert_eq!(count(&model, Options::new().up_to_symmetry(true)), 877);
}

#[test]
fn classes_cost_little_more_than_the_count() {
    let nodes =
        |options: Options| Queens::new(12).model.solver_with(options.threads(1)).unwrap().count().stats.nodes;
    assert!(nodes(Options::new().up_to_symmetry(true)) < 2 * nodes(Options::new()));
}

#[test]
fn a_true_symmetry_saves_most_of_the_nodes() {
    let nodes = |on| {
        Queens::new(11)
            .model
            .solver_with(Options::new().use_symmetry(on).threads(1))
            .unwrap()
            .count()
            .stats
            .nodes
    };
    assert!(nodes(true) * 5 < nodes(false));
}

#[test]
fn classes_need_a_one_to_one_map() {
    let mut model = Model::new();
    let variables = model.int_vars("x", 2, 0..3);
    model.symmetry(&variables, |x, value| (x, value + 1));
    assert_eq!(
        model.solver_with(Options::new().up_to_symmetry(true)).unwrap_err().kind(),
        ErrorKind::Malformed
    );
}
