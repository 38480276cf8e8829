//! A search as a lazy sequence of steps.

use std::io;

use super::recorder::{Arc, Node, rule_name};
use super::watch::{Record, Watch};
use super::{Ending, Goal, Removal, Revision, Step, repairs};
use crate::run::{Atom, Cause, Decision, Question};
use crate::{Domain, Engine, Error, ErrorKind, Model, Outcome, Propagation, Solver};

/// A lazy iterator of the steps of one search.
pub struct Trace {
    model: Model,
    watch: Watch,
    outcome: Option<Outcome<()>>,
    /// The nodes on the current path, each with its number and the latest decision that it lies under.
    path: Vec<(u64, Option<Decision>)>,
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
    if !solver.is_local() {
        return Ok(Trace::new(solver, Watch::tree(&solver.for_study(|options| options)?, goal, false)));
    }
    if !goal.is_one_solution(solver.model()) {
        solver.check(Question::Count)?;
    }
    Ok(Trace::new(solver, Watch::repairs(solver, solver.patience())))
}

/// The same for arc consistency, with AC-3's queue and each arc that it revises. It is an error if the solver's options
/// name another way to search.
pub fn trace_arcs(solver: &Solver, goal: Goal) -> Result<Trace, Error> {
    let options = solver.options();
    if !matches!(options.propagation, Propagation::Auto | Propagation::Arc)
        || matches!(options.engine, Engine::Local | Engine::Learning)
    {
        return Err(Error::new(
            ErrorKind::Unsupported,
            "only the propagation `arc` has a queue of arcs to show",
        ));
    }
    let solver = solver.for_study(|options| options.propagation(Propagation::Arc))?;
    Ok(Trace::new(&solver, Watch::tree(&solver, goal, true)))
}

impl Trace {
    fn new(solver: &Solver, watch: Watch) -> Self {
        Self { model: solver.model().clone(), watch, outcome: None, path: Vec::new(), count: 0 }
    }

    /// Whether a limit stopped the search, and its statistics, once the last step has been taken.
    pub fn outcome(&self) -> Option<Outcome<()>> {
        self.outcome.clone()
    }

    /// Writes the remaining steps as a tree in Graphviz's DOT language.
    pub fn write_dot(&mut self, out: &mut impl io::Write) -> io::Result<()> {
        let quoted = |text: &str| {
            text.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
                .replace(char::is_control, " ")
        };
        writeln!(
            out,
            "digraph search {{\n  ordering=out;\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];"
        )?;
        for step in self {
            let (remark, style) = match &step.ending {
                Ending::Consistent | Ending::Conflicted => (String::new(), ""),
                Ending::Solution => ("\\nsolution".into(), ", color=darkgreen, peripheries=2"),
                Ending::Failure { constraint, emptied, .. } => {
                    let reason =
                        emptied.as_ref().map(|variable| format!("{variable} emptied")).or(constraint.clone());
                    (
                        format!("\\n{}", quoted(reason.as_deref().unwrap_or("fails"))),
                        ", color=firebrick, style=dashed",
                    )
                }
            };
            let learned = step
                .nogood
                .as_ref()
                .map_or(String::new(), |nogood| format!("\\nnogood {{{}}}", quoted(&nogood.join(", "))));
            writeln!(out, "  n{} [label=\"{}{remark}{learned}\"{style}];", step.node, quoted(step.title()))?;
            if let Some(parent) = step.parent {
                writeln!(out, "  n{parent} -> n{};", step.node)?;
            }
        }
        writeln!(out, "}}")
    }

    fn words(&self, decision: Decision) -> String {
        let variables = &self.model.variables;
        let sign = match decision.atom {
            Atom::Equal => "=",
            Atom::NotEqual => "!=",
            Atom::AtMost => "<=",
            Atom::AtLeast => ">=",
        };
        format!(
            "{} {sign} {}",
            variables.name(decision.index()),
            variables.value_name(decision.index(), decision.value)
        )
    }

    fn step(&mut self, node: &Node) -> Step {
        let variables = &self.model.variables;
        let name = |variable: usize| variables.name(variable);
        let names = |cause: Cause| (rule_name(&self.model, variables, cause.origin), cause.other.map(name));
        let removal = |&(variable, ref values, cause): &(usize, Domain, Cause)| {
            let ((constraint, against), words) = (names(cause), variables.values_name(variable, values));
            Removal { variable: name(variable), words, values: values.clone(), constraint, against }
        };
        let arcs = |arcs: &[Arc]| Vec::from_iter(arcs.iter().map(|arc| (name(arc.0), name(arc.1))));
        let revisions = node.revisions.iter().zip(node.stages().skip(1)).map(|(revision, removals)| {
            let (constraint, against) = revision.target.map(|target| names(target.1)).unwrap_or_default();
            let (variable, removals) =
                (revision.target.map(|target| name(target.0)), removals.iter().map(removal).collect());
            Revision { variable, against, constraint, removals, queued: arcs(&revision.queued) }
        });
        let ending = match node.failure {
            Some((cause, emptied)) => {
                let (constraint, against) = names(cause);
                Ending::Failure { constraint, against, emptied: emptied.map(name) }
            }
            None if node.solved => Ending::Solution,
            None => Ending::Consistent,
        };
        let above = node.depth.checked_sub(1).map(|above| self.path[above]);
        let back_to = match (node.decision, above.and_then(|above| above.1)) {
            (None, Some(decision)) if node.jumped => Some(self.words(decision)),
            (None, _) if node.jumped => Some("the start".into()),
            // The next value of the same variable is no going back.
            _ if node.depth + 1 >= self.path.len() => None,
            (decision, _) => Some(decision.map_or("the start".into(), |decision| name(decision.index()))),
        };
        let step = Step {
            node: self.count,
            parent: above.map(|above| above.0),
            depth: node.depth,
            decision: node.decision.map(|decision| self.words(decision)),
            action: None,
            back_to,
            jumped: node.jumped,
            removals: node.removals.iter().map(removal).collect(),
            queue: arcs(&node.queue),
            revisions: revisions.collect(),
            nogood: node.nogood.as_ref().map(|nogood| {
                nogood.iter().map(|(variable, values)| variables.membership(*variable, values)).collect()
            }),
            checks: node.checks,
            ending,
        };
        self.path.truncate(node.depth);
        self.path.push((self.count, node.decision.or(above.and_then(|above| above.1))));
        step
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let step = match self.watch.next() {
            Some(Record::Node(node)) => self.step(&node),
            Some(Record::Local(event)) => repairs::step(&self.model, self.count, &event),
            None => {
                self.outcome.get_or_insert_with(|| self.watch.outcome());
                return None;
            }
        };
        self.count += 1;
        Some(step)
    }
}
