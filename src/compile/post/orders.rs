//! One sweep of bounds along all the required `x ≤ y`, before propagation begins.
//!
//! The queue moves a bound one link per round against the order of posting, so a chain would cost the square of
//! its length. In topological order each link is needed once in each direction.

use crate::domain::IntVar;
use crate::propagation::{Conflict, Store};

/// Fewer links are left to their propagators, whose every removal a trace can show.
const MIN_LINKS: usize = 256;

/// Enforces `x ≤ y` on the bounds of each pair that no cycle leads to.
pub(super) fn sweep(store: &mut Store, mut links: Vec<(IntVar, IntVar)>) -> Result<(), Conflict> {
    if links.len() < MIN_LINKS {
        return Ok(());
    }
    links.sort_unstable_by_key(|link| link.0.id);
    let mut unswept_into = vec![0u32; store.variable_count()];
    for link in links.iter() {
        unswept_into[link.1.id as usize] += 1;
    }
    let mut ordered: Vec<_> = links.iter().filter(|link| unswept_into[link.0.id as usize] == 0).collect();
    let mut swept = 0;
    while let Some(&&(x, y)) = ordered.get(swept) {
        swept += 1;
        store.set_min(y, store.min(x))?;
        unswept_into[y.id as usize] -= 1;
        if unswept_into[y.id as usize] == 0 {
            let onward = &links[links.partition_point(|link| link.0.id < y.id)..];
            ordered.extend(onward.iter().take_while(|link| link.0.id == y.id));
        }
    }
    ordered.iter().rev().try_for_each(|&&(x, y)| store.set_max(x, store.max(y)))
}
