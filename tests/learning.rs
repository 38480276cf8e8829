//! What learning promises a user: hard models finish, and the answers depend on nothing but the model and the seed.

mod common;

use fastrand::Rng;
use ferz::extend::{
    Builder, Conflict, Event, Explanation, Global, Propagator, Status, Store, Watches, global,
};
use ferz::harness::{self, Consistency};
use ferz::*;

fn learning() -> Options {
    Options::new().engine(Engine::Learning).threads(1)
}

/// A random job shop whose times are all multiplied by `unit`, and its end.
fn job_shop(size: usize, unit: i64, seed: u64) -> (Model, IntVar) {
    let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
    let horizon = 100 * unit * (size * size) as i64;
    let (end, mut machines) = (model.int_var("end", 0..=horizon), vec![Vec::new(); size]);
    for _ in 0..size {
        let (starts, mut route) = (model.int_vars("start", size, 0..=horizon), Vec::from_iter(0..size));
        random.shuffle(&mut route);
        for (step, machine) in route.into_iter().enumerate() {
            let duration = unit * random.i64(1..100);
            model.require((starts[step] + duration).le(starts.get(step + 1).unwrap_or(&end)));
            machines[machine].push((starts[step], duration));
        }
    }
    machines.into_iter().for_each(|steps| model.require(disjunctive(steps)));
    model.minimise(end);
    (model, end)
}

#[test]
fn job_shops_have_the_general_engines_optimum_at_any_scale_of_time() {
    for seed in 0..5 {
        let (model, end) = job_shop(5, 1, seed);
        let expected = model.solver_with(Options::new().engine(Engine::General)).unwrap().best();
        let expected = expected.finished().unwrap().unwrap().value(end);
        for unit in [1, 1_000_000_000] {
            let (model, end) = job_shop(5, unit, seed);
            let best = model.solver_with(learning().node_limit(50_000)).unwrap().best();
            assert_eq!(best.stats.bound, Some(expected * unit));
            assert_eq!(best.finished().unwrap().unwrap().value(end), expected * unit);
        }
    }
}

#[test]
fn threads_change_no_improvement() {
    let (model, end) = job_shop(10, 1, 3);
    let improvements = |threads| {
        let mut search = model.solver_with(Options::new().threads(threads)).unwrap().improvements();
        let all: Vec<Solution> = search.by_ref().collect();
        assert_eq!(
            (search.outcome().stopped, search.outcome().stats.bound),
            (None, Some(all[all.len() - 1].value(end)))
        );
        all
    };
    let alone = improvements(1);
    assert!(alone.is_sorted_by(|earlier, later| later.value(end) < earlier.value(end)));
    assert!(improvements(2) == alone && improvements(5) == alone);
}

#[test]
fn threads_change_no_listing_and_nothing_is_listed_twice() {
    let (mut model, end) = job_shop(10, 1, 3);
    let optimum = model.solver().unwrap().best().value.unwrap().value(end);
    model.require(end.eq(optimum));
    let listing = |threads| {
        let solutions = model.solver_with(Options::new().threads(threads)).unwrap().any_solutions();
        solutions.take(400).map(|solution| solution.to_string()).collect::<Vec<_>>()
    };
    let alone = listing(1);
    assert_eq!(alone.iter().collect::<std::collections::HashSet<_>>().len(), 400);
    assert!(listing(3) == alone);
}

#[test]
fn a_stopped_search_has_a_bound_on_the_far_side_of_its_best() {
    let (model, end) = job_shop(14, 1, 0);
    let outcome = model.solver_with(Options::new().node_limit(20_000)).unwrap().best();
    assert_eq!(outcome.stopped, Some(Stop::NodeLimit));
    assert!((500..outcome.value.unwrap().value(end)).contains(&outcome.stats.bound.unwrap()));
    let run = common::ferz("golomb 12 --node-limit 3000");
    let number = |key| run.stat(key).parse::<i64>().unwrap();
    assert!(run.status == 3 && number("bound") <= 85 && number("best so far") >= 85, "{}", run.err);
}

#[test]
fn a_starting_solution_comes_first_and_a_wrong_one_does_no_harm() {
    let (mut model, mut random) = (Model::new(), Rng::with_seed(0));
    let seats = model.int_vars("seat", 40, 0..40);
    model.require(all_different(&seats));
    let mut known = Vec::from_iter(0..40);
    random.shuffle(&mut known);
    model.start_from(seats.iter().zip(known.clone()));
    assert_eq!(model.solver().unwrap().first().value.unwrap().values(&seats), known);
    model.maximise(seats[0] - seats[1]);
    let mut improvements = model.solver().unwrap().improvements();
    assert_eq!(improvements.next().unwrap().values(&seats), known);
    model.start_from(seats.iter().zip([7, 7, 99, -1]));
    assert_eq!(model.solver().unwrap().best().finished().unwrap().unwrap().values(&seats[..2]), [39, 0]);

    model.start_from([(Model::new().int_var("stranger", 0..2), 1)]);
    assert!(model.solver().unwrap_err().to_string().contains("the starting solution"));
}

