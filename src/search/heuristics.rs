//! A search's phases, with every default resolved.

use crate::domain::{IntVar, Lists};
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
    /// The variables of each constraint and then of the objective, if an order needs them.
    pub scopes: Option<Lists<u32>>,
    constraints: usize,
}

fn scopes(model: &Model) -> Lists<u32> {
    let mut scopes = Lists::default();
    for constraint in model.constraints.iter() {
        scopes.push(constraint.scope().iter().map(|&variable| variable as u32));
    }
    let mut in_objective = Vec::new();
    if let Some(goal) = &model.objective {
        goal.term.visit_views(&mut |view| in_objective.push(view.id));
    }
    scopes.push(in_objective);
    scopes
}

impl Heuristics {
    /// The variables that a conflict on `origin` counts against, if an order needs them.
    pub fn scope(&self, origin: Origin) -> Option<&[u32]> {
        let scopes = self.scopes.as_ref()?;
        Some(match origin {
            Origin::Constraint(position) | Origin::Shared(position) => scopes.of(position as usize),
            Origin::Objective => scopes.of(self.constraints),
            Origin::Given | Origin::Nogood | Origin::Unknown => &[],
        })
    }

    /// Whether a search for `question` follows the model's own phases.
    pub fn follows_phases(model: &Model, orders: Orders, question: Question) -> bool {
        !model.phases.is_empty() && orders.for_question(question) == Orders::default()
    }

    pub fn new(model: &Model, orders: Orders, question: Question) -> Self {
        let follows = Self::follows_phases(model, orders, question);
        let Orders { variable, ties, value } = orders.for_question(question);
        let objective = if question == Question::Best { model.objective.as_ref() } else { None };
        let mut phases = if follows { model.phases.clone() } else { Vec::new() };
        let projected = model.projected();
        phases.push(Phase::Ordered(projected.ones().map(IntVar::at).collect(), variable, value));
        let completion = if objective.is_some() { usize::MAX } else { phases.len() };
        if !projected.is_full() {
            let hidden = projected.zeroes().map(IntVar::at).collect();
            phases.push(Phase::Ordered(hidden, VariableOrder::Auto, ValueOrder::Auto));
        }

        let free = !follows && variable == VariableOrder::Auto;
        let restarts = match model.restarts {
            _ if matches!(question, Question::All | Question::Count) => Restarts::Never,
            Restarts::Auto if free => Restarts::Geometric(100, 1.5),
            chosen => chosen,
        };
        let weighing = [VariableOrder::Auto, VariableOrder::Weighted, VariableOrder::Degree];
        let weighs = |phase: &Phase| matches!(phase, Phase::Ordered(_, order, _) if weighing.contains(order));
        let needs_scopes = !ties.is_empty() || phases.iter().any(weighs);
        Self {
            variables: model.variables.len(),
            phases,
            ties,
            completion,
            restarts,
            optimising: objective.is_some(),
            wants_high: objective.map_or_else(Vec::new, |goal| model.polarities(goal)),
            free,
            last_conflict: question != Question::Count,
            scopes: needs_scopes.then(|| scopes(model)),
            constraints: model.constraints.len(),
        }
    }
}
