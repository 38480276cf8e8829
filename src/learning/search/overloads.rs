//! Finds sets of tasks of which no two can overlap, and checks that each set fits in the time that it has.
//!
//! Two tasks may be kept apart by any resource, or by a chain of precedences, so no one constraint sees such a set.
//! Flags for their orders would take exponentially long to show that it does not fit.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::learning::encode::Task;
use crate::learning::kernel::{Kernel, Lit, Trail};

/// With more tasks than this it looks for no sets. It grows one from each of the next number of tasks, and keeps the
/// last number of them.
const MAX_TASKS: usize = 500;
const MAX_SEEDS: usize = 40;
const MAX_SETS: usize = 12;
/// A set is checked this many times on trust, and the next number of times more for each conflict that it finds.
const FIRST_CHECKS: u32 = 4000;
const CHECKS_PER_CONFLICT: u32 = 100;

#[derive(Clone)]
struct Set {
    /// The latest to start came first at the last check.
    tasks: Vec<Task>,
    checks_left: u32,
}

#[derive(Clone, Default)]
pub(super) struct Overloads(Vec<Set>);

/// For each task, those that it cannot overlap.
fn rivals(tasks: &IndexSet<Task>, pairs: &[[Task; 2]], kernel: &mut Kernel) -> Vec<FixedBitSet> {
    let mut rivals = vec![FixedBitSet::with_capacity(tasks.len()); tasks.len()];
    let mut join = |first: usize, second: usize| {
        rivals[first].set(second, first != second);
        rivals[second].set(first, first != second);
    };
    let place = |task: &Task| tasks.get_index_of(task).expect("the tasks are those of the pairs");
    pairs.iter().for_each(|[first, second]| join(place(first), place(second)));
    for (first, task) in tasks.iter().enumerate() {
        let lags = kernel.lags(task.start.side);
        let end = i128::from(task.start.offset) + i128::from(task.duration);
        let is_later = |next: &Task| {
            lags.get(&next.start.side).is_some_and(|lag| lag + i128::from(next.start.offset) >= end)
        };
        tasks.iter().positions(is_later).for_each(|second| join(first, second));
    }
    rivals
}

impl Set {
    /// Bounds that put some of the tasks in a stretch of time that is too short for them.
    fn overload(&mut self, trail: &Trail) -> Option<Vec<Lit>> {
        self.tasks.sort_by_key(|task| Reverse(trail.min(task.start)));
        let end = |task: &Task| i128::from(trail.max(task.start)) + i128::from(task.duration);
        // The overload with the fewest tasks: their number, their start and their length.
        let mut smallest = None;
        for deadline in self.tasks.iter().map(end) {
            let mut length = 0;
            for (task, count) in self.tasks.iter().filter(|task| end(task) <= deadline).zip(1..) {
                length += i128::from(task.duration);
                if i128::from(trail.min(task.start)) + length > deadline {
                    let found = (count, i128::from(trail.min(task.start)), length, deadline);
                    smallest = smallest.filter(|&other| other < found).or(Some(found));
                    break;
                }
            }
        }
        let (count, start, length, deadline) = smallest?;
        let bounds = |task: &Task| {
            [task.start.at_least(start), task.start.at_most(start + length - 1 - i128::from(task.duration))]
        };
        Some(self.tasks.iter().filter(|task| end(task) <= deadline).take(count).flat_map(bounds).collect())
    }
}

impl Overloads {
    /// The longest sets that it can find. Only at the root.
    pub fn new(pairs: &[[Task; 2]], kernel: &mut Kernel) -> Self {
        let tasks: IndexSet<Task> = pairs.iter().flatten().copied().collect();
        if tasks.len() > MAX_TASKS {
            return Self::default();
        }
        let rivals = rivals(&tasks, pairs, kernel);
        let length = |set: &mut dyn Iterator<Item = usize>| {
            set.map(|task| i128::from(tasks[task].duration)).sum::<i128>()
        };
        let mut grow = |seed: usize| {
            let (mut set, mut open) = (vec![seed], rivals[seed].clone());
            // The next task is the one that leaves the most to gain.
            while let Some(next) =
                open.ones().max_by_key(|&next| length(&mut open.intersection(&rivals[next]).chain([next])))
            {
                kernel.ticks += open.count_ones(..).pow(2) as u64 / 2;
                set.push(next);
                open.intersect_with(&rivals[next]);
            }
            set.into_iter().sorted().collect_vec()
        };
        let seeds = (0..tasks.len()).sorted_by_key(|&task| Reverse(tasks[task].duration)).take(MAX_SEEDS);
        let sets = seeds.map(&mut grow).filter(|set| set.len() > 2).unique();
        let longest = sets.sorted_by_key(|set| Reverse(length(&mut set.iter().copied()))).take(MAX_SETS);
        let set = |set: Vec<usize>| Set {
            tasks: set.into_iter().map(|task| tasks[task]).collect(),
            checks_left: FIRST_CHECKS,
        };
        Self(longest.map(set).collect())
    }

    /// Tells whether every set fits. If not, the kernel has a conflict.
    pub fn fit(&mut self, kernel: &mut Kernel) -> bool {
        self.0.retain(|set| set.checks_left > 0);
        for set in &mut self.0 {
            set.checks_left -= 1;
            kernel.ticks += set.tasks.len().pow(2) as u64 / 3;
            if let Some(bounds) = set.overload(&kernel.trail) {
                set.checks_left = set.checks_left.saturating_add(CHECKS_PER_CONFLICT);
                kernel.refute(bounds);
                return false;
            }
        }
        true
    }
}
