//! Each strategy by itself, which the portfolio would only reach on hard models, against the general engine.

use fastrand::Rng;

use super::*;
use crate::learning::relaxation::RootSum;
use crate::*;

fn meter() -> Meter {
    Meter::default()
}

fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("FERZ_SEEDS").map_or(quick, |seeds| seeds.parse().unwrap())
}

/// Loose rules over a few variables, with an objective that pulls against them.
fn draw(seed: u64) -> Model {
    let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
    let (low, width) = (random.i64(-3..=1), random.i64(1..=5));
    let mut all = model.int_vars("x", random.usize(5..=8), low..=low + width);
    let mut penalties: Vec<Expr> = Vec::new();
    for _ in 0..random.usize(4..=12) {
        random.shuffle(&mut all);
        let (x, y, z, some) = (all[0], all[1], all[2], &all[..random.usize(2..=4)]);
        let rule = match random.u8(..12) {
            0..3 => weighted_sum(some.iter().map(|view| (random.i64(-4..=4), view))).le(random.i64(-2..=6)),
            3 => (x + y).eq(z + random.i64(-1..=2)),
            4 => all_different(some),
            5 => disjunctive(some.iter().map(|view| (view, random.i64(1..=2)))),
            6 => cumulative(all.iter().map(|view| (view, random.i64(0..=2), random.i64(1..=3))), 6),
            7 => max(some).ge(abs(y - z) + low),
            8 => count(&all, x, 2),
            9 => (x * y).ne(z),
            10 => element([x, y, z], (all[3] - low) % 3).lt(all[4]),
            _ => x.lt(y).or(z.eq(low)),
        };
        match random.u8(..3) {
            0 => model.require(rule),
            _ => penalties.push(Expr::from(!rule) * random.i64(1..=20)),
        }
    }
    let cost = sum(penalties) + weighted_sum(all.iter().map(|view| (random.i64(-3..=3), view)));
    if random.bool() {
        model.minimise(cost)
    } else {
        model.maximise(-cost)
    }
    model
}

fn optimum(model: &Model) -> Option<Solution> {
    model.solver_with(Options::new().engine(Engine::General)).unwrap().best().finished().unwrap()
}

#[test]
fn every_strategy_reaches_the_optimum_and_never_bounds_it_away() {
    let (mut feasible, mut reached_by_neighbourhoods) = (0, 0);
    for seed in seeds(300) {
        let model = draw(seed);
        let (best, goal) = (optimum(&model), model.objective.as_ref().unwrap());
        let Some(encoded) = Encoded::new(&model, true, &mut meter()).unwrap().map(Arc::new) else {
            assert_eq!(best, None, "seed {seed}");
            continue;
        };
        let expected = best.as_ref().and_then(|best| model.objective_value(best));
        feasible += u32::from(best.is_some());
        for role in [Role::Free, Role::Relaxed, Role::Cores, Role::Neighbourhoods] {
            let Ok(mut learner) = Learner::new(&encoded, &model, role, seed) else { continue };
            if let Some(best) = &best {
                learner.check_against(&best.values);
            }
            let (mut meter, mut reached) = (meter(), None);
            let budget = if role == Role::Neighbourhoods { 50_000 } else { u64::MAX };
            let end = meter.with_turn(budget, |meter| {
                while learner.advance(meter)? == Advance::Solution {
                    assert!(model.accepts(learner.solution()), "seed {seed}, {role:?}");
                    reached = goal.value_in(learner.solution());
                    assert!(
                        !goal.prefers(expected.unwrap(), learner.bound().unwrap()),
                        "seed {seed}, {role:?}"
                    );
                    if meter.is_turn_over() {
                        break;
                    }
                }
                Ok::<_, Stop>(meter.is_turn_over())
            });
            assert!(end == Ok(false) || role == Role::Neighbourhoods, "seed {seed}, {role:?}");
            assert!(reached == expected || end != Ok(false), "seed {seed}, {role:?}");
            reached_by_neighbourhoods +=
                u32::from(role == Role::Neighbourhoods && best.is_some() && reached == expected);
        }
    }
    assert!(
        feasible > 100 && reached_by_neighbourhoods * 10 > feasible * 9,
        "{reached_by_neighbourhoods} of {feasible}"
    );
}

#[test]
fn the_relaxation_raises_bounds_and_loses_no_optimum() {
    let mut raised = 0;
    for seed in seeds(300) {
        let model = draw(seed);
        let Some(encoded) = Encoded::new(&model, true, &mut meter()).unwrap() else { continue };
        let (mut cdcl, cost) = (Cdcl::new(&encoded, 0), encoded.cost.as_ref().unwrap());
        let mut relaxation = RootSum::new(&mut cdcl.kernel, Some(cost), &encoded.redundant);
        for _ in 0..3 {
            if relaxation.is_due(u64::MAX) && cdcl.kernel.propagate(&mut meter()).unwrap() {
                relaxation.attempt(&mut cdcl.kernel, None, &mut meter()).unwrap();
            }
        }
        cdcl.kernel.propagate(&mut meter()).unwrap();
        raised += u32::from(cdcl.kernel.trail.min(cost.term) > encoded.kernel.trail.min(cost.term));
        if let Some(best) = optimum(&model) {
            cdcl.assume(cdcl.kernel.equalities(&best.values));
            assert_eq!(cdcl.solve(&mut meter()), Ok(true), "seed {seed}");
        }
    }
    assert!(raised > 50, "only {raised} bounds rose");
}

