//! One node of a search, in the model's own names.

use std::fmt;

use serde::Serialize;

use crate::Domain;
use crate::error::Printable;

/// Lines deeper than this are not indented further, so that a trace stays linear in its steps.
const MAX_INDENT: usize = 100;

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
    /// What was tried, such as `row[2] = 3`. The root and a restart have none, and are not counted as nodes.
    pub decision: Option<String>,
    /// What local search did, in words. Its steps make a path, all at depth 1. Other searches have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// Where the search went back to in order to get here, if it did: a variable, or the start.
    pub back_to: Option<String>,
    /// Whether on its way back it jumped over variables that had no part in the failure.
    pub jumped: bool,
    /// What propagation removed.
    pub removals: Vec<Removal>,
    /// The checks that it took.
    pub checks: u64,
    /// How it ended.
    #[serde(flatten)]
    pub ending: Ending,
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

impl Step {
    /// The step in a few words.
    pub(super) fn title(&self) -> &str {
        self.action.as_deref().or(self.decision.as_deref()).unwrap_or(if self.depth == 0 {
            "start"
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
        for Removal { variable, words, constraint, against, .. } in &self.removals {
            write!(
                formatter,
                "\n{indent}  {} loses {} ({})",
                Printable(variable),
                Printable(words),
                because(constraint, against)
            )?;
        }
        let next = if self.removals.is_empty() { ": ".into() } else { format!("\n{indent}  ") };
        match &self.ending {
            Ending::Consistent | Ending::Conflicted => Ok(()),
            Ending::Solution => write!(formatter, "{next}solution"),
            Ending::Failure { emptied: Some(variable), .. } => {
                write!(formatter, "{next}fails: {} has no value left", Printable(variable))
            }
            Ending::Failure { constraint, against, .. } => {
                write!(formatter, "{next}fails ({})", because(constraint, against))
            }
        }
    }
}
