//! N-Queens through the library. The counts are OEIS A000170 and A002562.

use ferz::models::queens::{Queens, solve_n_queens};
use ferz::{Engine, Options, Propagation, VariableOrder};

const ALL: [u128; 13] = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200];
const CLASSES: [u128; 13] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787];

#[test]
fn counts_match_the_known_values() {
    for n in 0..=12 {
        let count = |options| Queens::new(n).model.solver_with(options).unwrap().count().finished().unwrap();
        for options in [
            Options::new(),
            Options::new().use_symmetry(false),
            Options::new().engine(Engine::General),
            Options::new().simd(false),
        ] {
            assert_eq!(count(options), ALL[n], "{n} queens");
        }
        assert_eq!(count(Options::new().up_to_symmetry(true)), CLASSES[n], "{n} queens");
    }
}

#[test]
fn boards_come_in_lexicographic_order() {
    assert_eq!(solve_n_queens(0), [Vec::<String>::new()]);
    let columns: Vec<Vec<_>> = solve_n_queens(8)
        .iter()
        .map(|board| board.iter().map(|row| row.find('Q').unwrap()).collect())
        .collect();
    assert_eq!((columns.len(), &columns[0][..]), (92, &[0, 4, 7, 5, 2, 6, 1, 3][..]));
    assert!(columns.is_sorted_by(|a, b| a < b));
}

#[test]
fn large_boards_run_packed_and_agree_with_the_general_engine() {
    for n in 17..=32 {
        let queens = Queens::new(n);
        let solver = queens.model.solver().unwrap();
        let first = solver.first();
        assert_eq!(first.stats.engine, "packed");
        let columns = first.value.unwrap().values(&queens.rows);
        let givens = || queens.rows.iter().copied().zip(columns.iter().copied()).take(n - 13);
        let general = queens.model.solver_with(Options::new().engine(Engine::General)).unwrap();
        assert_eq!(
            solver.given(givens()).unwrap().count().value,
            general.given(givens()).unwrap().count().value
        );
    }
}

#[test]
fn the_textbook_strategies_have_the_textbook_counts() {
    let stats = |propagation, order| {
        let stats = Queens::new(8)
            .model
            .solver_with(Options::new().propagation(propagation).variable(order))
            .unwrap()
            .count()
            .stats;
        (stats.nodes, stats.consistent(), stats.checks.unwrap())
    };
    assert_eq!(stats(Propagation::None, VariableOrder::Auto), (15720, 2056, 46752));
    assert_eq!(stats(Propagation::Forward, VariableOrder::Auto), (1724, 1164, 13024));
    assert_eq!(stats(Propagation::Forward, VariableOrder::Smallest), (1360, 1068, 12066));
    assert_eq!(stats(Propagation::Arc, VariableOrder::Auto).0, 768);
}
