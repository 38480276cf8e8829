//! The general engine: propagate, decide, and on a conflict take the opposite of the last decision.
//!
//! Finding, listing, counting and branch and bound all drive this one loop.

use std::sync::Arc;

use super::Plan;
use super::branching::{Branching, Cursor};
use super::restarts::Restarter;
use crate::domain::{Domain, IntVar};
use crate::model::Posted;
use crate::propagation::{Checkpoint, Halt, SHARED_ORIGIN, Space};
use crate::run::{Atom, Cause, Decision, Meter, Observer, Restarts, Search, Stop};

/// Decisions deeper than this do not move the progress bar.
const PROGRESS_DEPTH: usize = 12;

/// A decision whose opposite is still to be tried.
struct Frame {
    checkpoint: Checkpoint,
    decision: Decision,
    depth: usize,
    cursor: Cursor,
    /// The length of the restarter's branch before it.
    steps: usize,
    /// The share of the whole tree that its opposite is guessed to have.
    share: f64,
}

pub(crate) struct General<O> {
    observer: O,
    /// How many decisions, and opposites of decisions, lead to the current node.
    depth: usize,
    space: Space,
    root: Checkpoint,
    branching: Branching,
    restarter: Restarter,
    stack: Vec<Frame>,
    objective: Option<IntVar>,
    /// What the next solution must do to beat the last.
    bound: Option<Decision>,
    /// A bolder bound to try first, and by how much it beats the last solution. The stride doubles with each success,
    /// so that an objective with a wide range is not walked one value at a time.
    leap: Option<Decision>,
    stride: i64,
    reached: Option<i64>,
    /// Whether the current node is consistent and has not been looked at.
    fresh: bool,
    /// The current node's share of the whole tree.
    share: f64,
    values: Vec<i64>,
}

/// How a node ended: consistent, or in a conflict, on a known constraint or not.
type Settled = Result<(), Option<usize>>;

