//! The use of a resource that is certain: the sum of the tasks' compulsory parts, as a step function of time.

use super::{Resource, Task};
use crate::domain::IntVar;
use crate::propagation::{Conflict, Store};

/// A task at its shortest duration and smallest demand, between its earliest and latest start.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub est: i64,
    pub lst: i64,
    pub duration: i64,
    pub demand: i64,
}

impl Span {
    /// Reads a task by the `bounds` of its terms.
    #[inline]
    pub fn of(task: &Task, bounds: impl Fn(IntVar) -> (i64, i64)) -> Self {
        let (est, lst) = bounds(task.start);
        Self { est, lst, duration: bounds(task.duration).0, demand: bounds(task.demand).0 }
    }

    /// The earliest completion time. The compulsory part runs from `lst` to here.
    pub fn ect(&self) -> i64 {
        self.est + self.duration
    }

    /// The latest completion time.
    pub fn lct(&self) -> i64 {
        self.lst + self.duration
    }
}

/// The height from `time` until the next step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub time: i64,
    pub height: i64,
}

#[derive(Clone, Default)]
pub(super) struct Profile {
    pub spans: Vec<Span>,
    /// One wherever a compulsory part begins or ends, between two of height 0 at the ends of time.
    pub steps: Vec<Step>,
    pub peak: i64,
    events: Vec<(i64, i64)>,
}

impl Profile {
    /// Reads the tasks in O(n log n), and fails if the profile is higher than the capacity.
    pub fn build(&mut self, store: &Store, resource: &Resource) -> Result<(), Conflict> {
        self.spans.clear();
        self.events.clear();
        for task in &resource.tasks {
            let span = Span::of(task, |term| store.bounds(term));
            if span.lst < span.ect() && span.demand > 0 {
                self.events.extend([(span.lst, span.demand), (span.ect(), -span.demand)]);
            }
            self.spans.push(span);
        }
        // Ends sort before starts, so the running height never passes the true one.
        self.events.sort_unstable();
        self.steps.clear();
        self.peak = 0;
        let capacity = store.max(resource.capacity);
        let mut step = Step { time: i64::MIN, height: 0 };
        for &(time, change) in &self.events {
            if time != step.time {
                self.steps.push(step);
            }
            step = Step { time, height: step.height + change };
            self.peak = self.peak.max(step.height);
            if self.peak > capacity {
                return Err(Conflict);
            }
        }
        self.steps.extend([step, Step { time: i64::MAX, height: 0 }]);
        Ok(())
    }

    /// The index of the step that holds `time`.
    #[inline]
    pub fn step_at(&self, time: i64) -> usize {
        self.steps.partition_point(|step| step.time <= time) - 1
    }
}
