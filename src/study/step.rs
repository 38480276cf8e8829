//! One node of a search, in the model's own names.

use std::collections::VecDeque;
use std::fmt;

use serde::Serialize;

use crate::Domain;
use crate::error::Printable;

/// Lines deeper than this are not indented further, so that a trace stays linear in its steps.
const MAX_INDENT: usize = 100;
/// A line lists this many arcs of a queue.
const MAX_LISTED_ARCS: usize = 24;

/// One node of a search. It prints as indented lines of words, and serialises as one object.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its number, from 0 for the root.
    pub node: u64,
    /// The number of the node above it. The root has none.
    pub parent: Option<u64>,
    /// How far below the root it lies.
    pub depth: usize,
    /// What was tried, such as `row[2] = 3`. The root and a restart have none, and are not counted as nodes. Nor has the
    /// node that applies a nogood after its jump, which is counted.
    pub decision: Option<String>,
    /// What local search did, in words. Its steps make a path, all at depth 1. Other searches have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// Where the search went back to in order to get here, if it did: a variable, a decision, or the start.
    pub back_to: Option<String>,
    /// Whether on its way back it jumped over whatever had no part in the failure.
    pub jumped: bool,
    /// Once a search for the best has a solution, the formula that a better one obeys. The step speaks only of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<String>,
    /// What propagation removed.
    pub removals: Vec<Removal>,
    /// For [`trace_arcs`](super::trace_arcs), the arcs that AC-3 begins with: each a variable, and the one that it is
    /// revised against.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queue: Vec<(String, String)>,
    /// And what it does with them. Their removals are the last of the node's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<Revision>,
    /// What clause learning has learned from this dead end: conditions that no solution has all of. The bound, if
    /// there is one, is the last of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nogood: Option<Vec<String>>,
    /// The checks that it took.
    pub checks: u64,
    /// How it ended.
    #[serde(flatten)]
    pub ending: Ending,
    #[serde(skip)]
    pub(super) words: Words,
}

/// The phrases of a step, in order. A trace sets them on lines, and the page makes a sentence of each.
#[derive(Clone, Debug)]
pub(super) struct Words {
    pub going_back: Option<String>,
    pub title: String,
    pub ending: Option<String>,
    pub lesson: Option<String>,
}

/// One arc that AC-3 has taken from the head of its queue, or a wider constraint that filters its last open variable.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Revision {
    /// The variable that may lose values. Past 200,000 arcs in and out of the queue, one with none stands for the rest.
    pub variable: Option<String>,
    /// The other variable of an arc.
    pub against: Option<String>,
    /// The name of a wider constraint.
    pub constraint: Option<String>,
    /// What it removed, which may be nothing.
    pub removals: Vec<Removal>,
    /// The arcs that then joined the queue.
    pub queued: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) heading: String,
}

/// Values that one rule removed from one variable.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Removal {
    /// The variable's name.
    pub variable: String,
    /// The values; in JSON, a list of inclusive ranges.
    #[serde(serialize_with = "ranges")]
    pub values: Domain,
    /// The rule's name, where one rule was responsible.
    pub constraint: Option<String>,
    /// The other variable, where the rule was between two.
    pub against: Option<String>,
    #[serde(skip)]
    pub(super) line: String,
}

fn ranges<S: serde::Serializer>(values: &Domain, serializer: S) -> Result<S::Ok, S::Error> {
    values.ranges().serialize(serializer)
}

/// How a node ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// No rule is broken yet.
    Consistent,
    /// Local search has left the variable in conflict.
    Conflicted,
    /// A limit stopped the search here, perhaps before it could tell whether a rule is broken.
    #[serde(rename = "cut off")]
    CutOff,
    /// Every variable has a value.
    Solution,
    /// A dead end.
    #[non_exhaustive]
    Failure {
        /// The rule that failed, where one rule was responsible.
        constraint: Option<String>,
        /// The earlier variable that the decision clashes with, if it is that simple.
        against: Option<String>,
        /// The variable that was left with no value, if any.
        emptied: Option<String>,
    },
}

fn listed(queue: &VecDeque<&(String, String)>) -> String {
    let shown = queue.iter().take(MAX_LISTED_ARCS);
    let mut arcs = Vec::from_iter(shown.map(|(variable, other)| format!("{variable} -> {other}")));
    if queue.len() > arcs.len() {
        arcs.push(format!("and {} more", queue.len() - arcs.len()));
    }
    format!("queue: {}", arcs.join(", "))
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Words { going_back, title, ending, lesson } = &self.words;
        let indent = "  ".repeat(self.depth.saturating_sub(1).min(MAX_INDENT));
        if let Some(going_back) = going_back {
            writeln!(formatter, "{indent}{}", Printable(going_back))?;
        }
        write!(formatter, "{indent}{}", Printable(title))?;
        let is_bare = self.removals.is_empty() && self.revisions.is_empty();
        if is_bare && let Some(ending) = ending {
            write!(formatter, ": {}", Printable(ending))?;
        }
        let mut line = |inset: &str, text: &str| write!(formatter, "\n{indent}{inset}{}", Printable(text));
        let revised: usize = self.revisions.iter().map(|revision| revision.removals.len()).sum();
        for removal in &self.removals[..self.removals.len().saturating_sub(revised)] {
            line("  ", &removal.line)?;
        }
        // The queue is shown at first, and whenever arcs join it.
        let mut queue = VecDeque::from_iter(&self.queue);
        if !queue.is_empty() {
            line("  ", &listed(&queue))?;
        }
        for Revision { against, removals, queued, heading, .. } in &self.revisions {
            if against.is_some() {
                queue.pop_front();
            }
            line("  ", heading)?;
            removals.iter().try_for_each(|removal| line("    ", &removal.line))?;
            queue.extend(queued);
            if !queued.is_empty() {
                line("    ", &listed(&queue))?;
            }
        }
        if !is_bare && let Some(ending) = ending {
            line("  ", ending)?;
        }
        lesson.iter().try_for_each(|lesson| line("  ", lesson))
    }
}
