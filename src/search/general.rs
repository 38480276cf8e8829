//! The general engine: propagate, decide, and on a conflict take the opposite of the last decision.
//!
//! Finding, listing, counting and branch and bound all drive this one loop.

use std::sync::Arc;

use super::Heuristics;
use super::branching::{Branching, Cursor};
use super::restarts::Restarter;
use crate::domain::{Domain, IntVar};
use crate::propagation::{Halt, Space, Store, TrailMark};
use crate::run::{Advance, Atom, Cause, Decision, Meter, Observer, Origin, Restarts, Search, Stop};

/// Decisions deeper than this do not move the progress bar.
const PROGRESS_DEPTH: usize = 12;

/// A decision whose opposite is still to be tried.
struct Frame {
    mark: TrailMark,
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
    root: TrailMark,
    branching: Branching,
    restarter: Restarter,
    stack: Vec<Frame>,
    /// What holds in all the rest of the tree, and why.
    imposed: Option<(Decision, Origin)>,
    /// The first decision after the next restart, which comes at once.
    suggested: Option<Decision>,
    /// Whether the current node is consistent and has not been looked at.
    fresh: bool,
    /// The current node's share of the whole tree.
    share: f64,
    values: Vec<i64>,
}

/// How a node ended: consistent, or in a conflict.
type Settled = Result<(), Origin>;

