//! Constraints as state machines, for the decision diagram. Each file has one kind of state.

mod connected;
mod distinct;
mod frontier;
mod loops;
mod numbered;
mod regions;
mod rows;
mod sum;
mod table;
mod tour;
mod values;

pub(crate) use connected::Connected;
pub(crate) use distinct::Distinct;
pub(crate) use loops::Loop;
pub(crate) use numbered::Numbered;
pub(crate) use regions::Regions;
pub(crate) use rows::Rows;
pub(crate) use sum::Sum;
pub(crate) use table::Table;
pub(crate) use tour::Tour;
pub(crate) use values::Values;

use crate::domain::Domain;

/// A constraint that reads its terms one at a time, and remembers only what bears on those still to come.
///
/// A sum remembers its total so far. Partial solutions in which every machine has the same state are counted as one, so
/// the fewer states there are, the better. The first state is 0.
pub trait Machine: Send + Sync {
    /// No state has more bits than this. A machine of more than 128 goes unused.
    fn bits(&self) -> u32;

    /// The state after `step`, counted from 0, has read `value`; or `None` if the constraint can no longer hold. It may
    /// find that out late, but by the last step it must have.
    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128>;

    /// Whether `value` leaves every state as it is at this step, so that the call can be spared.
    fn passes_over(&self, step: usize, value: i64) -> bool {
        let _ = (step, value);
        false
    }

    /// About the binary logarithm of the number of states after this many steps. It guides the order of the variables.
    fn entropy(&self, steps: usize) -> f64 {
        let _ = steps;
        self.bits().into()
    }
}

/// What one step of a [`Machine`] reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Read {
    /// The term's position among those of its constraint.
    pub term: usize,
    /// The values that it may have.
    pub values: Domain,
}

/// The bits that hold every number up to `largest`.
pub(crate) fn bits_for(largest: u128) -> u32 {
    u128::BITS - largest.leading_zeros()
}

/// Equal fields side by side in a state, from the bit `offset` on.
#[derive(Clone, Copy)]
struct Fields {
    offset: u32,
    bits: u32,
}

impl Fields {
    /// The bit after the last of `count` fields.
    fn end(self, count: usize) -> u32 {
        self.offset.saturating_add(self.bits.saturating_mul(count.try_into().unwrap_or(u32::MAX)))
    }

    #[inline(always)]
    fn get(self, state: u128, field: usize) -> usize {
        state.wrapping_shr(self.offset + self.bits * field as u32) as usize & ((1 << self.bits) - 1)
    }

    /// A state with `value` in this field and nothing else.
    #[inline(always)]
    fn only(self, field: usize, value: usize) -> u128 {
        (value as u128).wrapping_shl(self.offset + self.bits * field as u32)
    }
}
