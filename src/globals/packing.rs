//! Items that go into bins.

use crate::domain::{Domain, IntVar, Integer, MAX_VALUE, saturate};
use crate::model::{Constraint, Decomposer, Expr, Global, States, all, global, sum, weighted_sum};
use crate::propagation::Builder;
use crate::propagators::bin_packing::Packing;

/// Each item, a `(bin, weight)`, is in one of the bins, and no bin's items weigh more than its capacity.
///
/// Bins count from 0. A negative weight is an error.
///
/// ```
/// let mut model = ferz::Model::new();
/// let bins = model.int_vars("bin", 3, 0..2);
/// model.require(ferz::bin_packing(bins.iter().zip([2, 3, 4]), [5, 4]));
/// assert_eq!(model.solver()?.solutions().next().unwrap().values(&bins), [0, 0, 1]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn bin_packing(
    items: impl IntoIterator<Item = (impl Into<Expr>, impl Integer)>,
    capacities: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    packing(items, capacities, false)
}

/// Each item, a `(bin, weight)`, is in one of the bins, and each bin's items weigh exactly its load.
///
/// Bins count from 0. A negative weight is an error.
///
/// ```
/// let mut model = ferz::Model::new();
/// let loads = model.int_vars("load", 3, 0..10);
/// model.require(ferz::bin_packing_load([(2, 4), (0, 1), (2, 3)], &loads));
/// assert_eq!(model.solver()?.solutions().next().unwrap().values(&loads), [1, 0, 7]);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn bin_packing_load(
    items: impl IntoIterator<Item = (impl Into<Expr>, impl Integer)>,
    loads: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    packing(items, loads, true)
}

fn packing(
    items: impl IntoIterator<Item = (impl Into<Expr>, impl Integer)>,
    limits: impl IntoIterator<Item = impl Into<Expr>>,
    exact: bool,
) -> Constraint {
    let (bins, weights): (Vec<Expr>, _) =
        items.into_iter().map(|(bin, weight)| (bin.into(), saturate(weight.widen()))).unzip();
    global(bins.into_iter().chain(limits.into_iter().map(Into::into)), BinPacking { weights, exact })
}

/// Over each item's bin, and then each bin's limit: its load if `exact`, and otherwise its capacity.
#[derive(Debug)]
struct BinPacking {
    weights: Vec<i64>,
    exact: bool,
}

impl BinPacking {
    fn total(&self) -> i64 {
        self.weights.iter().sum()
    }
}

impl Global for BinPacking {
    fn name(&self) -> &str {
        if self.exact { "bin_packing_load" } else { "bin_packing" }
    }

    fn check(&self, values: &[i64]) -> bool {
        let (bins, limits) = values.split_at(self.weights.len());
        let mut loads = vec![0; limits.len()];
        for (&bin, weight) in bins.iter().zip(&self.weights) {
            let Some(load) = usize::try_from(bin).ok().and_then(|bin| loads.get_mut(bin)) else {
                return false;
            };
            *load += weight;
        }
        loads.iter().zip(limits).all(|(load, limit)| if self.exact { load == limit } else { load <= limit })
    }

    fn states(&self, terms: &[Expr], states: &mut States) -> bool {
        let (bins, limits) = terms.split_at(self.weights.len());
        bins.iter().for_each(|bin| states.require(bin.is_in(0..limits.len())));
        for (number, limit) in limits.iter().enumerate() {
            let load = weighted_sum(self.weights.iter().copied().zip(bins.iter().map(|bin| bin.eq(number))));
            states.require(if self.exact { load.eq(limit) } else { load.le(limit) });
        }
        true
    }

    fn post(&self, terms: &[IntVar], builder: &mut Builder) {
        let (bins, limits) = terms.split_at(self.weights.len());
        Packing::post(builder, bins, &self.weights, limits, self.exact);
    }

    fn parameters(&self) -> Vec<i64> {
        self.weights.clone()
    }

    fn validate(&self, _: &[(i64, i64)]) -> Result<(), String> {
        if let Some(item) = self.weights.iter().position(|&weight| weight < 0) {
            return Err(format!("the item at index {item} has the negative weight {}", self.weights[item]));
        }
        if self.weights.iter().map(|&weight| i128::from(weight)).sum::<i128>() > MAX_VALUE.into() {
            return Err(format!("the weights add up to more than the limit of {MAX_VALUE}"));
        }
        Ok(())
    }

    fn decompose(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> Option<Constraint> {
        let (bins, limits) = terms.split_at(self.weights.len());
        let numbers = Domain::from(0..limits.len());
        let choices: Vec<_> =
            bins.iter().map(|&bin| into.store().domain(bin).intersection(&numbers)).collect();
        let flags: u128 = choices.iter().map(|choices| u128::from(choices.size())).sum();
        if !into.has_room_for(flags + terms.len() as u128) {
            return None;
        }
        let mut contents = vec![Vec::new(); limits.len()];
        for ((&bin, &weight), choices) in bins.iter().zip(&self.weights).zip(&choices) {
            for number in choices.values() {
                contents[number as usize].push((weight, into.is(bin, number)));
            }
        }
        let fits = |load: Expr, limit: Expr| if self.exact { load.eq(limit) } else { load.le(limit) };
        let placed = bins.iter().map(|bin| bin.is_in(numbers.clone()));
        let each =
            contents.into_iter().zip(limits).map(|(items, limit)| fits(weighted_sum(items), limit.into()));
        // Redundant: the bins together hold all the weight.
        Some(all(placed.chain(each).chain([fits(self.total().into(), sum(limits))])))
    }

    fn require_parts(&self, terms: &[IntVar], into: &mut dyn Decomposer) -> bool {
        let (bins, limits) = terms.split_at(self.weights.len());
        if self.exact {
            let decomposed = self.decompose(terms, into);
            let is_whole = decomposed.is_some();
            into.require(decomposed.unwrap_or_else(|| sum(limits).eq(self.total())));
            return is_whole;
        }
        // With loads, what the other bins cannot hold is a least load for each.
        let loads: Vec<_> =
            limits.iter().map(|_| 0..=self.total()).map(|all| into.variable(all.into())).collect();
        into.require(all(loads.iter().zip(limits).map(|(load, capacity)| load.le(capacity))));
        into.require(bin_packing_load(bins.iter().zip(self.weights.iter().copied()), loads));
        true
    }
}
