//! Problems typed as text: their meaning against a direct evaluation, and what is said of bad ones.

mod common;

use common::{assert_refuses, ferz, ferz_with_input, mutated, seeds, tuples};
use fastrand::Rng;
use ferz::models::csp::Csp;
use ferz::study::{Ending, Goal, Strategy, compare, trace};
use ferz::{Engine, Options};

const NAMES: [&str; 5] = ["A", "b2", "OR", "max", "Δ"];

type Evaluation<T> = Box<dyn Fn(&[i64]) -> T>;
type Comparison = fn(&i64, &i64) -> bool;

/// Text with its precedence, and its value for each assignment. A number has none after a division by zero.
struct Formula<T> {
    text: String,
    level: u8,
    value: Evaluation<T>,
}

impl<T> Formula<T> {
    fn new(text: String, level: u8, value: impl Fn(&[i64]) -> T + 'static) -> Self {
        Self { text, level, value: Box::new(value) }
    }

    /// In brackets only where it needs them, so that precedence is tested.
    fn at(&self, level: u8) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn number(random: &mut Rng, depth: u8) -> Formula<Option<i64>> {
    let choice = random.u8(..if depth == 0 { 3 } else { 13 });
    if choice < 3 {
        let (constant, variable) = (random.i64(-3..5), random.usize(..NAMES.len()));
        return match choice {
            0 => Formula::new(constant.to_string(), 9, move |_| Some(constant)),
            _ => Formula::new(NAMES[variable].into(), 9, move |values| Some(values[variable])),
        };
    }
    let (a, b) = (number(random, depth - 1), number(random, depth - 1));
    let (sign, level, apply): (_, _, fn(i64, i64) -> Option<i64>) = match choice {
        3 => ("+", 6, i64::checked_add),
        4 | 5 => ("-", 6, i64::checked_sub),
        6 => ("*", 7, i64::checked_mul),
        7 => ("/", 7, i64::checked_div),
        8 => ("%", 7, i64::checked_rem),
        9 => {
            return Formula::new(format!("abs({})", a.text), 9, move |values| {
                (a.value)(values).map(i64::abs)
            });
        }
        10 => return Formula::new(format!("-{}", a.at(8)), 8, move |values| Some(-(a.value)(values)?)),
        11 => ("min", 9, |a, b| Some(a.min(b))),
        _ => ("max", 9, |a, b| Some(a.max(b))),
    };
    let text = if level == 9 {
        format!("{sign}({}, {})", a.text, b.text)
    } else {
        format!("{} {sign} {}", a.at(level), b.at(level + 1))
    };
    Formula::new(text, level, move |values| apply((a.value)(values)?, (b.value)(values)?))
}

fn condition(random: &mut Rng, depth: u8) -> Formula<bool> {
    let choice = random.u8(..if depth == 0 { 5 } else { 10 });
    if choice < 5 {
        let [a, b, c] = [2, 1, 0].map(|depth| number(random, depth));
        let (first, second) = (random.usize(..NAMES.len()), random.usize(..NAMES.len()));
        let rows = Vec::from_iter((0..12).map(|_| (random.i64(-1..3), random.i64(-1..3))));
        let signs: [(_, Comparison); 7] = [
            ("=", i64::eq),
            ("==", i64::eq),
            ("!=", i64::ne),
            ("<", i64::lt),
            ("<=", i64::le),
            (">", i64::gt),
            (">=", i64::ge),
        ];
        let (sign, holds) = signs[random.usize(..7)];
        let text = match choice {
            0 => format!("all_different({}, {}, {})", a.text, b.text, c.text),
            1 => format!(
                "({}, {}) in {}",
                NAMES[first],
                NAMES[second],
                format!("{rows:?}").replace('[', "{").replace(']', "}")
            ),
            2 => format!("{} not in {{-2, 1..2}}", NAMES[first]),
            _ => format!("{} {sign} {}", a.text, b.text),
        };
        return Formula::new(text, 5, move |values| {
            match (choice, (a.value)(values), (b.value)(values), (c.value)(values)) {
                (0, Some(a), Some(b), Some(c)) => a != b && b != c && a != c,
                (1, ..) => rows.contains(&(values[first], values[second])),
                (2, ..) => ![-2, 1, 2].contains(&values[first]),
                (3 | 4, Some(a), Some(b), _) => holds(&a, &b),
                _ => false,
            }
        });
    }
    let (a, b) = (condition(random, depth - 1), condition(random, depth - 1));
    match choice {
        5 => Formula::new(format!("not {}", a.at(4)), 4, move |values| !(a.value)(values)),
        6 => Formula::new(format!("{} and {}", a.at(3), b.at(3)), 3, move |values| {
            (a.value)(values) && (b.value)(values)
        }),
        7 | 8 => Formula::new(format!("{} or {}", a.at(2), b.at(2)), 2, move |values| {
            (a.value)(values) || (b.value)(values)
        }),
        _ => Formula::new(format!("{} -> {}", a.at(2), b.at(1)), 1, move |values| {
            !(a.value)(values) || (b.value)(values)
        }),
    }
}

/// A problem's text, and its solutions in order.
fn problem(random: &mut Rng) -> (String, Vec<Vec<i64>>) {
    let rules = Vec::from_iter((0..random.usize(1..5)).map(|_| condition(random, 2)));
    let text = format!(
        "{} in -1..2\n{}",
        NAMES.join(", "),
        String::from_iter(rules.iter().map(|rule| rule.text.clone() + "\n"))
    );
    let mut solutions = tuples(&vec![vec![-1, 0, 1, 2]; NAMES.len()]);
    solutions.retain(|values| rules.iter().all(|rule| (rule.value)(values)));
    (text, solutions)
}

#[test]
fn random_formulas_mean_what_they_say() {
    for seed in seeds(400) {
        let (text, expected) = problem(&mut Rng::with_seed(seed));
        let csp = Csp::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let solver = csp.model.solver().unwrap();
        assert_eq!(
            Vec::from_iter(solver.solutions().map(|solution| solution.values(&csp.variables))),
            expected,
            "{text}"
        );
        let left = solver.propagated().unwrap().finished().unwrap();
        let is_kept = |values: &Vec<i64>| {
            left.as_ref()
                .is_some_and(|left| left.iter().zip(values).all(|(left, &value)| left.1.contains(value)))
        };
        assert!(expected.iter().all(is_kept), "{text}");
    }
}

/// Whether values obey a condition of a nogood, which is in the notation of a rule.
fn obeying(conditions: &[String]) -> Vec<Vec<i64>> {
    let csp =
        Csp::read(format!("{} in -1..2\n{}", NAMES.join(", "), conditions.join("\n")).as_bytes()).unwrap();
    csp.model.solver().unwrap().solutions().map(|solution| solution.values(&csp.variables)).collect()
}

#[test]
fn clause_learning_finds_every_solution_and_no_nogood_holds_in_any() {
    let mut nogoods = 0;
    for seed in seeds(400) {
        let random = &mut Rng::with_seed(seed);
        let (text, expected) = problem(random);
        let solver = Csp::read(text.as_bytes())
            .unwrap()
            .model
            .solver_with(Options::new().engine(Engine::Learning))
            .unwrap();
        let steps = Vec::from_iter(trace(&solver, Goal::all()).unwrap());
        assert_eq!(
            steps.iter().filter(|step| step.ending == Ending::Solution).count(),
            expected.len(),
            "{text}"
        );
        for nogood in steps.iter().filter_map(|step| step.nogood.as_ref()) {
            assert!(obeying(nogood).iter().all(|values| !expected.contains(values)), "{nogood:?}\n{text}");
            nogoods += 1;
        }
        let row = compare(&solver, Goal::all(), &[Strategy::clause_learning()]).unwrap().remove(0);
        assert_eq!(
            row.stats.nodes as usize,
            steps.iter().filter(|step| step.decision.is_some() || step.jumped).count()
        );

        let objective = number(random, 2);
        let best = expected.iter().filter_map(|values| (objective.value)(values)).max();
        let page = ferz::study::PageProblem::new(
            &Csp::read(format!("{text}maximise {}", objective.text).as_bytes())
                .unwrap()
                .model
                .solver()
                .unwrap(),
            Goal::one(),
            &Default::default(),
        );
        let window =
            ferz::study::Recording::new(&page.unwrap(), Strategy::clause_learning()).unwrap().window(true);
        let entries = window.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let reached =
            entries.filter_map(|entry| entry["solution"]["objective"].as_str()?.parse().ok()).next_back();
        assert_eq!(reached, best, "{text}maximise {}", objective.text);
    }
    assert!(nogoods > 200, "{nogoods}");
}

#[test]
fn the_exercises_have_their_known_answers() {
    let run = |name: &str, flags: &str| {
        ferz(&format!("csp {}/examples/csp/{name}.csp {flags}", env!("CARGO_MANIFEST_DIR")))
    };
    assert_eq!(run("australia", "--count").out, "18\n");
    assert_eq!(run("carries", "--count").out, "7\n");
    assert_eq!(run("crossword", "--all").out, "top = cat\nbottom = net\nleft = can\nright = tot\n");
    assert!(run("schedule", "").err.ends_with("proved optimal: 7\n"));
}

#[test]
fn names_are_one_value_in_every_declaration() {
    let solve = |text: &str| ferz_with_input("csp - --all --format line", text).out;
    assert_eq!(solve("A in {red, green}\nB in {green, blue}\nA = B"), "green green\n");
    assert_eq!(solve("A in {red}\nB in {blue, red}\nall_different(A, B)"), "red blue\n");
    assert_eq!(solve("A in {mon, wed}\nB in {mon, tue, wed}\nA > B\nB != mon"), "wed tue\n");
    assert_eq!(solve("A in {\"New York\", Rome}\nA in {'New York'}"), "New York\n");
    assert_eq!(
        ferz_with_input("csp - --format json", "A in {x}\nB in 2..2").out,
        "[{\"A\":\"x\",\"B\":2}]\n"
    );
}

#[test]
fn traces_and_explanations_quote_the_text() {
    let text = "A, B in {red, blue}\nA  !=B  # note\nA == red\nB = red";
    assert!(
        ferz_with_input("trace csp - --propagation forward", text)
            .out
            .contains("B loses {red} (A  !=B, with A)")
    );
    assert!(
        ferz_with_input("csp - --explain", text).err.contains(":\n  A  !=B\n  A == red\n  B = red\nthere")
    );
}

#[test]
fn a_problem_as_people_type_it_reads_like_a_clean_one() {
    let count = |text: &str| ferz_with_input("csp - --count", text).out;
    let clean =
        count("A, B, C in 1..4\nA != B and B <= C\n(A, C) in {(1, 2), (2, 4), (3, 3)}\nA - B < 2 -> C > 2");
    assert_eq!(clean, "5\n");
    for text in [
        "\u{feff}A,B,C ∈ {1,…,4}".replace(",…,", "…") + "\r\nA ≠ B ∧ B ≤ C\r\n(A, C) ∈ {(1, 2), (2, 4), (3, 3)}\r\nA − B < 2 → C > 2\r\n",
        "A <> B AND B <= C;\n(A, C) in {\n  (1, 2),  # low\n  (2, 4), (3, 3),\n}\n\tA\u{a0}– B < 2 => C > 2.\nA, B, C IN 1...4".into(),
    ] {
        assert_eq!(count(&text), clean, "{text}");
    }
    assert_eq!(count("A, B in 1..3\n1 < A < B"), "1\n");
    assert_eq!(count("A, B in 1..2\n(A = 1) + (B = 1) = 1"), "2\n");
}

#[test]
fn errors_name_the_line_and_the_column() {
    let deep = format!("A in 1..2\n{}A", "(".repeat(5000));
    assert_refuses(
        "csp -",
        &[
            ("", "line 1, column 1: there is no variable"),
            ("A in 1..2\nA != b", "line 2, column 6: \"b\" is neither a variable nor a declared value"),
            (
                "Wa in 1..2\n  WA = 1",
                "line 2, column 3: \"WA\" is neither a variable nor a declared value; did you mean \"Wa\"?",
            ),
            ("Δ in 1..2\nΔ +", "line 2, column 4: expected a number, a name or \"(\", found the end"),
            ("A in 4..1", "line 1, column 6: 4..1 is empty"),
            ("A in {}", "line 1, column 1: a variable needs at least one value"),
            ("A in {1, red}", "line 1, column 10: expected a number, found the name"),
            ("A in [1, 2]", "line 1, column 6: unexpected \"[\""),
            ("A in {1, 2\nA = 1", "line 1, column 6: this { is never closed"),
            ("A in 1..2\nA, B in 1..3", "line 2, column 1: \"A\" has been declared already"),
            ("A, red in {red}", "line 1, column 4: \"red\" is the name of a value too"),
            ("A in {red}\nA = 1", "line 2, column 3: this compares a name with a number"),
            ("A in {red}\nA + 1 = 2", "line 2, column 1: this stands for a name"),
            ("A in {x, y}\nB in {y, x}\nC in {z}\nA < C", "line 4, column 3: these names have no order"),
            ("A in 1..2\nA + 1", "line 2, column 1: expected a condition"),
            (
                "A in 1..2\n2A = 2",
                "line 2, column 1: \"2A\" is neither a variable nor a declared value; a product needs its *",
            ),
            ("A in 1..2\nA < 1.5", "line 2, column 5: numbers are whole"),
            ("A in 1..2\nA // 2 = 1", "line 2, column 3: unexpected \"//\""),
            ("A in 1..2\nsqrt(A) = 1", "line 2, column 1: \"sqrt\" is no function"),
            ("A, B in 1..2\nA != B != 1", "line 2, column 8: a chain of != could mean two things"),
            ("A, B in 1..2\n(A, B) in {(1, 2), (1)}", "line 2, column 20: expected 2 values"),
            (
                "A in 1..2\nminimise A\nmaximise A",
                "line 3, column 1: a second objective, after that of line 2",
            ),
            ("A in 1..99999999999999999999", "line 1, column 9: this number is past the limit"),
            ("A in 1..4000000000\nA > 1\nA * A * A = 8\nA > 2", "line 3, column 1: "),
            (&deep, "line 2, column 52: this nests deeper than the limit of 50"),
            (&"A in 1..2\n".repeat(10_001), "line 10001: the file is longer than the limit"),
        ],
    );
}

#[test]
fn damaged_problems_are_refused_or_read() {
    let text = include_str!("../examples/csp/schedule.csp").to_owned()
        + include_str!("../examples/csp/crossword.csp");
    let refused = seeds(3000)
        .filter_map(|seed| Csp::read(&mutated(&text, seed)[..]).err())
        .inspect(|error| assert!(error.line() > 0));
    assert!(refused.count() > 1000);
}
