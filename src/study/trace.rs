//! A search as a lazy sequence of steps.

use std::io;

use super::recorder::{Node, record, rule_name};
use super::{Ending, Goal, Removal, Step, repairs};
use crate::error::ErrorKind;
use crate::local::Event;
use crate::run::{Atom, Cause, Decision, Question};
use crate::{Error, Model, Outcome, Solver};

enum Record {
    Node(Node),
    Local(Event),
}

/// A lazy iterator of the steps of one search.
pub struct Trace {
    model: Model,
    events: std::sync::mpsc::Receiver<Record>,
    search: Option<std::thread::JoinHandle<Outcome<()>>>,
    outcome: Option<Outcome<()>>,
    /// The numbers of the nodes on the current path.
    path: Vec<u64>,
    count: u64,
}

/// Searches with the solver's own strategy, and yields each step. The packed engine has no steps to show, so the
/// general engine stands in for it.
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
    let local = solver.is_local();
    if local && !goal.is_one_solution(solver.model()) {
        solver.check(Question::Count)?;
    }
    let solver = if local { solver.clone() } else { solver.for_study(|options| options)? };
    let (model, (sender, events)) = (solver.model().clone(), std::sync::mpsc::sync_channel(256));
    let search = std::thread::Builder::new().spawn(move || {
        if local {
            return solver
                .watched_locally(solver.patience(), move |event| sender.send(Record::Local(event)).is_ok());
        }
        record(&solver, goal, solver.meter(goal.question()), move |node| {
            sender.send(Record::Node(node)).is_ok()
        })
    });
    let search = search
        .map_err(|error| Error::new(ErrorKind::Unsupported, format!("a trace needs a thread: {error}")))?;
    Ok(Trace { model, events, search: Some(search), outcome: None, path: Vec::new(), count: 0 })
}

impl Trace {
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
            writeln!(out, "  n{} [label=\"{}{remark}\"{style}];", step.node, quoted(step.title()))?;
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

    fn step(&mut self, node: Node) -> Step {
        let name = |variable: usize| self.model.variables.name(variable);
        let names = |cause: Cause| (rule_name(&self.model, cause.origin), cause.other.map(name));
        let removal = |(variable, values, cause)| {
            let (constraint, against) = names(cause);
            Removal {
                variable: name(variable),
                words: self.model.variables.values_name(variable, &values),
                values,
                constraint,
                against,
            }
        };
        let ending = match node.failure {
            Some((cause, emptied)) => {
                let (constraint, against) = names(cause);
                Ending::Failure { constraint, against, emptied: emptied.map(name) }
            }
            None if node.solved => Ending::Solution,
            None => Ending::Consistent,
        };
        // The next value of the same variable is no going back.
        let went_back = node.depth + 1 < self.path.len();
        let step = Step {
            node: self.count,
            parent: node.depth.checked_sub(1).map(|above| self.path[above]),
            depth: node.depth,
            decision: node.decision.map(|decision| self.words(decision)),
            action: None,
            back_to: went_back
                .then(|| node.decision.map_or("the start".into(), |decision| name(decision.index()))),
            jumped: node.jumped,
            removals: node.removals.into_iter().map(removal).collect(),
            checks: node.checks,
            ending,
        };
        self.path.truncate(node.depth);
        self.path.push(self.count);
        step
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let record = self.events.recv().ok();
        if let Some(search) = self.search.take_if(|_| record.is_none()) {
            self.outcome = Some(search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        let step = match record? {
            Record::Node(node) => self.step(node),
            Record::Local(event) => repairs::step(&self.model, self.count, &event),
        };
        self.count += 1;
        Some(step)
    }
}
