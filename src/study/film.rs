//! A search that is run for the page, a frame at a time and in bounded memory.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::json;

use super::frame::{Frame, Repair, Tally};
use super::recorder::Node;
use super::reel::Reel;
use super::watch::{Record, Watch};
use super::{Stage, Strategy};
use crate::local::{Event, Patience};
use crate::run::{Atom, Cause, Decision};
use crate::{Error, Options, Stop};

/// Every node of the current path is kept, so a search is followed no deeper than this.
const MAX_DEPTH: usize = 50_000;
/// The weight of the latest frames that are kept to look back on, and of those that a window looks ahead by.
const HISTORY: usize = 10_000;
const LOOKAHEAD: usize = 80_000;

/// One strategy's search of a [`Stage`].
pub struct Film {
    stage: Stage,
    watch: Watch,
    /// The latest frames, and their weight.
    history: VecDeque<Rc<Frame>>,
    weight: usize,
    /// The frame of the latest solution.
    pub(super) answer: Option<Rc<Frame>>,
}

impl Film {
    /// Starts the search, with no limit but the solver's own. It is an error if the strategy cannot take the model.
    pub fn new(stage: &Stage, strategy: Strategy) -> Result<Self, Error> {
        Self::limited(stage, strategy, Patience::ENDLESS, |options| options)
    }

    pub(super) fn limited(
        stage: &Stage,
        strategy: Strategy,
        patience: Patience,
        limit: impl FnOnce(Options) -> Options,
    ) -> Result<Self, Error> {
        strategy.check(&stage.solver, stage.goal)?;
        let solver = stage.solver.for_study(|options| limit(strategy.apply(options)))?;
        let watch = if strategy.local {
            Watch::repairs(&solver, patience)
        } else {
            Watch::tree(&solver, stage.goal, strategy.shows_arcs)
        };
        let mut film =
            Self { stage: stage.clone(), watch, history: VecDeque::new(), weight: 0, answer: None };
        if film.next_frame().is_none() {
            // Min-conflicts has nothing to tell of a model that it gives up at once.
            film.keep(Frame { node: Node::default(), repair: None, parent: None, before: Tally::default() });
        }
        Ok(film)
    }

    pub(super) fn latest(&self) -> &Rc<Frame> {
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
        self.next_frame().is_some()
    }

    pub(super) fn next_frame(&mut self) -> Option<Rc<Frame>> {
        let (node, repair) = match self.watch.next()? {
            Record::Node(node) => (*node, None),
            Record::Local(event) => self.repaired(event),
        };
        if node.depth > MAX_DEPTH {
            self.watch.stop(Stop::TooLarge);
            return None;
        }
        let mut parent = self.history.back();
        while let Some(frame) = parent.filter(|frame| frame.node.depth >= node.depth) {
            parent = frame.parent.as_ref();
        }
        let before = self.history.back().map_or(Tally::default(), |frame| frame.after());
        Some(self.keep(Frame { node, repair, parent: parent.cloned(), before }))
    }

    fn keep(&mut self, frame: Frame) -> Rc<Frame> {
        let frame = Rc::new(frame);
        while self.weight > HISTORY
            && let Some(oldest) = self.history.pop_front()
        {
            self.weight -= oldest.weight();
        }
        self.weight += frame.weight();
        self.history.push_back(Rc::clone(&frame));
        if frame.node.is_answer {
            self.answer = Some(Rc::clone(&frame));
        }
        frame
    }

    /// A step of min-conflicts as a node just below the root.
    fn repaired(&self, event: Event) -> (Node, Option<Repair>) {
        let mut node = Node { depth: usize::from(!self.history.is_empty()), ..Node::default() };
        let earlier = self
            .history
            .back()
            .and_then(|frame| frame.repair.as_ref())
            .filter(|_| !matches!(event, Event::Start));
        let mut values = earlier
            .map_or_else(|| vec![None; self.stage.variables.len()].into(), |repair| repair.values.clone());
        (node.solved, node.is_answer) = (matches!(event, Event::Solved), matches!(event, Event::Solved));
        let Event::Move(moved) = event else { return (node, Some(Repair { values, moved: None })) };
        values[moved.variable] = Some(moved.to);
        if let Some(partner) = moved.partner {
            values[partner] = moved.from;
        }
        node.decision = Some(Decision::new(moved.variable, Atom::Equal, moved.to));
        node.failure = (moved.conflicts > 0).then_some((Cause::default(), None));
        (node, Some(Repair { values, moved: Some(moved) }))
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
        json!({ "stop": stop, "tally": self.latest().after() }).to_string()
    }

    /// The latest solution and the latest nodes, with the nodes above them; and if `looks_ahead`, as many further nodes
    /// as a page takes in at once. That is JSON Lines of the type `Entry` in `page/data.js`, and then an `Ending`.
    pub fn window(&mut self, looks_ahead: bool) -> String {
        let (stage, first) = (self.stage.clone(), self.history[0].before.steps);
        let (mut reel, mut lines, mut weight) = (Reel::new(&stage), String::new(), 0);
        for frame in self.answer.iter().filter(|answer| answer.before.steps < first).chain(&self.history) {
            reel.write(frame, &mut lines);
        }
        while looks_ahead
            && weight < LOOKAHEAD
            && let Some(frame) = self.next_frame()
        {
            weight += frame.weight();
            reel.write(&frame, &mut lines);
        }
        lines + &self.ending()
    }
}
