//! Shards, checkpoints, merging and estimates.

mod common;

use common::{command, ferz, ferz_with_input, scratch};
use ferz::models::queens::Queens;
use ferz::models::random::random_problem;
use ferz::scale::{Job, ShardResult, estimate, merge};
use ferz::*;

fn shard(model: &Model, options: Options, index: usize, of: usize) -> Outcome<ShardResult> {
    Job::new().shard(index, of).run(&model.solver_with(options).unwrap()).unwrap()
}

#[test]
fn shards_add_up_and_are_the_same_with_any_engine_and_threads() {
    for seed in common::seeds(40) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model = if seed % 2 == 0 {
            Queens::new(random.usize(0..9)).model
        } else {
            random_problem(5, 4, 0.5, 0.3, seed)
        };
        if seed % 4 == 1 {
            let (wide, hidden) = (model.int_var("wide", -100..100), model.int_var("hidden", 0..3));
            model.require((wide % 50 + hidden).eq(2));
            if seed % 8 == 1 {
                model.project([wide]);
            }
        }
        let (of, options) = (random.usize(1..4), Options::new().up_to_symmetry(seed % 6 == 0));
        let variants = [
            options.clone().threads(3),
            options.clone().engine(Engine::General),
            options.clone().propagation(Propagation::Forward),
        ];
        let results: Vec<_> = (0..of)
            .map(|index| ("shard", shard(&model, options.clone().threads(1), index, of).value))
            .collect();
        let solver = model.solver_with(options).unwrap();
        assert_eq!(merge(&results), Ok(solver.count().value), "seed {seed}");
        let second = Job::new().format_version(2).run(&solver).unwrap();
        assert_eq!(merge(&results), Ok(second.value.count()), "seed {seed}");
        assert!(
            variants.into_iter().all(|options| shard(&model, options, 0, of).value == results[0].1),
            "seed {seed}"
        );
    }
}

#[test]
fn merge_names_what_is_wrong_and_counts_nothing_twice() {
    let part = |words: &str| ferz(&format!("queens {words}")).out;
    let [first, second, third] = [0, 1, 2].map(|index| part(&format!("9 --shard {index}/3")));
    let merged = |parts: &[&str]| ferz_with_input("merge -", &parts.concat());
    assert_eq!(merged(&[&third, &first, &second, &first]).out, "352\n");
    for (last, cause) in [
        (String::new(), "missing, of 3 shards: 2"),
        (part("9 --shard 2/3 --node-limit 5"), "(shard 2) is partial"),
        (part("9 --shard 2/3 --time-limit 0"), "(shard 2) is partial"),
        (part("9 --shard 2/3 --block 0,0"), "(shard 2) is from another problem"),
        (part("9 --shard 2/3 --symmetry off"), "(shard 2) is from another problem"),
        (part("9 --shard 2/4"), "one of 4 shards"),
        (third.replace("\"count\":\"", "\"count\":\"1"), "checksum"),
        (third.replace("\"version\":1", "\"version\":3"), "later Ferz"),
    ] {
        let run = merged(&[&first, &second, &last]);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{cause}: {}", run.err);
    }
}

#[test]
fn closures_are_told_apart_by_their_answers_and_by_the_key() {
    let result = |limit: i64, key: &str| {
        let mut model = Model::new();
        let x = model.int_vars("x", 17, 0..2);
        model.require(predicate(&x[15..], move |values| values[0] + values[1] <= limit));
        model.key(key);
        ("shard", shard(&model, Options::new(), limit as usize % 2, 2).value)
    };
    assert!(merge(&[result(2, ""), result(3, "")]).is_ok());
    assert!(
        merge(&[result(2, ""), result(1, "")]).is_err() && merge(&[result(2, "a"), result(3, "b")]).is_err()
    );
}

#[test]
fn a_count_stopped_again_and_again_resumes_to_the_exact_total() {
    let (path, model, mut stops) = (scratch("stops"), Queens::new(10).model, 0);
    let run = |options| Job::new().checkpoint(&path).run(&model.solver_with(options).unwrap()).unwrap();
    while run(Options::new().use_symmetry(false).node_limit(100)).stopped.is_some() && stops < 3 {
        stops += 1;
    }
    assert_eq!(
        (stops, run(Options::new().use_symmetry(false).threads(3)).finished().unwrap().count()),
        (3, 724.into())
    );
    assert_eq!(run(Options::new().use_symmetry(false)).stats.nodes, 0);
}

