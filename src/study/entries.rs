//! Writes visits as the page reads them: JSON Lines of the type `Entry` in `page/data.js`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::PageProblem;
use super::domains::Domains;
use super::recorder::{Arc, Node, Removed};
use super::step::Words;
use super::visit::{Tally, Visit};
use crate::Domain;
use crate::local::Event;
use crate::model::{Constraint, Solution};
use crate::picture::Shape;

/// Min-conflicts' broken rules are looked for among at most this many parts of constraints.
const MAX_CHECKED_PARTS: u64 = 5000;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What a step is, and what is said of it. A revision has only a sentence and a target.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    sentence: String,
    #[serde(skip_serializing_if = "is_default")]
    title: String,
    #[serde(skip_serializing_if = "is_default")]
    decision: Option<[i64; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    jumped: bool,
    #[serde(skip_serializing_if = "is_default")]
    failure: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    is_cut_off: bool,
    #[serde(skip_serializing_if = "is_default")]
    nogood: Option<(String, Vec<usize>)>,
    #[serde(skip_serializing_if = "is_default")]
    target: Option<[i64; 2]>,
}

/// What one step does, by the numbers of its head, its removals and its shapes.
#[derive(Default, Serialize)]
struct Change {
    head: usize,
    /// For a node, these include those of its revisions.
    #[serde(skip_serializing_if = "is_default")]
    checks: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queued: Vec<Arc>,
}

#[derive(Serialize)]
struct Assignment<'a> {
    values: &'a [Option<i64>],
    partner: Option<usize>,
    conflicts: f64,
    /// The variables of the broken rules, and how many those are, unless the model is too large to look.
    broken: Option<(Vec<usize>, usize)>,
}

#[derive(Serialize)]
struct Entry<'a> {
    depth: usize,
    #[serde(flatten)]
    change: Change,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    revisions: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<Assignment<'a>>,
    /// The counts before it, if the node before it is not on the line before.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Tally>,
    #[serde(flatten)]
    new: New,
}

/// A variable, the ranges of values that it loses, and that in words.
type WordedRemoval = (usize, Vec<(i64, i64)>, String);

/// What an entry is the first to need.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct New {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    new_heads: Vec<Head>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    new_removals: Vec<WordedRemoval>,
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

/// Heads, removals and shapes recur all through a search. So they are numbered as they come up, and each is written once.
pub(super) struct EntryWriter<'a> {
    problem: &'a PageProblem,
    domains: Domains,
    /// The step after the last one written.
    next_step: u64,
    heads: FxHashMap<Head, usize>,
    /// By the bound too, which the words may name.
    removals: FxHashMap<(Removed, Option<i64>), usize>,
    shapes: FxHashMap<[String; 3], usize>,
    /// The shape of each part that depends on one variable, by that variable's value.
    painted: FxHashMap<(usize, Option<i64>), Option<usize>>,
    new: New,
}

