//! Cumulative by overload checking and time-table edge finding (Vilím 2011; Schutt and Wolf 2013).
//!
//! A window runs from an earliest start to a latest completion. Its slack is its area less the profile, and less the
//! free parts that the tasks which start in it cannot move out. Negative slack is an overload, and no task may put
//! more into a window than the slack allows. The fixpoint includes that of edge finding and extended edge finding.
//! A call takes O(n²), plus O(n) for each window whose slack is less than some task's free energy.

use std::sync::Arc;

use super::Resource;
use super::profile::{Profile, Span, Step};
use crate::propagation::{Conflict, Cost, Propagator, Status, Store, Watches};
use crate::propagators::sorted::Sorted;

#[derive(Clone)]
pub(super) struct EdgeFinding {
    resource: Arc<Resource>,
    profile: Profile,
    by_est: Sorted,
    by_lct: Sorted,
    by_energy: Sorted,
    /// The area that the profile leaves before each step. It may wrap, but differences within a window are exact.
    room_before: Vec<i64>,
    /// The tasks that can begin a window, latest first.
    openers: Vec<Opener>,
}

#[derive(Clone, Copy)]
struct Opener {
    span: Span,
    room_before: i64,
}

/// The length of the part that is not compulsory.
#[inline(always)]
fn free_length(span: &Span) -> i64 {
    span.duration.min(span.lst - span.est)
}

/// How much of the free part lies before `end`, wherever the task starts.
#[inline(always)]
fn free_before(span: &Span, end: i64) -> i64 {
    (end - span.lst.max(span.ect())).max(0).min(free_length(span))
}

impl EdgeFinding {
    pub fn new(resource: Arc<Resource>) -> Self {
        let order = Sorted::new(resource.tasks.len());
        Self {
            resource,
            profile: Profile::default(),
            by_est: order.clone(),
            by_lct: order.clone(),
            by_energy: order,
            room_before: Vec::new(),
            openers: Vec::new(),
        }
    }

    /// The stretch of time in which tasks can still move. A window gains only slack by reaching outside it.
    /// There is none if its energies could overflow, and time-tabling then works alone.
    fn horizon(&self, capacity: i64) -> Option<(i64, i64)> {
        let spans = &self.profile.spans;
        let movable = spans.iter().filter(|span| free_length(span) > 0 && span.demand > 0);
        let (first, last) =
            movable.map(|span| (span.est, span.lct())).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let tallest = spans.iter().fold(capacity, |tallest, span| tallest.max(span.demand));
        let longest = spans.iter().fold(last.checked_sub(first)?, |longest, span| longest.max(span.duration));
        longest.checked_mul(tallest)?.checked_mul(spans.len() as i64 + 2).map(|_| (first, last))
    }
}

impl Propagator for EdgeFinding {
    fn watch(&self, watches: &mut Watches) {
        self.resource.watch(watches);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.profile.build(store, &self.resource)?;
        let capacity = store.max(self.resource.capacity);
        let Some((first, last)) = self.horizon(capacity) else { return Ok(Status::Active) };
        let Profile { spans, steps, .. } = &self.profile;
        let room_until = |index: usize, before: i64, time: i64| {
            let Step { time: from, height } = steps[index];
            before.wrapping_add(time.wrapping_sub(from).wrapping_mul(capacity - height))
        };
        self.room_before.clear();
        self.room_before.push(0);
        for index in 0..steps.len() - 1 {
            self.room_before.push(room_until(index, self.room_before[index], steps[index + 1].time));
        }
        let room_before = |time: i64| {
            let index = self.profile.step_at(time);
            room_until(index, self.room_before[index], time)
        };

        let by_est = self.by_est.sort(|task| spans[task].est).iter().rev();
        self.openers.clear();
        self.openers.extend(
            by_est
                .filter(|&&(est, task)| (first..last).contains(&est) && spans[task].demand > 0)
                .map(|&(est, task)| Opener { span: spans[task], room_before: room_before(est) }),
        );
        let by_energy = self.by_energy.sort(|task| free_length(&spans[task]) * spans[task].demand);
        let mut previous = first;
        for &(end, _) in self.by_lct.sort(|task| spans[task].lct()) {
            if end <= previous || end > last {
                continue;
            }
            previous = end;
            let mut room = room_before(end);
            let openers = &self.openers[self.openers.partition_point(|opener| opener.span.est >= end)..];
            for (place, Opener { span, room_before }) in openers.iter().enumerate() {
                room = room.wrapping_sub(free_before(span, end) * span.demand);
                let (begin, slack) = (span.est, room.wrapping_sub(*room_before));
                if slack < 0 {
                    return Err(Conflict);
                }
                let large = by_energy.iter().rev().take_while(|entry| entry.0 > slack);
                if openers.get(place + 1).is_none_or(|next| next.span.est != begin) {
                    for &(_, task) in large {
                        if let Some((est, lst)) = fit(&spans[task], begin, end, slack) {
                            store.set_bounds(self.resource.tasks[task].start, est, lst)?;
                        }
                    }
                }
            }
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}

/// New bounds for a task's start, if at either end it would add more than `slack` to the window.
#[inline(always)]
fn fit(span: &Span, begin: i64, end: i64, slack: i64) -> Option<(i64, i64)> {
    let overlap = |from: i64, to: i64| (to.min(end) - from.max(begin)).max(0);
    let counted = overlap(span.lst, span.ect()) + if span.est >= begin { free_before(span, end) } else { 0 };
    let too_much = |start: i64| (overlap(start, start + span.duration) - counted) * span.demand > slack;
    let (early, late) = (too_much(span.est), too_much(span.lst));
    (early | late).then(|| {
        let allowed = counted + slack / span.demand;
        let est = if early { end - allowed } else { span.est };
        let lst = if late { begin + allowed - span.duration } else { span.lst };
        (est, lst)
    })
}