#[test]
fn minizincs_warm_start_comes_first() {
    let text = "var 1..9: x :: output_var; var 1..9: y :: output_var; constraint int_ne(x, y);
        solve :: warm_start_array([warm_start([x], [6]), warm_start([y], [4])]) satisfy;";
    let mut command = common::piped(std::process::Command::new(env!("CARGO_BIN_EXE_fzn-ferz")));
    command.arg("-");
    assert_eq!(common::run(command, text.as_bytes()).out, "x = 6;\ny = 4;\n----------\n");
}

#[test]
fn objectives_in_order_of_priority_agree_with_brute_force() {
    for seed in common::seeds(200) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        let x = model.int_vars("x", 4, -2..=2);
        let mut sum = || weighted_sum(x.iter().map(|view| (random.i64(-1..=1), view)));
        model.require(sum().le(sum() - 1).and(x[0].ne(x[1])));
        let goals = [sum(), sum(), sum()];
        let rank =
            |found: &Solution| [found.value(&goals[0]), -found.value(&goals[1]), found.value(&goals[2])];
        let expected = model.solver().unwrap().solutions().map(|found| rank(&found)).min();
        model.minimise(&goals[0]);
        model.then_maximise(&goals[1]);
        model.then_minimise(&goals[2]);
        for options in [Options::new(), learning(), Options::new().engine(Engine::General)] {
            let ranks: Vec<_> =
                model.solver_with(options).unwrap().improvements().map(|found| rank(&found)).collect();
            assert!(ranks.is_sorted_by(|earlier, later| later < earlier), "seed {seed}");
            assert_eq!(ranks.last(), expected.as_ref(), "seed {seed}");
        }
    }
}

#[test]
fn creeping_bounds_fail_at_once_whatever_the_question() {
    let rules: [fn(&[IntVar]) -> Constraint; 5] = [
        |x| x[0].lt(x[1]).and(x[1].lt(x[0])),
        |x| (2 * x[0]).eq(x[1]).and((2 * x[2] + 1).eq(x[1])),
        |x| max([x[0], x[1]]).lt(x[0]),
        |x| max([x[0], x[1]]).eq(x[2]).and(x[0].lt(x[2])).and(x[1].lt(x[2])),
        |x| disjunctive([(x[0], 5), (x[1], 7), (x[2], 4)]).and(x[0].le(x[1])).and(x[1].le(x[0] + 3)),
    ];
    for rule in rules {
        let mut model = Model::new();
        let x = model.int_vars("x", 3, 0..=1i64 << 50);
        model.require(rule(&x));
        let solver = model.solver_with(Options::new().node_limit(2_000_000)).unwrap();
        assert_eq!(solver.first().finished(), Ok(None));
        assert_eq!(solver.count().finished().unwrap(), 0);
        assert_eq!(solver.explain().finished().unwrap().unwrap().len(), 1);
    }
}

#[test]
fn bounds_that_creep_for_a_while_keep_their_solutions() {
    for seed in common::seeds(2000) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        let x = model.int_vars("x", 3, -300..=300);
        for step in 0..3 {
            let (weight, rest) = (random.i64(1..=12), random.i64(0..=1) * x[(step + 2) % 3] / 100);
            let rule = (weight * x[step] + random.i64(-3..=3))
                .le((weight + random.i64(-1..=1)) * x[(step + 1) % 3] + rest);
            model.require(if random.u8(..4) == 0 { rule.or(x[step].eq(7)) } else { rule });
        }
        model.maximise(x[0] - x[1]);
        let optimum = |options| {
            model
                .solver_with(options)
                .unwrap()
                .best()
                .finished()
                .unwrap()
                .and_then(|best| model.objective_value(&best))
        };
        assert_eq!(optimum(learning()), optimum(Options::new().engine(Engine::General)), "seed {seed}");
    }
}

#[test]
fn too_many_shifts_for_the_staff_are_refuted_by_counting() {
    let mut model = Model::new();
    let works = model.bool_grid("works", 12, 20);
    works.rows().for_each(|days| model.require(sum(days).le(11)));
    works.columns().for_each(|staff| model.require(sum(staff).ge(7)));
    assert_eq!(model.solver_with(Options::new().node_limit(500_000)).unwrap().first().finished(), Ok(None));
}

