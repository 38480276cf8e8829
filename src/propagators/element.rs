//! `list[index] = result`, where the index is already within the list.
//!
//! Domain consistent, in time linear in the index's values. Over variables, a result that spans more than 1,024
//! values is filtered on its bounds only.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::compare::equalise;
use crate::domain::{Domain, IntVar};
use crate::propagation::{Builder, Conflict, Event, Form, Propagator, Status, Store, Watches};

const WINDOWS: usize = 16;

#[derive(Clone)]
pub(crate) struct ConstantElement {
    /// Each entry, with its rank among the distinct ones.
    entries: Arc<[(i64, usize)]>,
    distinct: Arc<[i64]>,
    index: IntVar,
    result: IntVar,
    supported: FixedBitSet,
}

impl ConstantElement {
    pub fn post(builder: &mut Builder, list: &[i64], index: IntVar, result: IntVar) {
        let values = Domain::from(list);
        builder.restrict(|store| store.intersect(result, &values));
        let size = 4 * builder.store().encoded_size(&[index]);
        if builder.state(size, || Form::Lookup { list: list.to_vec(), index, result }) {
            return;
        }
        let distinct: Arc<[i64]> = values.values().collect();
        let entries =
            list.iter().map(|&value| (value, distinct.partition_point(|&other| other < value))).collect();
        let supported = FixedBitSet::with_capacity(distinct.len());
        builder.add(Self { entries, distinct, index, result, supported });
    }
}

impl Propagator for ConstantElement {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.index, self.result]);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (base, max) = store.bounds(self.result);
        if max - base < 64 {
            let (possible, mut supported) = (store.mask(self.result, base), 0);
            store.retain(self.index, |_, position| {
                let place = (self.entries[position as usize].0 - base) as u64;
                let bit = possible & u64::from(place < 64).wrapping_shl(place as u32);
                supported |= bit;
                bit != 0
            })?;
            store.keep_mask(self.result, base, supported)?;
        } else {
            self.supported.clear();
            store.retain(self.index, |store, position| {
                let (value, rank) = self.entries[position as usize];
                let possible = store.contains(self.result, value);
                self.supported.set(rank, possible);
                possible
            })?;
            let (first, last) = self.supported.minimum().zip(self.supported.maximum()).ok_or(Conflict)?;
            store.set_bounds(self.result, self.distinct[first], self.distinct[last])?;
            if store.size(self.result) > self.supported.count_ones(..) as u64 {
                (first..last)
                    .filter(|&rank| !self.supported[rank])
                    .try_for_each(|rank| store.remove(self.result, self.distinct[rank]))?;
            }
        }
        Ok(if store.is_fixed(self.result) { Status::Entailed } else { Status::Fixpoint })
    }
}

#[derive(Clone)]
pub(crate) struct Element {
    list: Arc<[IntVar]>,
    index: IntVar,
    result: IntVar,
}

impl Element {
    pub fn new(list: Vec<IntVar>, index: IntVar, result: IntVar) -> Self {
        Self { list: list.into(), index, result }
    }

    /// Filters a result whose values fit `N` words.
    #[inline]
    fn filter_words<const N: usize>(&self, store: &mut Store, words: usize) -> Result<(), Conflict> {
        let base = store.min(self.result);
        let window = |word: usize| base + 64 * word as i64;
        let (mut possible, mut supported) = ([0; N], [0; N]);
        for (word, mask) in possible.iter_mut().enumerate().take(words) {
            *mask = store.mask(self.result, window(word));
        }
        store.retain(self.index, |store, position| {
            (0..words).fold(false, |meets, word| {
                let shared = store.mask(self.list[position as usize], window(word)) & possible[word];
                supported[word] |= shared;
                meets | (shared != 0)
            })
        })?;
        (0..words).try_for_each(|word| {
            store.remove_mask(self.result, window(word), possible[word] ^ supported[word])
        })
    }

    fn filter_bounds(&self, store: &mut Store) -> Result<(), Conflict> {
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        store.retain(self.index, |store, position| {
            let (min, max) = store.bounds(self.list[position as usize]);
            let first = store.next_value(self.result, min).filter(|&value| value <= max);
            first.inspect(|&first| (low, high) = (low.min(first), high.max(max))).is_some()
        })?;
        store.set_bounds(self.result, low, high)
    }
}

impl Propagator for Element {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &[self.index, self.result]);
        watches.on(Event::Domain, &self.list);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let words =
            ((store.max(self.result) - store.min(self.result)) / 64 + 1).min(WINDOWS as i64 + 1) as usize;
        match words {
            _ if store.is_fixed(self.index) => {}
            1 => self.filter_words::<1>(store, 1)?,
            ..=WINDOWS => self.filter_words::<WINDOWS>(store, words)?,
            _ => self.filter_bounds(store)?,
        }
        match store.value(self.index) {
            Some(position) => equalise(store, self.list[position as usize], self.result),
            None => Ok(if words <= WINDOWS { Status::Fixpoint } else { Status::Active }),
        }
    }
}
