//! Files and questions that are easy to get wrong, with their right results.

mod common;

use common::{ferz, ferz_with_input};

const FAULTS: &str = "tests/fixtures/faults";

fn on_file(command: &str, file: &str, flags: &str) -> common::Run {
    ferz(&format!("{command} {FAULTS}/{file} {flags}"))
}

fn fzn_ferz(flags: &str, text: &str) -> String {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fzn-ferz"));
    command.args(flags.split_whitespace()).arg("-");
    common::run(common::piped(command), text.as_bytes()).out
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FAULTS}/{name}")).unwrap()
}

#[test]
fn graphs_as_other_programs_write_them() {
    let doubled = on_file("colour", "graphs/doubled-edge-count.col", "");
    assert!(doubled.out.starts_with("3 colours") && doubled.err.contains("twice as many"), "{}", doubled.err);
    let looped = on_file("colour", "graphs/self-loop.col", "");
    assert_eq!((looped.status, looped.out.as_str()), (0, ""));
    assert!(["no solution", "line 2", "--ignore-loops"].iter().all(|words| looped.err.contains(words)));
    let ignored = on_file("colour", "graphs/self-loop.col", "--ignore-loops");
    assert!(ignored.out.starts_with("2 colours") && !ignored.err.contains("loop"));
    assert!(on_file("colour", "graphs/solution-lines.col", "").out.starts_with("2 colours"));
}

#[test]
fn a_binary_graph_reads_like_its_text() {
    use ferz::models::colour::Graph;
    for seed in common::seeds(100) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (vertices, mut edges, mut matrix) = (random.usize(1..40), Vec::new(), Vec::new());
        for vertex in 0..vertices {
            let mut row = vec![0u8; vertex / 8 + 1];
            for other in (0..=vertex).filter(|_| random.u8(..4) == 0) {
                row[other / 8] |= 0x80 >> (other % 8);
                edges.push((vertex, other));
            }
            matrix.extend(row);
        }
        let preamble = format!("c a graph\np edge {vertices} {}\n", edges.len());
        let file = [format!("{}\n{preamble}", preamble.len()).into_bytes(), matrix].concat();
        assert_eq!(Graph::read(&file[..]), Ok(Graph::new(vertices, edges)), "seed {seed}");
        if vertices > 1 {
            assert!(Graph::read(&file[..file.len() - 1]).unwrap_err().to_string().contains("cut short"));
        }
    }
    // A number above a text is only a title, even if it is the length of the next line.
    assert_eq!(Graph::read(&b"11\np edge 2 1\ne 1 2\n"[..]), Ok(Graph::new(2, [(0, 1)])));
}

#[test]
fn nonograms_as_other_programs_write_them() {
    for name in ["one-colour", "sizes", "unknown-line"] {
        let run = on_file("nonogram", &format!("nonograms/{name}.non"), "");
        assert_eq!((run.status, run.out.as_str()), (0, "#\n"), "{name}: {}", run.err);
    }
    let lettered = "color a #ff0000\nrows 1\n2a\ncolumns 2\n1a\n1a\n(c) 2020";
    assert_eq!(ferz_with_input("nonogram -", lettered).out, "##\n");
    let widest = format!("width 1000\nheight 1\nrows\n1000\ncolumns\n{}", "1\n".repeat(1000));
    assert_eq!(ferz_with_input("nonogram -", &widest).out, "#".repeat(1000) + "\n");
}

#[test]
fn sudokus_as_other_programs_write_them() {
    let sudoku = |name: &str| on_file("sudoku", &format!("sudoku/{name}"), "--format line");
    for name in ["candidate-grid.txt", "progress.sdx", "hodoku-library.txt", "sadman-state.sdk"] {
        let run = sudoku(name);
        assert_eq!((run.status, run.out), (0, fixture("sudoku/solution")), "{name}: {}", run.err);
    }
    let letters = sudoku("letter-o-grid.txt");
    assert_eq!((letters.status, letters.out.lines().map(str::len).collect()), (0, vec![81; 3]));
    let missing = sudoku("missing-puzzle.csv");
    assert_eq!((missing.status, missing.out.lines().map(str::len).collect()), (2, vec![81, 5, 81]));
    let bad = sudoku("bad-cell.csv");
    assert_eq!((bad.status, bad.out.as_str()), (2, "error\n"));
    assert!(bad.err.contains("line 3: \"about 4\" at row 3, column 1"), "{}", bad.err);
}

#[test]
fn candidates_restrict_their_cells() {
    // Without its candidates, this grid would be an empty one.
    let solution = fixture("sudoku/solution");
    let lists = solution
        .trim()
        .bytes()
        .map(|digit| if digit == b'9' { "19".into() } else { format!("{}9", digit as char) });
    let grid: Vec<String> = lists.collect::<Vec<String>>().chunks(9).map(|row| row.join(" ")).collect();
    let run = ferz_with_input("sudoku - --format line --all", &grid.join("\n"));
    assert!(run.out.contains(&solution), "{}", run.err);
    for line in run.out.lines() {
        assert!(
            line.chars().zip(grid.join(" ").split(' ')).all(|(digit, list)| list.contains(digit)),
            "{line}"
        );
    }
}

