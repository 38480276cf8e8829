//! At most one loop, among edges of which each node is known to have none or two.
//!
//! The chosen edges so far are paths. For each end of one, the state has its *mate*: the other end (Knuth's `simpath`,
//! TAOCP 7.1.4). An edge between mates closes the loop, and then no other path may be left, and no edge may follow.

use itertools::iproduct;

use super::frontier::Frontier;
use super::{Fields, Machine, Read, bits_for};

const CLOSED: u128 = 1;

pub(crate) struct Loop {
    /// The slots of each edge's ends.
    ends: Vec<[usize; 2]>,
    sizes: Vec<usize>,
    /// One more than the mate's slot, or 0 for a node that is no end.
    mates: Fields,
    slots: usize,
    /// Shifts of 128 bits are slow, so these are worked out once: for each slot all its bits, and for each two the state
    /// in which they are mates.
    masks: Vec<u128>,
    paths: Vec<u128>,
}

impl Loop {
    pub fn new(nodes: usize, edges: &[(usize, usize)], reads: &[Read]) -> Self {
        let ends = |read: &Read| {
            if read.values.contains(1) { <[_; 2]>::from(edges[read.term]).into() } else { Vec::new() }
        };
        let Frontier { steps, slots } = Frontier::new(nodes, &Vec::from_iter(reads.iter().map(ends)));
        let mates = Fields { offset: 1, bits: bits_for(slots as u128) };
        let usable = 0..if mates.end(slots) > u128::BITS { 0 } else { slots };
        let path = |(one, other)| mates.only(one, other + 1) | mates.only(other, one + 1);
        Self {
            masks: usable.clone().map(|slot| mates.only(slot, (1 << mates.bits) - 1)).collect(),
            paths: iproduct!(usable.clone(), usable).map(path).collect(),
            ends: steps.iter().map(|step| step.touched[..].try_into().unwrap_or_default()).collect(),
            sizes: steps.iter().map(|step| step.size).collect(),
            mates,
            slots,
        }
    }
}

impl Machine for Loop {
    fn bits(&self) -> u32 {
        self.mates.end(self.slots)
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        if value == 0 {
            return Some(state);
        }
        if state == CLOSED {
            return None;
        }
        let mates = self.mates;
        let [one, other] = self.ends[step];
        // A node that is no end yet is a path by itself.
        let far_end = |slot| mates.get(state, slot).checked_sub(1).unwrap_or(slot);
        let [first, last] = [far_end(one), far_end(other)];
        let rest = [one, other, first, last].iter().fold(state, |rest, &slot| rest & !self.masks[slot]);
        if first == other {
            return (rest == 0).then_some(CLOSED);
        }
        Some(rest | self.paths[first * self.slots + last])
    }

    fn passes_over(&self, _: usize, value: i64) -> bool {
        value == 0
    }

    /// The degrees already tell which nodes are ends. In a planar graph, how those pair up is a little over half a bit more.
    fn entropy(&self, steps: usize) -> f64 {
        0.6 * self.sizes[steps - 1] as f64
    }
}
