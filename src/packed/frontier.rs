//! The states of one depth of the batch counter, and the step that gives each its next child.

use super::simd::{Join, Supports, Vector};

/// How many states take a step together: enough to hide the loop exits, and few enough to stay in the L1 cache.
pub(super) const BATCH: usize = 256;
/// A frontier is refilled only when it has less than a batch, and a whole column may be written at its end.
const CAPACITY: usize = 2 * BATCH + 32;

/// Multiplying by it sends each single bit to top four bits of its own.
const DE_BRUIJN: u16 = 0x09AF;

/// Where a table of [`Supports`] has the entry for the lowest value of `domain`.
#[inline(always)]
pub(super) fn slot(domain: u16) -> u16 {
    (domain & domain.wrapping_neg()).wrapping_mul(DE_BRUIJN) >> 12
}

pub(super) struct Frontier {
    /// For each open variable, its domain in each state. The first has only the values that are yet to be tried.
    pub domains: Vec<[u16; CAPACITY]>,
    pub len: usize,
    /// How many values of the first variable have been tried, in all its states so far.
    pub tried: u64,
}

impl Frontier {
    pub fn new(variables: usize) -> Self {
        Self { domains: vec![[0; CAPACITY]; variables], len: 0, tried: 0 }
    }

    /// Tries the next value in each of a batch of states, and adds the children with no empty domain to `below`.
    /// `supports` are from the first variable to each other. Returns how many children it tried, and how many it kept.
    #[inline(never)]
    pub fn step<V: Vector>(&mut self, vector: V, supports: &[Supports], below: &mut Self) -> (usize, usize) {
        vector.enabled(
            #[inline(always)]
            || self.step_with(vector, supports, below),
        )
    }

    #[inline(always)]
    fn step_with<V: Vector>(&mut self, vector: V, supports: &[Supports], below: &mut Self) -> (usize, usize) {
        let width = V::Column::default().as_ref().len();
        let (untried, others) = self.domains.split_first_mut().expect("a variable is open");
        let (start, before) = (self.len.saturating_sub(BATCH), below.len);
        let (mut parents, mut children) = (start, before);
        untried[self.len..][..width].fill(0);
        let mut narrowed = [V::Column::default(); 16];
        for at in (start..self.len).step_by(width) {
            let values = vector.load(&untried[at..]);
            let slots = vector.map(values, slot);
            let rest = vector.map(values, |values| values & values.wrapping_sub(1));
            let unfinished = vector.occupied(rest);
            let mut least = values;
            vector.compress(rest, unfinished, &mut untried[parents..][..width]);
            for ((domains, supports), narrowed) in others.iter_mut().zip(supports).zip(&mut narrowed) {
                let column = vector.load(&domains[at..]);
                *narrowed = vector.join(Join::And, column, vector.look_up(supports, slots));
                least = vector.join(Join::Least, least, *narrowed);
                vector.compress(column, unfinished, &mut domains[parents..][..width]);
            }
            let alive = vector.occupied(least);
            for (domains, &narrowed) in below.domains.iter_mut().zip(&narrowed) {
                vector.compress(narrowed, alive, &mut domains[children..][..width]);
            }
            parents += unfinished.count_ones() as usize;
            children += alive.count_ones() as usize;
        }
        below.len = children;
        (std::mem::replace(&mut self.len, parents) - start, children - before)
    }
}
