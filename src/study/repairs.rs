//! Min-conflicts, watched.

use super::{Ending, Step};
use crate::local::{Event, Move};
use crate::model::Model;

fn in_words(model: &Model, &Move { variable, from, to, partner, conflicts }: &Move) -> String {
    let name = model.variables.name(variable);
    let word = |value| model.variables.value_name(variable, value);
    let (from, to) = (from.map(word), word(to));
    let change = match (from, partner) {
        (None, _) => format!("place {name} at {to}"),
        (Some(from), _) if from == to => format!("keep {name} at {to}"),
        (Some(from), None) => format!("move {name} from {from} to {to}"),
        (Some(from), Some(partner)) => {
            format!("move {name} from {from} to {to}, swapping with {}", model.variables.name(partner))
        }
    };
    match conflicts {
        0 => change,
        1 => format!("{change}: 1 conflict"),
        _ => format!("{change}: {conflicts} conflicts"),
    }
}

/// The step with the number `node`. Each follows from the one before, so together they make a path.
pub(super) fn step(model: &Model, node: u64, event: &Event) -> Step {
    let (action, moved) = match event {
        Event::Start => (if node == 0 { "start" } else { "restart" }.into(), None),
        Event::Move(moved) => (in_words(model, moved), Some(moved)),
        Event::Solved => ("check every rule".into(), None),
    };
    Step {
        node,
        parent: node.checked_sub(1),
        depth: usize::from(node > 0),
        decision: moved.map(|moved| {
            format!(
                "{} = {}",
                model.variables.name(moved.variable),
                model.variables.value_name(moved.variable, moved.to)
            )
        }),
        action: Some(action),
        back_to: None,
        jumped: false,
        removals: Vec::new(),
        queue: Vec::new(),
        revisions: Vec::new(),
        nogood: None,
        checks: 0,
        ending: match event {
            Event::Solved => Ending::Solution,
            Event::Move(Move { conflicts: 1.., .. }) => Ending::Conflicted,
            _ => Ending::Consistent,
        },
    }
}
