//! Comparing, tracing and exploring.

mod common;

use common::ferz;
use fastrand::Rng;
use ferz::models::queens::Queens;
use ferz::models::random::random_problem;
use ferz::study::*;
use ferz::*;
use serde_json::Value;

/// A random binary problem; with `wide`, also a rule on three variables.
fn problem(seed: u64, wide: bool) -> Model {
    let mut random = Rng::with_seed(seed);
    let mut model = random_problem(
        random.usize(3..=9),
        random.usize(2..=4),
        0.2 + 0.5 * random.f64(),
        0.15 + 0.4 * random.f64(),
        seed,
    );
    if wide {
        let extra = model.int_vars("y", 4, 0..3);
        model.require(sum(&extra[1..]).eq(random.i64(0..8)));
        model.require(extra[0].lt(extra[3]));
    }
    model
}

#[test]
fn the_known_orderings_hold() {
    let (mut jumping_wins, mut checking_wins) = (0, 0);
    for seed in common::seeds(600) {
        let solver = problem(seed, seed % 4 == 0).solver_with(Options::new().node_limit(u64::MAX)).unwrap();
        for goal in [Goal::one(), Goal::all()] {
            let rows = compare(&solver, goal, &Strategy::standard()).unwrap();
            assert!(
                rows.iter()
                    .all(|row| row.stats.solutions == rows[0].stats.solutions && row.stopped.is_none()),
                "seed {seed}"
            );
            assert!(goal == Goal::one() || rows[0].stats.solutions == solver.count().value, "seed {seed}");
            let [plain, jumping, checking, both, arc] = [0, 1, 2, 3, 4].map(|row| rows[row].stats.nodes);
            assert!(
                jumping <= plain && checking <= plain && both <= checking && arc <= checking,
                "seed {seed}"
            );
            jumping_wins += u32::from(jumping < checking);
            checking_wins += u32::from(checking < jumping);
        }
    }
    assert!(jumping_wins > 0 && checking_wins > 0, "neither dominates the other");
}

#[test]
fn a_trace_adds_up_to_the_statistics_of_an_unwatched_search() {
    for seed in common::seeds(150) {
        let model = problem(seed, seed % 2 == 0);
        for strategy in Strategy::standard()
            .into_iter()
            .chain([Strategy::new(Propagation::Auto).with_variable(VariableOrder::Auto)])
        {
            let options = Options::new()
                .propagation(strategy.propagation)
                .variable(strategy.variable)
                .backjump(strategy.backjump);
            let solver =
                model.solver_with(options.engine(Engine::General).threads(1).node_limit(3000)).unwrap();
            let expected = solver.count().stats;
            let steps: Vec<Step> = trace(&solver, Goal::count()).unwrap().collect();
            let count = |test: fn(&Step) -> bool| steps.iter().filter(|step| test(step)).count() as u64;
            let failures =
                count(|step| step.decision.is_some() && matches!(step.ending, Ending::Failure { .. }));
            let found = (
                count(|step| step.decision.is_some()),
                failures,
                u128::from(count(|step| step.ending == Ending::Solution)),
            );
            assert_eq!(
                found,
                (expected.nodes, expected.failures, expected.solutions.to_u128().unwrap()),
                "seed {seed}, {strategy}"
            );
            assert_eq!(
                steps.iter().map(|step| step.checks).sum::<u64>(),
                expected.checks.unwrap_or(0),
                "seed {seed}, {strategy}"
            );
            for step in &steps[1..] {
                let parent = &steps[step.parent.unwrap() as usize];
                assert!(
                    parent.depth + 1 == step.depth && parent.ending == Ending::Consistent,
                    "seed {seed}, {strategy}"
                );
            }
        }
    }
}

#[test]
fn restarts_and_bounds_are_traced() {
    let mut queens = Queens::new(8);
    queens.model.maximise(weighted_sum((0..).zip(&queens.rows)) + queens.rows[0]);
    queens.model.restart(Restarts::Luby(2));
    let solver = queens.model.solver().unwrap();
    let mut steps = trace(&solver, Goal::one()).unwrap();
    let words: String = steps.by_ref().map(|step| format!("{step}\n")).collect();
    assert!(words.contains("restart\n") && words.contains("the objective"));
    assert_eq!(words.matches("try ").count() as u64, solver.best().stats.nodes);
    assert_eq!(steps.outcome().unwrap().stats.solutions, solver.best().stats.solutions);
}

