//! The terms of a long sum whose variables have two neighbouring values. Their total is kept up to date from notes, so
//! a call looks only at those that have become fixed.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::domain::{IntVar, low_bits, ones};
use crate::propagation::{Builder, Conflict, Notes, Slot, Store};

#[derive(Clone, Copy)]
struct Flag {
    view: IntVar,
    weight: i64,
    /// The lower of its two values.
    low: i64,
}

#[derive(Clone)]
pub(super) struct Flags {
    /// The heaviest come first.
    flags: Arc<[Flag]>,
    notes: Notes,
    /// The least that they can add up to, the most, and then a bit for each that is open.
    state: Slot,
}

impl Flags {
    /// No sum of the terms may overflow.
    pub fn new(builder: &mut Builder, terms: impl Iterator<Item = (i64, IntVar)>) -> Self {
        let mut flags =
            Vec::from_iter(terms.map(|(weight, view)| Flag { view, weight, low: builder.store().min(view) }));
        flags.sort_by_key(|flag| Reverse(flag.weight.abs()));
        let total = |pick: fn(i64, i64) -> i64| {
            flags.iter().map(|flag| flag.weight * flag.low + pick(flag.weight, 0)).sum::<i64>() as u64
        };
        let open = flags.chunks(64).map(|word| low_bits(word.len() as u32));
        let state = builder.slots([total(i64::min), total(i64::max)].into_iter().chain(open));
        Self { notes: builder.notes(flags.iter().map(|flag| flag.view)), flags: flags.into(), state }
    }

    pub fn terms(&self) -> impl Iterator<Item = (i64, IntVar)> {
        self.flags.iter().map(|flag| (flag.weight, flag.view))
    }

    /// Takes those of the `noted` flags of a word that are fixed out of the open ones.
    #[inline(always)]
    fn close(&self, store: &mut Store, word: usize, noted: u64) {
        let (mut least, mut most) = (store.load(self.state) as i64, store.load(self.state.plus(1)) as i64);
        let mut open = store.load(self.state.plus(2 + word));
        for bit in ones(noted & open) {
            let Flag { view, weight, low } = self.flags[64 * word + bit];
            let size = if store.is_fixed(view) { weight.abs() } else { 0 };
            let rise = if (store.min(view) > low) == (weight > 0) { size } else { 0 };
            (least, most) = (least + rise, most + rise - size);
            open ^= u64::from(size != 0) << bit;
        }
        store.save(self.state, least as u64);
        store.save(self.state.plus(1), most as u64);
        store.save(self.state.plus(2 + word), open);
    }

    /// The least and the most that they can add up to, and the most that one can vary.
    #[inline(always)]
    pub fn reach(&self, store: &mut Store) -> [i64; 3] {
        let mut widest = 0;
        for word in (0..self.flags.len().div_ceil(64)).rev() {
            let noted = store.take_notes(self.notes, word);
            if noted != 0 {
                self.close(store, word, noted);
            }
            let first_open = ones(store.load(self.state.plus(2 + word))).next();
            widest = first_open.map_or(widest, |bit| self.flags[64 * word + bit].weight.abs());
        }
        [store.load(self.state) as i64, store.load(self.state.plus(1)) as i64, widest]
    }

    /// Fixes each flag that would add more than `rise`, or take away more than `fall`.
    pub fn tighten(&self, store: &mut Store, rise: i64, fall: i64) -> Result<(), Conflict> {
        for (word, flags) in self.flags.chunks(64).enumerate() {
            let open = ones(store.load(self.state.plus(2 + word)));
            let mut fixed = 0;
            for bit in open.take_while(|&bit| flags[bit].weight.abs() > rise.min(fall)) {
                let Flag { view, weight, low } = flags[bit];
                if weight.abs() > rise.max(fall) {
                    return Err(Conflict);
                }
                store.fix(view, low + i64::from((rise > fall) == (weight > 0)))?;
                fixed |= 1 << bit;
            }
            // Its own changes do not wake it, and a note that waited for a deeper node would be lost with that.
            self.close(store, word, fixed);
        }
        Ok(())
    }
}
