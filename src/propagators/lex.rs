//! One list of variables comes before another in dictionary order.
//!
//! Domain consistent (Frisch et al. 2002). The pairs known to be equal are skipped for good, so a call takes
//! constant time, plus a step for each pair just after the first open one that can at best be equal.

use std::cmp::Ordering;
use std::sync::Arc;

use super::compare::order;
use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Form, Propagator, Slot, Status, Store, Watches};

/// Adds the propagator for `left < right`, or `left ≤ right` if not `strict`. A list comes before any that extends it.
pub(crate) fn post(builder: &mut Builder, left: &[IntVar], right: &[IntVar], strict: bool) {
    // What settles the order if all of `pairs` are equal.
    let mut tie = left.len().cmp(&right.len());
    let mut pairs = Vec::new();
    for (&x, &y) in left.iter().zip(right) {
        if x.id != y.id {
            pairs.push([x, y]);
        } else if x.offset != y.offset {
            tie = x.offset.cmp(&y.offset);
            break;
        }
    }
    let strict = if tie.is_eq() { strict } else { tie.is_gt() };
    if builder.state(0, || Form::Lex { pairs: pairs.clone(), strict }) {
        return;
    }
    let alpha = builder.slot(0);
    builder.add(Lex { pairs: pairs.into(), strict, alpha });
}

#[derive(Clone)]
struct Lex {
    pairs: Arc<[[IntVar; 2]]>,
    strict: bool,
    /// The pairs before this one are fixed and equal.
    alpha: Slot,
}

impl Lex {
    /// Whether the pairs from `start` on cannot be in order by themselves.
    #[inline]
    fn fails_from(&self, store: &Store, start: usize) -> bool {
        let mut at_best = self.pairs[start..].iter().map(|&[x, y]| store.min(x).cmp(&store.max(y)));
        at_best.find(|best| best.is_ne()).map_or(self.strict, Ordering::is_gt)
    }
}

impl Propagator for Lex {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Bounds, self.pairs.as_flattened());
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        for alpha in store.load(self.alpha) as usize..self.pairs.len() {
            let [x, y] = self.pairs[alpha];
            order(store, x, y)?;
            if store.min(x) == store.max(y) {
                continue;
            }
            if store.max(x) >= store.min(y) && self.fails_from(store, alpha + 1) {
                store.set_max(x, store.max(y) - 1)?;
                store.set_min(y, store.min(x) + 1)?;
            }
            store.save(self.alpha, alpha as u64);
            return Ok(if store.max(x) < store.min(y) { Status::Entailed } else { Status::Fixpoint });
        }
        if self.strict { Err(Conflict) } else { Ok(Status::Entailed) }
    }
}
