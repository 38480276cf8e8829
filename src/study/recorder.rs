//! Turns what an engine tells its observer into one record per node.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Goal;
use crate::Solver;
use crate::domain::Domain;
use crate::run::{Cause, Control, Decision, Meter, Observer, Origin, Outcome};

/// A rule on one variable is worked out at the root for domains up to this size, so that it can be named.
const MAX_EXPLAINED: u64 = 1 << 12;
/// Past this many removals in one node, those with the same variable and cause are joined. Otherwise bounds that
/// creep, as in `x < y, y < x`, would fill the memory.
const MAX_SEPARATE_REMOVALS: usize = 1000;

/// A node of the search tree: the root, a restart, or a decision, with all that followed from it.
#[derive(Default)]
pub(super) struct Node {
    pub depth: usize,
    pub decision: Option<Decision>,
    /// Whether the search got here by jumping over variables.
    pub jumped: bool,
    pub removals: Vec<(usize, Domain, Cause)>,
    /// Why it failed, and the variable that was left with no value.
    pub failure: Option<(Cause, Option<usize>)>,
    pub solved: bool,
    pub checks: u64,
}

/// Follows the domains, so that it can tell exactly which values each event removes.
struct Recorder<S: FnMut(Node) -> bool> {
    domains: Vec<Domain>,
    trail: Vec<(usize, Domain)>,
    /// The trail's length at the start of each node on the current path, below the root.
    marks: Vec<usize>,
    node: Node,
    /// Which of the node's removals takes the further ones of a variable and a cause.
    joined: FxHashMap<(usize, Cause), usize>,
    jumped: bool,
    /// Takes each finished node, until it returns `false`.
    sink: S,
    control: Option<Arc<Control>>,
}

impl<S: FnMut(Node) -> bool> Recorder<S> {
    fn finish_node(&mut self) {
        let node = std::mem::take(&mut self.node);
        self.joined = FxHashMap::default();
        if let Some(control) = self.control.take_if(|_| !(self.sink)(node)) {
            control.abandon();
        }
    }

    /// Narrows a domain, and returns the values that went.
    fn narrow(&mut self, variable: usize, allowed: &Domain) -> Domain {
        let removed = self.domains[variable].intersection(&allowed.complement());
        if !removed.is_empty() {
            let kept = self.domains[variable].intersection(allowed);
            self.trail.push((variable, std::mem::replace(&mut self.domains[variable], kept)));
        }
        removed
    }
}

impl<S: FnMut(Node) -> bool> Drop for Recorder<S> {
    fn drop(&mut self) {
        self.finish_node();
    }
}

impl<S: FnMut(Node) -> bool + Send + 'static> Observer for Recorder<S> {
    const ACTIVE: bool = true;

    fn enter(&mut self, depth: usize, decision: Option<Decision>) {
        self.finish_node();
        if let Some(&mark) = self.marks.get(depth - 1) {
            for (variable, domain) in self.trail.drain(mark..).rev() {
                self.domains[variable] = domain;
            }
        }
        self.marks.truncate(depth - 1);
        self.marks.push(self.trail.len());
        self.node = Node { depth, decision, jumped: std::mem::take(&mut self.jumped), ..Node::default() };
        if let Some(decision) = decision {
            self.narrow(decision.index(), &decision.allowed());
        }
    }

    fn restrict(&mut self, variable: usize, allowed: &Domain, cause: Cause) {
        let removed = self.narrow(variable, allowed);
        if removed.is_empty() {
            return;
        }
        let removals = &mut self.node.removals;
        let mut same_variable = (0..removals.len()).rev().take_while(|&at| removals[at].0 == variable);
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
        // The earlier removal has saved the domain that backtracking restores.
        self.trail.pop();
    }

    fn fail(&mut self, cause: Cause, emptied: Option<usize>) {
        if let Some(variable) = emptied {
            self.restrict(variable, &Domain::default(), cause);
        }
        self.node.failure = Some((cause, emptied));
    }

    fn checked(&mut self, checks: u64) {
        self.node.checks += checks;
    }

    fn solved(&mut self) {
        self.node.solved = true;
    }

    fn jump(&mut self) {
        self.jumped = true;
    }
}

/// Searches, and hands each node to `sink` until that returns `false`. The solver is one from `for_study`.
pub(super) fn record(
    solver: &Solver,
    goal: Goal,
    mut meter: Meter,
    sink: impl FnMut(Node) -> bool + Send + 'static,
) -> Outcome<()> {
    let model = solver.model();
    let (domains, control) =
        (model.variables.domains().cloned().collect(), Some(Arc::clone(meter.control())));
    let mut recorder = Recorder {
        domains,
        trail: Vec::new(),
        marks: Vec::new(),
        node: Node::default(),
        joined: FxHashMap::default(),
        jumped: false,
        sink,
        control,
    };
    for clue in solver.decisions() {
        recorder.restrict(clue.index(), &clue.allowed(), Cause::of(Origin::Given));
    }
    for (constraint, position) in model.constraints.iter().zip(0..) {
        if let [variable] = constraint.scope()[..]
            && recorder.domains[variable].size() <= MAX_EXPLAINED
        {
            let allowed =
                recorder.domains[variable].values().filter(|&value| constraint.holds(&|_| value)).collect();
            recorder.restrict(variable, &allowed, Cause::of(Origin::Constraint(position)));
        }
    }
    let (goal, mut found) = (goal.of(model), 0);
    let result = solver
        .watched(goal.question(), recorder, &mut meter)
        .and_then(|mut search| goal.pursue(&mut *search, &mut found, &mut meter));
    Outcome { value: (), stopped: result.err(), stats: meter.stats(found) }
}

/// What to call the origin of a removal or a failure, if it is known.
pub(super) fn rule_name(model: &crate::Model, origin: Origin) -> Option<String> {
    match origin {
        Origin::Constraint(position) | Origin::Shared(position) => {
            Some(model.variables.describe(&model.constraints[position as usize]))
        }
        Origin::Objective => Some("the objective".into()),
        Origin::Given => Some("a given".into()),
        Origin::Unknown => None,
    }
}
