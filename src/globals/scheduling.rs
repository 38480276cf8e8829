//! Tasks that share a resource.

use crate::domain::{Domain, IntVar, MAX_VALUE};
use crate::model::{Constraint, Decomposer, Expr, Global, all, global, pair_count, pairs, sum};
use crate::propagation::{Builder, Store};
use crate::propagators;
use crate::propagators::cumulative::Task;

/// At no time do the running tasks, each `(start, duration, demand)`, demand more than `capacity` in all.
///
/// A task runs from its start until just before `start + duration`, so one of zero duration uses nothing.
/// Durations and demands cannot be negative, nor can the capacity if there is any task.
///
/// It propagates by time-tabling and, for up to 256 tasks, edge finding. [`Strength::Value`](crate::Strength) turns
/// edge finding off, and a greater [strength](Constraint::strength) turns it on for any number of tasks.
///
/// ```
/// let mut model = ferz::Model::new();
/// let starts = model.int_vars("start", 3, 0..=2);
/// model.require(ferz::cumulative([(starts[0], 2, 2), (starts[1], 2, 1), (starts[2], 2, 1)], 2));
/// assert_eq!(model.solver()?.count().value, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn cumulative(
    tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let terms = tasks
        .into_iter()
        .flat_map(|(start, duration, demand)| [start.into(), duration.into(), demand.into()]);
    global([capacity.into()].into_iter().chain(terms), Cumulative)
}

/// Over the capacity, and then each task's start, duration and demand.
#[derive(Debug)]
struct Cumulative;

impl Global for Cumulative {
    fn name(&self) -> &str {
        "cumulative"
    }

    fn check(&self, values: &[i64]) -> bool {
        let (capacity, tasks) = (values[0], values[1..].as_chunks().0);
        let use_at = |time: i64| -> i128 {
            let running = tasks
                .iter()
                .filter(|&&[start, duration, _]| runs_past(start, duration, time) && start <= time);
            running.map(|&[_, _, demand]| i128::from(demand)).sum()
        };
        // The use rises only where a task starts.
        tasks.iter().all(|&[start, duration, demand]| {
            duration >= 0 && demand >= 0 && use_at(start) <= capacity.into()
        })
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let task = |&[start, duration, demand]: &[IntVar; 3]| Task { start, duration, demand };
        propagators::cumulative::post(builder, terms[1..].as_chunks().0.iter().map(task).collect(), terms[0]);
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let (capacity, tasks): (_, &[[IntVar; 3]]) = (terms[0], terms[1..].as_chunks().0);
        if !into.has_room_for(4 * (tasks.len() as u128).pow(2)) {
            return None;
        }
        let amounts = Domain::from(0..=MAX_VALUE);
        let proper: Vec<_> =
            tasks.iter().map(|&[_, duration, demand]| into.flag(duration.ge(0).and(demand.ge(0)))).collect();
        let mut parts: Vec<_> = proper.iter().map(Constraint::from).collect();
        // The use rises only where a task starts.
        for &[time, _, _] in tasks {
            let use_of = |(&[start, duration, demand], &is_proper): (&[IntVar; 3], _)| {
                let (begun, unfinished) = (into.flag(start.le(time)), into.flag((start + duration).gt(time)));
                let runs = into.all_of([is_proper, begun, unfinished]);
                match into.store().value(demand) {
                    Some(demand) => Constraint::from(runs) * demand,
                    None => into.either_within(runs, demand, &amounts, 0).into(),
                }
            };
            parts.push(sum(tasks.iter().zip(&proper).map(use_of)).le(capacity));
        }
        Some(all(parts))
    }

    fn witness(&self, terms: &[IntVar], store: &Store) -> Option<Vec<Option<i64>>> {
        let not_negative = |amount| (store.min(amount) < 0).then_some(0);
        let idle =
            terms[1..].as_chunks().0.iter().flat_map(|&[_, _, demand]| [None, Some(0), not_negative(demand)]);
        Some([not_negative(terms[0])].into_iter().chain(idle).collect())
    }
}

/// Of each two tasks, each `(start, duration)`, one ends before or when the other starts.
///
/// Durations cannot be negative. A task of zero duration may touch another, but not lie inside it.
///
/// ```
/// let mut model = ferz::Model::new();
/// let starts = model.int_vars("start", 3, 0..=3);
/// model.require(ferz::disjunctive(starts.iter().zip([1, 2, 3])));
/// assert_eq!(model.solver()?.count().value, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>) -> Constraint {
    let terms = tasks.into_iter().flat_map(|(start, duration)| [start.into(), duration.into()]);
    global(terms, Disjunctive)
}

/// Over each task's start and duration.
#[derive(Debug)]
struct Disjunctive;

impl Global for Disjunctive {
    fn name(&self) -> &str {
        "disjunctive"
    }

    fn check(&self, values: &[i64]) -> bool {
        let tasks = values.as_chunks().0;
        let overlap = |([start, duration], [other, length]): ([i64; 2], [i64; 2])| {
            runs_past(start, duration, other) && runs_past(other, length, start)
        };
        tasks.iter().all(|&[_, duration]| duration >= 0) && !pairs(tasks).any(overlap)
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let tasks: Vec<_> = terms.as_chunks().0.iter().map(|&[start, duration]| (start, duration)).collect();
        propagators::disjunctive::post(builder, &tasks);
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let tasks: &[[IntVar; 2]] = terms.as_chunks().0;
        let before = |[start, duration]: [IntVar; 2], [next, _]: [IntVar; 2]| (start + duration).le(next);
        let apart = pairs(tasks).map(|(a, b)| before(a, b).or(before(b, a)));
        into.has_room_for(3 * pair_count(tasks.len()))
            .then(|| all(tasks.iter().map(|[_, duration]| duration.ge(0)).chain(apart)))
    }

    fn witness(&self, terms: &[IntVar], _: &Store) -> Option<Vec<Option<i64>>> {
        let count = terms.len() / 2;
        (count > 2).then(|| [None, Some(0)].repeat(count))
    }
}

fn runs_past(start: i64, duration: i64, time: i64) -> bool {
    i128::from(start) + i128::from(duration) > time.into()
}
