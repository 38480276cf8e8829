//! The FlatZinc reader and `fzn-ferz`.

mod common;

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use fastrand::Rng;
use ferz::flatzinc::{Program, Purpose};
use ferz::{Engine, Options};

fn fzn_ferz(flags: &str, text: &[u8]) -> common::Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fzn-ferz"));
    command
        .args(flags.split_whitespace())
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    common::run(command, text)
}

fn fixtures() -> Vec<String> {
    let mut paths: Vec<_> =
        std::fs::read_dir("tests/fixtures/flatzinc").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn each_pitfall_has_the_answer_in_its_first_line() {
    for text in fixtures() {
        let run = fzn_ferz("-a -s", text.as_bytes());
        let solutions: Vec<_> = run.out.split("----------\n").collect();
        match text.lines().next().unwrap().split(' ').collect::<Vec<_>>()[2..] {
            ["error"] => assert!(run.status == 2 && run.err.contains("line "), "{text}"),
            ["count", count] => {
                assert_eq!((solutions.len() - 1).to_string(), count, "{text}");
                assert!(
                    run.out.contains("=====")
                        && solutions.iter().collect::<BTreeSet<_>>().len() == solutions.len(),
                    "{text}"
                );
            }
            ["optimum", value] => assert!(
                run.out.contains("==========") && run.out.contains(&format!("objective={value}\n")),
                "{text}"
            ),
            _ => panic!("no expectation in {text}"),
        }
    }
}

const INTEGERS: usize = 3;
const FLAGS: usize = 3;

/// One argument as text, and its values under an assignment.
struct Argument(String, Vec<Result<usize, i64>>);

fn argument(kind: char, length: usize, random: &mut Rng) -> Argument {
    let mut scalar = |kind| match (kind, random.u8(..5)) {
        ('i', 1..) => Ok(random.usize(..INTEGERS)),
        ('b', 1..) => Ok(INTEGERS + random.usize(..FLAGS)),
        ('b' | 't', _) => Err(random.i64(0..=1)),
        _ => Err(random.i64(-3..=3)),
    };
    let lower = kind.to_ascii_lowercase();
    let entries: Vec<_> = (0..if kind == lower { 1 } else { length }).map(|_| scalar(lower)).collect();
    let word = |entry: &Result<usize, i64>| match *entry {
        Ok(index) => format!("v{index}"),
        Err(value) if matches!(lower, 'b' | 't') => (value == 1).to_string(),
        Err(value) => value.to_string(),
    };
    let words = entries.iter().map(word).collect::<Vec<_>>().join(",");
    Argument(
        if kind == 'S' {
            format!("{{{words}}}")
        } else if kind == lower {
            words
        } else {
            format!("[{words}]")
        },
        entries,
    )
}

fn dot(v: &[Vec<i64>]) -> i64 {
    v[0].iter().zip(&v[1]).map(|(a, b)| a * b).sum()
}

fn power(v: &[Vec<i64>]) -> bool {
    let whole = v[0][0].pow(v[1][0].unsigned_abs() as u32);
    (if v[1][0] < 0 { 1i64.checked_div(whole) } else { Some(whole) }) == Some(v[2][0])
}

fn element(v: &[Vec<i64>]) -> bool {
    v[1].get((v[0][0] - 1) as usize) == Some(&v[2][0])
}

/// A name, its arguments (integer, Boolean, number, truth, set; capitals are arrays), and its specified meaning.
type Builtin = (&'static str, &'static str, fn(&[Vec<i64>]) -> bool);

#[rustfmt::skip]
const BUILTINS: [Builtin; 41] = [
    ("int_eq", "ii", |v| v[0] == v[1]), ("int_ne", "ii", |v| v[0] != v[1]),
    ("int_lt", "ii", |v| v[0] < v[1]), ("int_le", "ii", |v| v[0] <= v[1]),
    ("bool_eq", "bb", |v| v[0] == v[1]), ("bool_lt", "bb", |v| v[0] < v[1]), ("bool_le", "bb", |v| v[0] <= v[1]),
    ("bool_not", "bb", |v| v[0] != v[1]), ("bool_xor", "bb", |v| v[0] != v[1]), ("bool2int", "bi", |v| v[0] == v[1]),
    ("bool_and", "bbb", |v| v[0][0] & v[1][0] == v[2][0]), ("bool_or", "bbb", |v| v[0][0] | v[1][0] == v[2][0]),
    ("bool_xor", "bbb", |v| v[0][0] ^ v[1][0] == v[2][0]),
    ("bool_clause", "BB", |v| v[0].contains(&1) || v[1].contains(&0)),
    ("array_bool_and", "Bb", |v| v[0].contains(&0) == (v[1][0] == 0)),
    ("array_bool_or", "Bb", |v| v[0].contains(&1) == (v[1][0] == 1)),
    ("array_bool_and", "B", |v| !v[0].contains(&0)), ("array_bool_or", "B", |v| v[0].contains(&1)),
    ("array_bool_xor", "B", |v| v[0].iter().sum::<i64>() % 2 == 1),
    ("int_lin_eq", "NIn", |v| dot(v) == v[2][0]), ("int_lin_ne", "NIn", |v| dot(v) != v[2][0]),
    ("int_lin_le", "NIn", |v| dot(v) <= v[2][0]),
    ("bool_lin_eq", "NBi", |v| dot(v) == v[2][0]), ("bool_lin_le", "NBn", |v| dot(v) <= v[2][0]),
    ("int_abs", "ii", |v| v[0][0].abs() == v[1][0]),
    ("int_plus", "iii", |v| v[0][0] + v[1][0] == v[2][0]), ("int_times", "iii", |v| v[0][0] * v[1][0] == v[2][0]),
    ("int_div", "iii", |v| v[0][0].checked_div(v[1][0]) == Some(v[2][0])),
    ("int_mod", "iii", |v| v[0][0].checked_rem(v[1][0]) == Some(v[2][0])),
    ("int_pow", "iii", power), ("int_pow_fixed", "ini", power),
    ("int_min", "iii", |v| v[0][0].min(v[1][0]) == v[2][0]), ("int_max", "iii", |v| v[0][0].max(v[1][0]) == v[2][0]),
    ("array_int_maximum", "iI", |v| v[1].iter().max() == Some(&v[0][0])),
    ("array_int_minimum", "iI", |v| v[1].iter().min() == Some(&v[0][0])),
    ("array_int_element", "iNi", element), ("array_var_int_element", "iIi", element),
    ("array_bool_element", "iTb", element), ("array_var_bool_element", "iBb", element),
    ("set_in", "iS", |v| v[1].contains(&v[0][0])),
    ("fzn_all_different_int", "I", |v| v[0].iter().collect::<BTreeSet<_>>().len() == v[0].len()),
];

#[test]
fn random_models_over_all_the_builtins_agree_with_brute_force() {
    for seed in common::seeds(4000) {
        let mut random = Rng::with_seed(seed);
        let (mut text, mut late, mut domains, mut shown) =
            (String::new(), String::new(), Vec::new(), Vec::new());
        for index in 0..INTEGERS + FLAGS {
            let values: Vec<i64> =
                if index < INTEGERS { (-3..=4).filter(|_| random.u8(..4) > 0).collect() } else { vec![0, 1] };
            let set = format!("{values:?}").replace('[', "{").replace(']', "}");
            // Some variables get their values only from a constraint.
            let unbounded = index < INTEGERS && random.u8(..8) == 0;
            late += &if unbounded { format!("constraint set_in(v{index}, {set});\n") } else { String::new() };
            shown.extend((random.u8(..6) > 0).then_some(index));
            let kind = if index >= INTEGERS {
                "bool"
            } else if unbounded {
                "int"
            } else {
                &set
            };
            text += &format!(
                "var {kind}: v{index}{};\n",
                if shown.contains(&index) { " :: output_var" } else { "" }
            );
            domains.push(values);
        }
        let mut tuples = common::tuples(&domains);
        for _ in 0..random.usize(1..=3) {
            let ((name, kinds, meaning), length) = (*random.choice(&BUILTINS).unwrap(), random.usize(0..=3));
            let suffix = ["", "", "_reif", "_imp"][random.usize(..4)];
            let kinds = kinds.chars().chain((!suffix.is_empty()).then_some('b'));
            let arguments: Vec<_> = kinds.map(|kind| argument(kind, length, &mut random)).collect();
            let words: Vec<_> = arguments.iter().map(|argument| &argument.0[..]).collect();
            text += &format!(
                "constraint {name}{suffix}({}){};\n",
                words.join(", "),
                ["", " :: domain"][random.usize(..2)]
            );
            tuples.retain(|tuple| {
                let read = |argument: &Argument| {
                    argument
                        .1
                        .iter()
                        .map(|entry| entry.map_or_else(|value| value, |index| tuple[index]))
                        .collect()
                };
                let values: Vec<Vec<i64>> = arguments.iter().map(read).collect();
                let flag = || values[values.len() - 1][0] == 1;
                if suffix == "_reif" {
                    flag() == meaning(&values)
                } else {
                    meaning(&values) || (suffix == "_imp" && !flag())
                }
            });
        }
        text += &(late
            + [
                "solve satisfy;",
                "solve :: int_search([v4, v2, v0], first_fail, indomain_max, complete) satisfy;",
            ][random.usize(..2)]);
        let line = |tuple: &Vec<i64>| {
            shown.iter().map(|&index| tuple[index].to_string()).collect::<Vec<_>>().join(" ")
        };
        let expected: Vec<String> = tuples.iter().map(line).collect::<BTreeSet<_>>().into_iter().collect();

        let program = Program::read(text.as_bytes(), Purpose::Distinct)
            .unwrap_or_else(|error| panic!("{error} in\n{text}"));
        for engine in [Engine::Auto, Engine::General] {
            let solutions = program.model.solver_with(Options::new().engine(engine)).unwrap().any_solutions();
            let mut found: Vec<_> = solutions
                .map(|solution| program.outputs.to_line(&solution).replace("true", "1").replace("false", "0"))
                .collect();
            found.sort();
            assert_eq!(found, expected, "seed {seed}:\n{text}");
        }
    }
}

#[test]
fn the_status_lines_follow_the_flags() {
    let model = |goal: &str| {
        format!(
            "var 1..3: x :: output_var;\nsolve :: int_search([x], input_order, indomain_min, complete) {goal};"
        )
    };
    for (flags, goal, expected) in [
        ("", "satisfy", "x = 1; -"),
        ("-n 2", "satisfy", "x = 1; - x = 2; -"),
        ("-a -p 2 -f -r -5", "satisfy", "x = 1; - x = 2; - x = 3; - ="),
        ("", "maximize x", "x = 3; - ="),
        ("-i", "maximize x", "x = 1; - x = 2; - x = 3; - ="),
    ] {
        let printed =
            fzn_ferz(flags, model(goal).as_bytes()).out.replace("----------", "-").replace("==========", "=");
        assert_eq!(printed.lines().collect::<Vec<_>>().join(" "), expected, "{flags}");
    }
    assert!(
        fzn_ferz("", b"var int: x :: output_var; solve minimize x;").out.ends_with("=====UNBOUNDED=====\n")
    );
    let endless = b"var int: x; var int: y; constraint int_lt(x, y); constraint int_lin_le([-2, 2, 1], [x, y, x], -7); constraint int_lt(y, x); solve satisfy;";
    assert!(
        ["=====UNKNOWN=====\n", "=====UNSATISFIABLE=====\n"].contains(&&fzn_ferz("-t 50", endless).out[..])
    );
}

#[test]
fn a_wide_objective_is_not_walked_one_value_at_a_time() {
    let text = "var 0..1000000000000: x; var 0..1000000000000: y; var int: z :: output_var;
        constraint int_lin_eq([1, 2, -1], [x, y, z], 0); constraint int_lin_le([1, 1], [x, y], 1000000000000); solve maximize z;";
    let program = Program::read(text.as_bytes(), Purpose::One).unwrap();
    let best = program
        .model
        .solver_with(Options::new().node_limit(100_000))
        .unwrap()
        .best()
        .finished()
        .unwrap()
        .unwrap();
    assert_eq!(program.outputs.to_text(&best), "z = 2000000000000;\n");
}

#[test]
fn arrays_print_with_their_own_index_sets() {
    let text = "var bool: p; array [1..4] of var bool: a :: output_array([0..1, 3..4]) = [p, true, false, p];
        array [1..0] of var int: e :: output_array([1..0]) = []; constraint bool_eq(p, true); solve satisfy;";
    let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "% note\r"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        fzn_ferz("", &utf16).out,
        "a = array2d(0..1, 3..4, [true, true, false, true]);\ne = array1d(1..0, []);\n----------\n"
    );
    assert_eq!(
        common::ferz_with_input("mzn - --format json", text).out,
        "[{\"a\":[[true,true],[false,true]],\"e\":[]}]\n"
    );
}