#[test]
fn names_stay_text() {
    let mut model = Model::new();
    let x = model.int_vars("</script>\"\n<!--", 2, 0..2);
    model.require(x[0].ne(x[1]).named("a \\ \"rule\""));
    let solver = model.solver().unwrap();
    let page =
        explore(&solver, Goal::all(), &Strategy::standard(), &Layout::default(), "</title><b>").unwrap();
    assert!(
        !page.contains("</script>\"") && !page.contains("</script>\\\"") && !page.contains("</title><b>")
    );
    let mut dot = Vec::new();
    trace(&solver, Goal::one()).unwrap().write_dot(&mut dot).unwrap();
    assert!(String::from_utf8(dot).unwrap().contains(r#"n1 [label="</script>\" <!--[0] = 0\n"#));
    assert!(Comparison::default().to_svg("<b>&").contains("&lt;b&gt;&amp;"));
}

#[test]
fn compare_prints_json_and_csv() {
    let rows: Vec<Value> =
        serde_json::from_str(&ferz("compare queens 7..8 --all --format json").out).unwrap();
    let row = rows
        .iter()
        .find(|row| row["parameter"] == 8 && row["propagation"] == "forward" && row["backjump"] == false)
        .unwrap();
    assert_eq!(
        (&row["variable"], &row["nodes"], &row["checks"], &row["stopped"]),
        (&"input".into(), &1724.into(), &13024.into(), &false.into())
    );
    let csv = ferz("compare queens 8 --all --propagation arc --format csv").out;
    assert!(
        csv.lines().count() == 3 && csv.contains(",arc consistency,arc,input,false,general,92,768,"),
        "{csv}"
    );
}

#[test]
fn a_strategy_at_its_limit_is_marked_and_the_rest_go_on() {
    let run = ferz("compare queens 8 --all --node-limit 2000");
    let marked: Vec<bool> =
        run.out.lines().skip(1).map(|line| line.ends_with("stopped at the node limit")).collect();
    assert_eq!((run.status, &marked[..5]), (0, &[true, true, false, false, false][..]));
}

#[test]
fn a_sweep_over_tightness_shows_the_phase_transition() {
    let words = "compare random 14 --tightness 0.1..0.8 --propagation forward --format json";
    let rows: Vec<Value> = serde_json::from_str(&ferz(words).out).unwrap();
    let rows: Vec<_> = rows.iter().filter(|row| row["propagation"] == "forward").collect();
    let hardest = (0..rows.len()).max_by_key(|&index| rows[index]["nodes"].as_u64()).unwrap();
    let first_impossible = rows.iter().position(|row| row["solutions"] == 0).unwrap();
    assert!(rows.len() == 15 && first_impossible > 2 && hardest.abs_diff(first_impossible) <= 1);
}

#[test]
fn every_verb_takes_every_kind_of_model() {
    for model in [
        "sudoku 2..1.....32.....",
        "golomb 4",
        "zebra",
        "langford 4",
        "magic-square 3",
        "knights-tour 3",
        "queens 0",
    ] {
        for verb in ["compare", "trace", "explore"] {
            let run = ferz(&format!("{verb} {model} --node-limit 500"));
            assert!(matches!(run.status, 0 | 3) && !run.out.is_empty(), "{verb} {model}: {}", run.err);
        }
    }
    let last: Value =
        serde_json::from_str(ferz("trace queens 4 --format json").out.lines().last().unwrap()).unwrap();
    assert_eq!(last["outcome"], "solution");
    for (words, cause) in [
        ("queens 8 --backjump", "none` or `forward"),
        ("queens 8 --format csv", "compare"),
        ("compare queens 9..4", "upwards"),
    ] {
        let run = ferz(words);
        assert!(run.status == 2 && run.err.contains(cause), "{words}: {}", run.err);
    }
}

#[test]
fn the_playground_opens_on_strategies_that_finish_or_else_on_the_strongest() {
    let pair = |kind: &str, text: &str| {
        let solver = ferz::models::catalogue::read(kind, text).unwrap().model.solver().unwrap();
        let page = PageProblem::new(&solver, Goal::one(), &Layout::default()).unwrap();
        let opening: Value = serde_json::from_str(&page.opening(false)).unwrap();
        [0, 1].map(|side| Strategy::all()[opening["pair"][side].as_u64().unwrap() as usize].to_string())
    };
    assert_eq!(pair("queens", "6"), ["backtracking", "forward checking"]);
    // Forward checking would finish in few enough nodes, but they are dear.
    assert_eq!(pair("golomb", "6"), ["global propagation", "global propagation, smallest first"]);
    // None finishes, and the estimates so far would favour backtracking.
    assert_eq!(pair("golomb", "12"), ["global propagation, smallest first", "clause learning"]);
}
