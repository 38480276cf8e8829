//! Of each two tasks, one ends before or when the other starts.

mod pairs;
mod rules;
mod tree;

use super::all_different;
use crate::domain::IntVar;
use crate::propagation::{Builder, Form, Strength};

/// The learning search gives each pair of at most this many tasks a flag for its order.
pub(crate) const MAX_ORDERED: usize = 400;

/// Adds the propagators for tasks given as `(start, duration)`.
pub(crate) fn post(builder: &mut Builder, tasks: &[(IntVar, IntVar)]) {
    builder.restrict(|store| tasks.iter().try_for_each(|task| store.set_min(task.1, 0)));
    if tasks.len() < 2 {
        return;
    }
    if tasks.iter().all(|task| builder.store().value(task.1) == Some(1)) {
        let starts: Vec<_> = tasks.iter().map(|task| task.0).collect();
        let strength = builder.strength().unwrap_or(Strength::Bounds);
        return all_different::post_at(builder, &starts, strength);
    }
    let pairs = || (0..tasks.len()).flat_map(|at| tasks[..at].iter().map(move |&other| [other, tasks[at]]));
    if tasks.len() <= MAX_ORDERED
        && builder.state(8 * tasks.len().pow(2) as u64, || Form::Apart(pairs().collect()))
    {
        return;
    }
    let durations = || tasks.iter().map(|task| builder.store().value(task.1));
    let longest = rules::longest(tasks.len());
    let exact = durations().all(|duration| duration.is_some_and(|duration| duration <= longest));
    if tasks.len() == 2 || !exact {
        builder.add(pairs::Pairs(tasks.into()));
    }
    if tasks.len() > 2 {
        builder.add(rules::Rules::new(tasks));
    }
}
