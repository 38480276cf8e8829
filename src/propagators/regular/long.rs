//! A long word and an automaton of many states that only moves a little way forward, as a large nonogram's line does.
//!
//! The live states of all its layers would take far more memory than the model, so it keeps only those at the two ends of
//! the open part. A call works out the others again, by shifts of several words.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Graph;
use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

/// With fewer words of states in all the layers than this, keeping them is quicker.
const MIN_WORDS: usize = 1024;
const MAX_GROUPS: usize = 16;

thread_local! {
    /// The states that each layer is reached in, a row of words each, with the words of that row that may have any.
    static REACHED: RefCell<(Vec<u64>, Vec<Range<usize>>)> = RefCell::default();
}

/// The transitions that move one distance on the same values.
struct Group {
    sources: Vec<u64>,
    values: u64,
    distance: u32,
}

#[derive(Clone)]
pub(super) struct Long {
    groups: Arc<[Group]>,
    variables: Arc<[IntVar]>,
    base: i64,
    /// With one to spare, so that every word has a next.
    words: usize,
    /// The variables outside `first..end` are fixed.
    first: Slot,
    end: Slot,
    /// The live states before `first`, and those at `end`.
    before: Slot,
    after: Slot,
}

/// The part of `range` from its first word that is not zero to its last.
fn occupied(words: &[u64], range: Range<usize>) -> Option<Range<usize>> {
    let first = range.clone().find(|&word| words[word] != 0)?;
    Some(first..range.rev().find(|&word| words[word] != 0)? + 1)
}

impl Long {
    /// Adds the propagator if it suits, and tells whether it does.
    pub fn post(builder: &mut Builder, variables: &[IntVar], graph: &Graph) -> bool {
        let words = graph.states.div_ceil(64) + 1;
        let (&[base], true) = (&graph.bases[..], words > 2 && words * variables.len() >= MIN_WORDS) else {
            return false;
        };
        let mut groups = BTreeMap::new();
        for (from, edge) in
            (0..graph.states).flat_map(|from| graph.edges.leaving(from).iter().map(move |edge| (from, edge)))
        {
            let distance = edge.to.wrapping_sub(from as u32);
            if distance >= 64 || groups.len() > MAX_GROUPS {
                return false;
            }
            groups.entry((distance, edge.values)).or_insert_with(|| vec![0; words])[from / 64] |=
                1 << (from % 64);
        }
        let mut slots = |states: &[usize]| {
            let mut set = vec![0; words];
            states.iter().for_each(|state| set[state / 64] |= 1 << (state % 64));
            builder.slots(set)
        };
        let long = Self {
            before: slots(&[graph.start]),
            after: slots(&graph.accepting),
            groups: groups
                .into_iter()
                .map(|((distance, values), sources)| Group { sources, values, distance })
                .collect(),
            variables: variables.into(),
            base,
            words,
            first: builder.slot(0),
            end: builder.slot(variables.len() as u64),
        };
        builder.add(long);
        builder.add_steps(variables.len());
        true
    }

    fn forward(
        &self,
        store: &Store,
        open: &[IntVar],
        rows: &mut [u64],
        bands: &mut Vec<Range<usize>>,
    ) -> Option<()> {
        let words = self.words;
        (0..words).for_each(|word| rows[word] = store.load(self.before.plus(word)));
        bands.clear();
        bands.push(occupied(rows, 0..words)?);
        for (layer, &variable) in open.iter().enumerate() {
            let (sources, targets) = rows[layer * words..][..2 * words].split_at_mut(words);
            let (band, domain) = (bands[layer].clone(), store.mask(variable, self.base));
            targets.fill(0);
            for group in self.groups.iter().filter(|group| group.values & domain != 0) {
                for word in band.clone() {
                    let moved = u128::from(sources[word] & group.sources[word]) << group.distance;
                    targets[word] |= moved as u64;
                    targets[word + 1] |= (moved >> 64) as u64;
                }
            }
            bands.push(occupied(targets, band.start..band.end + 1)?);
        }
        Some(())
    }

    /// Leaves each row its live states, and each variable the values that join those.
    fn backward(&self, store: &mut Store, open: &[IntVar], rows: &mut [u64]) -> Result<(), Conflict> {
        let words = self.words;
        let last = &mut rows[open.len() * words..][..words];
        (0..words).for_each(|word| last[word] &= store.load(self.after.plus(word)));
        let mut band = occupied(last, 0..words).ok_or(Conflict)?;
        for (layer, &variable) in open.iter().enumerate().rev() {
            let (sources, targets) = rows[layer * words..][..2 * words].split_at_mut(words);
            let (domain, mut values) = (store.mask(variable, self.base), 0);
            band.start = band.start.saturating_sub(1);
            for word in band.clone() {
                let both = u128::from(targets[word]) | u128::from(targets[word + 1]) << 64;
                let mut live = 0;
                for group in self.groups.iter().filter(|group| group.values & domain != 0) {
                    let moving = (both >> group.distance) as u64 & group.sources[word] & sources[word];
                    live |= moving;
                    values |= if moving == 0 { 0 } else { group.values };
                }
                sources[word] = live;
            }
            sources[..band.start].fill(0);
            sources[band.end..].fill(0);
            band = occupied(sources, band).ok_or(Conflict)?;
            if domain & !values != 0 {
                store.remove_mask(variable, self.base, domain & !values)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Long {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let first = store.load(self.first) as usize;
        let open = &self.variables[first..store.load(self.end) as usize];
        // What this call fixes is passed over only by the next, since a variable may occur twice.
        let leading = open.iter().take_while(|&&variable| store.is_fixed(variable)).count();
        let trailing = open[leading..].iter().rev().take_while(|&&variable| store.is_fixed(variable)).count();
        REACHED.with_borrow_mut(|(rows, bands)| {
            rows.resize(rows.len().max((open.len() + 1) * self.words), 0);
            self.forward(store, open, rows, bands).ok_or(Conflict)?;
            self.backward(store, open, rows)?;
            for (place, states, layer) in
                [(self.first, self.before, leading), (self.end, self.after, open.len() - trailing)]
            {
                store.save(place, (first + layer) as u64);
                (0..self.words)
                    .for_each(|word| store.save(states.plus(word), rows[layer * self.words + word]));
            }
            Ok(if leading == open.len() { Status::Entailed } else { Status::Fixpoint })
        })
    }
}
