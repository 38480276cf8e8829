//! A search that runs only as far as its records are asked for.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};

use super::Goal;
use super::recorder::{Node, Recorder};
use crate::local::{Budget, Event};
use crate::run::{Advance, Meter, Search};
use crate::{Outcome, Solver, Stop};

/// The steps of the meter that the search runs ahead by, where it can pause.
const TURN: u64 = 64;

pub(super) enum Record {
    Node(Box<Node>),
    Local(Event),
}

pub(super) struct Watch {
    /// Dropping it sends the last node.
    search: Option<Box<dyn Search>>,
    records: Receiver<Record>,
    ready: VecDeque<Record>,
    meter: Meter,
    goal: Goal,
    found: u128,
    stopped: Option<Stop>,
}

impl Watch {
    /// A tree search, by a solver from `for_study`.
    pub fn tree(solver: &Solver, goal: Goal, shows_arcs: bool) -> Self {
        let (goal, (sink, records)) = (goal.of(solver.model()), mpsc::channel());
        let mut meter = solver.meter(goal.question());
        let search = solver.watched(goal.question(), Recorder::new(solver, shows_arcs, sink), &mut meter);
        Self::new(search, records, meter, goal)
    }

    /// Min-conflicts.
    pub fn repairs(solver: &Solver, budget: Budget) -> Self {
        let (sink, records) = mpsc::channel();
        let (search, meter) =
            solver.watched_locally(budget, move |event| _ = sink.send(Record::Local(event)));
        Self::new(search, records, meter, Goal::one().up_to(1))
    }

    fn new(
        search: Result<Box<dyn Search>, Stop>,
        records: Receiver<Record>,
        meter: Meter,
        goal: Goal,
    ) -> Self {
        let (stopped, search) = (search.as_ref().err().copied(), search.ok().filter(|_| !goal.is_met(0)));
        Self { search, records, ready: VecDeque::new(), meter, goal, found: 0, stopped }
    }

    /// Ends the search here.
    pub fn stop(&mut self, stop: Stop) {
        (self.search, self.stopped) = (None, Some(stop));
        self.records.try_iter().for_each(drop);
        self.ready.clear();
    }

    /// How the search went, once its last record has been taken.
    pub fn outcome(&self) -> Outcome<()> {
        Outcome { value: (), stopped: self.stopped, stats: self.meter.stats(self.found) }
    }

    /// Whether there is no further record. Finding that out may take the search a node further.
    pub fn is_over(&mut self) -> bool {
        while self.ready.is_empty()
            && let Some(search) = &mut self.search
        {
            let advance = self.meter.with_turn(TURN, |meter| search.advance(meter));
            self.ready.extend(self.records.try_iter());
            if advance == Ok(Advance::Solution) {
                self.found += 1;
                if let Some(Record::Node(node)) = self.ready.back_mut() {
                    node.is_answer = true;
                }
            }
            if matches!(advance, Err(_) | Ok(Advance::Exhausted)) || self.goal.is_met(self.found) {
                (self.search, self.stopped) = (None, advance.err());
            }
        }
        if self.search.is_none() {
            self.ready.extend(self.records.try_iter());
        }
        self.ready.is_empty()
    }
}

impl Iterator for Watch {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if self.is_over() { None } else { self.ready.pop_front() }
    }
}
