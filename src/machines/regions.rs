//! Nodes that fall into regions, where each node tells its region's size and each edge whether its ends are in one.
//!
//! The state has the groups of the frontier that are joined so far. Each has its number of nodes, the size that they have
//! told, and the groups that it must stay apart from. A group that leaves the frontier must be full.

use super::frontier::Frontier;
use super::{Fields, Machine, Read, bits_for};

/// No state of 128 bits has more slots.
const MAX_SLOTS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Group {
    /// Its slots, as bits. There are none unless this is the entry of its lowest.
    slots: u16,
    nodes: usize,
    /// Or 0, if none of its nodes has told it yet.
    size: usize,
    /// The lowest slots of the groups that it must stay apart from.
    apart: u16,
}

type Groups = [Group; MAX_SLOTS];

pub(crate) struct Regions {
    /// A size touches one node, and an edge two.
    frontier: Frontier,
    largest: usize,
    /// For each step, the slots in use before it.
    occupied: Vec<u16>,
    /// By slot: the lowest slot of its group; and for that one, the group's nodes less one, and its size.
    leaders: Fields,
    nodes: Fields,
    /// They take no bits if every region has the same size.
    sizes: Fields,
    /// After them comes a bit for each two slots.
    pairs_offset: u32,
}

impl Regions {
    /// The first terms are the sizes of the `nodes`, and the rest the flags of the `edges`.
    pub fn new(nodes: usize, edges: &[(usize, usize)], reads: &[Read]) -> Self {
        let touches = |read: &Read| match read.term.checked_sub(nodes) {
            Some(edge) => <[_; 2]>::from(edges[edge]).into(),
            None => vec![read.term],
        };
        let frontier = Frontier::new(nodes, &Vec::from_iter(reads.iter().map(touches)));
        let told = reads.iter().filter(|read| read.term < nodes).filter_map(|read| read.values.bounds());
        let (smallest, largest) = told.fold((i64::MAX, 1), |all, own| (all.0.min(own.0), all.1.max(own.1)));
        let is_uniform = smallest == largest && largest <= nodes as i64;
        let largest = largest.min(nodes as i64) as usize;
        let slots = frontier.slots;
        let leaders = Fields { offset: 0, bits: bits_for(slots as u128 - 1) };
        let nodes = Fields { offset: leaders.end(slots), bits: bits_for(largest as u128 - 1) };
        let sizes =
            Fields { offset: nodes.end(slots), bits: if is_uniform { 0 } else { bits_for(largest as u128) } };
        let as_bits =
            |slots: &[usize]| slots.iter().fold(0, |bits, &slot| bits | 1u16.wrapping_shl(slot as u32));
        let mut in_use = 0;
        let mut occupied = Vec::new();
        for step in &frontier.steps {
            occupied.push(in_use);
            in_use = (in_use | as_bits(&step.entering)) & !as_bits(&step.leaving);
        }
        Self { frontier, largest, occupied, leaders, nodes, sizes, pairs_offset: sizes.end(slots) }
    }

    fn pair_shift(&self, higher: usize) -> u32 {
        self.pairs_offset + (higher * higher.saturating_sub(1) / 2) as u32
    }

    fn untold_size(&self) -> usize {
        if self.sizes.bits == 0 { self.largest } else { 0 }
    }

    fn unpack(&self, state: u128, occupied: u16) -> Groups {
        let mut groups = Groups::default();
        for slot in members(occupied) {
            let leader = self.leaders.get(state, slot);
            groups[leader].slots |= 1 << slot;
            if leader == slot {
                groups[slot].nodes = self.nodes.get(state, slot) + 1;
                groups[slot].size = self.sizes.get(state, slot).max(self.untold_size());
                let lower = state.wrapping_shr(self.pair_shift(slot)) as u16 & ((1 << slot) - 1);
                groups[slot].apart |= lower;
                members(lower).for_each(|other| groups[other].apart |= 1 << slot);
            }
        }
        groups
    }

