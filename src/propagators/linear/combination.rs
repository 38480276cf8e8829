//! Different values that make up one of some sets, as the digits of a sum in a Kakuro do.
//!
//! It places naked and hidden singles within each set, and keeps the values that some set leaves. A call takes a few
//! word operations for each variable and each set that is still possible.

use smallvec::SmallVec;

use crate::domain::IntVar;
use crate::propagation::{Builder, Conflict, Event, Propagator, Slot, Status, Store, Watches};

const MAX_VARIABLES: usize = crate::compile::MAX_COMBINED;

#[derive(Clone)]
pub(crate) struct Combination {
    variables: SmallVec<[IntVar; 4]>,
    /// Bit `i` of a set stands for `base + i`. Those that are ruled out come first.
    sets: SmallVec<[u64; 4]>,
    base: i64,
    ruled_out: Slot,
}

impl Combination {
    pub fn post(builder: &mut Builder, variables: &[IntVar], base: i64, sets: impl Iterator<Item = u64>) {
        let ruled_out = builder.slot(0);
        builder.add(Self { variables: variables.into(), sets: sets.collect(), base, ruled_out });
    }
}

/// Narrows domains to the values of `set`, each of which one of them must take. `false` means that they cannot.
#[inline(always)]
fn fit(domains: &mut [u64], set: u64) -> bool {
    let is_single = |domain: u64| domain & domain.wrapping_sub(1) == 0;
    domains.iter_mut().for_each(|domain| *domain &= set);
    loop {
        let (mut once, mut twice, mut taken, mut has_failed) = (0, 0, 0, false);
        for &domain in &*domains {
            let fixed = if is_single(domain) { domain } else { 0 };
            has_failed |= (domain == 0) | (taken & fixed != 0);
            (once, twice, taken) = (once | domain, twice | once & domain, taken | fixed);
        }
        if has_failed || once != set {
            return false;
        }
        if twice & taken == 0 && twice | taken == set {
            return true;
        }
        for domain in domains.iter_mut().filter(|domain| !is_single(**domain)) {
            let hidden = *domain & !twice;
            *domain = if hidden == 0 {
                *domain & !taken
            } else if is_single(hidden) {
                hidden
            } else {
                0
            };
        }
    }
}

impl Propagator for Combination {
    fn watch(&self, watches: &mut Watches) {
        watches.on(Event::Domain, &self.variables);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let (mut domains, mut supported) = ([0; MAX_VARIABLES], [0; MAX_VARIABLES]);
        for (domain, &variable) in domains.iter_mut().zip(&self.variables) {
            *domain = store.mask(variable, self.base);
        }
        let mut ruled_out = store.load(self.ruled_out) as usize;
        let possible = ruled_out..self.sets.len();
        for position in possible {
            let mut within = domains;
            if fit(&mut within[..self.variables.len()], self.sets[position]) {
                supported = std::array::from_fn(|index| supported[index] | within[index]);
            } else {
                self.sets.swap(ruled_out, position);
                ruled_out += 1;
            }
        }
        store.save(self.ruled_out, ruled_out as u64);
        for (&variable, kept) in self.variables.iter().zip(supported) {
            store.keep_mask(variable, self.base, kept)?;
        }
        Ok(Status::Fixpoint)
    }
}