fn index(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

/// Phrases as sentences. Each begins with a word of ours, and never with a name.
fn sentences(phrases: impl IntoIterator<Item = String>) -> String {
    let sentence = |mut phrase: String| {
        phrase[..1].make_ascii_uppercase();
        phrase + "."
    };
    Vec::from_iter(phrases.into_iter().map(sentence)).join(" ")
}

impl<'a> EntryWriter<'a> {
    pub fn new(problem: &'a PageProblem) -> Self {
        Self {
            problem,
            domains: Domains::of(problem.solver.model()),
            next_step: 0,
            heads: FxHashMap::default(),
            removals: FxHashMap::default(),
            shapes: FxHashMap::default(),
            painted: FxHashMap::default(),
            new: New::default(),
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
        let node = &visit.node;
        let mut settled = self.enter(visit);
        let stages = if is_whole { node.stages().collect() } else { vec![&node.removals[..]] };
        let change = |removals: &&[Removed]| self.change(node, removals, std::mem::take(&mut settled));
        let mut changes = Vec::from_iter(stages.iter().map(change));
        for (change, head) in changes.iter_mut().zip(self.heads_of(node, &stages)) {
            let next = self.heads.len();
            change.head = *self.heads.entry(head).or_insert_with_key(|head| {
                self.new.new_heads.push(head.clone());
                next
            });
        }
        for (change, revision) in changes[1..].iter_mut().zip(&node.revisions) {
            change.queued.clone_from(&revision.queued);
            change.checks = revision.checks;
        }
        if is_whole {
            changes[0].queued.clone_from(&node.queue);
        }
        let solution =
            node.solved.then(|| self.answer(node.is_answer, changes.last_mut().expect("there is a first")));
        let is_in_turn = self.next_step == visit.before.steps;
        self.next_step = visit.before.steps + changes.len() as u64;
        Entry {
            depth: node.depth,
            change: Change { checks: node.checks, ..changes.remove(0) },
            revisions: changes,
            solution,
            repair: visit.values.as_ref().map(|values| self.assignment(node, values)),
            before: (!is_in_turn).then_some(visit.before),
            new: std::mem::take(&mut self.new),
        }
    }

    /// Moves to a node and takes its decision. It gives the variables that this leaves with one value.
    fn enter(&mut self, Visit { node, values, .. }: &Visit) -> Vec<usize> {
        self.domains.enter(node.depth);
        for (variable, value) in values.iter().flatten().enumerate() {
            if let &Some(value) = value {
                self.domains.narrow(variable, &[value].into());
            }
        }
        let mut settled = Vec::new();
        if node.depth == 0 || values.is_some() {
            let domains = &self.domains.current;
            settled.extend((0..domains.len()).filter(|&variable| domains[variable].single().is_some()));
        } else if let Some(decision) = node.decision {
            self.narrow(decision.index(), &decision.allowed(), &mut settled);
        }
        settled
    }

    /// The node's own head, and one for each revision. The last sentence also tells how the node ends.
    fn heads_of(&self, node: &Node, stages: &[&[Removed]]) -> Vec<Head> {
        let wording = &self.problem.wording;
        let Words { going_back, title, ending, lesson } = wording.words(node);
        let say = |stage: usize, opening: [Option<String>; 2]| {
            let closing = if stage + 1 == stages.len() && ending.is_some() {
                [ending.clone(), lesson.clone()]
            } else {
                [wording.summary(stages[stage]), None]
            };
            sentences(opening.into_iter().chain(closing).flatten())
        };
        let blamed = node.nogood.iter().flatten().map(|&(variable, _)| variable).collect();
        let decision = node.decision.map(|made| [made.index() as i64, made.atom as i64, made.value]);
        let mut heads = vec![Head {
            sentence: say(0, [going_back, Some(title.clone())]),
            title,
            decision,
            jumped: node.jumped,
            is_cut_off: node.is_cut_off,
            failure: node.failure.map(|(cause, emptied)| [index(emptied), index(cause.other)]),
            nogood: wording.nogood(node).map(|conditions| (format!("{{{}}}", conditions.join(", ")), blamed)),
            target: None,
        }];
        heads.extend(node.revisions.iter().zip(1..stages.len()).map(|(revised, stage)| Head {
            sentence: say(stage, [None, Some(wording.revision(revised, stages[stage]))]),
            target: revised.target.map(|(variable, cause)| [variable as i64, index(cause.other)]),
            ..Head::default()
        }));
        heads
    }

    fn narrow(&mut self, variable: usize, allowed: &Domain, settled: &mut Vec<usize>) {
        let removed = self.domains.narrow(variable, allowed);
        if !removed.is_empty() && self.domains.current[variable].single().is_some() {
            settled.push(variable);
        }
    }

    fn change(&mut self, node: &Node, removals: &[Removed], mut settled: Vec<usize>) -> Change {
        let mut change = Change::default();
        for removed @ &(variable, ref values, _) in removals {
            self.narrow(variable, &values.complement(), &mut settled);
            let next = self.removals.len();
            change.removed.push(*self.removals.entry((removed.clone(), node.to_beat)).or_insert_with(|| {
                let line = self.problem.wording.removal(removed, node).line;
                self.new.new_removals.push((variable, values.ranges().to_vec(), line));
                next
            }));
        }
        change.shapes = self.draw(&settled, None);
        change
    }

    /// The shapes that appear with the variables of `settled`, or else with a solution.
    fn draw(&mut self, settled: &[usize], solution: Option<&Solution>) -> Vec<usize> {
        let Some(live) = &self.problem.live else { return Vec::new() };
        let fixed = |variable: usize| self.domains.current[variable].single();
        let mut paint = |part: usize| {
            let shape = live.shape(part, &fixed, solution)?;
            let next = self.shapes.len();
            let number = *self.shapes.entry(shape.layers.clone()).or_insert(next);
            self.new.new_shapes.extend((number == next).then_some(shape));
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

    fn answer(&mut self, counts: bool, change: &mut Change) -> Answer {
        let model = self.problem.solver.model();
        let values =
            Vec::from_iter(self.domains.current.iter().map(|domain| domain.bounds().unwrap_or_default().0));
        let solution = Solution::new(&model.variables, values);
        change.shapes.extend(self.draw(&[], Some(&solution)));
        let objective = self.problem.wording.model.objective_value(&solution).map(|value| value.to_string());
        Answer { counts, caption: self.problem.caption(&solution), objective }
    }

    fn assignment<'f>(&self, node: &Node, values: &'f [Option<i64>]) -> Assignment<'f> {
        let constraints = &self.problem.solver.model().constraints;
        let broken = || {
            let mut variables = Vec::new();
            let mut count = 0;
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
        let moved = if let Some(Event::Move(moved)) = &node.event { Some(moved) } else { None };
        Assignment {
            values,
            partner: moved.and_then(|moved| moved.partner),
            conflicts: moved.map_or(0.0, |moved| moved.conflicts as f64),
            broken: (constraints.iter().map(Constraint::part_count).sum::<u64>() <= MAX_CHECKED_PARTS)
                .then(broken),
        }
    }
}