#[test]
fn sums_of_different_values_agree_with_the_general_engine() {
    for seed in common::seeds(150) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        let grid = model.int_grid("cell", 4, 4, 1..=4);
        grid.rows().chain(grid.columns()).for_each(|line| model.require(all_different(line)));
        let hidden = model.solver().unwrap().random(seed).value.unwrap();
        let mut cells =
            if random.bool() { grid.cells().to_vec() } else { grid.columns().flatten().collect() };
        while !cells.is_empty() {
            let cage = cells.split_off(cells.len().saturating_sub(random.usize(1..=4)));
            let total = hidden.values(&cage).iter().sum::<i64>() + i64::from(random.u8(..20) == 0);
            let words = common::tuples(&vec![vec![1, 2, 3, 4]; cage.len()]);
            let mut automaton = Automaton::new(0);
            for word in words.iter().filter(|word| word.iter().sum::<i64>() == total) {
                let set = |length: usize| word[..length].iter().fold(0usize, |set, value| set | 1 << value);
                // Now and then a word is missing, so that the order matters.
                if set(word.len()).count_ones() as usize == word.len() && random.u8(..30) > 0 {
                    (0..word.len()).for_each(|at| _ = automaton.transition(set(at), word[at], set(at + 1)));
                    automaton.accept(set(word.len()));
                }
            }
            model.require(if random.u8(..4) == 0 {
                regular(&cage, &automaton)
            } else {
                sum(&cage).eq(total)
            });
        }
        let listed = model.solver_with(learning()).unwrap().any_solutions().count();
        assert_eq!(model.solver().unwrap().count().value, listed as u128, "seed {seed}");
    }
}

#[test]
fn later_questions_use_the_clauses_of_earlier_ones() {
    // Seven pigeons in six holes, unless there is a way out.
    let mut model = Model::new();
    let (holes, way_out, other) =
        (model.int_vars("hole", 7, 0..6), model.int_var("way out", 0..=1), model.int_var("other", 0..3));
    for (at, &first) in holes.iter().enumerate() {
        holes[..at].iter().for_each(|&second| model.require(first.ne(second).or(way_out.eq(1))));
    }
    let solver = model.solver_with(learning()).unwrap();
    let [first, second] = [0, 1].map(|value| solver.given([(other, value)]).unwrap().forced());
    assert_eq!(second.value, Some(vec![(way_out, 1), (other, 1)]));
    assert!(second.stats.failures * 20 < first.stats.failures, "{:?} after {:?}", second.stats, first.stats);
}

#[test]
fn explaining_a_hard_conflict_stays_cheap() {
    let (mut model, end) = job_shop(6, 1, 1);
    let optimum = model.solver().unwrap().best().value.unwrap().value(end);
    model.require(end.lt(optimum).named("the deadline"));
    let rules =
        model.solver_with(Options::new().node_limit(300_000)).unwrap().explain().finished().unwrap().unwrap();
    assert!(rules.len() > 2 && rules.contains(&"the deadline".to_string()), "{rules:?}");
}

/// The first term is below the second, by a propagator that explains as it is told to.
#[derive(Clone, Debug)]
struct Below(Vec<IntVar>, fn(IntVar, IntVar, &mut Explanation));

impl Global for Below {
    fn name(&self) -> &str {
        "below"
    }

    fn check(&self, values: &[i64]) -> bool {
        values[0] < values[1]
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        builder.add(Self(terms.to_vec(), self.1));
    }
}

impl Propagator for Below {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, &self.0);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        store.set_max(self.0[0], store.max(self.0[1]) - 1)?;
        store.set_min(self.0[1], store.min(self.0[0]) + 1).map(|()| Status::Active)
    }

    fn explain(&self, explanation: &mut Explanation) {
        self.1(self.0[0], self.0[1], explanation);
    }
}

#[test]
fn the_harness_judges_a_users_explanations() {
    let test = |explain| {
        harness::test(200, Consistency::Bounds, |case| {
            global(case.vars(2, 0..=6), Below(Vec::new(), explain))
        })
        .map_err(|fault| fault.to_string())
    };
    assert_eq!(test(|_, _, _| {}), Ok(()));
    let sound = test(|x, y, why| {
        let least = why.bounds(x).0;
        why.blame_at_least(x, least);
        why.blame_at_most(y, least);
    });
    assert_eq!(sound, Ok(()));
    let too_little = test(|x, _, why| why.blame_at_least(x, why.bounds(x).0));
    assert!(too_little.unwrap_err().contains("rules out the solution"));
    let untrue = test(|x, _, why| why.blame_at_least(x, why.bounds(x).1 + 1));
    assert!(untrue.unwrap_err().contains("did not hold"));
}
