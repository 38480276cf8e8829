//! One step, as data.

use std::fmt;

use crate::domain::IntVar;
use crate::error::Printable;

/// Text goes on to another line at about this many characters.
const LINE_WIDTH: usize = 76;

/// That a variable has a value, or that it has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fact {
    /// The variable.
    pub variable: IntVar,
    /// The value. If the variable has over a thousand, it may be the first of a range.
    pub value: i64,
    /// The last of that range, or else the value again.
    pub last: i64,
    /// Whether the variable has it.
    pub holds: bool,
}

/// A kind of reasoning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reasoning {
    /// A supposition, which a later link refutes.
    Supposition,
    /// A value that is placed leaves its variable's other values, and the variables that must differ from that.
    Elimination,
    /// A variable has no other value left.
    LastValue,
    /// A value has no other place left.
    LastPlace,
    /// One rule allows nothing else.
    OneRule,
    /// So many variables, or places of a value, lie within as many others.
    HallSet(usize),
    /// A supposition leads to a contradiction.
    Chain,
    /// A search has found no other solution.
    Search,
    /// A player's mark is in no solution.
    Mistake,
}

/// One line of a proof: if the `given` facts and the `rules` hold, then so do those that follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// How.
    pub reasoning: Reasoning,
    /// Clues, and facts from earlier links and steps.
    pub given: Vec<Fact>,
    /// The names of the rules. A search has all of them, and every clue, and lists neither.
    pub rules: Vec<String>,
    /// With none, it is a contradiction. That refutes the latest supposition, and all that has followed from it is void.
    pub follows: Vec<Fact>,
}

/// One step of a solution as a person finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// Its kind.
    pub reasoning: Reasoning,
    /// What people call it, such as "hidden single" or "X-wing".
    pub technique: String,
    /// The variables that it fills, with their values.
    pub values: Vec<(IntVar, i64)>,
    /// The values that it removes from other variables. For a mistake, the true value that the player has ruled out.
    pub removes: Vec<(IntVar, i64)>,
    /// Both in the model's [phrases](crate::Model::phrase), or else as `name = value`.
    pub deductions: Vec<String>,
    /// Why, in a sentence.
    pub reason: String,
    /// The names of the rules that it rests on. For a Hall set, those that lie within the others come first.
    pub rules: Vec<String>,
    /// What to look at: the pairs of a variable and a value that its rule or its Hall set is about.
    pub about: Vec<(IntVar, i64)>,
    /// How hard it is: from 10 for one rule, from 20 for a Hall set, from 40 for a chain and from 100 for a search.
    pub cost: u32,
    /// The whole argument, which can be checked link by link.
    pub proof: Vec<Link>,
    /// It is `false` if the search for a shorter chain was cut off.
    pub is_easiest: bool,
}

/// Writes pieces with `between` them, on as many lines as they need.
fn wrap<'a>(
    formatter: &mut fmt::Formatter<'_>,
    pieces: impl Iterator<Item = &'a str>,
    between: &str,
    indent: &str,
) -> fmt::Result {
    let mut width = 0;
    for piece in pieces {
        match width {
            0 => {}
            _ if width + piece.len() > LINE_WIDTH => {
                write!(formatter, "{}\n{indent}", between.trim_end())?;
                width = 0;
            }
            _ => formatter.write_str(between)?,
        }
        width += piece.len() + between.len();
        write!(formatter, "{}", Printable(piece))?;
    }
    writeln!(formatter)
}

/// The deductions, and below them the technique and the reason.
impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        wrap(formatter, self.deductions.iter().map(String::as_str), "; ", "")?;
        formatter.write_str("  ")?;
        wrap(formatter, format!("{}: {}", self.technique, self.reason).split(' '), " ", "  ")
    }
}
