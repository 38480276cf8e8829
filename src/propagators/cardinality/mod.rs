//! Each of some values is taken by a given number of the terms. Other values are free.

mod flow;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compare::Equal;
use super::reified::Required;
use crate::domain::{Domain, IntVar, MAX_VALUE, ones};
use crate::propagation::{Builder, Form, Store, Strength};

/// Adds the value propagator, and the flow one too if the builder asks for more than that.
pub(crate) fn post(builder: &mut Builder, terms: &[IntVar], values: &[i64], counts: &[IntVar]) {
    let mut distinct = BTreeMap::new();
    for (&value, &count) in values.iter().zip(counts) {
        if !(-MAX_VALUE..=MAX_VALUE).contains(&value) {
            builder.restrict(|store| store.fix(count, 0));
        } else if let Some(other) = distinct.insert(value, count) {
            builder.add(Required::<_, true>(Equal(other, count)));
        }
    }
    let form = || Form::Cardinality(terms.to_vec(), distinct.clone().into_iter().collect());
    if builder.state((4 * terms.len() * distinct.len()) as u64, form) {
        return;
    }
    let cover = Arc::new(Cover::new(&distinct));
    let by_value = value::ByValue::new(builder, terms, Arc::clone(&cover));
    builder.add(by_value);
    if builder.strength() > Some(Strength::Value) {
        builder.add(flow::Flow::new(terms, cover));
    }
}

/// The counted values in ascending order, each with its count.
struct Cover {
    values: Vec<i64>,
    counts: Vec<IntVar>,
    domain: Domain,
    windows: Vec<Window>,
}

/// The counted values from `base` to `base + 63`.
struct Window {
    base: i64,
    mask: u64,
    /// The index of `base` among the values, and how far past it each other value's index lies.
    first: usize,
    offsets: [u8; 64],
}

impl Cover {
    fn new(counts: &BTreeMap<i64, IntVar>) -> Self {
        let mut windows: Vec<Window> = Vec::new();
        for (index, &value) in counts.keys().enumerate() {
            match windows.last_mut().filter(|window| value - window.base < 64) {
                Some(window) => {
                    window.mask |= 1 << (value - window.base);
                    window.offsets[(value - window.base) as usize] = (index - window.first) as u8;
                }
                None => windows.push(Window { base: value, mask: 1, first: index, offsets: [0; 64] }),
            }
        }
        Self {
            values: counts.keys().copied().collect(),
            counts: counts.values().copied().collect(),
            domain: counts.keys().copied().collect(),
            windows,
        }
    }

    /// Visits the index of each counted value that `term` can take, and returns how many there are.
    #[inline]
    fn visit(&self, store: &Store, term: IntVar, mut visit: impl FnMut(usize)) -> u64 {
        let (min, max) = store.bounds(term);
        let first = self.windows.partition_point(|window| window.base + 63 < min);
        let mut found = 0;
        for window in self.windows[first..].iter().take_while(|window| window.base <= max) {
            for bit in ones(store.mask(term, window.base) & window.mask) {
                visit(window.first + usize::from(window.offsets[bit]));
                found += 1;
            }
        }
        found
    }
}
