//! The reversible sparse bit set of compact-table: a set of rows that skips its empty words.

use crate::domain::low_bits;
use crate::propagation::{Builder, Slot, Store};

/// Some rows: those of `bits`, in the word at `place`.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub place: u32,
    pub bits: u64,
}

/// The sets of rows that its methods take are lists of words in order, which may leave out empty ones.
#[derive(Clone)]
pub(super) struct SparseBitSet {
    words: Slot,
    /// The places of the words, the non-empty ones first. Backtracking needs to restore only their number.
    index: Vec<u32>,
    limit: Slot,
    mask: Vec<u64>,
}

impl SparseBitSet {
    pub fn full(builder: &mut Builder, rows: usize) -> Self {
        let count = rows.div_ceil(64);
        Self {
            words: builder.slots((0..count).map(|place| low_bits((rows - place * 64).min(64) as u32))),
            index: (0..count as u32).collect(),
            limit: builder.slot(count as u64),
            mask: vec![0; count],
        }
    }

    /// How many words are not empty.
    #[inline]
    pub fn limit(&self, store: &Store) -> usize {
        store.load(self.limit) as usize
    }

    /// The rows of `word` that are in the set.
    #[inline]
    pub fn shared(&self, store: &Store, word: Word) -> u64 {
        store.load(self.words.plus(word.place as usize)) & word.bits
    }

    /// A word of `rows` that meets the set.
    #[inline]
    pub fn find(&self, store: &Store, rows: &[Word]) -> Option<Word> {
        let meets = |word: &Word| self.shared(store, *word) != 0;
        if rows.len() == self.index.len() {
            self.index[..self.limit(store)].iter().map(|&place| rows[place as usize]).find(meets)
        } else {
            rows.iter().copied().find(meets)
        }
    }

    /// How many of `rows` are in the set.
    pub fn count(&self, store: &Store, rows: &[Word]) -> u64 {
        let count = |word: Word| u64::from(self.shared(store, word).count_ones());
        if rows.len() == self.index.len() {
            self.index[..self.limit(store)].iter().map(|&place| count(rows[place as usize])).sum()
        } else {
            rows.iter().copied().map(count).sum()
        }
    }

    #[inline]
    pub fn clear_mask(&mut self, store: &Store) {
        for &place in &self.index[..self.limit(store)] {
            self.mask[place as usize] = 0;
        }
    }

    #[inline]
    pub fn add_to_mask(&mut self, store: &Store, rows: &[Word]) {
        if rows.len() == self.index.len() {
            for &place in &self.index[..self.limit(store)] {
                self.mask[place as usize] |= rows[place as usize].bits;
            }
        } else {
            for word in rows.iter() {
                self.mask[word.place as usize] |= word.bits;
            }
        }
    }

    /// Keeps the rows inside the mask, or else those outside it.
    #[inline]
    pub fn apply_mask(&mut self, store: &mut Store, keep_inside: bool) {
        let flip = if keep_inside { 0 } else { u64::MAX };
        let mut limit = self.limit(store);
        for position in (0..limit).rev() {
            let place = self.index[position] as usize;
            let bits = store.load(self.words.plus(place)) & (self.mask[place] ^ flip);
            store.save(self.words.plus(place), bits);
            if bits == 0 {
                limit -= 1;
                self.index.swap(position, limit);
            }
        }
        store.save(self.limit, limit as u64);
    }
}