    /// `None` if a group has left the frontier without being full.
    fn pack(&self, groups: &Groups, leaving: u16) -> Option<u128> {
        let mut state = 0;
        for group in groups.iter().filter(|group| group.slots != 0) {
            let staying = group.slots & !leaving;
            if staying == 0 {
                (group.nodes == group.size).then_some(())?;
                continue;
            }
            let leader = staying.trailing_zeros() as usize;
            members(staying).for_each(|slot| state |= self.leaders.only(slot, leader));
            state |= self.nodes.only(leader, group.nodes - 1);
            if self.sizes.bits > 0 {
                state |= self.sizes.only(leader, group.size);
            }
            for other in members(group.apart).map(|other| &groups[other]) {
                let their_leader = (other.slots & !leaving).trailing_zeros();
                // Groups that could not be joined anyway need not be told apart.
                if their_leader < leader as u32 && self.joined_size(group, other).is_some() {
                    state |= 1 << (self.pair_shift(leader) + their_leader);
                }
            }
        }
        Some(state)
    }

    /// The size that two groups would have told together, unless their sizes forbid that.
    fn joined_size(&self, one: &Group, other: &Group) -> Option<usize> {
        let size = one.size.max(other.size);
        let agree = one.size == other.size || one.size.min(other.size) == 0;
        (agree && one.nodes + other.nodes <= if size == 0 { self.largest } else { size }).then_some(size)
    }

    fn join(&self, groups: &mut Groups, kept: usize, gone: usize) -> Option<()> {
        (groups[kept].apart >> gone & 1 == 0).then_some(())?;
        let size = self.joined_size(&groups[kept], &groups[gone])?;
        let Group { slots, nodes, apart, .. } = std::mem::take(&mut groups[gone]);
        for other in members(apart) {
            groups[other].apart = groups[other].apart & !(1 << gone) | 1 << kept;
        }
        let own = groups[kept];
        groups[kept] =
            Group { slots: own.slots | slots, nodes: own.nodes + nodes, size, apart: own.apart | apart };
        Some(())
    }
}

fn members(slots: u16) -> impl Iterator<Item = usize> {
    crate::domain::ones(slots.into())
}

impl Machine for Regions {
    fn bits(&self) -> u32 {
        if self.frontier.slots > MAX_SLOTS { u32::MAX } else { self.pair_shift(self.frontier.slots) }
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let mut groups = self.unpack(state, self.occupied[step]);
        let step = &self.frontier.steps[step];
        for &slot in &step.entering {
            groups[slot] = Group { slots: 1 << slot, nodes: 1, size: self.untold_size(), apart: 0 };
        }
        let group_of =
            |slot: usize| if step.entering.contains(&slot) { slot } else { self.leaders.get(state, slot) };
        let one = group_of(step.touched[0]);
        match step.touched.get(1).map(|&slot| group_of(slot)) {
            None => {
                let size = usize::try_from(value).ok()?;
                let group = &mut groups[one];
                ((group.nodes..=self.largest).contains(&size) && [0, size].contains(&group.size))
                    .then_some(())?;
                group.size = size;
            }
            Some(other) if other == one => (value == 1).then_some(())?,
            Some(other) if value == 1 => self.join(&mut groups, one, other)?,
            Some(other) => {
                groups[one].apart |= 1 << other;
                groups[other].apart |= 1 << one;
            }
        }
        self.pack(&groups, step.leaving.iter().fold(0, |slots, slot| slots | 1 << slot))
    }

    fn passes_over(&self, step: usize, value: i64) -> bool {
        let step = &self.frontier.steps[step];
        let is_inner_size = step.touched.len() == 1 && step.entering.is_empty() && step.leaving.is_empty();
        is_inner_size && self.sizes.bits == 0 && value == self.largest as i64
    }

    fn entropy(&self, steps: usize) -> f64 {
        2.5 * self.frontier.steps[steps - 1].size as f64
    }
}
