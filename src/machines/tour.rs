//! One cycle through every node, where each term is its node's successor and the terms are known to differ.
//!
//! The arcs so far are paths, and the state has each end's mate, as a [loop's](super::Loop) has. Only the last arc may
//! close one.

use super::frontier::Frontier;
use super::{Fields, Machine, Read, bits_for};

pub(crate) struct Tour {
    /// Each step's node, and then the other nodes that may follow it, in ascending order.
    nodes: Vec<Vec<usize>>,
    frontier: Frontier,
    /// One more than the mate's slot, or 0 for a node that is no end.
    mates: Fields,
}

impl Tour {
    pub fn new(reads: &[Read]) -> Self {
        let touched = |read: &Read| {
            let next = read.values.values().filter_map(|value| usize::try_from(value).ok());
            [read.term]
                .into_iter()
                .chain(next.filter(|&next| next < reads.len() && next != read.term))
                .collect()
        };
        let nodes = Vec::from_iter(reads.iter().map(touched));
        let frontier = Frontier::new(reads.len(), &nodes);
        Self { nodes, mates: Fields { offset: 0, bits: bits_for(frontier.slots as u128) }, frontier }
    }
}

impl Machine for Tour {
    fn bits(&self) -> u32 {
        self.mates.end(self.frontier.slots)
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let place = self.nodes[step].iter().position(|&node| node as i64 == value)?;
        let slots = &self.frontier.steps[step];
        let mates = self.mates;
        let [from, to] = [slots.touched[0], slots.touched[place]];
        let far_end = |slot| mates.get(state, slot).checked_sub(1).unwrap_or(slot);
        let [first, last] = [far_end(from), far_end(to)];
        if first == to {
            return (step + 1 == self.nodes.len()).then_some(0);
        }
        let ones = (1 << mates.bits) - 1;
        let rest = [from, to, first, last].iter().fold(state, |rest, &slot| rest & !mates.only(slot, ones));
        let next = rest | mates.only(first, last + 1) | mates.only(last, first + 1);
        // An end that leaves the frontier can never be joined.
        slots.leaving.iter().all(|&slot| mates.get(next, slot) == 0).then_some(next)
    }

    fn entropy(&self, steps: usize) -> f64 {
        self.frontier.steps[steps - 1].size as f64
    }
}
