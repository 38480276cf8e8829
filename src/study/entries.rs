//! Writes visits as the page reads them: JSON Lines of the type `Entry` in `page/data.js`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::PageProblem;
use super::domains::Domains;
use super::recorder::{Arc, rule_name};
use super::visit::{Repair, Tally, Visit};
use crate::Domain;
use crate::model::{Constraint, Solution};
use crate::picture::Shape;
use crate::run::{Cause, Origin, Question};

/// Min-conflicts' broken rules are looked for among at most this many parts of constraints.
const MAX_CHECKED_PARTS: u64 = 5000;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What one step removes and draws.
#[derive(Default, Serialize)]
struct Change {
    /// Each a variable, a range of its values, a rule and the other variable.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removals: Vec<[i64; 5]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<usize>,
    /// For a revision: its variable, its rule and the other variable.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queued: Vec<Arc>,
}

#[derive(Serialize)]
struct Assignment<'a> {
    values: &'a [Option<i64>],
    from: Option<i64>,
    partner: Option<usize>,
    conflicts: f64,
    /// The variables of the broken rules, and how many those are, unless the model is too large to look.
    broken: Option<(Vec<usize>, usize)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    jumped: bool,
    #[serde(skip_serializing_if = "is_default")]
    checks: u64,
    #[serde(flatten)]
    change: Change,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    revisions: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nogood: Option<Vec<(usize, String)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<Assignment<'a>>,
    /// The counts before it, if the node before it is not on the line before.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Tally>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    new_rules: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    new_shapes: Vec<Shape>,
}

#[derive(Serialize)]
struct Answer {
    counts: bool,
    caption: Option<String>,
    /// As text, since JavaScript may not hold it exactly.
    objective: Option<String>,
}

/// Rules and shapes are numbered as they come up, and each is written out with the first entry that needs it.
pub(super) struct EntryWriter<'a> {
    problem: &'a PageProblem,
    domains: Domains,
    /// The step after the last one written.
    next_step: u64,
    rules: FxHashMap<Origin, usize>,
    shapes: FxHashMap<[String; 3], usize>,
    /// The shape of each part that depends on one variable, by that variable's value.
    painted: FxHashMap<(usize, Option<i64>), Option<usize>>,
    new_rules: Vec<String>,
    new_shapes: Vec<Shape>,
}

