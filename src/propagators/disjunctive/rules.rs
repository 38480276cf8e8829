//! Disjunctive tasks by overload checking, detectable precedences, not-first/not-last and edge finding.
//!
//! The algorithms of Vilím (2004), each O(n log n) a call, on the bounds of the starts and the shortest durations.
//! Each is written for one direction, and run again with time mirrored. `est`, `lst`, `ect` and `lct` are the
//! earliest and latest start and completion times.

use std::sync::Arc;

use super::tree::{Node, Theta, ThetaLambda, Tree};
use crate::domain::IntVar;
use crate::propagation::{Conflict, Cost, Event, Propagator, Status, Store, Watches};
use crate::propagators::sorted::Sorted;

/// The rules take a longer task to be this long, which keeps every sum within an `i64`.
pub(super) fn longest(tasks: usize) -> i64 {
    (1 << 60) / tasks as i64
}

#[derive(Clone)]
pub(super) struct Rules {
    tasks: Arc<[(IntVar, IntVar)]>,
    /// Time as it is, and mirrored.
    sides: [Side; 2],
}

#[derive(Clone, Copy, Default)]
struct Task {
    est: i64,
    lct: i64,
    duration: i64,
    leaf: usize,
    new_est: i64,
    new_lct: i64,
}

impl Task {
    fn new(est: i64, lct: i64, duration: i64) -> Self {
        Self { est, lct, duration, leaf: 0, new_est: est, new_lct: lct }
    }

    fn node(&self) -> Theta {
        Theta { duration: self.duration, ect: self.est + self.duration }
    }
}

#[derive(Clone)]
struct Side {
    tasks: Vec<Task>,
    by_est: Sorted,
    by_lst: Sorted,
    by_ect: Sorted,
    by_lct: Sorted,
    theta: Tree<Theta>,
    theta_lambda: Tree<ThetaLambda>,
}

impl Side {
    /// Sets each task's `new_est` and `new_lct`.
    fn filter(&mut self) -> Result<(), Conflict> {
        let Self { tasks, theta, theta_lambda, .. } = self;
        let by_est = self.by_est.sort(|task| tasks[task].est);
        if by_est.windows(2).all(|pair| tasks[pair[0].1].lct <= pair[1].0) {
            return Ok(());
        }
        for (leaf, &(_, task)) in by_est.iter().enumerate() {
            tasks[task].leaf = leaf;
        }
        let by_lct = self.by_lct.sort(|task| tasks[task].lct);
        find_edges(tasks, theta_lambda, by_est, by_lct)?;
        let by_lst = self.by_lst.sort(|task| tasks[task].lct - tasks[task].duration);
        let by_ect = self.by_ect.sort(|task| tasks[task].node().ect);

        // Detectable precedences: a task follows all that must start before it can complete.
        sweep(tasks, theta, by_ect, by_lst, |task, others, _| task.new_est = task.new_est.max(others));
        // Not-last: a task that cannot follow all of a set completes by the time that the last of them starts.
        sweep(tasks, theta, by_lct, by_lst, |task, others, last_start| {
            if others > task.lct - task.duration {
                task.new_lct = last_start;
            }
        });
        Ok(())
    }
}

/// Visits the tasks in `order`, each with the set of the others that must start before its key. `visit` is given
/// that set's earliest completion time and its latest start, unless it is empty.
#[inline]
fn sweep(
    tasks: &mut [Task],
    theta: &mut Tree<Theta>,
    order: &[(i64, usize)],
    by_lst: &[(i64, usize)],
    visit: impl Fn(&mut Task, i64, i64),
) {
    theta.clear();
    let mut inserted = 0;
    for &(time, position) in order {
        while let Some(&(_, other)) = by_lst.get(inserted).filter(|entry| entry.0 < time) {
            theta.set(tasks[other].leaf, tasks[other].node());
            inserted += 1;
        }
        if let Some(&(last_start, _)) = by_lst[..inserted].iter().rfind(|entry| entry.1 != position) {
            let task = &mut tasks[position];
            // Leaving the task out matters only if the set can delay it at all.
            if theta.root().ect > task.est {
                visit(task, theta.without(task.leaf).ect, last_start);
            }
        }
    }
}

/// Fails if a set of tasks overloads its window, and puts a task after a set if adding it would.
fn find_edges(
    tasks: &mut [Task],
    tree: &mut Tree<ThetaLambda>,
    by_est: &[(i64, usize)],
    by_lct: &[(i64, usize)],
) -> Result<(), Conflict> {
    let nodes = by_est.iter().map(|&(_, task)| tasks[task].node());
    tree.fill(nodes.map(|node| ThetaLambda { white: node, grey: node }));
    for &(lct, last) in by_lct.iter().rev() {
        let ect = tree.root().white.ect;
        if ect > lct {
            return Err(Conflict);
        }
        while tree.root().grey.ect > lct {
            let leaf = tree.responsible();
            let task = &mut tasks[by_est[leaf].1];
            task.new_est = task.new_est.max(ect);
            tree.set(leaf, ThetaLambda::EMPTY);
        }
        tree.set(tasks[last].leaf, ThetaLambda { white: Theta::EMPTY, grey: tasks[last].node() });
    }
    Ok(())
}

impl Rules {
    pub fn new(tasks: &[(IntVar, IntVar)]) -> Self {
        let count = tasks.len();
        let side = Side {
            tasks: vec![Task::default(); count],
            by_est: Sorted::new(count),
            by_lst: Sorted::new(count),
            by_ect: Sorted::new(count),
            by_lct: Sorted::new(count),
            theta: Tree::new(count),
            theta_lambda: Tree::new(count),
        };
        Self { tasks: tasks.into(), sides: [side.clone(), side] }
    }
}

impl Propagator for Rules {
    fn watch(&self, watches: &mut Watches) {
        for &(start, duration) in self.tasks.iter() {
            watches.on(Event::Bounds, &[start, duration]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let longest = longest(self.tasks.len());
        let [forward, mirrored] = &mut self.sides;
        for (position, &(start, duration)) in self.tasks.iter().enumerate() {
            let duration = store.min(duration).min(longest);
            let (est, lct) = (store.min(start), store.max(start) + duration);
            forward.tasks[position] = Task::new(est, lct, duration);
            mirrored.tasks[position] = Task::new(-lct, -est, duration);
        }
        forward.filter()?;
        mirrored.filter()?;
        for ((&(start, _), task), image) in self.tasks.iter().zip(&forward.tasks).zip(&mirrored.tasks) {
            let (est, lct) = (task.new_est.max(-image.new_lct), task.new_lct.min(-image.new_est));
            store.set_bounds(start, est, lct - task.duration)?;
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