/// Inequalities with weights of either sign up to `scale`, and the constraints that cuts are made from.
fn draw_linear(seed: u64, scale: i64) -> Model {
    let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
    let mut all = Vec::from_iter((0..7).map(|place| {
        let low = if random.bool() { 0 } else { random.i64(-3..=3) };
        model.int_var(format!("x{place}"), low..=low + random.i64(1..=3))
    }));
    let mut parts: Vec<Expr> = all.iter().map(Expr::from).collect();
    let point = Vec::from_iter(
        model.variables().map(|(_, domain)| random.choice(Vec::from_iter(domain.values())).unwrap()),
    );
    for _ in 0..random.usize(3..=7) {
        random.shuffle(&mut all);
        let weights =
            Vec::from_iter((0..random.usize(2..=7)).map(|_| random.i64(-scale..=scale) / random.i64(1..=4)));
        let total = weighted_sum(weights.iter().copied().zip(&all));
        let reached = total.evaluate(&|index| point[index]).unwrap() as i64;
        match random.u8(..8) {
            0 => model.require(total.eq(reached)),
            1 => model.require(all[6].eq(point[all[6].index()]).implies(total.le(reached))),
            2 => parts.push(all[0] * all[1]),
            3 => parts.push(pow(6 * all[0] + 12 * all[1] - 5, 2)),
            _ => model.require(total.le(reached + random.i64(0..=scale / 2))),
        }
    }
    model.minimise(weighted_sum(parts.iter().map(|part| (random.i64(-scale..=scale), part))));
    model
}

/// A tour of six nodes, or of some of them, with a price on each arc.
fn draw_tour(seed: u64) -> Model {
    let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
    let next = model.int_vars("next", 6, 0..6);
    model.require(if random.bool() { circuit(&next) } else { subcircuit(&next) });
    let mut price =
        |from: usize, to: usize| random.i64(-9..=9) + if from / 2 == to / 2 && from != to { -20 } else { 0 };
    model.minimise(sum(
        (0..6).map(|from| element(Vec::from_iter((0..6).map(|to| price(from, to))), next[from]))
    ));
    model
}

/// The best of all assignments, by plain checking.
fn brute_force(model: &Model) -> Option<Vec<i64>> {
    let all = itertools::Itertools::multi_cartesian_product(
        model.variables().map(|own| Vec::from_iter(own.1.values())),
    );
    all.filter(|values| model.accepts(values))
        .min_by_key(|values| model.objective.as_ref().unwrap().value_in(values))
}

#[test]
fn branch_and_cut_agrees_with_brute_force_and_derives_nothing_false() {
    let mut raised = [0; 5];
    for seed in seeds(400) {
        let kind = seed as usize % 5;
        let model = [9, 1000, 1 << 24, 1 << 44]
            .get(kind)
            .map_or_else(|| draw_tour(seed), |&scale| draw_linear(seed, scale));
        let (best, goal) =
            (brute_force(&model).expect("it is drawn around a solution"), model.objective.as_ref().unwrap());
        let encoded = Arc::new(Encoded::new(&model, true, &mut meter()).unwrap().unwrap());
        let mut learner = Learner::new(&encoded, &model, Role::Relaxed, seed).unwrap();
        learner.check_against(&best);
        let mut reached = None;
        while let Some(values) = learner.next(&mut meter()).unwrap() {
            assert!(model.accepts(values), "seed {seed}");
            reached = goal.value_in(values);
            assert!(learner.bound() <= goal.value_in(&best), "seed {seed}");
        }
        assert_eq!(reached, goal.value_in(&best), "seed {seed}");
        let first = encoded.kernel.trail.min(encoded.cost.as_ref().unwrap().term);
        raised[kind] +=
            u32::from(learner.cdcl.relaxation.is_some_and(|own| own.root_cost > first as f64 + 1.0));
    }
    // The largest weights are past what the relaxation takes on.
    assert!([0, 1, 2, 4].iter().all(|&kind| raised[kind] > 30), "the bounds that rose: {raised:?}");
}

#[test]
fn the_relaxation_of_an_assignment_is_exact() {
    for seed in seeds(10) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        let jobs = model.int_vars("job", 25, 0..25);
        model.require(all_different(&jobs));
        model.minimise(sum(jobs
            .iter()
            .map(|job| element(Vec::from_iter((0..25).map(|_| random.i64(0..1000))), job))));
        let encoded = Arc::new(Encoded::new(&model, true, &mut meter()).unwrap().unwrap());
        let mut learner = Learner::new(&encoded, &model, Role::Relaxed, seed).unwrap();
        let first = learner.next(&mut meter()).unwrap().unwrap().to_vec();
        assert_eq!(learner.bound(), model.objective.as_ref().unwrap().value_in(&first), "seed {seed}");
        assert_eq!(learner.cdcl.kernel.conflicts, 0, "seed {seed}");
    }
}

