//! What to look for, and the ways of looking.

use std::fmt;

use crate::run::{Meter, Question, Search, Stop};
use crate::{Model, Options, Propagation, VariableOrder};

/// How much of the search to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    question: Question,
    limit: Option<u128>,
}

impl Goal {
    /// Up to the first solution; or, if the model has an objective, until the best is proved.
    pub fn one() -> Self {
        Self { question: Question::Any, limit: None }
    }

    /// Every solution, searched for as [`Solver::solutions`](crate::Solver::solutions) does.
    pub fn all() -> Self {
        Self { question: Question::All, limit: None }
    }

    /// Every solution, searched for as [`Solver::count`](crate::Solver::count) does.
    pub fn count() -> Self {
        Self { question: Question::Count, limit: None }
    }

    /// The same search, up to this many solutions.
    #[must_use]
    pub fn up_to(self, solutions: usize) -> Self {
        Self { limit: Some(solutions as u128), ..self }
    }

    /// The goal with its defaults filled in for `model`.
    pub(super) fn of(self, model: &Model) -> Self {
        match (self.question, self.limit) {
            (Question::Any, None) if model.objective.is_some() => {
                Self { question: Question::Best, limit: None }
            }
            (Question::Any, None) => self.up_to(1),
            _ => self,
        }
    }

    /// Whether any one solution of `model` will do.
    pub(crate) fn is_one_solution(self, model: &Model) -> bool {
        self.of(model) == Self::one().up_to(1)
    }

    pub(super) fn question(self) -> Question {
        self.question
    }

    /// Drives a started search to the goal, counting its solutions in `found`.
    pub(super) fn pursue(
        self,
        search: &mut dyn Search,
        found: &mut u128,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        while self.limit.is_none_or(|limit| *found < limit) && search.next(meter)?.is_some() {
            *found += 1;
        }
        Ok(())
    }
}

/// One way to search. It prints as its usual name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strategy {
    /// How much is deduced at each node.
    pub propagation: Propagation,
    /// Which variable comes next.
    pub variable: VariableOrder,
    /// Whether a dead end jumps back to its cause.
    pub backjump: bool,
    /// Whether this is min-conflicts, to which the other fields do not apply.
    pub local: bool,
}

impl Strategy {
    /// This much propagation, in input order and with no backjumping.
    pub fn new(propagation: Propagation) -> Self {
        Self { propagation, variable: VariableOrder::Input, backjump: false, local: false }
    }

    /// Local search, which can be compared only where the goal is one solution. It gives up after a brief try.
    pub fn min_conflicts() -> Self {
        Self { local: true, ..Self::new(Propagation::Auto) }
    }

    /// The same with another variable order.
    #[must_use]
    pub fn with_variable(self, variable: VariableOrder) -> Self {
        Self { variable, ..self }
    }

    /// The same with conflict-directed backjumping.
    #[must_use]
    pub fn with_backjump(self) -> Self {
        Self { backjump: true, ..self }
    }

    /// The six strategies in input order, from plain backtracking up; then two with the smallest domain first.
    pub fn standard() -> Vec<Self> {
        let [none, forward, arc, domain] =
            [Propagation::None, Propagation::Forward, Propagation::Arc, Propagation::Domain].map(Self::new);
        let smallest = [forward, domain].map(|strategy| strategy.with_variable(VariableOrder::Smallest));
        [none, none.with_backjump(), forward, forward.with_backjump(), arc, domain]
            .into_iter()
            .chain(smallest)
            .collect()
    }

    pub(super) fn apply(self, options: Options) -> Options {
        let mut options =
            options.propagation(self.propagation).variable(self.variable).backjump(self.backjump);
        options.orders = options.orders.or_lexicographic();
        options
    }
}

/// The word for an option on the command line: `LowestMin` is `lowest-min`.
pub(super) fn flag_value(option: impl fmt::Debug) -> String {
    let name = format!("{option:?}");
    let letters = name.char_indices().flat_map(|(index, letter)| {
        [(index > 0 && letter.is_uppercase()).then_some('-'), Some(letter.to_ascii_lowercase())]
    });
    letters.flatten().collect()
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match (self.propagation, self.backjump) {
            _ if self.local => return formatter.write_str("min-conflicts"),
            (Propagation::None, false) => "backtracking",
            (Propagation::None, true) => "backjumping",
            (Propagation::Forward, false) => "forward checking",
            (Propagation::Forward, true) => "forward checking + backjumping",
            (Propagation::Arc, _) => "arc consistency",
            (Propagation::Domain, _) => "global propagation",
            (Propagation::Auto, _) => "default propagation",
        })?;
        match self.variable {
            VariableOrder::Input | VariableOrder::Auto => Ok(()),
            order => write!(formatter, ", {} first", flag_value(order)),
        }
    }
}
