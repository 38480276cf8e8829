//! A plan in words, with a line for each node.

use std::fmt::Write;

use super::Plan;
use crate::run::{Meter, Question, Stop};
use crate::solver::Solver;

/// Only this many parts of a product or a mean are described.
const MAX_DESCRIBED: usize = 3;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Solver {
    pub(in crate::solver) fn describe_plan(
        &self,
        question: Question,
        meter: &mut Meter,
    ) -> Result<String, Stop> {
        self.plan_for(question, meter)?.describe(self, question, meter)
    }
}

impl Plan {
    fn describe(&self, solver: &Solver, question: Question, meter: &mut Meter) -> Result<String, Stop> {
        let mut children = Vec::new();
        let mut describe_parts = |count: usize, part: &dyn Fn(usize) -> Result<Solver, Stop>| {
            for position in 0..count.min(MAX_DESCRIBED) {
                children.push(part(position)?.describe_plan(question, meter)?);
            }
            if count > MAX_DESCRIBED {
                children.push(format!("and {} more", count - MAX_DESCRIBED));
            }
            Ok(())
        };
        let mut words = match self {
            Self::Search(leaf) => format!("{}: {}", leaf.engines(), leaf.reason),
            Self::Few { leaf, most } => format!("a list of at most {most} solutions, by {}", leaf.engines()),
            Self::Diagram => "a decision diagram".into(),
            Self::Rejection => "random assignments, until enough are solutions".into(),
            Self::Probing(leaf) => {
                format!("a search for each value that no solution has had, by {}", leaf.engines())
            }
            Self::Race(rivals) => {
                for rival in rivals {
                    children.push(rival.plan.describe(solver, question, meter)?);
                }
                "the first to finish of".into()
            }
            Self::Rewritten { compiled, reason } => {
                describe_parts(1, &|_| Ok(solver.on(compiled)))?;
                format!("a rewritten model: {reason}")
            }
            Self::Product(components) => {
                let parts = components.constrained.len();
                describe_parts(parts, &|position| {
                    solver.with_sorted_givens().component(components, position)
                })?;
                let unconstrained = counted(components.isolated.count_ones(..), "unconstrained variable");
                format!("the product of {} and {unconstrained}", counted(parts, "part"))
            }
            Self::Burnside(fixed) => {
                describe_parts(fixed.len(), &|position| solver.of_fixed(&fixed[position]))?;
                format!("the mean of what each of {} symmetries fixes", fixed.len())
            }
        };
        for line in children.iter().flat_map(|child| child.lines()) {
            let _ = write!(words, "\n  {line}");
        }
        Ok(words)
    }
}
