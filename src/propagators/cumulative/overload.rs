//! Explains time-tabling: some tasks surely run together, and demand too much.
//!
//! Only one moment is blamed where that is enough, as in the pointwise explanations of Schutt et al. (2011).

use super::profile::Span;
use super::{Resource, Task};
use crate::propagation::Explanation;

struct Overload<'a> {
    resource: &'a Resource,
    spans: Vec<Span>,
    capacity: i64,
}

pub(super) fn explain(resource: &Resource, explanation: &mut Explanation) {
    let spans = resource.tasks.iter().map(|task| Span::of(task, |term| explanation.bounds(term))).collect();
    let capacity = explanation.bounds(resource.capacity).1;
    let overload = Overload { resource, spans, capacity };
    let is_supposed = |task: &Task| {
        [task.start, task.duration, task.demand].iter().any(|&view| explanation.is_supposed(view))
    };
    let mut suspects: Vec<usize> =
        (0..resource.tasks.len()).filter(|&at| overload.spans[at].duration > 0).collect();
    suspects.sort_by_key(|&at| !is_supposed(&resource.tasks[at]));
    for suspect in suspects {
        let span = overload.spans[suspect];
        if span.lst >= span.ect() {
            // Wherever it starts, it meets this stretch.
            if overload.blame(suspect, (span.ect() - 1, span.lst), explanation) {
                return;
            }
            continue;
        }
        let starts = overload.spans.iter().filter(|other| other.lst < other.ect()).map(|other| other.lst);
        let mut moments = [span.lst, span.ect() - 1].into_iter().chain(starts);
        if moments
            .any(|at| (span.lst..span.ect()).contains(&at) && overload.blame(suspect, (at, at), explanation))
        {
            return;
        }
    }
}

impl Overload<'_> {
    /// Blames the tasks that cover the stretch from `first` to `last`, if they leave no room for the one that meets it.
    fn blame(&self, suspect: usize, (first, last): (i64, i64), explanation: &mut Explanation) -> bool {
        let covers =
            |&at: &usize| at != suspect && self.spans[at].lst <= first && last < self.spans[at].ect();
        let demand = |at: usize| i128::from(self.spans[at].demand);
        let covering = (0..self.spans.len()).filter(covers);
        let mut excess =
            covering.clone().map(demand).sum::<i128>() + demand(suspect) - i128::from(self.capacity) - 1;
        if excess < 0 {
            return false;
        }
        let mut covering: Vec<usize> = covering.collect();
        covering.sort_by_key(|&at| demand(at));
        self.blame_task(suspect, (last, first), explanation);
        for at in covering {
            if demand(at) <= excess {
                excess -= demand(at);
            } else {
                self.blame_task(at, (first, last), explanation);
            }
        }
        explanation.blame_at_most(self.resource.capacity, self.capacity.saturating_add(excess as i64));
        true
    }

    /// Blames a task for having started by `started` and for not having ended by `running`.
    fn blame_task(&self, at: usize, (started, running): (i64, i64), explanation: &mut Explanation) {
        let (task, span) = (&self.resource.tasks[at], &self.spans[at]);
        explanation.blame_at_most(task.start, started);
        explanation.blame_at_least(task.start, running - span.duration + 1);
        explanation.blame_at_least(task.duration, span.duration);
        explanation.blame_at_least(task.demand, span.demand);
    }
}