#[test]
fn an_optimum_is_claimed_only_clear_of_the_limit_on_values() {
    assert!(fzn_ferz("-a", &fixture("minizinc/false-unbounded.fzn")).ends_with("==========\n"));
    let solve = |constraints: &str, goal: &str| {
        let text = format!("var int: x :: output_var; var int: y; var 0..99: z; {constraints} solve {goal};");
        fzn_ferz("", &text)
    };
    for (constraints, goal) in [
        ("constraint int_times(x, x, y);", "maximize x"),
        ("constraint int_pow(10, z, x);", "maximize z"),
        ("constraint int_lin_eq([1000, -1], [x, y], 0);", "minimize x"),
    ] {
        let out = solve(constraints, goal);
        assert!(out.contains("----------") && !out.contains("=========="), "{constraints}: {out}");
    }
    assert!(solve("", "maximize x").ends_with("=====UNBOUNDED=====\n"));
    for (constraints, goal) in [
        ("constraint int_le(x, 1000000000000);", "maximize x"),
        ("constraint int_le(z, 7);", ":: int_search([y], input_order, indomain_min) maximize z"),
    ] {
        assert!(solve(constraints, goal).ends_with("==========\n"), "{constraints}");
    }
    let run = ferz_with_input(
        "mzn -",
        "var int: x :: output_var; var int: y; constraint int_times(x, x, y); solve maximize x;",
    );
    assert!(
        run.status == 3 && run.err.contains("not proved optimal") && !run.err.contains("proved optimal:")
    );
}

#[test]
fn both_programs_find_a_permutation_too_large_for_complete_search() {
    let names: Vec<_> = (0..15_000).map(|index| format!("x{index}")).collect();
    let declared: String = names.iter().map(|name| format!("var 1..15000: {name};\n")).collect();
    let text = format!("{declared}constraint fzn_all_different_int([{}]);\nsolve satisfy;", names.join(","));
    assert_eq!(fzn_ferz("", &text), "----------\n");
    assert_eq!(ferz_with_input("mzn - --format json", &text).out, "[{}]\n");
}

#[test]
fn threads_withhold_no_solution_from_a_stopped_listing() {
    let list = |threads| {
        on_file("mzn", "minizinc/withheld-solution.fzn", &format!("--all --time-limit 1 --threads {threads}"))
    };
    let (one, two) = (list(1), list(2));
    assert!(one.status == 3 && !one.out.is_empty());
    assert_eq!((two.status, two.out), (3, one.out));
}

#[test]
fn names_reach_the_terminal_as_text() {
    let run = on_file("mzn", "minizinc/escape-in-name.fzn", "--explain");
    assert!(run.err.contains("a\\u{1b}[31mred") && !run.err.contains('\u{1b}'), "{}", run.err);
    assert!(!ferz("colour no\u{1b}[31mfile").err.contains('\u{1b}'));
}

#[test]
fn arc_consistency_refutes_a_cycle_before_any_node() {
    let text = "var 1..3: Z; var 1..3: A; var 1..3: B; var 1..3: C;
        constraint int_lt(A, B); constraint int_lt(B, C); constraint int_lt(C, A); solve satisfy;";
    let run = ferz_with_input("trace mzn - --propagation arc --stats", text);
    assert!(run.out.contains("has no value left") && !run.out.contains("try"), "{}", run.out);
    assert_eq!(run.stat("nodes"), "0");
}

/// The figures are those of `benches/baselines/textbook_counts.py`.
#[test]
fn clues_come_first_as_the_textbook_counts_define() {
    let easy = "003020600900305001001806400008102900700000008006708200002609500800203009005010300";
    let loose = "48..2...796.....2..5....4....81..9...2..6.1....6798....7...95......53769..541.38.";
    for (puzzle, strategy, nodes, consistent, checks) in [
        (easy, "none", "8384", "960", "55894"),
        (easy, "forward", "312", "235", "5957"),
        (easy, "forward --variable smallest", "81", "81", "3030"),
        (easy, "arc", "81", "81", "11681"),
        (loose, "none", "17771", "2006", "115801"),
        (loose, "forward", "603", "455", "8836"),
        (loose, "forward --variable smallest", "218", "216", "4588"),
        (loose, "arc", "217", "215", "16340"),
    ] {
        let run = ferz(&format!("sudoku {puzzle} --count --stats --propagation {strategy}"));
        assert_eq!(
            ["nodes", "consistent", "checks"].map(|key| run.stat(key)),
            [nodes, consistent, checks],
            "{strategy}"
        );
    }
}

#[test]
fn a_picture_format_that_cannot_be_written_is_refused() {
    for (verb, ending) in [("compare", "png"), ("compare", "PDF"), ("trace", "svg"), ("explore", "jpg")] {
        let path = format!("{}/refused.{ending}", env!("CARGO_TARGET_TMPDIR"));
        let run = ferz(&format!("{verb} queens 4 --output {path}"));
        assert!(run.status == 2 && run.err.contains(&ending.to_uppercase()), "{}", run.err);
        assert!(!std::path::Path::new(&path).exists());
    }
}

#[test]
fn a_path_is_never_swept() {
    let run = ferz("compare sudoku 1234.34..21.4321 --format csv");
    assert!(run.status == 0 && run.out.lines().skip(1).all(|line| line.starts_with(',')), "{}", run.err);
}

#[test]
fn the_log_says_which_engines_run_and_why() {
    assert!(ferz("queens 8 --count -v").err.contains(" packed: the domains are small"));
    assert!(ferz("queens 100 -v").err.contains("plan: local in turns with "));
}
