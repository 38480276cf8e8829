//! Choices that a person makes, and what a strategy deduces from each.

use std::rc::Rc;
use std::sync::mpsc;

use serde_json::json;

use super::domains::Domains;
use super::entries::EntryWriter;
use super::recorder::{Node, Recorder};
use super::visit::{Tally, Visit};
use super::{PageProblem, Strategy};
use crate::run::{Atom, Cause, Decision, Origin, Question};
use crate::{Error, ErrorKind, Model, Stop};

impl PageProblem {
    /// A path from the root with a node for each choice, of a variable's position and a value, up to the first that
    /// fails. It is written as a [`Recording::window`](super::Recording::window) is.
    pub fn by_hand(&self, strategy: Strategy, choices: &[(usize, i64)]) -> Result<String, Error> {
        let is_known = |&(variable, value): &(usize, i64)| {
            variable < self.variables.len() && self.variables.domain(variable).contains(value)
        };
        if !choices.iter().all(is_known) {
            let reason = "a choice names a variable or a value that this problem does not have";
            return Err(Error::new(ErrorKind::Malformed, reason));
        }
        let mut nodes = self.follow(strategy, choices)?;
        judge_end(self.solver.model(), &mut nodes);
        let mut writer = EntryWriter::new(self);
        let mut lines = String::new();
        let mut parent = None::<Rc<Visit>>;
        for node in nodes {
            let before = parent.as_ref().map_or(Tally::default(), |parent| parent.after());
            let visit = Rc::new(Visit { node, values: None, parent: parent.take(), before, covered: 1.0 });
            writer.write(parent.insert(visit), &mut lines);
        }
        Ok(lines + &json!({ "stop": "by hand", "tally": parent.map(|last| last.after()) }).to_string())
    }

    /// Whether a strategy leaves nothing to choose.
    pub(super) fn is_settled_at_once(&self, strategy: Strategy) -> bool {
        self.follow(strategy, &[]).is_ok_and(|mut nodes| {
            judge_end(self.solver.model(), &mut nodes);
            nodes.last().is_some_and(|last| last.solved)
        })
    }

    fn follow(&self, strategy: Strategy, choices: &[(usize, i64)]) -> Result<Vec<Node>, Error> {
        let solver = self.solver.for_study(|options| strategy.apply(options))?;
        let (sink, recorded) = mpsc::channel();
        let recorder = Recorder::new(&solver, strategy.shows_arcs, sink);
        let mut meter = solver.meter(Question::One);
        // A textbook strategy deduces nothing from a clue until it has assigned it.
        let mut clues = Vec::new();
        if strategy.propagation.lookahead().is_some() {
            let domains = recorder.domains().iter().enumerate();
            clues.extend(domains.filter_map(|(variable, domain)| Some((variable, domain.single()?))));
        }
        let mut refused = None;
        let run = || {
            let mut search = solver.unstarted(Question::One, recorder, &mut meter)?;
            let mut is_consistent = search.start(solver.decisions(), &mut meter)?;
            let mut chosen = vec![None; self.variables.len()];
            for &(variable, value) in clues.iter().chain(choices) {
                match chosen[variable].replace(value) {
                    _ if !is_consistent => break,
                    Some(earlier) if earlier == value => {}
                    None if search.domain(variable).contains(value) => {
                        is_consistent = search.assign_by_hand(variable, value, &mut meter)?
                    }
                    _ => {
                        refused = Some(Decision::new(variable, Atom::Equal, value));
                        break;
                    }
                }
            }
            Ok(())
        };
        run().map_err(|stop: Stop| {
            Error::new(ErrorKind::Unsupported, format!("{strategy} cannot follow these choices: {stop}"))
        })?;
        let mut nodes = Vec::from_iter(recorded.try_iter());
        if let Some(decision) = refused {
            nodes.push(Node {
                depth: nodes.len(),
                decision: Some(decision),
                failure: Some((Cause::default(), Some(decision.index()))),
                is_ruled_out: true,
                ..Node::default()
            });
        }
        Ok(nodes)
    }
}

/// If every variable is down to one value, the last node is a solution or breaks a rule.
fn judge_end(model: &Model, nodes: &mut [Node]) {
    let mut domains = Domains::of(model);
    for node in nodes.iter() {
        node.decision.inspect(|decision| _ = domains.narrow(decision.index(), &decision.allowed()));
        node.removals
            .iter()
            .for_each(|(variable, values, _)| _ = domains.narrow(*variable, &values.complement()));
    }
    let values = domains.current.iter().map(|domain| domain.single()).collect::<Option<Vec<_>>>();
    if let Some((last, values)) = nodes.last_mut().filter(|last| last.failure.is_none()).zip(values) {
        let broken =
            model.constraints.iter().position(|constraint| !constraint.holds(&|index| values[index]));
        last.failure = broken.map(|position| (Cause::of(Origin::Constraint(position as u32)), None));
        (last.solved, last.is_answer) = (broken.is_none(), broken.is_none());
    }
}