#[test]
fn broken_files_are_refused_with_the_cause_and_the_line() {
    let deep = format!("solve :: {} satisfy;", "a([".repeat(100_000));
    for (item, cause) in [
        ("constraint int_le(x, y);", "`y` is not declared"),
        ("constraint int_le(x);", "takes 1 arguments"),
        ("constraint int_lin_le([1, 2], [x], 0);", "2 coefficients for 1 variables"),
        ("constraint int_le(x, 99999999999999999999);", "64 bits"),
        ("var set of 1..3: s;", "set variables"),
        ("var 1..3: x;", "declared twice"),
        ("array [1..2] of var int: a = [x];", "expected 2 entries"),
        (&deep, "nest more than"),
        ("constraint int_le(x, 2);", "no solve item"),
    ] {
        let error = Program::read(format!("var 1..3: x;\r\n{item}\n").as_bytes(), Purpose::One).unwrap_err();
        assert!(error.line() == 2 && error.to_string().contains(cause), "{error}");
    }
    let error = Program::read(&b" {\"variables\": {}}"[..], Purpose::One).unwrap_err();
    assert!(error.to_string().contains("this is JSON"), "{error}");
}

#[test]
fn an_empty_array_may_be_of_any_type() {
    for kind in ["set of int", "set of 1..3", "set of {1, 3}", "float", "0.0..1.0", "bool"] {
        let text = format!("array [1..0] of var {kind}: e :: output_array([1..0]) = []; solve satisfy;");
        assert_eq!(fzn_ferz("", text.as_bytes()).out, "e = array1d(1..0, []);\n----------\n", "{kind}");
    }
}

#[test]
fn mutated_files_never_panic() {
    let (texts, mut refused) = (fixtures(), 0);
    let pieces = [
        "[",
        "]",
        "(",
        ",",
        ";",
        "..",
        "::",
        "-",
        "0",
        "x",
        "{}",
        "var ",
        "int",
        "4611686018427387903",
        "-9223372036854775808",
        "1.5",
        "\"",
    ];
    for seed in common::seeds(20_000) {
        let mut random = Rng::with_seed(seed);
        let mut text = random.choice(&texts).unwrap().clone();
        for _ in 0..random.usize(1..=2) {
            let start = random.usize(..text.len());
            text.replace_range(
                start..text.len().min(start + random.usize(..3)),
                random.choice(&pieces).unwrap(),
            );
        }
        match Program::read(text.as_bytes(), Purpose::Distinct) {
            Ok(program) => {
                let solver = program.model.solver_with(
                    Options::new().node_limit(50).time_limit(std::time::Duration::from_millis(5)),
                );
                solver
                    .into_iter()
                    .flat_map(|solver| solver.any_solutions())
                    .for_each(|solution| _ = program.outputs.to_text(&solution));
            }
            Err(error) => {
                assert!(error.line() <= text.lines().count(), "{error} in\n{text}");
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
}
