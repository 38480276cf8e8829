//! A search's phases, with every default resolved.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::model::{Model, Phase};
use crate::run::{Origin, Question, Restarts, Ties, ValueOrder, VariableOrder};

/// The orders that the options ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orders {
    pub variable: VariableOrder,
    pub ties: Ties,
    pub value: ValueOrder,
}

impl Orders {
    pub const LEXICOGRAPHIC: Self =
        Self { variable: VariableOrder::Input, ties: Ties::NONE, value: ValueOrder::Min };

    /// These, with whatever is automatic replaced by input order and lowest value.
    pub fn or_lexicographic(self) -> Self {
        Self {
            variable: if self.variable == VariableOrder::Auto { VariableOrder::Input } else { self.variable },
            value: if self.value == ValueOrder::Auto { ValueOrder::Min } else { self.value },
            ..self
        }
    }

    pub fn for_question(self, question: Question) -> Self {
        match question {
            Question::All => self.or_lexicographic(),
            Question::Random => Self { value: ValueOrder::Random, ..self },
            _ => self,
        }
    }
}

pub(crate) struct Heuristics {
    pub variables: usize,
    /// Between them they fix every variable.
    pub phases: Vec<Phase>,
    pub ties: Ties,
    /// The phases from this one on only complete a solution of the projection, so one way through them is enough.
    pub completion: usize,
    pub restarts: Restarts,
    /// Whether each solution is to be beaten, so that restarts go on after the first.
    pub optimising: bool,
    /// Whether the objective wants each variable high. Empty without an objective.
    pub wants_high: Vec<Option<bool>>,
    /// Whether the order is all the search's own.
    pub free: bool,
    /// Whether the automatic order stays with the variable of the last conflict. That finds a first solution sooner,
    /// but in a count it lifts large domains to the top of a tree that must be walked whole.
    pub last_conflict: bool,
    /// The variables of each constraint, if an order needs them.
    pub scopes: Scopes,
}

/// Lists of variables, stored end to end.
#[derive(Default)]
pub(crate) struct Scopes {
    variables: Vec<u32>,
    ends: Vec<u32>,
}

impl Scopes {
    /// Those of the constraints, and then that of the objective.
    fn of(model: &Model) -> Self {
        let mut scopes = Self::default();
        for constraint in model.constraints.iter() {
            scopes.variables.extend(constraint.scope().iter().map(|&variable| variable as u32));
            scopes.ends.push(scopes.variables.len() as u32);
        }
        if let Some(goal) = &model.objective {
            goal.term.visit_views(&mut |view| scopes.variables.push(view.id));
        }
        scopes.ends.push(scopes.variables.len() as u32);
        scopes
    }

    /// The variables of every scope.
    pub fn incidences(&self) -> &[u32] {
        &self.variables
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, origin: Origin) -> &[u32] {
        let position = match origin {
            Origin::Constraint(position) | Origin::Shared(position) => position as usize,
            Origin::Objective => self.ends.len() - 1,
            Origin::Given | Origin::Nogood | Origin::Unknown => return &[],
        };
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.variables[start as usize..self.ends[position] as usize]
    }
}

impl Heuristics {
    /// Whether a search for `question` follows the model's own phases.
    pub fn follows_phases(model: &Model, orders: Orders, question: Question) -> bool {
        !model.phases.is_empty() && orders.for_question(question) == Orders::default()
    }

    pub fn new(model: &Model, orders: Orders, question: Question) -> Self {
        let follows = Self::follows_phases(model, orders, question);
        let Orders { variable, ties, value } = orders.for_question(question);
        let objective = model.objective.as_ref().filter(|_| question == Question::Best);
        let mut phases = if follows { model.phases.clone() } else { Vec::new() };
        let views =
            |indices: &mut dyn Iterator<Item = usize>| indices.map(IntVar::at).collect::<Arc<[IntVar]>>();
        let projected = model.projected();
        phases.push(Phase::Ordered(views(&mut projected.ones()), variable, value));
        let completion = if objective.is_some() { usize::MAX } else { phases.len() };
        if !projected.is_full() {
            phases.push(Phase::Ordered(
                views(&mut projected.zeroes()),
                VariableOrder::Auto,
                ValueOrder::Auto,
            ));
        }

        let free = !follows && variable == VariableOrder::Auto;
        let restarts = match model.restarts {
            _ if matches!(question, Question::All | Question::Count) => Restarts::Never,
            Restarts::Auto if free => Restarts::Geometric(100, 1.5),
            chosen => chosen,
        };
        let weighs = |phase: &Phase| {
            matches!(
                phase,
                Phase::Ordered(_, VariableOrder::Auto | VariableOrder::Weighted | VariableOrder::Degree, _)
            )
        };
        let scopes =
            if !ties.is_empty() || phases.iter().any(weighs) { Scopes::of(model) } else { Scopes::default() };
        let variables = model.variables.len();
        let wants_high = objective.map_or_else(Vec::new, |goal| model.polarities(goal));
        Self {
            variables,
            phases,
            ties,
            completion,
            restarts,
            optimising: objective.is_some(),
            wants_high,
            free,
            last_conflict: question != Question::Count,
            scopes,
        }
    }
}