fn index(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

impl<'a> EntryWriter<'a> {
    pub fn new(problem: &'a PageProblem) -> Self {
        let (rules, shapes, painted, new_rules, new_shapes) = Default::default();
        Self {
            problem,
            domains: Domains::of(problem.solver.model()),
            next_step: 0,
            rules,
            shapes,
            painted,
            new_rules,
            new_shapes,
        }
    }

    /// Writes a visit that comes after all those written, and before it those above it that are still missing.
    pub fn write(&mut self, visit: &Rc<Visit>, out: &mut String) {
        let missing = std::iter::successors(Some(visit), |visit| visit.parent.as_ref());
        let missing = Vec::from_iter(missing.take_while(|visit| visit.before.steps >= self.next_step));
        for (height, visit) in missing.into_iter().enumerate().rev() {
            *out += &serde_json::to_string(&self.entry(visit, height == 0)).expect("an entry is plain data");
            out.push('\n');
        }
    }

    /// A node that is only there for the sake of those below it is written without its arcs.
    fn entry<'f>(&mut self, visit: &'f Visit, is_whole: bool) -> Entry<'f> {
        let (node, mut settled) = (&visit.node, Vec::new());
        self.domains.enter(node.depth);
        if let Some(Repair { values, .. }) = visit.repair.as_ref().filter(|_| node.depth > 0) {
            for (variable, value) in values.iter().enumerate() {
                value.inspect(|&value| _ = self.domains.narrow(variable, &[value].into()));
            }
        }
        if node.depth == 0 || visit.repair.is_some() {
            settled.extend(
                (0..self.domains.current.len())
                    .filter(|&variable| self.domains.current[variable].single().is_some()),
            );
        } else if let Some(decision) = node.decision {
            self.narrow(decision.index(), &decision.allowed(), &mut settled);
        }
        let stages = if is_whole { node.stages().collect() } else { vec![&node.removals[..]] };
        let mut changes = Vec::from_iter(
            stages.into_iter().map(|removals| self.change(removals, std::mem::take(&mut settled))),
        );
        for (change, revision) in changes[1..].iter_mut().zip(&node.revisions) {
            change.target = revision
                .target
                .map(|(variable, cause)| [variable as i64, self.rule(cause), index(cause.other)]);
            change.queued.clone_from(&revision.queued);
        }
        if is_whole {
            changes[0].queued.clone_from(&node.queue);
        }
        let solution =
            node.solved.then(|| self.answer(node.is_answer, changes.last_mut().expect("there is a first")));
        let words = |(variable, values): &(usize, Domain)| {
            (*variable, self.problem.variables.membership(*variable, values))
        };
        let is_in_turn = std::mem::replace(&mut self.next_step, visit.before.steps + changes.len() as u64)
            == visit.before.steps;
        Entry {
            depth: node.depth,
            decision: node
                .decision
                .map(|decision| [decision.index() as i64, decision.atom as i64, decision.value]),
            jumped: node.jumped,
            checks: node.checks,
            change: changes.remove(0),
            revisions: changes,
            nogood: node.nogood.as_ref().map(|nogood| nogood.iter().map(words).collect()),
            failure: node
                .failure
                .map(|(cause, emptied)| [index(emptied), self.rule(cause), index(cause.other)]),
            solution,
            repair: visit.repair.as_ref().map(|repair| self.assignment(repair)),
            before: (!is_in_turn).then_some(visit.before),
            new_rules: std::mem::take(&mut self.new_rules),
            new_shapes: std::mem::take(&mut self.new_shapes),
        }
    }

    fn narrow(&mut self, variable: usize, allowed: &Domain, settled: &mut Vec<usize>) {
        if !self.domains.narrow(variable, allowed).is_empty()
            && self.domains.current[variable].single().is_some()
        {
            settled.push(variable);
        }
    }

    fn change(&mut self, removals: &[(usize, Domain, Cause)], mut settled: Vec<usize>) -> Change {
        let mut change = Change::default();
        for &(variable, ref values, cause) in removals {
            self.narrow(variable, &values.complement(), &mut settled);
            let rule = self.rule(cause);
            change.removals.extend(
                values
                    .ranges()
                    .iter()
                    .map(|&(low, high)| [variable as i64, low, high, rule, index(cause.other)]),
            );
        }
        change.shapes = self.draw(&settled, None);
        change
    }

    /// The shapes that appear with the variables of `settled`, or else with a solution.
    fn draw(&mut self, settled: &[usize], solution: Option<&Solution>) -> Vec<usize> {
        let Some(live) = &self.problem.live else { return Vec::new() };
        let fixed = |variable: usize| self.domains.current[variable].single();
        let mut paint = |part: usize| {
            let (shape, next) = (live.shape(part, &fixed, solution)?, self.shapes.len());
            let number = *self.shapes.entry(shape.layers.clone()).or_insert(next);
            self.new_shapes.extend((number == next).then_some(shape));
            Some(number)
        };
        if solution.is_some() {
            return live.labels().filter_map(paint).collect();
        }
        let shape = |part: usize| match live.scope(part) {
            &[variable] => *self.painted.entry((part, fixed(variable))).or_insert_with(|| paint(part)),
            _ => paint(part),
        };
        live.due(settled, &fixed).into_iter().filter_map(shape).collect()
    }

    fn rule(&mut self, Cause { origin, .. }: Cause) -> i64 {
        if !self.rules.contains_key(&origin)
            && let Some(name) = rule_name(self.problem.solver.model(), &self.problem.variables, origin)
        {
            self.rules.insert(origin, self.rules.len());
            self.new_rules.push(name);
        }
        index(self.rules.get(&origin).copied())
    }

    fn answer(&mut self, counts: bool, change: &mut Change) -> Answer {
        let model = self.problem.solver.model();
        let values =
            Vec::from_iter(self.domains.current.iter().map(|domain| domain.bounds().unwrap_or_default().0));
        let solution = Solution::new(&model.variables, values);
        change.shapes.extend(self.draw(&[], Some(&solution)));
        let objective =
            model.objective_value(&solution).filter(|_| self.problem.goal.question() == Question::Best);
        Answer {
            counts,
            caption: self.problem.caption(&solution),
            objective: objective.map(|value| value.to_string()),
        }
    }

    fn assignment<'f>(&self, Repair { values, moved }: &'f Repair) -> Assignment<'f> {
        let constraints = &self.problem.solver.model().constraints;
        let broken = || {
            let (mut variables, mut count) = (Vec::new(), 0);
            let mut check = |part: &Constraint| {
                let scope = part.scope();
                if scope.iter().all(|&variable| values[variable].is_some())
                    && !part.holds(&|variable| values[variable].unwrap_or_default())
                {
                    variables.extend(scope);
                    count += 1;
                }
            };
            constraints.iter().for_each(|constraint| constraint.visit_parts(&mut check));
            variables.sort_unstable();
            variables.dedup();
            (variables, count)
        };
        Assignment {
            values,
            from: moved.as_ref().and_then(|moved| moved.from),
            partner: moved.as_ref().and_then(|moved| moved.partner),
            conflicts: moved.as_ref().map_or(0.0, |moved| moved.conflicts as f64),
            broken: (constraints.iter().map(Constraint::part_count).sum::<u64>() <= MAX_CHECKED_PARTS)
                .then(broken),
        }
    }
}
