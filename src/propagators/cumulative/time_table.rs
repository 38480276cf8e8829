//! Cumulative by time-tabling: no task may overlap a time at which the others' compulsory parts leave it no room.
//!
//! This bounds the starts, durations and demands, and raises the capacity to the peak (Lahrichi 1982). A call takes
//! O(n log n) plus the steps of the profile that each task meets, so O(n²) at worst, however long the horizon.

use std::sync::Arc;

use super::profile::{Profile, Span, Step};
use super::{Resource, Task, overload};
use crate::propagation::{Conflict, Explanation, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct TimeTable {
    resource: Arc<Resource>,
    profile: Profile,
}

impl TimeTable {
    pub fn new(resource: Arc<Resource>) -> Self {
        Self { resource, profile: Profile::default() }
    }

    /// Moves both ends of the start past the steps that block the task.
    fn place(&self, store: &mut Store, task: &Task, span: &Span, capacity: i64) -> Result<(), Conflict> {
        let steps = &self.profile.steps[..];
        let (mut est, mut index) = (span.est, self.profile.step_at(span.est));
        while est <= span.lst && steps[index].time < est + span.duration {
            if blocks(&steps[index], span, capacity) {
                est = steps[index + 1].time;
                // A step at a time, so that each move has a short reason.
                store.set_min(task.start, est)?;
            }
            index += 1;
        }
        let (mut lct, mut index) = (span.lct(), self.profile.step_at(span.lct() - 1) + 1);
        while lct >= span.ect() && steps[index].time > lct - span.duration {
            index -= 1;
            if blocks(&steps[index], span, capacity) {
                lct = steps[index].time;
                store.set_max(task.start, lct - span.duration)?;
            }
        }
        Ok(())
    }

    /// Lowers the duration and the demand to what fits from the latest start on.
    fn shrink(&self, store: &mut Store, task: &Task, span: &Span, capacity: i64) -> Result<(), Conflict> {
        let onwards = &self.profile.steps[self.profile.step_at(span.lst)..];
        if span.duration > 0 {
            let compulsory = onwards.iter().take_while(|step| span.lst.max(step.time) < span.ect());
            let others = compulsory.map(|step| step.height - span.demand).max().unwrap_or(0);
            store.set_max(task.demand, capacity - others)?;
        }
        match onwards.iter().find(|step| blocks(step, span, capacity)) {
            Some(step) => store.set_max(task.duration, step.time.saturating_sub(span.est).max(0)),
            None => Ok(()),
        }
    }
}

/// Whether the task has no room during a step. It has in its compulsory part, which the height includes.
#[inline(always)]
fn blocks(step: &Step, span: &Span, capacity: i64) -> bool {
    step.height + span.demand > capacity && !(span.lst..span.ect()).contains(&step.time)
}

impl Propagator for TimeTable {
    fn watch(&self, watches: &mut Watches) {
        self.resource.watch(watches);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.profile.build(store, &self.resource)?;
        let capacity = store.max(self.resource.capacity);
        // The spans were read before any change, so their being whole is what makes the profile final.
        let mut settled = true;
        for (task, span) in self.resource.tasks.iter().zip(&self.profile.spans) {
            if store.max(task.duration) != span.duration || store.max(task.demand) != span.demand {
                settled = false;
                self.shrink(store, task, span, capacity)?;
            }
            if span.est != span.lst && span.duration > 0 {
                settled = false;
                store.set_min(self.resource.capacity, span.demand)?;
                if self.profile.peak + span.demand > capacity {
                    self.place(store, task, span, capacity)?;
                }
            }
        }
        store.set_min(self.resource.capacity, self.profile.peak)?;
        Ok(if settled { Status::Entailed } else { Status::Active })
    }

    fn explain(&self, explanation: &mut Explanation) {
        overload::explain(&self.resource, explanation);
    }
}