#[test]
fn branch_and_cut_gives_up_where_the_relaxation_says_nothing() {
    let (mut random, mut model) = (Rng::with_seed(1), Model::new());
    let starts = model.int_grid("start", 10, 10, 0..2000);
    let (end, mut machines) = (model.int_var("end", 0..2000), vec![Vec::new(); 10]);
    for job in 0..10 {
        let mut order = Vec::from_iter(0..10);
        random.shuffle(&mut order);
        for (step, machine) in order.into_iter().enumerate() {
            let (start, length) = (starts[(job, step)], random.i64(20..100));
            model.require((start + length).le(if step < 9 { starts[(job, step + 1)] } else { end }));
            machines[machine].push((start, length));
        }
    }
    machines.into_iter().for_each(|tasks| model.require(disjunctive(tasks)));
    model.minimise(end);
    let encoded = Arc::new(Encoded::new(&model, true, &mut meter()).unwrap().unwrap());
    let mut learner = Learner::new(&encoded, &model, Role::Relaxed, 0).unwrap();
    let end =
        std::iter::repeat_with(|| learner.advance(&mut meter())).find(|end| *end != Ok(Advance::Solution));
    assert_eq!(end, Some(Err(Stop::GaveUp)));
}

#[test]
fn overloads_of_tasks_that_no_one_constraint_keeps_apart_lose_no_schedule() {
    let (mut with, mut without) = (0, 0);
    for seed in seeds(150) {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        let starts = Vec::from_iter(
            (0..7).map(|task| model.int_var(format!("start {task}"), -3..30) + random.i64(-2..=2)),
        );
        let (lengths, end) = (Vec::from_iter((0..7).map(|_| random.i64(0..=4))), model.int_var("end", 0..40));
        for _ in 0..3 {
            model.require(cumulative(
                starts.iter().zip(&lengths).map(|(start, &length)| (start, length, random.i64(0..=4))),
                4,
            ));
        }
        for (task, (&start, &length)) in starts.iter().zip(&lengths).enumerate() {
            model.require((start + length).le(end));
            // Some of these let the two overlap.
            model.require(all(random
                .choice(&starts[task + 1..])
                .filter(|_| random.bool())
                .map(|next| (start + length - random.i64(0..=1)).le(next))));
        }
        model.minimise(end);
        let (best, encoded) =
            (optimum(&model).unwrap(), Arc::new(Encoded::new(&model, true, &mut meter()).unwrap().unwrap()));
        for (is_checked, conflicts) in [(true, &mut with), (false, &mut without)] {
            let mut learner = Learner::new(&encoded, &model, Role::Free, seed).unwrap();
            learner.check_against(&best.values);
            if is_checked {
                learner.cdcl.overloads =
                    overloads::Overloads::new(&encoded.redundant.apart, &mut learner.cdcl.kernel);
            }
            let values =
                std::iter::from_fn(|| learner.next(&mut meter()).unwrap().map(|values| values[end.index()]));
            assert_eq!(values.last(), Some(best.value(end)), "seed {seed}");
            *conflicts += learner.cdcl.kernel.conflicts;
        }
    }
    assert!(2 * with < without, "{with} conflicts against {without}");
}

#[test]
fn deleting_clauses_loses_no_solution() {
    // Random clauses at the hardest ratio, each made to hold in one hidden assignment and in its opposite.
    let (mut random, mut model) = (Rng::with_seed(1), Model::new());
    let flags = model.bool_vars("flag", 280);
    let hidden: Vec<i64> = flags.iter().map(|_| random.i64(0..=1)).collect();
    while model.constraints.len() < 1200 {
        let picks = [(); 3].map(|()| (random.usize(..flags.len()), random.i64(0..=1)));
        if (1..3).contains(&picks.iter().filter(|&&(flag, value)| hidden[flag] == value).count()) {
            model.require(any(picks.map(|(flag, value)| flags[flag].as_int().eq(value))));
        }
    }
    let encoded = Arc::new(Encoded::new(&model, false, &mut meter()).unwrap().unwrap());
    let mut learner = Learner::new(&encoded, &model, Role::Free, 0).unwrap();
    learner.check_against(&hidden);
    while learner.cdcl.kernel.conflicts < 8000 {
        assert!(
            model.accepts(
                learner.next(&mut meter()).unwrap().expect("the hidden solution has not been listed")
            )
        );
        if learner.solution() == hidden {
            break;
        }
    }
    assert!(learner.cdcl.kernel.conflicts > 2000, "no clause was deleted");
}

#[test]
#[should_panic(expected = "excludes a solution")]
fn a_clause_that_excludes_the_known_solution_is_caught() {
    let mut model = Model::new();
    let x = model.int_var("x", 0..10);
    let encoded = Arc::new(Encoded::new(&model, false, &mut meter()).unwrap().unwrap());
    let mut learner = Learner::new(&encoded, &model, Role::Free, 0).unwrap();
    learner.check_against(&[7]);
    learner.cdcl.conclude(Term::from(x).at_most(5));
}
