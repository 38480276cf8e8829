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
    /// What propagation removed.
    pub removals: Vec<Removal>,
    /// For [`trace_arcs`](super::trace_arcs), the arcs that AC-3 begins with: each a variable, and the one that it is
    /// revised against.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queue: Vec<(String, String)>,
    /// And what it does with them. Their removals are the last of the node's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<Revision>,
    /// What clause learning has learned from this dead end: conditions that cannot all hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nogood: Option<Vec<String>>,
    /// The checks that it took.
    pub checks: u64,
    /// How it ended.
    #[serde(flatten)]
    pub ending: Ending,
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
    /// The values as a line of text has them.
    #[serde(skip)]
    pub(super) words: String,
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

fn because(constraint: &Option<String>, against: &Option<String>) -> String {
    let rule = Printable(constraint.as_deref().unwrap_or("propagation"));
    against.as_deref().map_or_else(|| rule.to_string(), |other| format!("{rule}, with {}", Printable(other)))
}

impl Removal {
    fn line(&self) -> String {
        let Self { variable, words, constraint, against, .. } = self;
        format!("{} loses {} ({})", Printable(variable), Printable(words), because(constraint, against))
    }
}

fn listed(queue: &VecDeque<&(String, String)>) -> String {
    let mut arcs = Vec::from_iter(
        queue.iter().take(MAX_LISTED_ARCS).map(|(variable, other)| format!("{variable} -> {other}")),
    );
    arcs.extend((queue.len() > arcs.len()).then(|| format!("and {} more", queue.len() - arcs.len())));
    Printable(&arcs.join(", ")).to_string()
}

impl Step {
    /// Each arc on a line, and the queue at first and whenever arcs join it.
    fn write_revisions(&self, formatter: &mut fmt::Formatter<'_>, indent: &str) -> fmt::Result {
        let mut queue = VecDeque::from_iter(&self.queue);
        if !queue.is_empty() {
            write!(formatter, "\n{indent}  queue: {}", listed(&queue))?;
        }
        for Revision { variable, against, constraint, removals, queued } in &self.revisions {
            let heading = match (variable, against) {
                (Some(variable), Some(other)) => {
                    queue.pop_front();
                    format!("revise {variable} -> {other}")
                }
                (Some(variable), None) => {
                    format!("revise {variable} by {}", constraint.as_deref().unwrap_or("a rule"))
                }
                (None, _) => "revise the remaining arcs".into(),
            };
            write!(
                formatter,
                "\n{indent}  {}{}",
                Printable(&heading),
                if removals.is_empty() { ": removes nothing" } else { "" }
            )?;
            removals.iter().try_for_each(|removal| write!(formatter, "\n{indent}    {}", removal.line()))?;
            queue.extend(queued);
            if !queued.is_empty() {
                write!(formatter, "\n{indent}    queue: {}", listed(&queue))?;
            }
        }
        Ok(())
    }

    /// The step in a few words.
    pub(super) fn title(&self) -> &str {
        self.action.as_deref().or(self.decision.as_deref()).unwrap_or(if self.depth == 0 {
            "start"
        } else if self.jumped {
            "apply the nogood"
        } else {
            "restart"
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = "  ".repeat(self.depth.saturating_sub(1).min(MAX_INDENT));
        if let Some(place) = &self.back_to {
            writeln!(
                formatter,
                "{indent}{} to {}",
                if self.jumped { "jump back" } else { "back" },
                Printable(place)
            )?;
        }
        write!(
            formatter,
            "{indent}{}{}",
            if self.decision.is_some() && self.action.is_none() { "try " } else { "" },
            Printable(self.title())
        )?;
        let revised: usize = self.revisions.iter().map(|revision| revision.removals.len()).sum();
        for removal in &self.removals[..self.removals.len().saturating_sub(revised)] {
            write!(formatter, "\n{indent}  {}", removal.line())?;
        }
        self.write_revisions(formatter, &indent)?;
        let is_bare = self.removals.is_empty() && self.revisions.is_empty();
        let next = if is_bare { ": ".into() } else { format!("\n{indent}  ") };
        match &self.ending {
            Ending::Consistent | Ending::Conflicted => Ok(()),
            Ending::Solution => write!(formatter, "{next}solution"),
            Ending::Failure { emptied: Some(variable), .. } => {
                write!(formatter, "{next}fails: {} has no value left", Printable(variable))
            }
            Ending::Failure { constraint, against, .. } => {
                write!(formatter, "{next}fails ({})", because(constraint, against))
            }
        }?;
        let learned = self.nogood.as_ref().map(|nogood| nogood.join(", "));
        learned.map_or(Ok(()), |nogood| {
            write!(formatter, "\n{indent}  learn the nogood {{{}}}", Printable(&nogood))
        })
    }
}
