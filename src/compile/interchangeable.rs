//! Values that may be exchanged at will, such as colours. Their group is too large to list, and need not be: the
//! least solution of a class is the one in which they first appear in ascending order (Law and Lee, 2004).

use std::collections::BTreeMap;

use super::{Pairs, Permutation};
use crate::domain::IntVar;
use crate::model::{Constraint, Expr, Model, Operation, Relation, Rule};
use crate::run::Decision;
use crate::value_precede_chain;

/// Finding the sets takes time in proportion to the square of this.
const MAX_VALUES: usize = 4096;

pub(crate) struct Interchangeable {
    /// The variables whose values are exchanged, in ascending order.
    variables: Vec<usize>,
    /// Any order of the values of each set is a symmetry. They ascend.
    sets: Vec<Vec<i64>>,
}

impl Interchangeable {
    /// The group of `generators`, if it is of this kind and the model cannot tell the values apart.
    pub fn of(model: &Model, pairs: &Pairs, generators: &[Permutation]) -> Option<Self> {
        let renamings: Vec<_> =
            generators.iter().map(|generator| renaming(pairs, generator)).collect::<Option<_>>()?;
        let variables =
            (0..pairs.variable_count()).filter(|&variable| !pairs.of(variable).is_empty()).collect();
        let found = Self { variables, sets: exchanged_sets(&renamings)? };
        model.constraints.iter().all(|constraint| found.is_blind(constraint)).then_some(found)
    }

    /// What holds of the least solution of each class, and of no other. A given value is no longer like the rest.
    pub fn precedences(&self, model: &Model, givens: &[Decision]) -> Vec<Constraint> {
        let is_given = |value| givens.iter().any(|given| given.value == value && self.moves(given.index()));
        let chain = |set: &Vec<i64>| {
            let terms = self.variables.iter().map(|&variable| model.variables.handle(variable));
            value_precede_chain(terms, set.iter().copied().filter(|&value| !is_given(value)))
        };
        self.sets.iter().map(chain).collect()
    }

    fn moves(&self, variable: usize) -> bool {
        self.variables.binary_search(&variable).is_ok()
    }

    /// Whether all that a condition asks of the exchanged values is which of them are equal.
    fn is_blind(&self, condition: &Constraint) -> bool {
        let mut views = condition.operands().map(Expr::as_view);
        let offset =
            |view: Option<IntVar>| view.filter(|view| self.moves(view.index())).map(|view| view.offset);
        let mut are_alike = || {
            views.next().and_then(offset).is_some_and(|first| views.all(|view| offset(view) == Some(first)))
        };
        match &condition.rule {
            Rule::Logic(logic) => logic.parts.iter().all(|part| self.is_blind(part)),
            Rule::Compare(Relation::Equal | Relation::NotEqual, ..) | Rule::AllDifferent(_)
                if are_alike() =>
            {
                true
            }
            _ => condition.operands().all(|term| self.is_blind_term(term)),
        }
    }

    fn is_blind_term(&self, term: &Expr) -> bool {
        match term.operation() {
            None => term.as_view().is_none_or(|view| !self.moves(view.index())),
            Some(Operation::Truth(condition)) => self.is_blind(condition),
            Some(operation) => {
                let mut is_blind = true;
                operation.visit_operands(&mut |operand| is_blind = is_blind && self.is_blind_term(operand));
                is_blind
            }
        }
    }
}

/// The image of each value, if `generator` leaves the variables in place and treats them all alike.
fn renaming(pairs: &Pairs, generator: &Permutation) -> Option<BTreeMap<i64, i64>> {
    let mut images = BTreeMap::new();
    for (pair, image) in generator.iter().map(|&image| image as usize).enumerate() {
        let known = *images.entry(pairs.value(pair)).or_insert(pairs.value(image));
        if images.len() > MAX_VALUES
            || known != pairs.value(image)
            || pairs.variable(pair) != pairs.variable(image)
        {
            return None;
        }
    }
    Some(images)
}

/// The sets within which swaps generate the whole group, if they do. With a swap, the group has its image under each
/// renaming too.
fn exchanged_sets(renamings: &[BTreeMap<i64, i64>]) -> Option<Vec<Vec<i64>>> {
    let moved = |renaming: &BTreeMap<i64, i64>| {
        Vec::from_iter(renaming.iter().filter(|(from, to)| from != to).map(|(&from, _)| from))
    };
    let mut swaps: Vec<[i64; 2]> =
        renamings.iter().filter_map(|renaming| moved(renaming).try_into().ok()).collect();
    let mut least: BTreeMap<i64, i64> = renamings.first()?.keys().map(|&value| (value, value)).collect();
    while let Some(swap) = swaps.pop() {
        let [one, other] = swap.map(|value| least[&value]);
        if one != other {
            let merged = least.values_mut().filter(|head| **head == one.max(other));
            merged.for_each(|head| *head = one.min(other));
            swaps.extend(renamings.iter().map(|renaming| swap.map(|value| renaming[&value])));
        }
    }
    let mut sets = BTreeMap::<i64, Vec<i64>>::new();
    for (&value, &head) in &least {
        sets.entry(head).or_default().push(value);
    }
    let stays_within = renamings.iter().flatten().all(|(from, to)| least[from] == least[to]);
    stays_within.then(|| sets.into_values().filter(|set| set.len() > 1).collect())
}
