//! A search as a lazy sequence of steps.

use std::io;

use super::step::Words;
use super::watch::Watch;
use super::wording::Wording;
use super::{Ending, Goal, Step};
use crate::run::Question;
use crate::{Engine, Error, Outcome, Propagation, Solver};

/// A lazy iterator of the steps of one search.
pub struct Trace {
    wording: Wording,
    watch: Watch,
    outcome: Option<Outcome<()>>,
    /// The numbers of the nodes on the current path.
    path: Vec<u64>,
    count: u64,
}

/// Searches with the solver's own strategy, and yields each step. The packed engine has no steps to show, so the
/// general engine stands in for it. The learning engine is shown as
/// [`Strategy::clause_learning`](super::Strategy::clause_learning).
///
/// ```
/// use ferz::study::{Goal, trace};
/// use ferz::{Options, Propagation};
///
/// let queens = ferz::models::queens::Queens::new(4);
/// let solver = queens.model.solver_with(Options::new().propagation(Propagation::None))?;
/// let step = trace(&solver, Goal::one())?.nth(2).unwrap();
/// assert_eq!(step.to_string(), "  try row[1] = 0: fails (columns, with row[0])");
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn trace(solver: &Solver, goal: Goal) -> Result<Trace, Error> {
    if solver.compiled.options.engine != Engine::Local {
        return Ok(Trace::new(solver, goal, Watch::tree(&solver.for_study(|options| options)?, goal, false)));
    }
    if !goal.is_one_solution(solver.model()) {
        solver.check(Question::Count)?;
    }
    Ok(Trace::new(solver, goal, Watch::repairs(solver, solver.run.budget())))
}

/// The same for arc consistency, with AC-3's queue and each arc that it revises. It is an error if the solver's options
/// name another way to search.
pub fn trace_arcs(solver: &Solver, goal: Goal) -> Result<Trace, Error> {
    super::strategy::check_arcs(solver)?;
    let solver = solver.for_study(|options| options.propagation(Propagation::Arc))?;
    Ok(Trace::new(&solver, goal, Watch::tree(&solver, goal, true)))
}

impl Trace {
    fn new(solver: &Solver, goal: Goal, watch: Watch) -> Self {
        let wording = Wording::new(solver.model(), &solver.model().variables, goal);
        Self { wording, watch, outcome: None, path: Vec::new(), count: 0 }
    }

    /// Whether a limit stopped the search, and its statistics, once the last step has been taken.
    pub fn outcome(&self) -> Option<Outcome<()>> {
        self.outcome.clone()
    }

    /// Writes the remaining steps as a tree in Graphviz's DOT language.
    pub fn write_dot(&mut self, out: &mut impl io::Write) -> io::Result<()> {
        let quoted = |text: &str| {
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
            escaped.replace('&', "&amp;").replace(char::is_control, " ")
        };
        writeln!(out, "digraph search {{\n  ordering=out;")?;
        writeln!(out, "  node [shape=box, style=rounded, fontname=\"sans-serif\"];")?;
        for step in self {
            let style = match step.ending {
                Ending::Consistent | Ending::Conflicted => "",
                Ending::CutOff => ", color=gray, style=dotted",
                Ending::Solution => ", color=darkgreen, peripheries=2",
                Ending::Failure { .. } => ", color=firebrick, style=dashed",
            };
            let Words { title, ending, lesson, .. } = step.words;
            let title = step.action.or(step.decision).unwrap_or(title);
            let lines = [Some(title), ending, lesson].into_iter().flatten().map(|line| quoted(&line));
            writeln!(out, "  n{} [label=\"{}\"{style}];", step.node, Vec::from_iter(lines).join("\\n"))?;
            if let Some(parent) = step.parent {
                writeln!(out, "  n{parent} -> n{};", step.node)?;
            }
        }
        writeln!(out, "}}")
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let Some(node) = self.watch.next() else {
            self.outcome.get_or_insert_with(|| self.watch.outcome());
            return None;
        };
        self.path.truncate(node.depth);
        // Each step of min-conflicts follows from the one before.
        let parent = if node.event.is_some() { self.count.checked_sub(1) } else { self.path.last().copied() };
        let step = self.wording.step(&node, self.count, parent);
        self.path.push(self.count);
        self.count += 1;
        Some(step)
    }
}
