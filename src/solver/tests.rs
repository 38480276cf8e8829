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
