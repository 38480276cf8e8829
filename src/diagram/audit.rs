//! Checks a diagram against brute force, for the harness.

use super::{Diagram, Settings};
use crate::model::Model;
use crate::run::{Count, Meter, Stop, shuffle};

/// Each has its own order. Under the second, a pass back makes most layers again from checkpoints.
const MEMORY_LIMITS: [usize; 2] = [1 << 26, 1 << 12];

/// In random orders of the variables, the ranks of the diagram must lead to each of `solutions` once.
pub(crate) fn audit(model: &Model, solutions: &[Vec<i64>], random: &mut fastrand::Rng) -> Result<(), String> {
    let mut expected = Vec::from_iter(solutions.iter().map(|solution| Box::from(&solution[..])));
    expected.sort_unstable();
    for memory_limit in MEMORY_LIMITS {
        let found = match listed(model, expected.len(), memory_limit, random) {
            // Past its limits a diagram claims nothing.
            Err(Stop::Refused(_) | Stop::MemoryLimit) => continue,
            found => found.map_err(|stop| stop.to_string())?,
        };
        if let Some(stray) = found.iter().find(|solution| expected.binary_search(solution).is_err()) {
            return Err(format!("the constraint's states accept {stray:?}, which is no solution"));
        }
        if found != expected {
            return Err(format!(
                "the constraint's states accept {} solutions of {}",
                found.len(),
                expected.len()
            ));
        }
    }
    Ok(())
}

/// The sorted solutions, or one more than `most` of them.
fn listed(
    model: &Model,
    most: usize,
    memory_limit: usize,
    random: &mut fastrand::Rng,
) -> Result<Vec<Box<[i64]>>, Stop> {
    let meter = &mut Meter::default();
    let settings = Settings { threads: 1, memory_limit, keeps_history: true };
    let Some(mut diagram) = Diagram::new(model, &[], settings, meter)? else { return Ok(Vec::new()) };
    diagram.untried.truncate(1);
    shuffle(&mut diagram.untried[0], random);
    diagram.advance(meter)?;
    let ranks =
        Vec::from_iter((0..=most as u128).map(Count::from).take_while(|rank| *rank < diagram.count()));
    let mut found = if ranks.is_empty() { Vec::new() } else { diagram.unrank(ranks, meter)? };
    found.sort_unstable();
    Ok(found)
}