/// Propagates, and tells the observer what each constraint does to the model's first `variables`.
#[inline(always)]
pub(crate) fn propagate_watched<O: Observer>(
    space: &mut Space,
    variables: usize,
    observer: &mut O,
    meter: &mut Meter,
) -> Result<Settled, Stop> {
    let result = if O::ACTIVE {
        space.store.emptied = None;
        space.propagate_with(meter, |store, &origin, changed| {
            for variable in
                changed.iter().map(|&variable| variable as usize).filter(|&variable| variable < variables)
            {
                observer.restrict(
                    variable,
                    &store.domain(IntVar::at(variable)),
                    Cause::of((origin < SHARED_ORIGIN).then_some(origin as usize)),
                );
            }
        })
    } else {
        space.propagate(meter)
    };
    match result {
        Ok(()) => {
            // What no propagator did, a bound, a nogood or the compiler did.
            for variable in 0..if O::ACTIVE { variables } else { 0 } {
                observer.restrict(variable, &space.store.domain(IntVar::at(variable)), Cause::default());
            }
            Ok(Ok(()))
        }
        Err(Halt::Conflict(propagator)) => {
            let origin = Some(space.origin(propagator));
            observer.fail(Cause::of(origin), space.store.emptied.filter(|&variable| variable < variables));
            Ok(Err(origin))
        }
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

impl<O: Observer> General<O> {
    /// Takes a space that has been propagated.
    pub fn new(Posted { mut space, objective }: Posted, plan: Arc<Plan>, seed: u64, observer: O) -> Self {
        Self {
            observer,
            depth: 0,
            root: space.checkpoint(),
            space,
            restarter: Restarter::default(),
            stack: Vec::new(),
            objective,
            bound: None,
            leap: None,
            stride: 1,
            reached: None,
            fresh: false,
            share: 1.0,
            values: vec![0; plan.variables],
            branching: Branching::new(plan, seed),
        }
    }

    #[inline]
    fn settle(&mut self, decisions: &[Decision], meter: &mut Meter) -> Result<Settled, Stop> {
        if decisions
            .iter()
            .chain(&self.bound)
            .try_for_each(|&decision| self.space.store.decide(decision))
            .is_err()
        {
            self.observer.fail(Cause::of(self.bound.map(|_| self.branching.plan.constraints)), None);
            return Ok(Err(None));
        }
        loop {
            if let Err(origin) =
                propagate_watched(&mut self.space, self.values.len(), &mut self.observer, meter)?
            {
                return Ok(Err(origin));
            }
            if self.restarter.propagate(&mut self.space.store).is_err() {
                self.observer.fail(Cause::default(), None);
                return Ok(Err(None));
            }
            if !self.space.store.has_changes() {
                return Ok(Ok(()));
            }
        }
    }

    fn descend(&mut self, decision: Decision) {
        let mut share = 0.0;
        if self.stack.len() < PROGRESS_DEPTH {
            let ways = if decision.atom == Atom::Equal {
                self.space.store.size(IntVar::at(decision.index()))
            } else {
                2
            };
            share = self.share * (1.0 - 1.0 / ways as f64);
            self.share -= share;
        }
        let (checkpoint, cursor, steps) =
            (self.space.checkpoint(), self.branching.cursor, self.restarter.branch.len());
        self.stack.push(Frame { checkpoint, decision, depth: self.depth, cursor, steps, share });
        self.restarter.record(decision, false);
    }

    /// Undoes the last decision, and gives its opposite.
    fn backtrack(&mut self) -> Option<Decision> {
        let frame = self.stack.pop()?;
        self.space.restore(frame.checkpoint);
        (self.branching.cursor, self.depth) = (frame.cursor, frame.depth);
        if self.stack.len() < PROGRESS_DEPTH {
            self.share = frame.share;
        }
        self.restarter.branch.truncate(frame.steps);
        self.restarter.record(frame.decision.opposite(), true);
        Some(frame.decision.opposite())
    }

    /// Goes back to just before the first open decision. What was refuted above that stays so for good.
    fn restart(&mut self) {
        let first = &self.stack[0];
        self.space.restore(first.checkpoint);
        (self.branching.cursor, self.depth) = (first.cursor, first.depth + 1);
        self.observer.enter(self.depth, None);
        self.restarter.restart(first.steps, &mut self.space.store);
        self.branching.wandering = self.restarter.count % 2 == 1;
        self.stack.clear();
    }

    fn take_solution(&mut self) {
        self.observer.solved();
        let (store, plan) = (&self.space.store, &self.branching.plan);
        debug_assert!(
            (0..store.variable_count()).all(|index| store.is_fixed(IntVar::at(index))),
            "propagation left an inner variable open"
        );
        self.values.iter_mut().enumerate().for_each(|(index, value)| *value = store.min(IntVar::at(index)));
        while self.stack.pop_if(|frame| frame.cursor.phase >= plan.completion).is_some() {}
        match self.objective.zip(plan.objective.as_ref()) {
            Some((view, goal)) => {
                let reached = store.min(view);
                self.bound = Some(if goal.maximise {
                    Decision::at_most(view, reached).opposite()
                } else {
                    Decision::at_most(view, reached - 1)
                });
                self.branching.guide.clone_from(&self.values);
                let gained = self.reached.replace(reached).map_or(0, |before| (before - reached).abs());
                self.stride =
                    if gained >= self.stride { gained.saturating_mul(2) } else { (self.stride / 4).max(1) };
                let bolder = match goal.maximise {
                    true => Decision::at_most(view, reached.saturating_add(self.stride - 1)).opposite(),
                    false => Decision::at_most(view, reached.saturating_sub(self.stride)),
                };
                self.leap = (plan.free
                    && plan.restarts != Restarts::Never
                    && view.index() < plan.variables
                    && self.stride > 1)
                    .then_some(bolder);
            }
            None => self.restarter.switch_off(),
        }
    }
}

impl<O: Observer> Search for General<O> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        (self.fresh, self.share, self.depth, self.branching.cursor) = (false, 1.0, 0, Cursor::default());
        self.stack.clear();
        self.space.restore(self.root);
        self.restarter = Restarter::new(self.branching.plan.restarts);
        self.fresh = self.settle(path, meter)?.is_ok();
        Ok(self.fresh)
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        loop {
            let decision = if std::mem::take(&mut self.fresh) {
                let leap = self.leap.take().filter(|&leap| self.space.store.decided(leap).is_none());
                let Some(decision) = leap
                    .map_or_else(|| self.branching.decide(&mut self.space, meter), |leap| Ok(Some(leap)))?
                else {
                    self.take_solution();
                    return Ok(Some(&self.values));
                };
                self.descend(decision);
                decision
            } else {
                let Some(opposite) = self.backtrack() else { return Ok(None) };
                if (self.restarter.is_due() || self.leap.is_some()) && !self.stack.is_empty() {
                    self.restart();
                    self.fresh = self.settle(&[], meter)?.is_ok();
                    continue;
                }
                opposite
            };
            meter.add_nodes(1)?;
            self.depth += 1;
            self.observer.enter(self.depth, Some(decision));
            meter.locate(|| {
                1.0 - self.share
                    - self.stack.iter().take(PROGRESS_DEPTH).map(|frame| frame.share).sum::<f64>()
            });
            match self.settle(&[decision], meter)? {
                Ok(()) => self.fresh = true,
                Err(origin) => {
                    meter.failures += 1;
                    self.branching.blame(decision, origin);
                }
            }
        }
    }

    fn domain(&self, variable: usize) -> Domain {
        self.space.store.domain(IntVar::at(variable))
    }
}

/// The search of a model that is known to have no solution.
pub(crate) struct Hopeless;

impl Search for Hopeless {
    fn start(&mut self, _: &[Decision], _: &mut Meter) -> Result<bool, Stop> {
        Ok(false)
    }

    fn next(&mut self, _: &mut Meter) -> Result<Option<&[i64]>, Stop> {
        Ok(None)
    }

    fn domain(&self, _: usize) -> Domain {
        Domain::default()
    }
}
