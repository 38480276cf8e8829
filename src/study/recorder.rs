//! Turns what an engine tells its observer into one record per node.

use std::sync::mpsc::Sender;

use rustc_hash::FxHashMap;

use super::domains::Domains;
use crate::Solver;
use crate::domain::{Domain, saturate};
use crate::local::Event;
use crate::model::Objective;
use crate::run::{Atom, Cause, Decision, Nogood, Observer, Origin};

/// Past this many removals in one node, those with the same variable and cause are joined. Otherwise bounds that
/// creep, as in `x < y, y < x`, would fill the memory.
const MAX_SEPARATE_REMOVALS: usize = 1000;

/// A node tells of this many arcs that join or leave the queue, and of the rest only what they remove.
const MAX_ARC_EVENTS: usize = 200_000;

/// A variable, and the one that it is revised against.
pub(super) type Arc = (usize, usize);

/// A variable, the values that it loses, and why.
pub(super) type Removed = (usize, Domain, Cause);

/// A node of the search tree: the root, a restart, a decision or a nogood put to use, with all that followed from it.
/// Each step of min-conflicts is a node just below the root.
#[derive(Default)]
pub(super) struct Node {
    pub depth: usize,
    pub decision: Option<Decision>,
    /// What min-conflicts did.
    pub event: Option<Event>,
    /// The latest decision that it lies under.
    pub decision_above: Option<Decision>,
    /// Whether the search got here from a deeper node, and whether by a jump.
    pub went_back: bool,
    pub jumped: bool,
    /// The objective's value in the last solution before it, and in its own.
    pub to_beat: Option<i64>,
    pub score: Option<i64>,
    pub removals: Vec<Removed>,
    /// The arcs that AC-3 begins with, and what it does, if that is wanted.
    pub queue: Vec<Arc>,
    pub revisions: Vec<Revised>,
    /// Why it failed, and the variable that was left with no value.
    pub failure: Option<(Cause, Option<usize>)>,
    /// Whether a person has chosen a value that had gone already.
    pub is_ruled_out: bool,
    /// Whether a limit stopped the search while it may have been at work here.
    pub is_cut_off: bool,
    /// The share of its variable's values that the decision keeps.
    pub share: f64,
    pub nogood: Option<Nogood>,
    pub solved: bool,
    /// Whether it is a solution that counts, and not another form of one that does.
    pub is_answer: bool,
    pub checks: u64,
}

pub(super) struct Revised {
    /// The variable, and what it is revised against. `None` stands for all those past the limit.
    pub target: Option<(usize, Cause)>,
    /// Where its removals begin among the node's.
    pub first_removal: usize,
    pub queued: Vec<Arc>,
    pub checks: u64,
}

impl Node {
    /// A step of min-conflicts.
    pub fn of(event: Event, depth: usize) -> Self {
        let mut node = Self { depth, ..Self::default() };
        match &event {
            Event::Start => {}
            Event::Move(moved) => {
                node.decision = Some(Decision::new(moved.variable, Atom::Equal, moved.to));
                node.failure = (moved.conflicts > 0).then_some((Cause::default(), None));
            }
            Event::Solved => {
                node.solved = true;
                node.is_answer = true;
            }
        }
        Self { event: Some(event), ..node }
    }

    /// Whether the statistics count it, as they do not the root and restarts.
    pub fn is_counted(&self) -> bool {
        self.decision.is_some() || self.jumped
    }

    /// The removals before the first revision, and then those of each.
    pub fn stages(&self) -> impl Iterator<Item = &[Removed]> {
        let starts = self.revisions.iter().map(|revision| revision.first_removal);
        let ends = starts.clone().chain([self.removals.len()]);
        [0].into_iter().chain(starts).zip(ends).map(|(start, end)| &self.removals[start..end])
    }
}

/// Follows the domains, so that it can tell exactly which values each event removes.
pub(super) struct Recorder {
    domains: Domains,
    node: Node,
    /// Whether the node has been sent already, as a solution is.
    is_sent: bool,
    /// Which of the node's removals takes the further ones of a variable and a cause.
    joined: FxHashMap<(usize, Cause), usize>,
    jumped: bool,
    /// For each node on the current path, the latest decision down to it.
    path: Vec<Option<Decision>>,
    objective: Option<Objective>,
    /// Its value in the last solution.
    reached: Option<i64>,
    shows_arcs: bool,
    arc_events: usize,
    sink: Sender<Node>,
}

