//! The variables take the values of none of the rows.
//!
//! Domain consistent, by compact-table for negative tables (Verhaeghe, Lecoutre and Schaus 2017): a value goes when
//! its live rows are as many as the assignments of the other variables. A call takes at worst a word operation for
//! each value in the table and each 64 live rows.

use super::live_rows::LiveRows;
use crate::domain::ones;
use crate::propagation::{Conflict, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct Forbidden(pub LiveRows);

impl Propagator for Forbidden {
    fn watch(&self, watches: &mut Watches) {
        for column in self.0.layout.columns.iter() {
            watches.on(Event::Domain, &[column.variable]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for column in 0..self.0.layout.columns.len() {
            self.0.update(store, column);
        }
        let LiveRows { layout, set, .. } = &self.0;
        let most_rows = set.limit(store) as u128 * 64;
        if most_rows == 0 {
            return Ok(Status::Entailed);
        }
        // The sizes are those at the update, which the live rows reflect whatever is removed below.
        let sizes = layout.columns.iter().map(|column| u128::from(store.load(column.size)));
        let assignments = sizes.fold(1, u128::saturating_mul);
        for column in &layout.columns {
            let size = u128::from(store.load(column.size));
            if assignments > most_rows * size {
                continue;
            }
            let others = (assignments / size) as u64;
            for window in &column.windows {
                let lost = ones(store.load(window.seen))
                    .filter(|bit| set.count(store, layout.supports(window.first + bit)) == others)
                    .fold(0, |lost, bit| lost | 1 << bit);
                store.remove_mask(column.variable, window.base, lost)?;
            }
        }
        Ok(Status::Fixpoint)
    }
}