/// Propagates, and tells the observer what each constraint does to the model's first `variables`.
#[inline(always)]
pub(crate) fn propagate_watched<O: Observer>(
    space: &mut Space,
    variables: usize,
    observer: &mut O,
    meter: &mut Meter,
) -> Result<Settled, Stop> {
    let result = if O::ACTIVE {
        // What the compiler or a restart's nogood has removed must not be blamed on the next propagator.
        for variable in 0..variables {
            observer.restrict(variable, &space.store.domain(IntVar::at(variable)), Cause::default());
        }
        space.store.emptied = None;
        space.propagate_with::<true>(meter, |store, origin, changed| {
            for variable in changed.iter().map(|&variable| variable as usize) {
                if variable < variables {
                    observer.restrict(variable, &store.domain(IntVar::at(variable)), Cause::of(origin));
                }
            }
        })
    } else {
        space.propagate(meter)
    };
    match result {
        Ok(()) => Ok(Ok(())),
        Err(Halt::Conflict(origin)) => {
            observer.fail(Cause::of(origin), space.store.emptied.filter(|&variable| variable < variables));
            Ok(Err(origin))
        }
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

impl<O: Observer> General<O> {
    /// Takes a space that has been propagated.
    pub fn new(mut space: Space, heuristics: Arc<Heuristics>, seed: u64, observer: O) -> Self {
        Self {
            observer,
            depth: 0,
            root: space.mark(),
            space,
            restarter: Restarter::default(),
            stack: Vec::new(),
            imposed: None,
            suggested: None,
            fresh: false,
            share: 1.0,
            values: vec![0; heuristics.variables],
            branching: Branching::new(heuristics, seed),
        }
    }

    pub(super) fn store(&self) -> &Store {
        &self.space.store
    }

    /// Makes `decision` hold in all the rest of the tree. It must imply what was imposed before.
    pub(super) fn impose(&mut self, decision: Decision, origin: Origin) {
        self.imposed = Some((decision, origin));
    }

    /// Starts afresh with `decision`, if the order is the search's own and the variable is the model's.
    pub(super) fn suggest(&mut self, decision: Decision) {
        let Heuristics { free, restarts, variables, .. } = *self.branching.heuristics;
        self.suggested =
            (free && restarts != Restarts::Never && decision.index() < variables).then_some(decision);
    }

    /// Tries the values of `solution` first from now on.
    pub(super) fn follow(&mut self, solution: Vec<i64>) {
        self.branching.guide = solution;
    }

    /// Why a decision contradicts the store. An inner variable that rules share may owe its domain to any of them.
    fn blame_for_bound(&self) -> Origin {
        match self.imposed {
            Some((bound, origin)) if bound.index() < self.values.len() || self.space.has_own(origin) => {
                origin
            }
            _ => Origin::Unknown,
        }
    }

    #[inline]
    fn settle(&mut self, decisions: &[Decision], meter: &mut Meter) -> Result<Settled, Stop> {
        for &decision in decisions.iter().chain(self.imposed.as_ref().map(|imposed| &imposed.0)) {
            if self.space.store.decide(decision).is_err() {
                if O::ACTIVE {
                    self.observer.fail(Cause::of(self.blame_for_bound()), None);
                }
                return Ok(Err(Origin::Unknown));
            }
        }
        if O::ACTIVE
            && let Some((bound, origin)) = self.imposed
            && bound.index() < self.values.len()
        {
            self.observer.restrict(bound.index(), &bound.allowed(), Cause::of(origin));
        }
        loop {
            if let Err(origin) =
                propagate_watched(&mut self.space, self.values.len(), &mut self.observer, meter)?
            {
                return Ok(Err(origin));
            }
            if self.restarter.propagate(&mut self.space.store).is_err() {
                self.observer.fail(Cause::default(), None);
                return Ok(Err(Origin::Unknown));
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
        let (mark, cursor, steps) = (self.space.mark(), self.branching.cursor, self.restarter.branch.len());
        self.stack.push(Frame { mark, decision, depth: self.depth, cursor, steps, share });
        self.restarter.record(decision, false);
    }

    /// Undoes the last decision, and gives its opposite.
    fn backtrack(&mut self) -> Option<Decision> {
        let frame = self.stack.pop()?;
        self.space.restore(frame.mark);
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
        self.space.restore(first.mark);
        (self.branching.cursor, self.depth) = (first.cursor, first.depth + 1);
        self.observer.enter(self.depth, None);
        self.restarter.restart(first.steps, &mut self.space.store);
        self.branching.wandering = self.restarter.count % 2 == 1;
        self.stack.clear();
    }

    fn take_solution(&mut self) {
        self.observer.solved();
        let (store, heuristics) = (&self.space.store, &self.branching.heuristics);
        debug_assert!(
            (0..store.variable_count()).all(|index| store.is_fixed(IntVar::at(index))),
            "propagation left an inner variable open"
        );
        for (index, value) in self.values.iter_mut().enumerate() {
            *value = store.min(IntVar::at(index));
        }
        while self.stack.pop_if(|frame| frame.cursor.phase >= heuristics.completion).is_some() {}
        if !heuristics.optimising {
            self.restarter.switch_off();
        }
    }

    fn decide(&mut self, meter: &mut Meter) -> Result<Option<Decision>, Stop> {
        match self.suggested.take() {
            Some(decision) if self.space.store.decided(decision).is_none() => Ok(Some(decision)),
            _ => self.branching.decide(&mut self.space, meter),
        }
    }
}

impl<O: Observer> Search for General<O> {
    fn start(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Stop> {
        (self.fresh, self.share, self.depth, self.branching.cursor) = (false, 1.0, 0, Cursor::default());
        self.stack.clear();
        self.space.restore(self.root);
        self.restarter = Restarter::new(self.branching.heuristics.restarts);
        self.fresh = self.settle(path, meter)?.is_ok();
        Ok(self.fresh)
    }

    fn advance(&mut self, meter: &mut Meter) -> Result<Advance, Stop> {
        while !meter.is_turn_over() {
            let decision = if std::mem::take(&mut self.fresh) {
                let Some(decision) = self.decide(meter)? else {
                    self.take_solution();
                    return Ok(Advance::Solution);
                };
                self.descend(decision);
                decision
            } else {
                let Some(opposite) = self.backtrack() else { return Ok(Advance::Exhausted) };
                if (self.restarter.is_due() || self.suggested.is_some()) && !self.stack.is_empty() {
                    self.restart();
                    self.fresh = self.settle(&[], meter)?.is_ok();
                    continue;
                }
                opposite
            };
            meter.add_nodes(1)?;
            self.depth += 1;
            self.observer.enter(self.depth, Some(decision));
            match self.settle(&[decision], meter)? {
                Ok(()) => self.fresh = true,
                Err(origin) => {
                    meter.failures += 1;
                    self.branching.blame(decision, origin);
                }
            }
        }
        Ok(Advance::Paused)
    }

    fn assign_by_hand(&mut self, variable: usize, value: i64, meter: &mut Meter) -> Result<bool, Stop> {
        let decision = Decision::new(variable, Atom::Equal, value);
        self.depth += 1;
        self.observer.enter(self.depth, Some(decision));
        Ok(self.settle(&[decision], meter)?.is_ok())
    }

    fn solution(&self) -> &[i64] {
        &self.values
    }

    fn domain(&self, variable: usize) -> Domain {
        self.space.store.domain(IntVar::at(variable))
    }

    fn fraction_done(&self) -> f64 {
        1.0 - self.share - self.stack.iter().take(PROGRESS_DEPTH).map(|frame| frame.share).sum::<f64>()
    }

    /// As if each decision cut the tree in half.
    fn progress(&self) -> f64 {
        let open = self.stack.iter().map(|frame| frame.depth + 1).chain([self.depth]);
        1.0 - open.take_while(|&depth| depth < 60).map(|depth| 1.0 / (1u64 << depth) as f64).sum::<f64>()
    }
}
