use super::*;

#[test]
fn disjunctive_tasks() -> Result<(), Fault> {
    test(2000, Consistency::None, |case| {
        let (length, longest) = (case.size(0..=5), case.number(1..=3));
        disjunctive((0..length).map(|at| (case.var(at as i64..=at as i64 + 4), case.number(0..=longest))))
    })?;
    test(300, Consistency::Bounds, |case| disjunctive(case.vars(4, 0..=4).into_iter().zip([1; 4])))?;
    test(1000, Consistency::None, |case| {
        let length = case.size(1..=3);
        disjunctive((0..length).map(|_| (case.var(0..=4), case.var(-1..=2))))
    })
}

#[test]
fn cumulative_tasks() -> Result<(), Fault> {
    for strength in [Strength::Value, Strength::Bounds] {
        test(1500, Consistency::None, |case| {
            let (length, least) = (case.size(0..=5), case.number(0..=2));
            let tasks: Vec<_> =
                (0..length).map(|_| (case.var(0..=4), case.number(0..=3), case.number(least..=3))).collect();
            cumulative(tasks, case.number(-1..=6)).strength(strength)
        })?;
        test(1000, Consistency::None, |case| {
            let (length, least) = (case.size(0..=3), case.number(-1..=1));
            let tasks: Vec<_> = (0..length)
                .map(|_| (case.var(0..=2), case.var(least..=least + 1), case.var(least + 1..=2)))
                .collect();
            cumulative(tasks, case.var(-1..=3)).strength(strength)
        })?;
    }
    Ok(())
}

#[test]
fn extreme_times_and_amounts() -> Result<(), Fault> {
    fn pick(case: &mut Case, values: &[i64]) -> IntVar {
        let domain: Domain = (0..2).map(|_| values[case.size(0..=values.len() - 1)]).collect();
        case.model.int_var(format!("x{}", case.model.variables.len()), domain)
    }
    let times = [-MAX_VALUE, 1 - MAX_VALUE, 0, 2, MAX_VALUE - 1, MAX_VALUE];
    let amounts = [0, 1, 2, 1 << 31, MAX_VALUE - 1, MAX_VALUE];
    test(1500, Consistency::None, |case| {
        disjunctive((0..3).map(|_| (pick(case, &times), pick(case, &amounts))))
    })?;
    test(1500, Consistency::None, |case| {
        let tasks: Vec<_> =
            (0..3).map(|_| (pick(case, &times), pick(case, &amounts), pick(case, &amounts))).collect();
        cumulative(tasks, pick(case, &amounts))
    })
}

/// A task's earliest start, latest completion, duration and demand.
type Window = (i64, i64, i64, i64);

/// The windows once propagated on a resource, which is disjunctive if it has no capacity.
fn narrowed(tasks: &[Window], capacity: Option<i64>) -> Option<Vec<Window>> {
    let rule = |starts: &[IntVar]| {
        let pairs = starts.iter().zip(tasks);
        match capacity {
            Some(capacity) => cumulative(pairs.map(|(start, task)| (start, task.2, task.3)), capacity),
            None => disjunctive(pairs.map(|(start, task)| (start, task.2))),
        }
    };
    let bounds = propagated_bounds(&model_of(tasks.iter().map(|task| task.0..=task.1 - task.2), rule))?;
    Some(bounds.iter().zip(tasks).map(|(&(est, lst), task)| (est, lst + task.2, task.2, task.3)).collect())
}

/// Calls `rule` on random propagated resources, in both directions of time, with each task and each set of others.
fn at_fixpoints(capacity: Option<i64>, rule: impl Fn(Window, &[Window]) -> bool) {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let draw = |_| {
            let (est, duration) = (random.i64(0..10), random.i64(1..=5));
            (est, est + duration + random.i64(0..10), duration, random.i64(1..=capacity.unwrap_or(1)))
        };
        let Some(tasks) = narrowed(&(0..5).map(draw).collect::<Vec<_>>(), capacity) else { continue };
        let mirrored = tasks.iter().map(|task| (-task.1, -task.0, task.2, task.3)).collect();
        for mut tasks in [tasks, mirrored] {
            for _ in 0..tasks.len() {
                tasks.rotate_left(1);
                assert!(subsets(&tasks[1..]).all(|others| rule(tasks[0], &others)), "seed {seed}: {tasks:?}");
            }
        }
    }
}

