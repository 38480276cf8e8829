//! The shapes that the compiler gives propagators of their own, in seeded random models against brute force.

mod common;

use fastrand::Rng;
use ferz::*;

fn solver(model: &Model, options: Options) -> Solver {
    model.solver_with(options.threads(1)).unwrap()
}

/// Forward checking only evaluates each rule, so it shares nothing with the propagators. Gives the number of solutions.
fn agrees(model: &Model, seed: u64) -> usize {
    let expected =
        Vec::from_iter(solver(model, Options::new().propagation(Propagation::Forward)).solutions());
    for engine in [Engine::General, Engine::Auto] {
        let solver = solver(model, Options::new().engine(engine));
        assert_eq!(Vec::from_iter(solver.solutions()), expected, "seed {seed}");
        assert_eq!(solver.count().value, expected.len() as u128, "seed {seed}");
    }
    let learned =
        Vec::from_iter(solver(model, Options::new().engine(Engine::Learning)).any_solutions().take(50));
    assert!(
        learned.len() == expected.len().min(50) && learned.iter().all(|own| expected.contains(own)),
        "seed {seed}"
    );
    expected.len()
}

/// Checks so many models, of which a fair share must have solutions.
fn check(count: u64, build: impl Fn(&mut Model, &mut Rng)) {
    let is_solved = |&seed: &u64| {
        let mut model = Model::new();
        build(&mut model, &mut Rng::with_seed(seed));
        agrees(&model, seed) > 0
    };
    assert!(common::seeds(count).filter(is_solved).count() * 5 > common::seeds(count).count());
}

fn compared(random: &mut Rng, left: Expr, right: Expr) -> Constraint {
    match random.u8(..5) {
        0 | 1 => left.eq(right),
        2 => left.ne(right),
        3 => left.le(right),
        _ => left.gt(right),
    }
}

/// Variables with holes, which may lie too far apart for one word.
fn holey(model: &mut Model, random: &mut Rng, count: usize, size: usize) -> Vec<IntVar> {
    let (base, span) = (random.i64(-70..70), [6, 9, 12, 63, 200][random.usize(..5)]);
    let mut domain = || Domain::from_iter((0..size).map(|_| base + random.i64(0..=span)));
    (0..count).map(|_| model.int_var("x", domain())).collect()
}

#[test]
fn long_sums_of_flags() {
    check(60, |model, random| {
        let mut terms = Vec::from_iter(
            (0..12).map(|_| random.i64(-2..2)).map(|low| model.int_var("flag", low..=low + 1)),
        );
        terms.push(model.int_var("wide", 0..3));
        let mut rule = || {
            let most = [1, 3, 40][random.usize(..3)];
            let weights =
                Vec::from_iter(terms.iter().map(|_| random.i64(1..=most) * [1, 1, -1][random.usize(..3)]));
            let total = weighted_sum(weights.into_iter().zip(&terms));
            let bound = random.i64(-3 * most..=3 * most).into();
            compared(random, total, bound)
        };
        model.require(rule());
        model.require(rule().iff(rule()));
        model.require(rule().implies(terms[0].eq(terms[12])));
    });
}

#[test]
fn sums_of_more_flags_than_a_word_has_bits() {
    let mut model = Model::new();
    let flags = model.bool_vars("flag", 150);
    model.require(weighted_sum((1..).zip(&flags)).eq(40));
    model.require(sum(&flags).ge(3));
    // The partitions of 40 into different parts, less those with one or two.
    assert_eq!(solver(&model, Options::new().engine(Engine::General)).count().value, 1113 - 1 - 19);
}

#[test]
fn sums_of_different_values() {
    check(300, |model, random| {
        let (base, cells) = (random.i64(-9..9), random.usize(4..7));
        let mut domain = || Domain::from_iter((0..6).map(|_| base + random.i64(0..8)));
        let cells = Vec::from_iter((0..cells).map(|_| model.int_var("cell", domain())));
        for _ in 0..2 {
            let length = random.usize(3..=cells.len());
            let run = random.choose_multiple(cells.iter().copied(), length);
            model.require(all_different(&run[random.usize(..9) / 8..]));
            model.require(sum(&run).eq((base + 3) * length as i64 + random.i64(-2..5)));
        }
    });
}

#[test]
fn distances_and_differences() {
    check(400, |model, random| {
        let x = holey(model, random, 3, 6);
        let gaps = model.int_vars("gap", 2, random.i64(-2..2)..random.i64(4..9));
        if random.bool() {
            model.require(all_different(&x));
        }
        let mut gap = |at: usize| match random.u8(..4) {
            0 => x[at] - x[(at + 1) % 3],
            _ => abs(x[at] - (x[random.usize(..3)] + random.i64(-1..=1))),
        };
        model.require(all_different([gap(0), gap(1), gap(2)]));
        model.require(gap(0).eq(gaps[0]));
        model.require(gap(1).le(gaps[1]).or(gap(2).eq(gaps[1])));
    });
}

/// FlatZinc gives a difference a variable, which is left out of the output.
#[test]
fn distances_through_a_hidden_difference() {
    check(400, |model, random| {
        let mut shown = holey(model, random, 3, 6);
        shown.extend(model.int_vars("distance", 2, 0..random.i64(4..30)));
        for at in 0..2 {
            let reach = [3, 300][random.usize(..4).min(1)];
            let difference = model.int_var("difference", -reach..=reach);
            model.require((shown[at] - shown[random.usize(..3)] + random.i64(0..2)).eq(difference));
            model.require(abs(difference).eq(shown[3 + at]));
        }
        if random.bool() {
            model.require(all_different(&shown[random.usize(..4)..]));
        }
        model.project(shown);
    });
}

/// A Hidato, in each of the ways in which it is commonly stated.
#[test]
fn rules_about_where_the_next_value_lies() {
    check(120, |model, random| {
        let (first, style) = (random.i64(-1..3), random.u8(..4));
        let (cells, last) = (model.int_vars("cell", 8, first..first + 8), first + 7);
        model.require(all_different(&cells));
        for _ in 0..2 {
            model.require(cells[random.usize(..8)].eq(random.i64(first..=last)));
        }
        for (at, &cell) in cells.iter().enumerate() {
            let near = Vec::from_iter(
                (0..8).filter(|&other| other != at && random.u8(..3) > 0).map(|other| cells[other]),
            );
            match style {
                0 => model.require(any(near.iter().map(|other| other.eq(cell + 1))).or(cell.eq(last))),
                1 => (first..last).for_each(|value| {
                    model.require(cell.eq(value).implies(any(near.iter().map(|other| other.eq(value + 1)))));
                }),
                2 => {
                    let touching = sum(near.iter().map(|&other| abs(other - cell).eq(1)));
                    model.require((touching + cell.eq(first) + cell.eq(last)).ge(2));
                }
                _ => model.require(
                    sum(near.iter().map(|&other| (other - cell).eq(random.i64(1..3)))).ge(cell.lt(last - 1)),
                ),
            }
        }
    });
}

#[test]
fn a_queue_of_many_blocks_loses_no_propagator() {
    let mut model = Model::new();
    let x = model.int_vars("x", 5000, 0..3);
    let mut links = Vec::from_iter(x.windows(3));
    Rng::with_seed(1).shuffle(&mut links);
    links.iter().for_each(|link| model.require(sum(*link).eq(3)));
    // The first three values repeat for ever, and seven triples add up to 3.
    let general = solver(&model, Options::new().engine(Engine::General));
    assert_eq!(general.count().value, 7);
    assert_eq!(general.given([(x[0], 0), (x[1], 1)]).unwrap().first().stats.nodes, 0);
}
