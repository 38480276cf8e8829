//! Pausing, which only the crate itself can ask of a search.

use super::*;
use crate::models::queens::Queens;
use crate::run::Advance;

/// The solutions, the count, the nodes and the failures.
type Course = (Vec<Vec<i64>>, u128, u64, u64);

/// The course of a search in turns of `turn` steps, and its pauses.
fn course(solver: &Solver, question: Question, turn: u64) -> (Course, usize) {
    let mut meter = solver.meter(question);
    let mut search = solver.search(solver.compiled.leaf(question).unwrap(), &mut meter).unwrap();
    search.start(&[], &mut meter).unwrap();
    let (mut solutions, mut total, mut pauses) = (Vec::new(), 0, 0);
    loop {
        let advance = meter.with_turn(turn, |meter| match question {
            Question::Count => search.count(&mut total, meter),
            _ => search.advance(meter),
        });
        match advance {
            Ok(Advance::Solution) => solutions.push(search.solution().to_vec()),
            Ok(Advance::Paused) => pauses += 1,
            Ok(Advance::Exhausted) | Err(_) => {
                return ((solutions, total, meter.nodes, meter.failures), pauses);
            }
        }
    }
}

#[test]
fn pauses_change_nothing_in_the_course_of_any_search() {
    let engine = |engine| Options::new().engine(engine);
    let (queens, mut optimised) = (Queens::new(9), Queens::new(9));
    optimised.model.maximise(crate::weighted_sum((1..10).zip(&optimised.rows)));
    let mut cases = vec![
        (&queens.model, engine(Engine::Local), Question::One),
        (&queens.model, Options::new(), Question::Any),
        (&optimised.model, Options::new(), Question::Best),
    ];
    for question in [Question::All, Question::Count] {
        let textbook = Options::new().propagation(Propagation::Forward).backjump(true);
        let options =
            [engine(Engine::Packed), engine(Engine::General), textbook, Options::new().up_to_symmetry(true)];
        cases.extend(options.map(|options| (&queens.model, options, question)));
    }
    for (model, options, question) in cases {
        let solver = model.solver_with(options.clone()).unwrap();
        let (whole, none) = course(&solver, question, u64::MAX);
        let (cut, pauses) = course(&solver, question, 1);
        assert!(none == 0 && pauses > 1 && (whole.1 > 0 || !whole.0.is_empty()), "{options:?}, {question:?}");
        assert_eq!(cut, whole, "{options:?}, {question:?}");
    }
}

/// Each improvement in a hard selection, by a whole portfolio whose turns are short and whose twins come early.
fn improvements_with_twins(threads: usize) -> Vec<Vec<i64>> {
    let (mut random, mut model) = (fastrand::Rng::with_seed(3), Model::new());
    let picks = model.bool_vars("pick", 45);
    let mut weighted = || crate::weighted_sum(picks.iter().map(|pick| (random.i64(10..100), pick)));
    (0..8).for_each(|_| model.require(weighted().le(900)));
    model.maximise(weighted() + weighted());
    let solver = model.solver_with(Options::new().threads(threads)).unwrap();
    let mut leaf = Leaf::new(&solver.compiled, Question::Best).unwrap();
    assert!(leaf.members.len() >= 8);
    for member in &mut leaf.members {
        (member.first_turn, member.turn) = (member.first_turn / 512, member.turn / 512);
        if let plan::Trend::Late(round) = &mut member.trend {
            *round /= 50;
        }
    }
    let (mut meter, mut found) = (Meter::default(), Vec::new());
    let mut search = solver.unfiltered(&Arc::new(leaf), &mut meter).unwrap();
    search.start(&[], &mut meter).unwrap();
    // Pauses come at other moments on several threads.
    loop {
        match meter.with_turn(777, |meter| search.advance(meter)).unwrap() {
            Advance::Solution => found.push(search.solution().to_vec()),
            Advance::Paused => {}
            Advance::Exhausted => return found,
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_improvements() {
    let alone = improvements_with_twins(1);
    assert!(alone.len() > 5);
    for threads in [2, 12] {
        assert_eq!(improvements_with_twins(threads), alone, "{threads} threads");
    }
}