fn subsets(tasks: &[Window]) -> impl Iterator<Item = Vec<Window>> {
    (1..1 << tasks.len()).map(|set| crate::domain::ones(set).map(|task| tasks[task]).collect())
}

/// A set's earliest start, latest completion and energy.
fn hull(tasks: &[Window]) -> (i64, i64, i64) {
    tasks.iter().fold((i64::MAX, i64::MIN, 0), |(est, lct, energy), task| {
        (est.min(task.0), lct.max(task.1), energy + task.2 * task.3)
    })
}

#[test]
fn no_overload_or_edge_is_left() {
    for resource in [None, Some(3), Some(4)] {
        let capacity = resource.unwrap_or(1);
        at_fixpoints(resource, |(start, _, duration, demand), others| {
            let (est, lct, energy) = hull(others);
            let ends_last = energy + duration * demand > capacity * (lct - est.min(start));
            let leaves_room = |part: Vec<Window>| {
                let (est, lct, energy) = hull(&part);
                let rest = energy - (capacity - demand) * (lct - est);
                rest <= 0 || (start - est) * demand >= rest
            };
            energy <= capacity * (lct - est) && (!ends_last || subsets(others).all(leaves_room))
        });
    }
}

#[test]
fn no_detectable_precedence_is_left() {
    at_fixpoints(None, |(start, _, duration, _), others| {
        let (est, _, work) = hull(others);
        others.iter().any(|other| start + duration <= other.1 - other.2) || start >= est + work
    });
}

#[test]
fn a_task_that_cannot_be_last_ends_before_another_starts() {
    at_fixpoints(None, |(_, end, duration, _), others| {
        let (est, _, work) = hull(others);
        est + work <= end - duration || others.iter().any(|other| end <= other.1 - other.2)
    });
}

#[test]
fn time_tabling_jumps_over_a_long_horizon() {
    let long = 1 << 60;
    let tasks = [(0, long, long, 2), (long + 1, 2 * long, long - 1, 2), (0, MAX_VALUE, 2, 2), (0, 9, 1, 1)];
    assert_eq!(narrowed(&tasks, Some(3)).unwrap()[2].0, 2 * long);
}

#[test]
fn time_tabling_bounds_durations_demands_and_the_capacity() {
    let mut model = Model::new();
    let amounts = ["duration", "demand", "capacity"].map(|name| model.int_var(name, 1..=4));
    let tasks: [(_, Expr, Expr); 3] =
        [(2, 2.into(), 3.into()), (0, amounts[0].into(), 2.into()), (3, 1.into(), amounts[1].into())];
    model.require(cumulative(tasks, amounts[2]));
    assert_eq!(propagated_bounds(&model), Some(vec![(1, 2), (1, 1), (4, 4)]));
}

#[test]
fn a_tight_schedule_of_many_tasks_survives() {
    for (seed, resource) in (0..600).zip([None, Some(3), Some(7)].into_iter().cycle()) {
        let (mut random, capacity) = (fastrand::Rng::with_seed(seed), resource.unwrap_or(1));
        let (mut used, leeway) = ([0; 200], random.i64(1..12));
        let place = |_| {
            let (duration, demand) = (random.usize(1..=6), random.i64(1..=capacity));
            let fits = |times: &[i64]| times.iter().all(|height| height + demand <= capacity);
            let start = used.windows(duration).position(fits).unwrap();
            used[start..start + duration].iter_mut().for_each(|height| *height += demand);
            let (start, duration) = (start as i64, duration as i64);
            let est = (start - random.i64(0..=leeway)).max(0);
            let lct = start + duration + random.i64(0..=leeway);
            (start, (est, lct, duration, demand))
        };
        let (starts, tasks): (Vec<_>, Vec<_>) = (0..25).map(place).unzip();
        let kept = |(task, start): (&Window, &i64)| (task.0..=task.1 - task.2).contains(start);
        let after = narrowed(&tasks, resource);
        assert!(after.is_some_and(|after| after.iter().zip(&starts).all(kept)), "seed {seed}");
    }
}
