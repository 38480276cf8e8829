//! A state of an exact cover: the live options, and a *head* of the primary items that are still open and of how often
//! each item with a quota is covered.

use super::matrix::{Incidence, Matrix};
use crate::domain::ones;

/// What a look at a state finds.
pub(super) enum Verdict {
    Dead,
    Solved,
    /// This item has the fewest options, and this many.
    Open(usize, u32),
}

pub(super) fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

/// Sets the first `count` bits, and clears the rest.
pub(super) fn fill(words: &mut [u64], count: usize) {
    for (index, word) in words.iter_mut().enumerate() {
        *word = u64::MAX.checked_shr(64 - count.saturating_sub(64 * index).min(64) as u32).unwrap_or(0);
    }
}

/// Takes the option at a bit of `matrix`, which clears the lanes of its items from the live options.
#[inline(always)]
pub(super) fn take<const WORDS: usize>(
    incidence: &Incidence,
    matrix: &Matrix,
    bit: usize,
    head: &mut [u64],
    live: &mut [u64],
) {
    let open_words = incidence.primary.div_ceil(64);
    for item in incidence.items.of(matrix.options[bit] as usize).iter().map(|&item| item as usize) {
        if item < incidence.primary {
            head[item / 64] &= !(1 << (item % 64));
        } else if let Some(quota) = item.checked_sub(incidence.exclusive) {
            head[open_words + quota] += 1;
            if head[open_words + quota] < u64::from(incidence.quotas[quota].1) {
                continue;
            }
        }
        matrix.clear::<WORDS>(item, live);
    }
}

#[inline(always)]
pub(super) fn judge<const WORDS: usize>(
    incidence: &Incidence,
    matrix: &Matrix,
    head: &[u64],
    live: &[u64],
) -> Verdict {
    let (open, covered) = head.split_at(incidence.primary.div_ceil(64));
    for (quota, (&(least, _), &covered)) in incidence.quotas.iter().zip(covered).enumerate() {
        if covered + u64::from(matrix.count::<WORDS>(incidence.exclusive + quota, live)) < u64::from(least) {
            return Verdict::Dead;
        }
    }
    // A count and its item in one word make the least of them a single comparison.
    let mut best = u64::MAX;
    for (index, &word) in open.iter().enumerate() {
        for item in ones(word).map(|bit| index * 64 + bit) {
            let count = matrix.count::<WORDS>(item, live);
            if count == 0 {
                return Verdict::Dead;
            }
            best = best.min(u64::from(count) << 32 | item as u64);
        }
        if WORDS == 0 && best >> 32 == 1 {
            break;
        }
    }
    if best == u64::MAX { Verdict::Solved } else { Verdict::Open(best as u32 as usize, (best >> 32) as u32) }
}