#[test]
fn a_killed_count_resumes_to_the_exact_total() {
    let path = scratch("killed");
    let words = format!("queens 13 --count --symmetry off --checkpoint {}", path.display());
    let mut child = command(&format!("{words} --propagation none")).spawn().unwrap();
    let has_saved = || std::fs::read_to_string(&path).is_ok_and(|text| !text.contains("\"count\":\"0\""));
    for _ in 0..12_000 {
        if has_saved() || child.try_wait().unwrap().is_some() {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_saved(), "the count ended, or ran for two minutes, and saved nothing");
    assert_eq!(ferz(&format!("{words} --threads 3")).out, "73712\n");
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_untouched() {
    let path = scratch("wrong");
    let run = |words: &str| ferz(&format!("queens {words} --checkpoint {}", path.display()));
    assert_eq!(run("9 --node-limit 10").status, 3);
    let good = std::fs::read_to_string(&path).unwrap();
    let damaged = [
        String::new(),
        good[..good.len() / 2].into(),
        good.replace("\"count\":\"", "\"count\":\"1"),
        "notes".into(),
    ];
    let foreign =
        ["10", "9 --place 0,0", "9 --up-to-symmetry", "9 --shard 0/2"].map(|words| (words, good.clone()));
    for (words, text) in foreign.into_iter().chain(damaged.map(|text| ("9", text))) {
        std::fs::write(&path, &text).unwrap();
        let run = run(words);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains("cannot resume"),
            "{words}: {}",
            run.err
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn mutated_checkpoints_never_panic_and_never_change_the_total() {
    let (path, solver) = (scratch("mutated"), Queens::new(6).model.solver().unwrap());
    let _ = Job::new().checkpoint(&path).run(&solver).unwrap();
    let good = std::fs::read(&path).unwrap();
    for seed in common::seeds(500) {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), good.clone());
        let start = random.usize(..bytes.len());
        bytes.splice(
            start..bytes.len().min(start + random.usize(..3)),
            (0..random.usize(..3)).map(|_| random.u8(..)).collect::<Vec<_>>(),
        );
        std::fs::write(&path, bytes).unwrap();
        assert!(
            Job::new().checkpoint(&path).run(&solver).map_or(true, |outcome| outcome.value.count() == 4),
            "seed {seed}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_keeps_the_previous_checkpoint() {
    let path = scratch("full");
    let words = format!("queens 9 --checkpoint {}", path.display());
    ferz(&format!("{words} --node-limit 10"));
    let before = std::fs::read(&path).unwrap();
    std::os::unix::fs::symlink("/dev/full", format!("{}.ferz-tmp", path.display())).unwrap();
    let run = ferz(&words);
    assert!(run.status == 1 && run.err.contains("No space left"), "{}", run.err);
    assert_eq!((std::fs::read(&path).unwrap(), ferz(&words).out), (before, "352\n".into()));
}

/// These files must never be made again: they stand for what users have stored.
#[test]
fn version_1_files_still_open() {
    let stored = |name: &str| std::fs::read_to_string(format!("tests/fixtures/stored/{name}")).unwrap();
    for (name, model, total) in [
        ("queens", "queens 12", "14200\n"),
        ("magic", "magic-square 3", "8\n"),
        ("random", "random 12 --tightness 0.3", "985280\n"),
    ] {
        let path = scratch(name);
        std::fs::write(&path, stored(&format!("v1-{name}.checkpoint"))).unwrap();
        assert_eq!(ferz(&format!("{model} --checkpoint {}", path.display())).out, total);
        let fresh = ferz(&format!("{model} --shard 1/2")).out;
        assert_eq!(
            ferz_with_input("merge -", &(stored(&format!("v1-{name}-shard-0.json")) + &fresh)).out,
            total
        );
    }
}

/// Nor must these: half a count of each bundled model, and two of its three shards.
#[test]
fn what_a_release_stored_of_each_model_is_finished() {
    let stored =
        |name: &str| std::fs::read_to_string(format!("tests/fixtures/stored/ff30cda/{name}")).unwrap();
    for line in stored("counts.tsv").lines() {
        let [name, model, total] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let path = scratch(&format!("released-{name}"));
        std::fs::write(&path, stored(&format!("{name}.checkpoint"))).unwrap();
        assert_eq!(ferz(&format!("{model} --checkpoint {}", path.display())).out.trim(), total, "{name}");
        let shards = stored(&format!("{name}.shards")) + &ferz(&format!("{model} --shard 1/3")).out;
        assert_eq!(ferz_with_input("merge -", &shards).out.trim(), total, "{name}");
    }
}

#[test]
fn estimates_are_within_a_factor_of_two() {
    for options in
        [Options::new().use_symmetry(false), Options::new(), Options::new().engine(Engine::General)]
    {
        let solver = Queens::new(13).model.solver_with(options).unwrap();
        let (guess, real) = (estimate(&solver).finished().unwrap(), solver.count().stats);
        for ratio in [guess.nodes / real.nodes as f64, guess.solutions / real.solutions.to_f64()] {
            assert!((0.5..2.0).contains(&ratio), "{guess:?} against {real:?}");
        }
    }
    // Far too many to count, and exactly 10³⁰ of them.
    let mut model = Model::new();
    model.int_vars("digit", 30, 0..10);
    let guess = estimate(&model.solver_with(Options::new().node_limit(20_000_000)).unwrap()).value;
    assert!((0.5e30..2e30).contains(&guess.solutions), "{guess:?}");
}

/// Nor these. The first version's division by symmetry is cut short from 18 queens on, so that has a second.
#[test]
fn a_count_is_finished_in_the_version_that_it_began_in() {
    let part = |words: &str| ferz(&format!("queens 18 --shard 7/9000 {words}"));
    for version in [1, 2] {
        let stored = |kind| {
            std::fs::read_to_string(format!("tests/fixtures/stored/v{version}-queens-18.{kind}")).unwrap()
        };
        let path = scratch(&format!("version-{version}"));
        std::fs::write(&path, stored("checkpoint")).unwrap();
        assert_eq!(part(&format!("--checkpoint {}", path.display())).out, stored("shard"));
        assert_eq!(part(if version == 1 { "--format-version 1" } else { "" }).out, stored("shard"));
    }
    let mixed = ferz_with_input("merge -", &(part("--format-version 1").out + &part("").out));
    assert!(mixed.status == 2 && mixed.err.contains("again with --format-version 1"), "{}", mixed.err);
    assert_eq!(part("--format-version 3").status, 2);
}
