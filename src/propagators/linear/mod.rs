//! Weighted sums: `Σ aᵢxᵢ = c`, `≠ c`, `≤ c` or `> c`, each variable once.
//!
//! An inequality is domain consistent. An equation is bounds consistent over the reals, which with weights of ±1 is
//! bounds consistent (Harvey and Schimpf, 2002). `≠` acts when one variable is open. A call is linear in the open
//! variables, among which [flags](flags) do not count where there are many. The arithmetic is in 64 bits where the bounds
//! prove that enough, and otherwise in 128.

mod combination;
mod flags;
mod plus;
mod supports;

pub(crate) use combination::Combination;
use flags::Flags;
use num_traits::Signed;
pub(crate) use plus::{Plus, PlusByValue};
use smallvec::SmallVec;
pub(crate) use supports::LinearSupports;

use super::reified::Condition;
use crate::domain::{IntVar, ones, saturate};
use crate::propagation::{Builder, Conflict, Cost, Event, Slot, Status, Store, Watches};

/// From this many terms on, it pays to set the fixed ones aside.
const LONG: usize = 8;
/// From this many flags on, it pays to be told which are fixed.
const MANY_FLAGS: usize = 12;

pub(crate) trait Number:
    Signed + Copy + Ord + From<i64> + Into<i128> + TryFrom<i128> + Send + Sync
{
}
impl Number for i64 {}
impl Number for i128 {}

#[derive(Clone)]
pub(crate) struct Linear<N> {
    terms: SmallVec<[(N, IntVar); 3]>,
    bound: N,
    equality: bool,
    /// How many terms at the front are fixed, and in the next slot their sum.
    fixed: Option<Slot>,
    /// Further terms.
    flags: Option<Flags>,
}

/// How far the sum can go below and above the bound, and the most that one term can vary.
struct Reach<N> {
    first_open: usize,
    below: N,
    above: N,
    widest: N,
}

impl<N: Number> Linear<N> {
    /// The condition, unless `N` is too small for it.
    pub fn new(builder: &mut Builder, terms: &[(i128, IntVar)], bound: i128, equality: bool) -> Option<Self> {
        let size = |view| i128::from(builder.store().min(view).abs().max(builder.store().max(view).abs()));
        let reach =
            terms.iter().map(|&(weight, view)| weight.abs() * size(view)).sum::<i128>() + bound.abs() + 1;
        N::try_from(2 * reach).ok()?;
        let fits_slots = i64::try_from(2 * reach).is_ok();
        let mut terms: SmallVec<[_; 3]> = terms
            .iter()
            .map(|&(weight, view)| Some((N::try_from(weight).ok()?, view)))
            .collect::<Option<_>>()?;
        let is_flag = |term: &(N, IntVar)| builder.store().max(term.1) - builder.store().min(term.1) == 1;
        let mut flags = None;
        if fits_slots
            && !builder.is_learning()
            && terms.iter().filter(|term| is_flag(term)).count() >= MANY_FLAGS
        {
            let small: SmallVec<[_; 3]>;
            (small, terms) = terms.into_iter().partition(is_flag);
            flags = Some(Flags::new(
                builder,
                small.into_iter().map(|(weight, view)| (weight.into() as i64, view)),
            ));
        }
        let fixed = (terms.len() >= LONG && fits_slots).then(|| builder.slots([0, 0]));
        Some(Self { terms, bound: N::try_from(bound).ok()?, equality, fixed, flags })
    }

    fn all_terms(&self) -> impl Iterator<Item = (N, IntVar)> {
        let flags = self.flags.iter().flat_map(Flags::terms).map(|(weight, view)| (weight.into(), view));
        self.terms.iter().copied().chain(flags)
    }

