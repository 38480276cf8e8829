//! The decomposition of constraints into smaller ones, made only when an engine asks.

use crate::domain::IntVar;
use crate::model::{Connective, Constraint, Relation, Rule};

impl Constraint {
    /// Visits constraints that together mean the same, each over as few variables as its form allows.
    pub(crate) fn visit_parts(&self, visit: &mut dyn FnMut(&Constraint)) {
        match &self.rule {
            Rule::AllDifferent(terms) if terms.len() > 1 => {
                let terms = terms.written_out();
                for (position, first) in terms.iter().enumerate() {
                    for second in terms[position + 1..].iter() {
                        visit(&first.ne(second.clone()));
                    }
                }
            }
            Rule::Logic(logic) if logic.connective == Connective::All => {
                for part in logic.parts.iter() {
                    part.visit_parts(visit);
                }
            }
            _ => visit(self),
        }
    }

    /// How many parts there are, without making them.
    pub(crate) fn part_count(&self) -> u64 {
        match &self.rule {
            Rule::AllDifferent(terms) => (terms.len() as u64).pow(2) / 2,
            Rule::Logic(logic) if logic.connective == Connective::All => {
                logic.parts.iter().map(Self::part_count).sum()
            }
            _ => 1,
        }
    }

    /// The two views, if this only says that they differ.
    pub(crate) fn as_difference(&self) -> Option<(IntVar, IntVar)> {
        let Rule::Compare(Relation::NotEqual, left, right) = &self.rule else { return None };
        left.as_view().zip(right.as_view())
    }
}