impl Recorder {
    /// Begins the root with what the givens and the rules on one variable remove.
    pub fn new(solver: &Solver, shows_arcs: bool, sink: Sender<Node>) -> Self {
        let model = solver.model();
        let mut recorder = Self {
            domains: Domains::of(model),
            node: Node::default(),
            is_sent: false,
            joined: FxHashMap::default(),
            jumped: false,
            path: vec![None],
            objective: model.objective.clone(),
            reached: None,
            shows_arcs,
            arc_events: 0,
            sink,
        };
        for clue in solver.decisions() {
            recorder.restrict(clue.index(), &clue.allowed(), Cause::of(Origin::Given));
        }
        for (position, variable, allowed) in model.unary_rules() {
            recorder.restrict(variable, &allowed, Cause::of(Origin::Constraint(position)));
        }
        recorder
    }

    pub fn domains(&self) -> &[Domain] {
        &self.domains.current
    }

    fn finish_node(&mut self) {
        if !std::mem::replace(&mut self.is_sent, true) {
            _ = self.sink.send(std::mem::take(&mut self.node));
        }
        self.joined = FxHashMap::default();
        self.arc_events = 0;
    }

    fn begin_revision(&mut self, target: Option<(usize, Cause)>) {
        self.joined.clear();
        let first_removal = self.node.removals.len();
        self.node.revisions.push(Revised { target, first_removal, queued: Vec::new(), checks: 0 });
    }

    /// Counts an event of AC-3, and tells whether it is to be kept.
    fn keeps_arc_event(&mut self) -> bool {
        self.arc_events += usize::from(self.shows_arcs);
        if self.arc_events == MAX_ARC_EVENTS {
            self.begin_revision(None);
        }
        self.shows_arcs && self.arc_events < MAX_ARC_EVENTS
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.finish_node();
    }
}

impl Observer for Recorder {
    const ACTIVE: bool = true;

    fn enter(&mut self, depth: usize, decision: Option<Decision>) {
        self.finish_node();
        self.domains.enter(depth);
        self.node = Node {
            depth,
            decision,
            decision_above: self.path[depth - 1],
            went_back: depth + 1 < self.path.len(),
            jumped: std::mem::take(&mut self.jumped),
            to_beat: self.reached,
            ..Node::default()
        };
        self.path.truncate(depth);
        self.path.push(decision.or(self.node.decision_above));
        self.is_sent = false;
        if let Some(decision) = decision {
            let removed = self.domains.narrow(decision.index(), &decision.allowed()).size() as f64;
            let kept = self.domains.current[decision.index()].size().max(1) as f64;
            self.node.share = kept / (kept + removed);
        }
    }

    fn restrict(&mut self, variable: usize, allowed: &Domain, cause: Cause) {
        let removed = self.domains.narrow(variable, allowed);
        if removed.is_empty() {
            return;
        }
        let first = self.node.revisions.last().map_or(0, |revision| revision.first_removal);
        let removals = &mut self.node.removals;
        let mut same_variable = (first..removals.len()).rev().take_while(|&at| removals[at].0 == variable);
        let at = same_variable.find(|&at| removals[at].2 == cause).unwrap_or_else(|| {
            if removals.len() < MAX_SEPARATE_REMOVALS {
                return removals.len();
            }
            *self.joined.entry((variable, cause)).or_insert(removals.len())
        });
        let Some((_, earlier, _)) = removals.get_mut(at) else {
            return removals.push((variable, removed, cause));
        };
        *earlier = Domain::from_ranges(earlier.ranges().iter().chain(removed.ranges()).copied());
        self.domains.forget_last();
    }

    fn fail(&mut self, cause: Cause, emptied: Option<usize>) {
        if let Some(variable) = emptied {
            self.restrict(variable, &Domain::default(), cause);
        }
        self.node.failure = Some((cause, emptied));
    }

    fn checked(&mut self, checks: u64) {
        self.node.checks += checks;
        if let Some(revision) = self.node.revisions.last_mut() {
            revision.checks += checks;
        }
    }

    fn enqueue(&mut self, variable: usize, other: usize) {
        if self.keeps_arc_event() {
            let Node { queue, revisions, .. } = &mut self.node;
            revisions.last_mut().map_or(queue, |revision| &mut revision.queued).push((variable, other));
        }
    }

    fn revise(&mut self, variable: usize, cause: Cause) {
        if self.keeps_arc_event() {
            self.begin_revision(Some((variable, cause)));
        }
    }

    fn learn(&mut self, nogood: Nogood) {
        self.node.nogood = Some(nogood);
    }

    fn solved(&mut self) {
        let value = |variable: usize| self.domains.current[variable].bounds().unwrap_or_default().0;
        self.reached = self.objective.as_ref().and_then(|goal| goal.term.evaluate(&value)).map(saturate);
        self.node.score = self.reached;
        self.node.solved = true;
        self.finish_node();
    }

    fn jump(&mut self) {
        self.jumped = true;
    }
}