    #[inline(always)]
    fn reach(&mut self, store: &mut Store) -> Reach<N> {
        let zero = N::from(0);
        let terms = &mut self.terms[..];
        let [mut low, mut high, mut widest] = match &self.flags {
            Some(flags) => flags.reach(store).map(N::from),
            None => [zero; 3],
        };
        let mut add = |(weight, view): (N, IntVar), store: &Store| {
            let (at_min, at_max) = (weight * store.min(view).into(), weight * store.max(view).into());
            let (least, most) = (at_min.min(at_max), at_min.max(at_max));
            (low, high, widest) = (low + least, high + most, widest.max(most - least));
        };
        let (mut done, mut settled) = (0, zero);
        if let Some(slot) = self.fixed {
            (done, settled) = (store.load(slot) as usize, N::from(store.load(slot.plus(1)) as i64));
            let unsorted = done..terms.len();
            for position in unsorted {
                let term = terms[position];
                if let Some(value) = store.value(term.1) {
                    terms.swap(done, position);
                    (done, settled) = (done + 1, settled + term.0 * value.into());
                } else {
                    add(term, store);
                }
            }
            store.save(slot, done as u64);
            store.save(slot.plus(1), settled.into() as u64);
        } else {
            terms.iter().for_each(|&term| add(term, store));
        }
        Reach {
            first_open: done,
            below: self.bound - settled - low,
            above: settled + high - self.bound,
            widest,
        }
    }

    /// Keeps each term within `rise` of its least and within `fall` of its most.
    #[inline(always)]
    fn tighten(&self, store: &mut Store, first_open: usize, rise: N, fall: N) -> Result<(), Conflict> {
        for terms in self.terms[first_open..].chunks(64) {
            let is_too_wide = |&(weight, view): &(N, IntVar)| {
                u64::from(weight.abs() * (store.max(view) - store.min(view)).into() > rise.min(fall))
            };
            for place in ones(terms.iter().rev().fold(0, |found, term| found << 1 | is_too_wide(term))) {
                let (weight, view) = terms[place];
                let ((min, max), size) = (store.bounds(view), weight.abs());
                let (up, down) = if weight.is_positive() { (rise, fall) } else { (fall, rise) };
                let steps = |slack: N| (slack / size).min((max - min).into()).into() as i64;
                store.set_bounds(view, max - steps(down), min + steps(up))?;
            }
        }
        match &self.flags {
            Some(flags) => flags.tighten(store, rise.into() as i64, fall.into() as i64),
            None => Ok(()),
        }
    }

    fn avoid(&self, store: &mut Store, reach: &Reach<N>) -> Result<Status, Conflict> {
        let zero = N::from(0);
        if reach.below + reach.above > reach.widest {
            return Ok(Status::Fixpoint);
        }
        let (weight, view) =
            self.all_terms().skip(reach.first_open).find(|term| !store.is_fixed(term.1)).ok_or(Conflict)?;
        if reach.below % weight == zero {
            let from = if weight > zero { store.min(view) } else { store.max(view) };
            store.remove(view, saturate(i128::from(from) + (reach.below / weight).into()))?;
        }
        Ok(Status::Entailed)
    }
}

impl<N: Number + 'static> Condition for Linear<N> {
    const COST: Cost = Cost::Linear;

    fn watch(&self, truth: Option<bool>, watches: &mut Watches) {
        let event = if self.equality && truth == Some(false) { Event::Fixed } else { Event::Bounds };
        for term in self.all_terms() {
            watches.on(event, &[term.1]);
        }
    }

    #[inline]
    fn truth(&mut self, store: &mut Store) -> Option<bool> {
        let (Reach { below, above, widest, .. }, zero) = (self.reach(store), N::from(0));
        if below < zero || (self.equality && above < zero) {
            return Some(false);
        }
        (if self.equality { widest == zero } else { above <= zero }).then_some(true)
    }

    #[inline]
    fn enforce(&mut self, truth: bool, store: &mut Store) -> Result<Status, Conflict> {
        let (reach, zero) = (self.reach(store), N::from(0));
        let Reach { first_open, below, above, widest } = reach;
        let (rise, fall) = match (self.equality, truth) {
            (true, true) => (below, above),
            (true, false) if below < zero || above < zero => return Ok(Status::Entailed),
            (true, false) => return self.avoid(store, &reach),
            (false, true) if above <= zero => return Ok(Status::Entailed),
            (false, true) => (below, widest),
            (false, false) if below < zero => return Ok(Status::Entailed),
            (false, false) => (widest, above - 1.into()),
        };
        if rise < zero || fall < zero {
            return Err(Conflict);
        }
        if widest <= rise.min(fall) {
            return Ok(if widest == zero { Status::Entailed } else { Status::Fixpoint });
        }
        self.tighten(store, first_open, rise, fall)?;
        Ok(if self.equality { Status::Active } else { Status::Fixpoint })
    }
}
