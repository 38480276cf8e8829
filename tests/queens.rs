//! N-Queens. The counts are OEIS A000170, A002562, A051906 and A051223.

mod common;

use common::{assert_refuses, ferz, ferz_with_input};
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
            Options::new().simd(ferz::Simd::Portable),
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

#[test]
fn a_range_of_variants_has_the_known_counts() {
    assert_eq!(ferz("queens 4..6 --count").out, "4 2\n5 10\n6 4\n");
    assert_eq!(ferz("queens 5..11 --count --toroidal").out, "5 10\n6 0\n7 28\n8 0\n9 0\n10 0\n11 88\n");
    assert_eq!(ferz("queens 9..=12 --count --knights").out, "9 0\n10 4\n11 44\n12 156\n");
    assert_eq!(ferz("queens 0..1 --count --knights --toroidal").out, "0 1\n1 1\n");
    assert_eq!(ferz("queens 13 --count --toroidal --stats").stat("engine"), "packed");
    for (words, cause) in [
        ("queens 4..6", "goes with a plain --count"),
        ("queens 4..6 --shard 0/2", "goes with a plain --count"),
        ("queens 6..4 --count", "runs upwards"),
        ("queens board.txt", "no file has this name"),
    ] {
        assert_refuses(words, &[("", cause)]);
    }
}

#[test]
fn a_drawn_board_is_completed_as_a_brute_force_would() {
    for seed in common::seeds(200) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (n, toroidal, knights) = (random.usize(1..=5), random.u8(..4) == 0, random.u8(..6) == 0);
        let mut square = || *random.choice(b"Qx#......................").unwrap() as char;
        let board = Vec::from_iter((0..n).map(|_| Vec::from_iter((0..n).map(|_| square()))));
        let attacks = |down: usize, across: usize| {
            across == 0
                || across == down
                || (toroidal && across + down == n)
                || (knights && across * down == 2)
        };
        let fits = |columns: &&Vec<i64>| {
            (0..n).all(|row| {
                let column = columns[row] as usize;
                (0..n).all(
                    |at| if at == column { "Q.".contains(board[row][at]) } else { board[row][at] != 'Q' },
                ) && (0..row).all(|above| !attacks(row - above, column.abs_diff(columns[above] as usize)))
            })
        };
        let expected = common::tuples(&vec![(0..n as i64).collect(); n]).iter().filter(fits).count();
        let text = String::from_iter(board.iter().flat_map(|row| row.iter().chain(&['\n'])));
        let mut queens = Queens::read(text.as_bytes()).unwrap();
        if toroidal {
            queens.wrap_diagonals();
        }
        if knights {
            queens.add_knight_moves();
        }
        assert_eq!(queens.model.solver().unwrap().count().value, expected as u128, "seed {seed}");
    }
}

#[test]
fn a_board_reads_as_people_save_it() {
    for board in [
        ".Q..\n....\n..x.\n....",
        "\u{feff}. q . .\r\n. . . .\r\n\r\n. . X .\r\n…. \r\n",
        ",Q,,\n,,,\n,,#,\n,,,\n",
        "\tQ\t\t\n\t\t\t\n\t\tx\t\n\t\t\t\t\n",
        "[\".Q..\",\n\"....\",\n\"..x.\",\n\"....\"]\n",
    ] {
        assert_eq!(ferz_with_input("queens - --all --format line", board).out, "1 3 0 2\n", "{board:?}");
    }
    let cases = [
        ("", "there is no board"),
        ("Q.\n.K\n", "line 2: square 2: expected Q"),
        ("Q..\n..\n...\n", "line 2: a row needs as many squares as there are rows, 3"),
        (&".\n".repeat(501), "at most 500 rows"),
    ];
    assert_refuses("queens -", &cases);
}

#[test]
fn the_statistics_name_the_vector_instructions() {
    assert_eq!(ferz("queens 8 --count --simd portable --stats").stat("simd"), "portable");
    assert_eq!(
        ferz("queens 8 --count --stats").stat("simd"),
        ferz::Simd::Auto.available().unwrap().to_string()
    );
}
