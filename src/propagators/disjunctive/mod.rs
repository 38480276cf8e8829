//! Of each two tasks, one ends before or when the other starts.

mod pairs;
mod rules;
mod tree;

use super::all_different;
use crate::domain::IntVar;
use crate::propagation::{Builder, Strength};

/// Adds the propagators for tasks given as `(start, duration)`.
pub(crate) fn post(builder: &mut Builder, tasks: &[(IntVar, IntVar)]) {
    builder.restrict(|store| tasks.iter().try_for_each(|task| store.set_min(task.1, 0)));
    if tasks.len() < 2 {
        return;
    }
    let durations = || tasks.iter().map(|task| builder.store().value(task.1));
    if durations().all(|duration| duration == Some(1)) {
        let starts: Vec<_> = tasks.iter().map(|task| task.0).collect();
        let strength = builder.strength().unwrap_or(Strength::Bounds);
        return all_different::post_at(builder, &starts, strength);
    }
    let longest = rules::longest(tasks.len());
    let exact = durations().all(|duration| duration.is_some_and(|duration| duration <= longest));
    if tasks.len() == 2 || !exact {
        builder.add(pairs::Pairs(tasks.into()));
    }
    if tasks.len() > 2 {
        builder.add(rules::Rules::new(tasks));
    }
}
