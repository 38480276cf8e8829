//! The items in each bin weigh at most its limit, or exactly that.
//!
//! The items that are placed bound each limit, and an open item loses the bins that have no room for it. A call is
//! linear in the items for each bin that is nearly full. It serves where there are too many choices to decompose.

use std::sync::Arc;

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Cost, Event, Propagator, Status, Store, Watches};

#[derive(Clone)]
pub(crate) struct Packing {
    /// Each item's bin and weight, the heaviest first.
    items: Arc<[(IntVar, i64)]>,
    limits: Arc<[IntVar]>,
    exact: bool,
    packed: Vec<i64>,
    open: Vec<(IntVar, i64)>,
}

impl Packing {
    /// No weight is negative, and their total is within the limit on values.
    pub fn post(builder: &mut Builder, bins: &[IntVar], weights: &[i64], limits: &[IntVar], exact: bool) {
        let last = limits.len() as i64 - 1;
        builder.restrict(|store| bins.iter().try_for_each(|&bin| store.set_bounds(bin, 0, last)));
        let mut items: Vec<_> = bins.iter().copied().zip(weights.iter().copied()).collect();
        items.sort_by_key(|item| -item.1);
        let (packed, open) = (vec![0; limits.len()], Vec::with_capacity(items.len()));
        builder.add(Self { items: items.into(), limits: limits.into(), exact, packed, open });
    }
}

impl Propagator for Packing {
    fn watch(&self, watches: &mut Watches) {
        for item in self.items.iter() {
            watches.on(Event::Fixed, &[item.0]);
        }
        watches.on(Event::Bounds, &self.limits);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.packed.fill(0);
        self.open.clear();
        for &(bin, weight) in self.items.iter() {
            match store.value(bin) {
                Some(number) => self.packed[number as usize] += weight,
                None => self.open.push((bin, weight)),
            }
        }
        let unplaced: i64 = self.open.iter().map(|item| item.1).sum();
        for ((&limit, &packed), number) in self.limits.iter().zip(&self.packed).zip(0..) {
            store.set_min(limit, packed)?;
            if self.exact {
                store.set_max(limit, packed + unplaced)?;
            }
            let room = store.max(limit) - packed;
            let mut too_heavy = self.open.iter().take_while(|item| item.1 > room);
            too_heavy.try_for_each(|item| store.remove(item.0, number))?;
        }
        Ok(Status::Active)
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
