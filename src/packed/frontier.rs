//! The states of one depth of the batch counter, and the step that gives each its next child.

use super::domains::Domains;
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
    ///
    /// If the open variables are a `PERMUTATION`, each of their values must be taken. One that no later variable has
    /// left is then forced on the next.
    #[inline(never)]
    pub fn step<V: Vector, const PERMUTATION: bool>(
        &mut self,
        vector: V,
        supports: &[Supports],
        below: &mut Self,
    ) -> (usize, usize) {
        vector.enabled(
            #[inline(always)]
            || self.step_with::<V, PERMUTATION>(vector, supports, below),
        )
    }

    #[inline(always)]
    fn step_with<V: Vector, const PERMUTATION: bool>(
        &mut self,
        vector: V,
        supports: &[Supports],
        below: &mut Self,
    ) -> (usize, usize) {
        let width = Domains::<V>::WIDTH;
        let [untried, next, later @ ..] = &mut self.domains[..] else {
            unreachable!("two variables are open")
        };
        let (start, before) = (self.len.saturating_sub(BATCH), below.len);
        let (mut parents, mut children) = (start, before);
        untried[self.len..][..width].fill(0);
        let mut narrowed = [V::Column::default(); 16];
        for at in (start..self.len).step_by(width) {
            let values = Domains::load(vector, &untried[at..]);
            let (slots, rest) = (vector.map(values.1, slot), values.without_lowest());
            let unfinished = rest.occupied();
            vector.compress(rest.1, unfinished, &mut untried[parents..][..width]);
            // The values that the other variables had, and those that the later ones keep.
            let (mut had, mut kept) = (Domains::load(vector, &next[at..]), Domains::splat(vector, 0));
            vector.compress(had.1, unfinished, &mut next[parents..][..width]);
            let mut first = had & Domains(vector, vector.look_up(&supports[0], slots));
            let mut least = values.1;
            for ((domains, supports), narrowed) in
                later.iter_mut().zip(&supports[1..]).zip(&mut narrowed[1..])
            {
                let column = Domains::load(vector, &domains[at..]);
                let left = column & Domains(vector, vector.look_up(supports, slots));
                (*narrowed, had, kept) = (left.1, had | column, kept | left);
                least = vector.join(Join::Least, least, left.1);
                vector.compress(column.1, unfinished, &mut domains[parents..][..width]);
            }
            if PERMUTATION {
                let forced = had & !(kept | values ^ rest);
                first = first & (forced | forced.where_empty()) & forced.without_lowest().where_empty();
            }
            narrowed[0] = first.1;
            let alive = vector.occupied(vector.join(Join::Least, least, first.1));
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
