//! Records searches into one self-contained page.
//!
//! The page's script, styles and frame are the files of `page/`. The data that it is given is typed there.

use std::sync::mpsc;

use serde::Serialize;
use serde_json::{Value, json};

use super::compare::with_default_limit;
use super::recorder::{Node, record, rule_name};
use super::strategy::flag_value;
use super::{Goal, Layout, Strategy};
use crate::error::ErrorKind;
use crate::run::{Cause, Origin};
use crate::{Error, Model, Solver, Stop};

/// The explorer records at most this many nodes of each strategy.
pub const MAX_RECORDED_NODES: u64 = 200_000;
/// And at most this many numbers, about 12 MB of page, however many values each node removes.
const MAX_RECORDED_NUMBERS: usize = 5_000_000;
const MAX_DRAWN_VARIABLES: usize = 5000;
/// The largest integer that JavaScript holds exactly.
const MAX_EXACT: i64 = (1 << 53) - 1;

/// A page that shows the search of each strategy, two at a time, and works offline from a file.
///
/// The first and the last of `strategies` are shown when it opens. Limits are as in [`compare`](super::compare).
///
/// ```
/// use ferz::study::{Goal, Layout, Strategy, explore};
///
/// let queens = ferz::models::queens::Queens::new(5);
/// let layout = Layout::board(&queens.rows, "Q");
/// let page = explore(&queens.model.solver()?, Goal::all(), &Strategy::standard(), &layout, "Five queens")?;
/// assert!(page.contains("Five queens"));
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn explore(
    solver: &Solver,
    goal: Goal,
    strategies: &[Strategy],
    layout: &Layout,
    title: &str,
) -> Result<String, Error> {
    let (model, variables) = (solver.model(), &solver.model().variables);
    let inexact = variables
        .blocks()
        .iter()
        .filter_map(|block| block.domain.bounds())
        .any(|(min, max)| min < -MAX_EXACT || max > MAX_EXACT);
    if variables.len() > MAX_DRAWN_VARIABLES || inexact {
        let limit = format!(
            "the explorer draws at most {MAX_DRAWN_VARIABLES} variables, with values within ±{MAX_EXACT}"
        );
        return Err(Error::new(ErrorKind::TooLarge, limit));
    }
    if strategies.is_empty() {
        return Err(Error::new(ErrorKind::Malformed, "there is no strategy to explore"));
    }
    if strategies.iter().any(|strategy| strategy.local) {
        return Err(Error::new(ErrorKind::Unsupported, "min-conflicts has no tree to explore"));
    }
    let head = json!({
        "title": title,
        "cap": MAX_RECORDED_NODES,
        "variables": (0..variables.len()).map(|index| variables.name(index)).collect::<Vec<_>>(),
        "domains": variables.domains().map(|domain| domain.ranges()).collect::<Vec<_>>(),
        "constraints": origins(model).map(|origin| rule_name(model, origin)).collect::<Vec<_>>(),
        "layout": layout.to_json(variables)?,
    });
    let runs =
        strategies.iter().map(|&strategy| run(solver, goal, strategy)).collect::<Result<Vec<_>, _>>()?;
    // With `<` escaped, no name can end the script element or open a comment in it.
    let data = serde_json::to_string(&Data { problem: head, runs })
        .expect("recordings are plain data")
        .replace('<', "\\u003c");
    Ok(super::page::assemble(&data))
}

#[derive(Serialize)]
struct Data {
    problem: Value,
    runs: Vec<Recording>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    name: String,
    flags: String,
    counts_checks: bool,
    end: &'static str,
    steps: Vec<i64>,
}

fn run(solver: &Solver, goal: Goal, strategy: Strategy) -> Result<Recording, Error> {
    let solver = solver.for_study(|options| {
        let options = strategy.apply(options);
        let nodes = options.limits.nodes.map_or(MAX_RECORDED_NODES, |limit| limit.min(MAX_RECORDED_NODES));
        with_default_limit(options).node_limit(nodes)
    })?;
    let ((sender, receiver), mut room) = (mpsc::channel(), MAX_RECORDED_NUMBERS);
    let constraints = solver.model().constraints.len();
    let outcome = record(&solver, goal, solver.meter(goal.question()), move |node| {
        let numbers = encode(&node, constraints);
        room = room.saturating_sub(numbers.len());
        sender.send((numbers, room == 0)).is_ok() && room > 0
    });
    let (mut steps, mut full) = (Vec::new(), false);
    for (numbers, last) in receiver {
        steps.extend(numbers);
        full = last;
    }
    let end = match outcome.stopped {
        _ if full => "cap",
        Some(Stop::NodeLimit) if outcome.stats.nodes == MAX_RECORDED_NODES => "cap",
        Some(_) => "limit",
        None => "finished",
    };
    let (name, counts_checks) = (strategy.to_string(), outcome.stats.checks.is_some());
    let flags = format!(
        "--propagation {} --variable {}{}",
        flag_value(strategy.propagation),
        flag_value(strategy.variable),
        if strategy.backjump { " --backjump" } else { "" }
    );
    Ok(Recording { name, flags, counts_checks, end, steps })
}

/// What the page has a name for, in the order that [`encode`] numbers them in.
fn origins(model: &Model) -> impl Iterator<Item = Origin> {
    (0..model.constraints.len() as u32).map(Origin::Constraint).chain([Origin::Objective, Origin::Given])
}

/// A node as numbers, in which -1 is "none".
fn encode(node: &Node, constraints: usize) -> Vec<i64> {
    let index = |index: Option<usize>| index.map_or(-1, |index| index as i64);
    let rule = |cause: &Cause| match cause.origin {
        Origin::Constraint(position) | Origin::Shared(position) => position.into(),
        Origin::Objective => constraints as i64,
        Origin::Given => constraints as i64 + 1,
        Origin::Unknown => -1,
    };
    let (atom, variable, value) = node
        .decision
        .map_or((-1, -1, 0), |decision| (decision.atom as i64, decision.index() as i64, decision.value));
    let outcome = if node.failure.is_some() { 2 } else { node.solved.into() };
    let mut numbers = vec![
        node.depth as i64,
        atom,
        variable,
        value,
        node.checks as i64,
        outcome + 4 * i64::from(node.jumped),
    ];
    if let Some((cause, emptied)) = node.failure {
        numbers.extend([rule(&cause), index(cause.other), index(emptied)]);
    }
    numbers.push(node.removals.iter().map(|removal| removal.1.ranges().len() as i64).sum());
    for (variable, values, cause) in &node.removals {
        for &(low, high) in values.ranges() {
            numbers.extend([*variable as i64, low, high, rule(cause), index(cause.other)]);
        }
    }
    numbers
}
