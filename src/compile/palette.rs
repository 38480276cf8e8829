//! Models that ask for the fewest values: variables over one range, of which some must differ, with the largest value
//! to be minimised. Any renaming of the values maps solutions to solutions, so the search for an optimum may pass over
//! most. That is sound for no other question, and so is the plan's business and never the model's.

use super::differences::Differences;
use crate::domain::{Domain, IntVar};
use crate::model::{Model, Operation};
use crate::run::{Decision, Restarts, ValueOrder, VariableOrder};
use crate::{Automaton, regular};

pub(crate) struct Palette<'a> {
    model: &'a Model,
    differences: Differences,
    lowest: i64,
    size: u64,
}

impl<'a> Palette<'a> {
    pub fn of(model: &'a Model) -> Option<Self> {
        let goal = model.objective.as_ref()?;
        let Some(Operation::Max(terms)) = goal.term.operation() else { return None };
        let variables = &model.variables;
        let domain = &variables.blocks().first()?.domain;
        let [(lowest, _)] = *domain.ranges() else { return None };
        let handles = (0..variables.len()).map(|index| Some(variables.handle(index)));
        let is_plain = !goal.maximise
            && model.tie_breakers.is_empty()
            && model.phases.is_empty()
            && model.start.is_empty()
            && terms.iter().map(|term| term.as_view()).eq(handles)
            && variables.blocks().iter().all(|block| block.domain == *domain);
        if !is_plain {
            return None;
        }
        let differences = Differences::of(model);
        differences.is_whole_model.then_some(Self { model, differences, lowest, size: domain.size() })
    }

    /// A model with an optimal solution of this one, if there is any, and one further variable for the objective.
    pub fn narrowed(&self) -> Model {
        let clique = self.differences.large_clique();
        let greedy = self.differences.greedy_assignment(&clique);
        let greedy_size = greedy.iter().map(|&(_, rank)| rank).max().unwrap_or(1);
        let least = clique.len();
        let most = greedy_size.min(usize::try_from(self.size).unwrap_or(usize::MAX));
        let value = |rank: usize| self.lowest + rank as i64 - 1;

        let variables = self.model.variables.narrowed(&Domain::from(value(1)..=value(most)));
        let mut model = Model { variables: variables.into(), ..self.model.clone() };
        let all: Vec<IntVar> = model.variables().map(|(variable, _)| variable).collect();
        let largest = model.int_var("largest", value(least)..=value(most));
        for variable in &all {
            model.require(variable.le(largest));
        }
        model.minimise(largest);

        // A clique has the first values, and the others first appear in order.
        let (fixed, free) = greedy.split_at(least);
        for &(variable, rank) in fixed {
            model.require(all[variable].eq(value(rank)));
        }
        let is_greedy_allowed = greedy_size == most;
        // Only a search for a better solution needs this, and only if two values are left to swap.
        if least + 1 + usize::from(is_greedy_allowed) < most {
            let in_order = free.iter().map(|&(variable, _)| all[variable]);
            model.require(regular(in_order, &first_uses(least, most, value)));
        }
        if is_greedy_allowed {
            // The greedy solution stands unless it is beaten. It comes first, so that a stopped search can show it.
            for &(variable, rank) in free {
                model.require(largest.lt(value(most)).or(all[variable].eq(value(rank))));
            }
            let greedy_first = Decision::equal(largest, value(most));
            model.branch_with(move |_| Some(greedy_first));
        }
        model.branch(&all, VariableOrder::Auto, ValueOrder::Min);
        model.branch([largest], VariableOrder::Input, ValueOrder::Min);
        model.restart(Restarts::Geometric(100, 1.5));
        model
    }
}

/// Accepts the lists in which each rank above `taken` comes after the one below it. A state is the highest so far.
fn first_uses(taken: usize, ranks: usize, value: impl Fn(usize) -> i64) -> Automaton {
    let mut automaton = Automaton::new(taken);
    for highest in taken..=ranks {
        automaton.accept(highest);
        for rank in 1..=ranks.min(highest + 1) {
            automaton.transition(highest, value(rank), highest.max(rank));
        }
    }
    automaton
}
