//! The variables take the values of one of the rows.
//!
//! Domain consistent, by compact-table (Demeulenaere et al. 2016). A call takes at worst a word operation for each
//! value and each 64 live rows; most values need only a look at their residue.

use super::live_rows::LiveRows;
use super::sparse_bit_set::Word;
use crate::domain::{IntVar, ones};
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

#[derive(Clone)]
pub(super) struct Allowed {
    rows: LiveRows,
    /// The word that last supported each value. It is only a hint, so needs no undo.
    residues: Vec<Word>,
    /// The columns, with those whose live rows still differ first.
    columns: Vec<usize>,
    open: Slot,
}

impl Allowed {
    /// Each domain must hold only values of its column.
    pub fn new(builder: &mut Builder, variables: &[IntVar], rows: &[&[i64]]) -> Self {
        let rows = LiveRows::new(builder, variables, rows);
        Self {
            residues: vec![Word::default(); rows.layout.value_count()],
            rows,
            columns: (0..variables.len()).collect(),
            open: builder.slot(variables.len() as u64),
        }
    }

    /// Removes the values of `column` that are in no live row.
    #[inline]
    fn filter(&mut self, store: &mut Store, column: usize) -> Result<(), Conflict> {
        let LiveRows { layout, set, .. } = &self.rows;
        let column = &layout.columns[column];
        for window in &column.windows {
            let (seen, mut lost) = (store.load(window.seen), 0u64);
            for bit in ones(seen) {
                let residue = &mut self.residues[window.first + bit];
                if set.shared(store, *residue) == 0 {
                    match set.find(store, layout.supports(window.first + bit)) {
                        Some(word) => *residue = word,
                        None => lost |= 1 << bit,
                    }
                }
            }
            if lost != 0 {
                store.remove_mask(column.variable, window.base, lost)?;
                store.save(window.seen, seen ^ lost);
                store.save(column.size, store.load(column.size) - u64::from(lost.count_ones()));
            }
        }
        Ok(())
    }
}

impl Propagator for Allowed {
    fn watch(&self, watches: &mut Watches) {
        for column in self.rows.layout.columns.iter() {
            watches.on(Event::Domain, &[column.variable]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let mut open = store.load(self.open) as usize;
        let (mut changes, mut last_changed) = (0, 0);
        for &column in &self.columns[..open] {
            if self.rows.update(store, column) {
                (changes, last_changed) = (changes + 1, column);
                if self.rows.set.limit(store) == 0 {
                    return Err(Conflict);
                }
            }
        }
        for position in (0..open).rev() {
            let column = self.columns[position];
            let size = self.rows.layout.columns[column].size;
            // A column's values can lose their rows only through a change to another column.
            if changes > usize::from(column == last_changed) && store.load(size) > 1 {
                self.filter(store, column)?;
            }
            if store.load(size) == 1 {
                open -= 1;
                self.columns.swap(position, open);
            }
        }
        store.save(self.open, open as u64);
        Ok(if open <= 1 { Status::Entailed } else { Status::Fixpoint })
    }
}
