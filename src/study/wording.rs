//! Puts the nodes of a search into words, for a trace and for the page alike.
//!
//! What a line says follows from the model, its givens, the values that are left on the path to it, and the bound that it
//! names. Where it names one rule, that rule and those values are enough.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::recorder::{Node, Removed, Revised};
use super::step::Words;
use super::{Ending, Goal, Removal, Revision, Step};
use crate::local::{Event, Move};
use crate::model::Variables;
use crate::run::{Atom, Cause, Decision, Origin, Question};
use crate::{Domain, Model};

#[derive(Clone)]
pub(super) struct Wording {
    /// It has an objective only if the search pursues that.
    pub model: Model,
}

fn counted(count: i128, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

impl Wording {
    /// `variables` are the model's, under the names to use.
    pub fn new(model: &Model, variables: &Arc<Variables>, goal: Goal) -> Self {
        let mut model = Model { variables: Arc::clone(variables), ..model.clone() };
        if goal.of(&model).question() != Question::Best {
            model.objective = None;
        }
        Self { model }
    }

    /// The whole of a node, which has this number and this parent.
    pub fn step(&self, node: &Node, number: u64, parent: Option<u64>) -> Step {
        let removals =
            |removals: &[Removed]| removals.iter().map(|removed| self.removal(removed, node)).collect();
        let revisions = node.revisions.iter().zip(node.stages().skip(1)).map(|(revised, removed)| {
            let (variable, cause) = revised.target.unzip();
            Revision {
                variable: variable.map(|variable| self.name(variable)),
                against: cause.and_then(|cause| self.against(cause)),
                constraint: cause.and_then(|cause| self.rule(cause)),
                removals: removals(removed),
                queued: self.arcs(&revised.queued),
                heading: self.revision(revised, removed),
            }
        });
        let words = self.words(node);
        Step {
            node: number,
            parent,
            depth: node.depth,
            decision: node.decision.map(|decision| self.decision(decision)),
            action: node.event.as_ref().map(|_| words.title.clone()),
            back_to: self.back_to(node),
            jumped: node.jumped,
            bound: self.bound(node.to_beat),
            removals: removals(&node.removals),
            queue: self.arcs(&node.queue),
            revisions: revisions.collect(),
            nogood: self.nogood(node),
            checks: node.checks,
            ending: self.ending(node),
            words,
        }
    }

    /// All that is said of a node, but for its removals and revisions.
    pub fn words(&self, node: &Node) -> Words {
        let going_back = if node.jumped { "jump back" } else { "back" };
        Words {
            going_back: self.back_to(node).map(|place| format!("{going_back} to {place}")),
            title: self.title(node),
            ending: self.ending_words(node),
            lesson: self.lesson(node),
        }
    }

    pub fn removal(&self, &(variable, ref values, cause): &Removed, node: &Node) -> Removal {
        let name = self.name(variable);
        Removal {
            line: format!("{name} loses {} ({})", self.values(variable, values), self.reason(cause, node)),
            variable: name,
            values: values.clone(),
            constraint: self.rule(cause),
            against: self.against(cause),
        }
    }

    /// How much goes, where there is no room for each removal.
    pub fn summary(&self, removals: &[Removed]) -> Option<String> {
        let &(first, ..) = removals.first()?;
        let values = removals.iter().map(|(_, values, _)| i128::from(values.size())).sum();
        let from = match FxHashSet::from_iter(removals.iter().map(|(variable, ..)| variable)).len() {
            1 => self.name(first),
            variables => format!("{variables} variables"),
        };
        Some(format!("this removes {} from {from}", counted(values, "value")))
    }

    pub fn revision(&self, revised: &Revised, removed: &[Removed]) -> String {
        let heading = match revised.target {
            Some((variable, cause)) => match self.against(cause) {
                Some(other) => format!("revise {} -> {other}", self.name(variable)),
                None => format!("revise {} by {}", self.name(variable), self.source(cause.origin)),
            },
            None => "revise the remaining arcs".into(),
        };
        if removed.is_empty() { heading + ": removes nothing" } else { heading }
    }

    /// Conditions that cannot all hold. A clause that is learned under a bound may depend on it, so that is one of them.
    pub fn nogood(&self, node: &Node) -> Option<Vec<String>> {
        let conditions = node.nogood.as_ref()?.iter();
        let conditions = conditions.map(|(variable, values)| self.membership(*variable, values));
        Some(conditions.chain(self.bound(node.to_beat)).collect())
    }

    fn title(&self, node: &Node) -> String {
        match (&node.event, node.decision) {
            (Some(Event::Move(moved)), _) => self.local_move(moved),
            (Some(Event::Solved), _) => "check every rule".into(),
            (_, Some(decision)) => format!("try {}", self.decision(decision)),
            _ if node.depth == 0 => "start".into(),
            _ if node.jumped => "apply the nogood".into(),
            _ => "restart".into(),
        }
    }

    fn local_move(&self, &Move { variable, from, to, partner, conflicts }: &Move) -> String {
        let name = self.name(variable);
        let word = |value| self.model.variables.word(variable, value);
        let mut words = match from {
            None => format!("place {name} at {}", word(to)),
            Some(from) if from == to => format!("keep {name} at {}", word(to)),
            Some(from) => format!("move {name} from {} to {}", word(from), word(to)),
        };
        if let Some(partner) = partner {
            words += &format!(", swapping with {}", self.name(partner));
        }
        if conflicts > 0 {
            words += &format!(": {}", counted(conflicts, "conflict"));
        }
        words
    }

    fn back_to(&self, node: &Node) -> Option<String> {
        match (node.decision, node.decision_above) {
            (None, Some(above)) if node.jumped => Some(self.decision(above)),
            (None, _) if node.jumped || node.went_back => Some("the start".into()),
            (Some(decision), _) if node.went_back => Some(self.name(decision.index())),
            _ => None,
        }
    }

    fn ending(&self, node: &Node) -> Ending {
        match node.failure {
            Some(_) if node.event.is_some() => Ending::Conflicted,
            Some((cause, emptied)) => Ending::Failure {
                constraint: self.rule(cause),
                against: self.against(cause),
                emptied: emptied.map(|variable| self.name(variable)),
            },
            None if node.solved => Ending::Solution,
            None if node.is_cut_off => Ending::CutOff,
            None => Ending::Consistent,
        }
    }

    fn ending_words(&self, node: &Node) -> Option<String> {
        match node.failure {
            Some(_) if node.event.is_some() => None,
            Some(_) if node.is_ruled_out => Some("fails: that value has been ruled out already".into()),
            Some((_, Some(emptied))) => Some(format!("fails: {} has no value left", self.name(emptied))),
            Some((cause, None)) => Some(format!("fails ({})", self.reason(cause, node))),
            None if node.is_cut_off => Some("cut off by a limit, perhaps before propagation was done".into()),
            None => node.solved.then(|| "solution".into()),
        }
    }

    /// What the rest of the search takes from a node's ending.
    fn lesson(&self, node: &Node) -> Option<String> {
        if let Some(conditions) = self.nogood(node) {
            return Some(format!("learn the nogood {{{}}}", conditions.join(", ")));
        }
        if node.solved && !node.is_answer {
            return Some("another form of it is the one that counts".into());
        }
        self.bound(node.score).map(|bound| format!("from now on, {bound}"))
    }

    /// That the objective beats a value, as a formula.
    fn bound(&self, to_beat: Option<i64>) -> Option<String> {
        let (objective, value) = self.model.objective.as_ref().zip(to_beat)?;
        let beats = if objective.maximise { objective.term.gt(value) } else { objective.term.lt(value) };
        Some(self.model.variables.describe(&beats))
    }

    /// Why values went, or a node failed. Whatever may have relied on the bound names it.
    fn reason(&self, cause: Cause, node: &Node) -> String {
        let source = self.source(cause.origin);
        if let Some(other) = self.against(cause) {
            return format!("{source}, with {other}");
        }
        let may_rely = matches!(cause.origin, Origin::Objective | Origin::Shared(_) | Origin::Unknown);
        match self.bound(node.to_beat) {
            Some(bound) if may_rely => format!("{source}, given {bound}"),
            _ => source,
        }
    }

    fn source(&self, origin: Origin) -> String {
        match origin {
            Origin::Constraint(position) => match self.model.constraints.get(position as usize) {
                Some(constraint) => self.model.variables.describe(constraint),
                None => self.source(Origin::Objective),
            },
            Origin::Shared(position) => self.source(Origin::Constraint(position)) + " among others",
            Origin::Objective => "the objective".into(),
            Origin::Given => "a given".into(),
            Origin::Nogood => "the nogood".into(),
            Origin::Unknown => "propagation".into(),
        }
    }

    /// The one rule that is responsible, if there is one.
    fn rule(&self, Cause { origin, .. }: Cause) -> Option<String> {
        (!matches!(origin, Origin::Shared(_) | Origin::Unknown)).then(|| self.source(origin))
    }

    fn against(&self, cause: Cause) -> Option<String> {
        cause.other.map(|other| self.name(other))
    }

    fn name(&self, variable: usize) -> String {
        self.model.variables.name(variable)
    }

    fn arcs(&self, arcs: &[(usize, usize)]) -> Vec<(String, String)> {
        arcs.iter().map(|&(variable, other)| (self.name(variable), self.name(other))).collect()
    }

    fn decision(&self, decision: Decision) -> String {
        let sign = match decision.atom {
            Atom::Equal => "=",
            Atom::NotEqual => "!=",
            Atom::AtMost => "<=",
            Atom::AtLeast => ">=",
        };
        let variable = decision.index();
        format!("{} {sign} {}", self.name(variable), self.model.variables.word(variable, decision.value))
    }

    fn values(&self, variable: usize, values: &Domain) -> String {
        let variables = &self.model.variables;
        if !variables.is_labelled(variable) {
            return values.to_string();
        }
        let words = Vec::from_iter(values.values().map(|value| variables.word(variable, value)));
        format!("{{{}}}", words.join(", "))
    }

    /// That a variable has one of some of its values, as briefly as it can be said.
    fn membership(&self, variable: usize, values: &Domain) -> String {
        let others = self.model.variables.domain(variable).intersection(&values.complement());
        let (low, high) = values.bounds().unwrap_or_default();
        let (others_low, others_high) = others.bounds().unwrap_or_default();
        let has_order = !others.is_empty() && !self.model.variables.is_labelled(variable);
        let (atom, value) = match (values.single(), others.single()) {
            (Some(only), _) => (Atom::Equal, only),
            (_, Some(other)) => (Atom::NotEqual, other),
            _ if has_order && high < others_low => (Atom::AtMost, high),
            _ if has_order && others_high < low => (Atom::AtLeast, low),
            _ => return format!("{} in {}", self.name(variable), self.values(variable, values)),
        };
        self.decision(Decision::new(variable, atom, value))
    }
}
