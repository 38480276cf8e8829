//! A search that runs only as far as its nodes are asked for.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};

use super::Goal;
use super::recorder::{Node, Recorder};
use crate::local::Budget;
use crate::run::{Advance, Meter, Search};
use crate::{Outcome, Solver, Stop};

/// The steps of the meter that the search runs ahead by, where it can pause.
const TURN: u64 = 64;

pub(super) struct Watch {
    /// Dropping it sends the last node.
    search: Option<Box<dyn Search>>,
    nodes: Receiver<Node>,
    ready: VecDeque<Node>,
    meter: Meter,
    goal: Goal,
    found: u128,
    stopped: Option<Stop>,
}

impl Watch {
    /// A tree search, by a solver from `for_study`.
    pub fn tree(solver: &Solver, goal: Goal, shows_arcs: bool) -> Self {
        let goal = goal.of(solver.model());
        let (sink, nodes) = mpsc::channel();
        let mut meter = solver.meter(goal.question());
        let search = solver.watched(goal.question(), Recorder::new(solver, shows_arcs, sink), &mut meter);
        Self::new(search, nodes, meter, goal)
    }

    /// Min-conflicts.
    pub fn repairs(solver: &Solver, budget: Budget) -> Self {
        let (sink, nodes) = mpsc::channel();
        let mut depth = 0;
        // The first step is the root, and every other lies just below it.
        let send = move |event| _ = sink.send(Node::of(event, std::mem::replace(&mut depth, 1)));
        let (search, meter) = solver.watched_locally(budget, send);
        Self::new(search, nodes, meter, Goal::one().up_to(1))
    }

    fn new(search: Result<Box<dyn Search>, Stop>, nodes: Receiver<Node>, meter: Meter, goal: Goal) -> Self {
        let stopped = search.as_ref().err().copied();
        let search = if goal.is_met(0) { None } else { search.ok() };
        Self { search, nodes, ready: VecDeque::new(), meter, goal, found: 0, stopped }
    }

    /// Ends the search here.
    pub fn stop(&mut self, stop: Stop) {
        (self.search, self.stopped) = (None, Some(stop));
        self.nodes.try_iter().for_each(drop);
        self.ready.clear();
    }

    /// How the search went, once its last node has been taken.
    pub fn outcome(&self) -> Outcome<()> {
        Outcome { value: (), stopped: self.stopped, stats: self.meter.stats(self.found) }
    }

    /// Whether there is no further node. Finding that out may take the search a node further.
    pub fn is_over(&mut self) -> bool {
        while self.ready.is_empty()
            && let Some(search) = &mut self.search
        {
            let advance = self.meter.with_turn(TURN, |meter| search.advance(meter));
            self.ready.extend(self.nodes.try_iter());
            if advance == Ok(Advance::Solution) {
                self.found += 1;
                if let Some(node) = self.ready.back_mut() {
                    node.is_answer = true;
                }
            }
            if matches!(advance, Err(_) | Ok(Advance::Exhausted)) || self.goal.is_met(self.found) {
                (self.search, self.stopped) = (None, advance.err());
            }
        }
        if self.search.is_none() {
            // The limit on nodes strikes only between two nodes.
            let may_cut = self.stopped.is_some_and(|stop| stop != Stop::NodeLimit);
            self.ready.extend(self.nodes.try_iter().map(|node| {
                let is_open = node.failure.is_none() && !node.solved && node.event.is_none();
                Node { is_cut_off: may_cut && is_open, ..node }
            }));
        }
        self.ready.is_empty()
    }
}

impl Iterator for Watch {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        if self.is_over() { None } else { self.ready.pop_front() }
    }
}
