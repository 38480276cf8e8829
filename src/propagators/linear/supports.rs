//! A linear equation at domain strength, beside its bounds propagator.
//!
//! It tries every tuple of all the variables but the largest, and solves for that one. That is exponential, so it
//! waits until there are at most 16,384 such tuples.

use fixedbitset::FixedBitSet;

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Cost, Event, Propagator, Status, Store, Watches};

const MAX_TUPLES: u64 = 1 << 14;
/// Wider domains, and numbers that could overflow 64 bits, are left to the bounds propagator.
const MAX_SPAN: i64 = 1 << 16;
const MAX_NUMBER: i128 = 1 << 24;

#[derive(Clone)]
struct Summand {
    weight: i64,
    view: IntVar,
    /// Bit `i` of `supported` stands for `base + i`.
    base: i64,
    supported: FixedBitSet,
}

#[derive(Clone)]
pub(crate) struct LinearSupports {
    summands: Vec<Summand>,
    total: i64,
}

impl LinearSupports {
    pub fn post(builder: &mut Builder, terms: &[(i128, IntVar)], total: i128) {
        // For a count of flags, bounds are all that there is to know.
        let is_flag = |&(weight, view): &(i128, IntVar)| {
            weight.abs() == 1 && builder.store().max(view) - builder.store().min(view) <= 1
        };
        if terms.iter().all(is_flag) {
            return;
        }
        let summand = |&(weight, view): &(i128, IntVar)| {
            let (base, max) = builder.store().bounds(view);
            (max - base < MAX_SPAN && weight.abs().max(base.abs().into()) < MAX_NUMBER).then(|| Summand {
                weight: weight as i64,
                view,
                base,
                supported: FixedBitSet::with_capacity((max - base + 1) as usize),
            })
        };
        if let Some(summands) = terms.iter().map(summand).collect::<Option<Vec<_>>>()
            && summands.len() < 1 << 10
            && total.abs() < MAX_NUMBER * MAX_NUMBER
        {
            builder.add(Self { summands, total: total as i64 });
        }
    }
}

/// Marks the values of every tuple of `summands` that adds up to `total`, and tells whether there was one.
fn mark(summands: &mut [Summand], total: i64, store: &Store) -> bool {
    let Some((first, rest)) = summands.split_first_mut() else { return total == 0 };
    if rest.is_empty() {
        let value = if first.weight.abs() == 1 { total * first.weight } else { total / first.weight };
        let found = value * first.weight == total && store.contains(first.view, value);
        if found {
            first.supported.insert((value - first.base) as usize);
        }
        return found;
    }
    let mut found = false;
    for value in store.values(first.view) {
        if mark(rest, total - first.weight * value, store) {
            first.supported.insert((value - first.base) as usize);
            found = true;
        }
    }
    found
}

impl Propagator for LinearSupports {
    fn watch(&self, watches: &mut Watches) {
        for summand in self.summands.iter() {
            watches.on(Event::Domain, &[summand.view]);
        }
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.summands.sort_unstable_by_key(|summand| store.size(summand.view));
        let all_but_largest = self.summands.iter().rev().skip(1).map(|summand| store.size(summand.view));
        if all_but_largest.fold(1, u64::saturating_mul) > MAX_TUPLES {
            return Ok(Status::Fixpoint);
        }
        let fixed_count = self.summands.partition_point(|summand| store.is_fixed(summand.view));
        let (fixed, open) = self.summands.split_at_mut(fixed_count);
        for summand in open.iter_mut() {
            summand.supported.clear();
        }
        let settled: i64 = fixed.iter().map(|summand| summand.weight * store.min(summand.view)).sum();
        if !mark(open, self.total - settled, store) {
            return Err(Conflict);
        }
        for Summand { view, base, supported, .. } in open {
            store.retain(*view, |_, value| supported[(value - *base) as usize])?;
        }
        Ok(Status::Fixpoint)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
