//! What to look for, and the ways of looking.

use std::fmt;

use itertools::Itertools;

use crate::run::{Question, Ties};
use crate::{Engine, Error, ErrorKind, Model, Options, Propagation, Solver, ValueOrder, VariableOrder};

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

    /// Whether this many solutions are all that is wanted.
    pub(super) fn is_met(self, found: u128) -> bool {
        self.limit.is_some_and(|limit| found >= limit)
    }

    /// How many solutions are wanted, unless that is all of them.
    pub(super) fn limit(self) -> Option<u128> {
        self.limit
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
    /// Whether this is clause learning, which has its own propagation and its own jumps.
    pub learning: bool,
    pub(crate) ties: Ties,
    /// Whether a page gives each arc of AC-3 a step.
    pub(crate) shows_arcs: bool,
}

impl Strategy {
    /// This much propagation, in input order and with no backjumping.
    pub fn new(propagation: Propagation) -> Self {
        Self {
            propagation,
            variable: VariableOrder::Input,
            backjump: false,
            local: false,
            learning: false,
            ties: Ties::NONE,
            shows_arcs: false,
        }
    }

    /// Local search, which can be compared only where the goal is one solution. It gives up after a brief try.
    pub fn min_conflicts() -> Self {
        Self { local: true, ..Self::new(Propagation::Auto) }
    }

    /// A nogood from each dead end, and a jump back to where that first removes a value. It takes the model's variables
    /// in a fixed order, which cannot go by degree, and cannot try the least constraining value first.
    pub fn clause_learning() -> Self {
        Self { learning: true, ..Self::new(Propagation::Auto) }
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
        let in_order = [none, none.with_backjump(), forward, forward.with_backjump(), arc, domain];
        in_order.into_iter().chain(smallest).collect()
    }

    /// The rows of a comparison: the standard strategies, min-conflicts and clause learning, in the orders that the
    /// solver's options name. If those name a propagation, only plain backtracking stands beside it.
    pub fn for_table(solver: &Solver, goal: Goal) -> Vec<Self> {
        let all = [Self::standard(), vec![Self::min_conflicts(), Self::clause_learning()]].concat();
        let mut strategies = Self::suitable(all, solver, goal);
        let options = solver.compiled.options;
        if options.propagation != Propagation::Auto {
            let named =
                Self { propagation: options.propagation, backjump: options.backjump, ..strategies[0] };
            strategies = vec![strategies[0], named];
            strategies.dedup();
        }
        strategies
    }

    /// The strategies of a page, which opens on the first and the last. That is the one that the solver's options name,
    /// or else forward checking; or arc consistency, arc by arc, if `shows_arcs`.
    pub fn for_page(solver: &Solver, goal: Goal, shows_arcs: bool) -> Result<Vec<Self>, Error> {
        if shows_arcs {
            check_arcs(solver)?;
        }
        let mut strategies = Self::suitable(Self::all(), solver, goal);
        let options = solver.compiled.options;
        let with =
            |propagation| Self { propagation, backjump: options.backjump, shows_arcs, ..strategies[0] };
        let named = match (options.engine, options.propagation) {
            (Engine::Local, _) => Self::min_conflicts(),
            (Engine::Learning, _) => Self::clause_learning(),
            (_, Propagation::Auto) => with(if shows_arcs { Propagation::Arc } else { Propagation::Forward }),
            (_, named) => with(named),
        };
        if named != strategies[0] {
            strategies.retain(|strategy| *strategy != named);
            strategies.push(named);
        }
        Ok(strategies)
    }

    /// The standard strategies, and all the others that a page offers. Links name them as they print.
    #[doc(hidden)]
    pub fn all() -> Vec<Self> {
        let smallest = Self::new(Propagation::Forward).with_variable(VariableOrder::Smallest);
        let mut strategies = Self::standard();
        strategies.insert(5, Self { shows_arcs: true, ..Self::new(Propagation::Arc) });
        strategies.insert(8, Self { ties: Ties::NONE.then(VariableOrder::Degree), ..smallest });
        strategies.extend([Self::clause_learning(), Self::min_conflicts()]);
        strategies
    }

    /// Those of `strategies` that can pursue the goal, in the orders that the solver's options name.
    fn suitable(mut strategies: Vec<Self>, solver: &Solver, goal: Goal) -> Vec<Self> {
        let options = solver.compiled.options;
        // No option that steers a complete search applies to min-conflicts.
        strategies.retain(|strategy| !(strategy.local && options.is_steered()));
        if options.orders.variable != VariableOrder::Auto {
            strategies.retain(|strategy| strategy.variable == VariableOrder::Input);
            for strategy in &mut strategies {
                strategy.variable = options.orders.variable;
                strategy.ties = options.orders.ties;
            }
        }
        strategies.retain(|strategy| strategy.check(solver, goal).is_ok());
        strategies
    }

    /// Why it cannot pursue a goal, if so.
    pub(crate) fn check(self, solver: &Solver, goal: Goal) -> Result<(), Error> {
        let goes_by_degree =
            !self.ties.is_empty() || matches!(self.variable, VariableOrder::Degree | VariableOrder::Weighted);
        let reason = if self.local && !goal.is_one_solution(solver.model()) {
            "min-conflicts only finds one solution"
        } else if self.learning
            && (goes_by_degree || solver.compiled.options.orders.value == ValueOrder::LeastConstraining)
        {
            "clause learning breaks no ties, and goes neither by degree nor by the least constraining value"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Unsupported, reason))
    }

    /// The value of `--variable`.
    pub(super) fn variable_flag(self) -> String {
        [self.variable].into_iter().chain(self.ties.iter()).join(",")
    }

    pub(super) fn apply(self, options: Options) -> Options {
        let engine = if self.learning { Engine::Learning } else { Engine::General };
        let options = options.engine(engine).propagation(self.propagation);
        let mut options = options.variable(self.variable).backjump(self.backjump);
        options.search.orders.ties = self.ties;
        options.search.orders = options.search.orders.or_lexicographic();
        options
    }
}

/// Refuses to show AC-3's queue if the solver's options name another way to search.
pub(super) fn check_arcs(solver: &Solver) -> Result<(), Error> {
    let options = solver.compiled.options;
    if matches!(options.propagation, Propagation::Auto | Propagation::Arc)
        && !matches!(options.engine, Engine::Local | Engine::Learning)
    {
        return Ok(());
    }
    let reason = "only arc consistency has a queue of arcs to show, so name no other propagation or engine";
    Err(Error::new(ErrorKind::Unsupported, reason))
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match (self.propagation, self.backjump) {
            _ if self.local => return formatter.write_str("min-conflicts"),
            _ if self.learning => "clause learning",
            _ if self.shows_arcs => "arc consistency, arc by arc",
            (Propagation::None, false) => "backtracking",
            (Propagation::None, true) => "backjumping",
            (Propagation::Forward, false) => "forward checking",
            (Propagation::Forward, true) => "forward checking + backjumping",
            (Propagation::Arc, _) => "arc consistency",
            (Propagation::Domain, _) => "global propagation",
            (Propagation::Auto, _) => "default propagation",
        })?;
        match self.variable {
            VariableOrder::Input | VariableOrder::Auto => return Ok(()),
            order => write!(formatter, ", {order} first")?,
        }
        self.ties.iter().try_for_each(|order| write!(formatter, ", then {order}"))
    }
}
