//! At no time do the running tasks demand more than the capacity.

mod edge_finding;
mod overload;
mod profile;
mod time_table;

use std::sync::Arc;

use super::compare::AtMost;
use super::disjunctive;
use super::reified::Required;
use crate::domain::IntVar;
use crate::propagation::{Builder, Event, Form, Store, Strength, Watches};

/// With more tasks than this, edge finding costs too much to run unless it is asked for.
const MAX_EDGE_FINDING_TASKS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub start: IntVar,
    pub duration: IntVar,
    pub demand: IntVar,
}

struct Resource {
    tasks: Vec<Task>,
    capacity: IntVar,
}

impl Resource {
    fn watch(&self, watches: &mut Watches) {
        for task in &self.tasks {
            watches.on(Event::Bounds, &[task.start, task.duration, task.demand]);
        }
        watches.on(Event::Bounds, &[self.capacity]);
    }
}

/// Adds time-tabling and, above value strength, edge finding; or a disjunctive if no two tasks fit together.
pub(crate) fn post(builder: &mut Builder, mut tasks: Vec<Task>, capacity: IntVar) {
    builder.restrict(|store| {
        let mut amounts = tasks.iter().flat_map(|task| [task.duration, task.demand, capacity]);
        amounts.try_for_each(|amount| store.set_min(amount, 0))
    });
    let store = builder.store();
    tasks.retain(|task| store.max(task.duration) > 0 && store.max(task.demand) > 0);
    if tasks.iter().map(|task| i128::from(store.max(task.demand))).sum::<i128>() <= store.min(capacity).into()
        || tasks.is_empty()
    {
        return;
    }
    if builder.is_learning() {
        return post_for_learning(builder, Resource { tasks, capacity });
    }
    if is_disjunctive(store, &tasks, capacity) {
        for task in tasks.iter() {
            builder.add(Required::<_, true>(AtMost(task.demand, capacity)));
        }
        let tasks: Vec<_> = tasks.iter().map(|task| (task.start, task.duration)).collect();
        return disjunctive::post(builder, &tasks);
    }
    let find_edges =
        builder.strength().map_or(tasks.len() <= MAX_EDGE_FINDING_TASKS, |asked| asked > Strength::Value);
    let resource = Arc::new(Resource { tasks, capacity });
    builder.add(time_table::TimeTable::new(Arc::clone(&resource)));
    if find_edges {
        builder.add(edge_finding::EdgeFinding::new(resource));
    }
}

/// Time-tabling alone learns best (Schutt et al., 2011). Two tasks that cannot run together also get an order.
fn post_for_learning(builder: &mut Builder, resource: Resource) {
    let (store, tasks, capacity) = (builder.store(), &resource.tasks, resource.capacity);
    let lasting: Vec<_> = tasks.iter().filter(|task| store.min(task.duration) > 0).collect();
    let clash = |first: &Task, second: &Task| {
        store.min(first.demand) + store.min(second.demand) > store.max(capacity)
    };
    let mut pairs = Vec::new();
    for (position, &first) in lasting.iter().enumerate().filter(|_| lasting.len() <= disjunctive::MAX_ORDERED)
    {
        let rivals = lasting[..position].iter().filter(|second| clash(first, second));
        pairs.extend(rivals.map(|second| [first, second].map(|task| (task.start, task.duration))));
    }
    let says_all = pairs.len() == tasks.len() * (tasks.len() - 1) / 2
        && tasks.iter().all(|task| store.max(task.demand) <= store.min(capacity));
    if !(builder.state(16 * pairs.len() as u64, || Form::Apart(pairs)) && says_all) {
        builder.add(time_table::TimeTable::new(Arc::new(resource)));
    }
}

/// A task that may take no time rules this out: it may lie inside another, which a disjunctive forbids.
fn is_disjunctive(store: &Store, tasks: &[Task], capacity: IntVar) -> bool {
    let mut demands: Vec<_> = tasks.iter().map(|task| store.min(task.demand)).collect();
    demands.sort_unstable();
    tasks.iter().all(|task| store.min(task.duration) > 0)
        && demands.first_chunk().is_none_or(|[first, second]| first + second > store.max(capacity))
}
