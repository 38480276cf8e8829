//! The command-line contract.

mod common;

use std::io::Read;

use common::{command, ferz, ferz_with_input};

const PUZZLE: &str = "..523.8...639.....4.......5.4....6.3.7..1..9.5.9....7.9.......6.....531...8.237..";
const SOLUTION: &str = "795234861863951427412768935241579683376812594589346172934187256627495318158623749";

#[test]
fn queens_print_in_three_formats() {
    assert_eq!(
        ferz("queens 4 --all --format json").out,
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n"
    );
    assert_eq!(ferz("queens 4 --all --format line").out, "1 3 0 2\n2 0 3 1\n");
    assert_eq!(ferz("queens 4 --all").out, ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
    assert_eq!(ferz("queens 101").out.split(' ').count(), 101);
    assert_eq!(ferz("queens 8 --all --limit 1 --format line").out, "0 4 7 5 2 6 1 3\n");
    assert_eq!(ferz("queens 8 --count --limit 5").out, "5\n");
    assert_eq!(ferz("queens 4 --all --format line --place 0,1 --block 2,2").out, "1 3 0 2\n");
}

#[test]
fn no_solution_is_an_answer() {
    for (format, expected) in [("text", ""), ("line", ""), ("json", "[]\n")] {
        let run = ferz(&format!("queens 3 --format {format}"));
        assert_eq!((run.status, &run.out[..], &run.err[..]), (0, expected, "no solution\n"));
    }
    assert_eq!(
        (ferz("queens 0 --count").out, ferz("queens 0 --format json").out),
        ("1\n".into(), "[[]]\n".into())
    );
}

#[test]
fn bad_usage_names_its_cause() {
    for (words, cause) in [
        ("queens -1", "from 0 to"),
        ("queens eight", "from 0 to"),
        ("queens 99999999999999999999999", "from 0 to"),
        ("queens 8 --place 8,0", "off the 8 by 8 board"),
        ("queens 8 --block 3", "such as 0,3"),
        ("queens 8 --time-limit -1", "number of seconds"),
        ("queens 70 --engine packed", "the limit is 64"),
        ("sudoku no-such-file.txt", "cannot open no-such-file.txt"),
        ("sudoku -", "no puzzle"),
    ] {
        let run = ferz(words);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{words}: {}", run.err);
    }
}

#[test]
fn threads_do_not_change_the_output() {
    let puzzles: String =
        (0..300).map(|index| format!("{}{}\n", ".".repeat(index % 9), &PUZZLE[index % 9..])).collect();
    for words in [
        "queens 10 --all",
        "queens 10 --all --variable smallest",
        "queens 30 --limit 3",
        "sudoku - --format line",
    ] {
        let [one, many] =
            [1, 5].map(|threads| ferz_with_input(&format!("{words} --threads {threads}"), &puzzles).out);
        assert!(one == many && one.lines().count() > 90, "{words}");
    }
}

#[test]
fn a_limit_gives_a_partial_result_and_status_3() {
    for limit in ["--node-limit 100000", "--time-limit 0.05"] {
        let run = ferz(&format!("queens 22 --count --stats {limit}"));
        assert_eq!((run.status, run.out.trim()), (3, run.stat("solutions")));
        assert!(run.err.contains("partial") && run.err.contains(&limit[2..6]), "{}", run.err);
    }
    let run = ferz("queens 12 --all --format json --node-limit 3000");
    assert!(run.status == 3 && run.out.ends_with("]]\n"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command("queens 18 --all").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_partial_count() {
    let mut child = command("queens 24 --count -v").spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stdout).unwrap().trim().parse::<u128>().is_ok());
    assert!(String::from_utf8(output.stderr).unwrap().contains("partial"));
}

#[test]
fn each_sudoku_of_a_file_gets_its_answer() {
    let input = format!("{PUZZLE}\n{}\n55{}\n{}\n", &PUZZLE[1..], &PUZZLE[2..], ".".repeat(81));
    let run = ferz_with_input("sudoku - --format line", &input);
    let lines: Vec<_> = run.out.lines().collect();
    assert_eq!(
        (run.status, &lines[..3], &lines[3][81..]),
        (2, &[SOLUTION, "error", "none"][..], " multiple")
    );
    assert!(run.err.contains("error: line 2: ") && run.err.contains("line 3: "), "{}", run.err);
    assert_eq!(ferz_with_input("sudoku - --count --limit 7", &input).out, "1\nerror\n0\n7\n");
    for flags in ["", "--limit 2"] {
        let json: serde_json::Value =
            serde_json::from_str(&ferz_with_input(&format!("sudoku - --format json {flags}"), &input).out)
                .unwrap();
        assert_eq!(
            [0, 1, 2, 3].map(|index| json[index]["status"].as_str().unwrap()),
            ["unique", "error", "none", "multiple"]
        );
        assert_eq!(json[0]["solutions"][0][0], serde_json::json!([7, 9, 5, 2, 3, 4, 8, 6, 1]));
    }
}

#[test]
fn a_sudoku_argument_prints_a_picture_that_reads_back() {
    let picture = ferz(&format!("sudoku {PUZZLE}")).out;
    assert!(picture.starts_with("+-------+-------+-------+\n| 7 9 5 | 2 3 4 | 8 6 1 |\n"));
    assert_eq!(ferz_with_input("sudoku - --format line", &picture).out.trim(), SOLUTION);
    assert_eq!(ferz("sudoku ................ --count").out, "288\n");
}

#[test]
fn every_sudoku_size_is_solved_and_unique() {
    for size in [4, 6, 16, 25] {
        let path = format!("tests/fixtures/sudoku/sizes/{size}x{size}");
        let solution: ferz::models::sudoku::Puzzle =
            std::fs::read_to_string(format!("{path}.solution")).unwrap().parse().unwrap();
        let expected: Vec<_> = solution.cells().iter().map(u8::to_string).collect();
        assert_eq!(ferz(&format!("sudoku {path}.txt --format line")).out.trim(), expected.join(" "));
    }
}

#[test]
fn explain_names_a_minimal_conflict() {
    let run = ferz("queens 8 --place 0,0 --block 4,4 --place 3,3 --explain");
    let rules: Vec<_> = run.err.lines().skip(2).map(str::trim).collect();
    let advice = ["there is a solution without this rule:", "queen placed on 3,3"];
    assert_eq!((run.status, &rules[3..]), (0, &advice[..]));
    assert_eq!(rules[..3], ["falling diagonals", "queen placed on 0,0", "queen placed on 3,3"]);
}

#[test]
fn broken_preferences_are_reported_and_diverse_optima_are_picked() {
    let tables = "A, B, C in 1..2\nprefer 5: A != B\nprefer 3: B != C\nprefer 2: A != C\n";
    let best = ferz_with_input("csp - --format line", tables);
    assert!(
        best.err.ends_with("the solution breaks these preferences:\n  prefer 2: A != C (costs 2)\n"),
        "{}",
        best.err
    );
    assert_eq!(ferz_with_input("csp - --count", tables).out, "2\n");
    let diverse = ferz_with_input("csp - --diverse 5 --format line", tables);
    assert_eq!(std::collections::BTreeSet::from_iter(diverse.out.lines()), ["1 2 1", "2 1 2"].into());
    assert!(diverse.err.contains("solution 2 breaks these preferences:"), "{}", diverse.err);
    assert_eq!(ferz("queens 8 --diverse 2 --count").status, 2);
    assert_eq!(ferz("queens 3 --diverse 2").err, "no solution\n");
}
