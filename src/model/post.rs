//! Turns constraints into propagators.

use super::constraint::{Relation, Rule};
use super::expr::Term;
use super::{Constraint, Expr, Model};
use crate::domain::{Domain, IntVar};
use crate::propagation::{Builder, Space, Strength};

use crate::propagators::{all_different, compare};

impl Model {
    /// A space for the constraints at `positions`, or `None` if they plainly have no solution.
    pub(crate) fn to_space(&self, positions: impl Iterator<Item = usize>, strongest: bool) -> Option<Space> {
        let mut builder = Builder::default();
        self.variables.domains().for_each(|domain| _ = builder.variable(domain));
        let mut poster = Poster { builder, strongest };
        for position in positions {
            poster.builder.origin = position as u32;
            poster.post(&self.constraints[position]);
        }
        poster.builder.finish()
    }
}

struct Poster {
    builder: Builder,
    strongest: bool,
}

impl Poster {
    fn view(&mut self, term: &Expr) -> IntVar {
        match term.0 {
            Term::View(view) => view,
            Term::Constant(value) => self.builder.variable(&Domain::from([value])),
        }
    }

    fn post(&mut self, constraint: &Constraint) {
        self.builder.strength = if self.strongest { Some(Strength::Domain) } else { constraint.strength };
        let mut views = |terms: &[Expr]| terms.iter().map(|term| self.view(term)).collect::<Vec<_>>();
        match &constraint.rule {
            Rule::Compare(relation, left, right) => {
                let (left, right) = (self.view(left), self.view(right));
                match relation {
                    Relation::Equal => self.builder.add(compare::Equal(left, right)),
                    Relation::NotEqual => self.builder.add(compare::NotEqual(left, right)),
                    Relation::Less => self.builder.add(compare::AtMost(left + 1, right)),
                    Relation::AtMost => self.builder.add(compare::AtMost(left, right)),
                }
            }
            Rule::AllDifferent(terms) => {
                let views = views(terms);
                all_different::post(&mut self.builder, &views);
            }
            Rule::Global(terms, rule) => {
                let views = views(terms);
                rule.post(&views, &mut self.builder);
            }
        }
    }
}
