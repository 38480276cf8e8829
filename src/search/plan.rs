//! A search's phases, with every default resolved.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::model::{Model, Objective, Phase};
use crate::run::{Restarts, ValueOrder, VariableOrder};

/// What is wanted, which bears on the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Solutions in any order, and perhaps only the first.
    Any,
    /// Solutions in lexicographic order, unless the options set another.
    All,
    Count,
    /// Ever better solutions.
    Best,
    /// A solution picked by the seed.
    Random,
}

/// The orders that the options ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orders {
    pub variable: VariableOrder,
    pub value: ValueOrder,
}

impl Orders {
    pub const LEXICOGRAPHIC: Self = Self { variable: VariableOrder::Input, value: ValueOrder::Min };

    /// These, with whatever is automatic replaced by input order and lowest value.
    pub fn or_lexicographic(self) -> Self {
        Self {
            variable: if self.variable == VariableOrder::Auto { VariableOrder::Input } else { self.variable },
            value: if self.value == ValueOrder::Auto { ValueOrder::Min } else { self.value },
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

pub(crate) struct Plan {
    pub variables: usize,
    pub constraints: usize,
    /// Between them they fix every variable.
    pub phases: Vec<Phase>,
    /// The phases from this one on only complete a solution of the projection, so one way through them is enough.
    pub completion: usize,
    pub restarts: Restarts,
    pub objective: Option<Objective>,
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
        model
            .objective
            .iter()
            .for_each(|goal| goal.term.visit_views(&mut |view| scopes.variables.push(view.id)));
        scopes.ends.push(scopes.variables.len() as u32);
        scopes
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, position: usize) -> &[u32] {
        let end = |position: usize| self.ends.get(position).map_or(0, |&end| end as usize);
        self.variables.get(end(position.wrapping_sub(1))..end(position)).unwrap_or_default()
    }
}

impl Plan {
    /// Whether a search for `question` follows the model's own phases.
    pub fn follows_phases(model: &Model, orders: Orders, question: Question) -> bool {
        !model.phases.is_empty() && orders.for_question(question) == Orders::default()
    }

    pub fn new(model: &Model, orders: Orders, question: Question) -> Self {
        let follows = Self::follows_phases(model, orders, question);
        let Orders { variable, value } = orders.for_question(question);
        let objective = model.objective.clone().filter(|_| question == Question::Best);
        let mut phases = if follows { model.phases.clone() } else { Vec::new() };
        let views =
            |indices: &mut dyn Iterator<Item = usize>| indices.map(IntVar::at).collect::<Arc<[IntVar]>>();
        let shown = model.shown();
        phases.push(Phase::Ordered(views(&mut shown.ones()), variable, value));
        let completion = if objective.is_some() { usize::MAX } else { phases.len() };
        if !shown.is_full() {
            phases.push(Phase::Ordered(views(&mut shown.zeroes()), VariableOrder::Auto, ValueOrder::Auto));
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
        let scopes = if phases.iter().any(weighs) { Scopes::of(model) } else { Scopes::default() };
        let variables = model.variables.len();
        let wants_high = objective.as_ref().map_or_else(Vec::new, |goal| goal.wants_high(variables));
        Self {
            variables,
            constraints: model.constraints.len(),
            phases,
            completion,
            restarts,
            objective,
            wants_high,
            free,
            last_conflict: question != Question::Count,
            scopes,
        }
    }
}
