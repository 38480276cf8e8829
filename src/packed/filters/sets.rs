//! Variables that differ, and between them take the values of one of some sets, in any order.

use super::lanes::{Lanes, Options, Wipeout};
use crate::domain::ones;

/// A variable that has several ranks left.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub variable: usize,
    pub ranks: u64,
    /// Its ranks in the set that is being tried, and in all that have fitted.
    within: u64,
    supported: u64,
}

impl Open {
    #[inline(always)]
    pub fn new(variable: usize, ranks: u64) -> Self {
        Self { variable, ranks, within: 0, supported: 0 }
    }
}

#[inline(always)]
pub(super) fn is_single(ranks: u64) -> bool {
    ranks & ranks.wrapping_sub(1) == 0
}

/// Each set is a mask of ranks.
pub(super) struct Sets(pub Vec<u64>);

impl Sets {
    #[inline(always)]
    pub fn run(&self, variables: &[usize], lanes: &mut Lanes, open: &mut Vec<Open>) -> Result<(), Wipeout> {
        let mut taken = 0;
        open.clear();
        for &variable in variables {
            match lanes.get(variable) {
                ranks if is_single(ranks) => taken |= ranks,
                ranks => open.push(Open::new(variable, ranks)),
            }
        }
        narrow(open, &self.0, taken, lanes)
    }
}

/// Whether the variables can share out `set` among them, as far as one round of naked and hidden singles shows. If so,
/// what each may take is added to its support.
#[inline(always)]
fn try_set(open: &mut [Open], set: u64) -> bool {
    let (mut claimed, mut is_broken) = (0, false);
    for own in open.iter_mut() {
        own.within = own.ranks & set;
        let claim = if is_single(own.within) { own.within } else { 0 };
        is_broken |= (own.within == 0) | (claimed & claim != 0);
        claimed |= claim;
    }
    if is_broken {
        return false;
    }
    let (mut once, mut twice) = (0, 0);
    for own in open.iter_mut() {
        own.within &= if is_single(own.within) { u64::MAX } else { !claimed };
        twice |= once & own.within;
        once |= own.within;
    }
    for own in open.iter_mut() {
        let hidden = own.within & !twice;
        is_broken |= (own.within == 0) | !is_single(hidden);
        own.within = if hidden == 0 { own.within } else { hidden };
    }
    if is_broken || once != set {
        return false;
    }
    open.iter_mut().for_each(|own| own.supported |= own.within);
    true
}

/// Narrows variables that take what one of `sets` has besides all of `taken`.
#[inline(always)]
pub(super) fn narrow(open: &mut [Open], sets: &[u64], taken: u64, lanes: &mut Lanes) -> Result<(), Wipeout> {
    let absent = !open.iter().fold(taken, |union, own| union | own.ranks);
    let mut required = None;
    lanes.work += 10 + sets.len();
    for &set in sets {
        if set & (absent | taken) == taken {
            lanes.work += 4 * open.len();
            if try_set(open, set & !taken) {
                required = Some(required.unwrap_or(!taken) & set);
            }
        }
    }
    let required = required.ok_or(Wipeout)?;
    for own in open.iter() {
        lanes.keep(own.variable, own.supported)?;
    }
    for rank in ones(required) {
        let mut places = Options::default();
        for own in open.iter() {
            if own.supported >> rank & 1 != 0 {
                places.push(lanes.pair(own.variable, rank as u32));
            }
        }
        lanes.require_one_of(&places)?;
    }
    Ok(())
}
