//! The rows of a table whose values are all still in their domains: the update half of compact-table.

use std::ops::Range;
use std::sync::Arc;

use super::sparse_bit_set::{SparseBitSet, Word};
use crate::domain::{IntVar, ones};
use crate::propagation::{Builder, Slot, Store};
use crate::propagators::windows;

/// A value's empty words are stored too, so that it can be indexed, if one word in this many is not empty.
const DENSE: usize = 8;

pub(super) struct Column {
    pub variable: IntVar,
    /// The size of the domain that the live rows reflect; 0 before the first update.
    pub size: Slot,
    pub windows: Vec<Window>,
}

/// Up to 64 consecutive values of a column.
pub(super) struct Window {
    pub base: i64,
    /// Its values that may still have live rows.
    pub seen: Slot,
    /// The number of the value `base`, among those of all columns.
    pub first: usize,
}

/// What never changes about a table.
#[derive(Default)]
pub(super) struct Layout {
    pub columns: Vec<Column>,
    /// Where each numbered value's rows lie in `words`.
    spans: Vec<Range<usize>>,
    words: Vec<Word>,
}

impl Layout {
    pub fn value_count(&self) -> usize {
        self.spans.len()
    }

    /// The rows that hold a numbered value.
    #[inline]
    pub fn supports(&self, value: usize) -> &[Word] {
        &self.words[self.spans[value].clone()]
    }

    /// Adds a column, given as a sorted list of each row's value and position.
    fn add_column(&mut self, builder: &mut Builder, variable: IntVar, cells: &[(i64, usize)]) {
        let bases = windows::cover(cells.iter().map(|cell| cell.0));
        let mut by_value = cells.chunk_by(|left, right| left.0 == right.0).peekable();
        let mut windows = Vec::with_capacity(bases.len());
        for base in bases {
            let (first, mut present) = (self.spans.len(), 0);
            while let Some(holders) = by_value.next_if(|holders| holders[0].0 - base < 64) {
                let bit = (holders[0].0 - base) as usize;
                present |= 1 << bit;
                self.spans.resize(first + bit, 0..0);
                self.add_value(holders, cells.len().div_ceil(64));
            }
            windows.push(Window { base, seen: builder.slot(present), first });
        }
        self.columns.push(Column { variable, size: builder.slot(0), windows });
    }

    fn add_value(&mut self, holders: &[(i64, usize)], word_count: usize) {
        let start = self.words.len();
        let words = holders.chunk_by(|left, right| left.1 / 64 == right.1 / 64).map(|cells| Word {
            place: (cells[0].1 / 64) as u32,
            bits: cells.iter().map(|cell| 1 << (cell.1 % 64)).sum(),
        });
        if words.clone().count() * DENSE >= word_count {
            self.words.resize(start + word_count, Word::default());
            for word in words {
                self.words[start + word.place as usize] = word;
            }
        } else {
            self.words.extend(words);
        }
        self.spans.push(start..self.words.len());
    }
}

#[derive(Clone)]
pub(super) struct LiveRows {
    pub layout: Arc<Layout>,
    pub set: SparseBitSet,
    /// For each window of the column being updated, the values that went.
    removed: Vec<u64>,
}

impl LiveRows {
    pub fn new(builder: &mut Builder, variables: &[IntVar], rows: &[&[i64]]) -> Self {
        let mut layout = Layout::default();
        for (column, &variable) in variables.iter().enumerate() {
            let mut cells: Vec<(i64, usize)> = rows.iter().map(|row| row[column]).zip(0..).collect();
            cells.sort_unstable();
            layout.add_column(builder, variable, &cells);
        }
        let most_windows = layout.columns.iter().map(|column| column.windows.len()).max().unwrap_or(0);
        let set = SparseBitSet::full(builder, rows.len());
        Self { layout: Arc::new(layout), set, removed: vec![0; most_windows] }
    }

    /// Drops the rows whose value in `column` went, and tells whether its domain changed since the last update.
    #[inline]
    pub fn update(&mut self, store: &mut Store, column: usize) -> bool {
        let column = &self.layout.columns[column];
        let size = store.size(column.variable);
        if size == store.load(column.size) {
            return false;
        }
        store.save(column.size, size);
        let mut removed_count = 0;
        for (window, removed) in column.windows.iter().zip(&mut self.removed) {
            let seen = store.load(window.seen);
            *removed = if seen == 0 { 0 } else { seen & !store.mask(column.variable, window.base) };
            removed_count += u64::from(removed.count_ones());
            store.save(window.seen, seen ^ *removed);
        }
        if removed_count > 0 {
            let reset = size <= removed_count;
            self.set.clear_mask(store);
            for (window, &removed) in column.windows.iter().zip(&self.removed) {
                for bit in ones(if reset { store.load(window.seen) } else { removed }) {
                    self.set.add_to_mask(store, self.layout.supports(window.first + bit));
                }
            }
            self.set.apply_mask(store, reset);
        }
        true
    }
}
