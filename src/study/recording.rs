//! A search that is run for the page, a node at a time and in bounded memory.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::json;

use super::entries::EntryWriter;
use super::visit::{Tally, Visit};
use super::watch::Watch;
use super::{PageProblem, Strategy};
use crate::local::{Budget, Event};
use crate::{Error, Options, Stop};

/// Every node of the current path is kept, so a search is followed no deeper than this.
const MAX_DEPTH: usize = 50_000;
/// The weight of the latest visits that are kept to look back on, and of those that a window looks ahead by.
const HISTORY: usize = 10_000;
const LOOKAHEAD: usize = 80_000;

/// One strategy's search of a [`PageProblem`].
pub struct Recording {
    problem: PageProblem,
    watch: Watch,
    /// Whether the search walks one tree from left to right, so that its size can be estimated.
    is_systematic: bool,
    /// The latest visits, and their weight.
    history: VecDeque<Rc<Visit>>,
    weight: usize,
    /// The visit of the latest solution.
    pub(super) answer: Option<Rc<Visit>>,
}

impl Recording {
    /// Starts the search, with no limit but the solver's own. It is an error if the strategy cannot take the model.
    pub fn new(problem: &PageProblem, strategy: Strategy) -> Result<Self, Error> {
        Self::limited(problem, strategy, Budget::ENDLESS, |options| options)
    }

    pub(super) fn limited(
        problem: &PageProblem,
        strategy: Strategy,
        budget: Budget,
        limit: impl FnOnce(Options) -> Options,
    ) -> Result<Self, Error> {
        strategy.check(&problem.solver, problem.goal)?;
        let solver = problem.solver.for_study(|options| limit(strategy.apply(options)))?;
        let watch = if strategy.local {
            Watch::repairs(&solver, budget)
        } else {
            Watch::tree(&solver, problem.goal, strategy.shows_arcs)
        };
        let is_systematic = !strategy.local && !strategy.learning;
        let mut recording = Self {
            problem: problem.clone(),
            watch,
            is_systematic,
            history: VecDeque::new(),
            weight: 0,
            answer: None,
        };
        if recording.next_visit().is_none() {
            // Min-conflicts has nothing to tell of a model that it gives up at once.
            recording.keep(Visit::default());
        }
        Ok(recording)
    }

    pub(super) fn latest(&self) -> &Rc<Visit> {
        self.history.back().expect("there is a root")
    }

    /// How many steps it has come through.
    pub fn steps(&self) -> u64 {
        self.latest().after().steps
    }

    /// The step of its latest solution.
    pub fn latest_solution(&self) -> Option<u64> {
        self.answer.as_ref().map(|answer| answer.after().steps - 1)
    }

    /// Goes on by one node, and tells whether there was one.
    pub fn advance(&mut self) -> bool {
        self.next_visit().is_some()
    }

    pub(super) fn next_visit(&mut self) -> Option<Rc<Visit>> {
        let node = self.watch.next()?;
        let values = node.event.as_ref().map(|event| self.values_after(event));
        if node.depth > MAX_DEPTH {
            self.watch.stop(Stop::TooLarge);
            return None;
        }
        let mut parent = self.history.back();
        let mut covered = node.share;
        while let Some(visit) = parent.filter(|visit| visit.node.depth >= node.depth) {
            covered = visit.covered + node.share;
            parent = visit.parent.as_ref();
        }
        let before = self.history.back().map_or(Tally::default(), |visit| visit.after());
        Some(self.keep(Visit { node, values, parent: parent.cloned(), before, covered }))
    }

    fn keep(&mut self, visit: Visit) -> Rc<Visit> {
        let visit = Rc::new(visit);
        while self.weight > HISTORY
            && let Some(oldest) = self.history.pop_front()
        {
            self.weight -= oldest.weight();
        }
        self.weight += visit.weight();
        self.history.push_back(Rc::clone(&visit));
        if visit.node.is_answer {
            self.answer = Some(Rc::clone(&visit));
        }
        visit
    }

    fn values_after(&self, event: &Event) -> Box<[Option<i64>]> {
        let mut values = match (event, self.history.back().and_then(|visit| visit.values.as_ref())) {
            (Event::Start, _) | (_, None) => vec![None; self.problem.variables.len()].into(),
            (_, Some(earlier)) => earlier.clone(),
        };
        if let Event::Move(moved) = event {
            values[moved.variable] = Some(moved.to);
            if let Some(partner) = moved.partner {
                values[partner] = moved.from;
            }
        }
        values
    }

    pub(super) fn stop(&mut self, stop: Stop) {
        if !self.watch.is_over() {
            self.watch.stop(stop);
        }
    }

    /// A line of JSON of the type `Ending` in `page/data.js`, which says nothing if the search goes on.
    pub(super) fn ending(&mut self) -> String {
        let stop = self.watch.is_over().then(|| self.watch.outcome().stopped).map(|stop| match stop {
            None => "finished",
            Some(Stop::GaveUp) => "gave up",
            Some(Stop::TooLarge) => "too large",
            Some(_) => "limit",
        });
        let estimate = self.is_systematic.then(|| self.latest().estimate());
        json!({ "stop": stop, "tally": self.latest().after(), "estimate": estimate }).to_string()
    }

    /// Whether the search, which must be over, has come to its own end.
    pub(super) fn has_finished(&self) -> bool {
        self.watch.outcome().stopped.is_none()
    }

    /// The latest solution and the latest nodes, with the nodes above them; and if `looks_ahead`, as many further nodes
    /// as a page takes in at once. That is JSON Lines of the type `Entry` in `page/data.js`, and then an `Ending`.
    pub fn window(&mut self, looks_ahead: bool) -> String {
        let problem = self.problem.clone();
        let first = self.history[0].before.steps;
        let mut writer = EntryWriter::new(&problem);
        let mut lines = String::new();
        let mut weight = 0;
        for visit in self.answer.iter().filter(|answer| answer.before.steps < first).chain(&self.history) {
            writer.write(visit, &mut lines);
        }
        while looks_ahead
            && weight < LOOKAHEAD
            && let Some(visit) = self.next_visit()
        {
            weight += visit.weight();
            writer.write(&visit, &mut lines);
        }
        lines + &self.ending()
    }
}
