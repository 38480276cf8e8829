//! The propagators that wait to run: cheapest first, and otherwise group by group in order of arrival.
//!
//! A group is the propagators of one cost among 64 neighbours, so a word says which of them an event wakes. Whether
//! an event finds a propagator awake is a coin toss, so nothing here branches on it.

use super::Cost;

/// There are three costs. The spare one makes the arithmetic shifts.
const COSTS: usize = 4;

/// A propagator's group, and its bit there.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat(u32);

impl Seat {
    pub fn new(propagator: usize, cost: Cost) -> Self {
        let seat = (propagator / 64 * COSTS + cost as usize) * 64 + propagator % 64;
        Self(seat.try_into().expect("memory ends before a billion propagators"))
    }

    #[inline(always)]
    pub fn propagator(self) -> usize {
        self.0 as usize / (64 * COSTS) * 64 + self.0 as usize % 64
    }

    #[inline(always)]
    pub fn alone(self) -> Members {
        Members { group: self.0 / 64, bits: 1 << (self.0 % 64) }
    }
}

/// Some propagators of one group.
#[derive(Clone, Copy, Default)]
pub(super) struct Members {
    pub group: u32,
    pub bits: u64,
}

/// A propagator in neither word is about to run, running or entailed.
#[derive(Clone, Copy, Default)]
struct Group {
    listening: u64,
    waiting: u64,
}

/// The groups of one cost that have a propagator waiting, first in and first out.
#[derive(Clone, Copy, Default)]
struct Ring {
    head: usize,
    tail: usize,
    /// What is left of the group that is having its turn.
    running: Members,
}

#[derive(Clone)]
pub(super) struct Queue {
    groups: Box<[Group]>,
    rings: [Ring; COSTS],
    /// The contents of the rings, with room for all the groups of a cost and one more.
    slots: Box<[[u32; COSTS]]>,
}

impl Queue {
    /// A queue that holds every propagator.
    pub fn new(seats: &[Seat]) -> Self {
        let per_cost = seats.len().div_ceil(64);
        let mut queue = Self {
            groups: vec![Group::default(); per_cost * COSTS].into(),
            rings: Default::default(),
            slots: vec![[0; COSTS]; (per_cost + 1).next_power_of_two()].into(),
        };
        for &seat in seats {
            queue.listen(seat.alone());
            queue.wake(seat.alone());
        }
        queue
    }

    /// Queues those of `members` that listen.
    #[inline(always)]
    pub fn wake(&mut self, members: Members) {
        let (group, cost) = (&mut self.groups[members.group as usize], members.group as usize % COSTS);
        let woken = group.listening & members.bits;
        let arrives = (group.waiting == 0) & (woken != 0);
        *group = Group { listening: group.listening ^ woken, waiting: group.waiting | woken };
        let tail = &mut self.rings[cost].tail;
        self.slots[*tail & (self.slots.len() - 1)][cost] = members.group;
        *tail = tail.wrapping_add(arrives.into());
    }

    /// Lets events wake `members` again.
    #[inline(always)]
    pub fn listen(&mut self, members: Members) {
        self.groups[members.group as usize].listening |= members.bits;
    }

    /// What is left of the first group of a cost.
    #[inline(always)]
    fn front(&mut self, cost: usize) -> Option<&mut Members> {
        let ring = &mut self.rings[cost];
        if ring.running.bits == 0 {
            if ring.head == ring.tail {
                return None;
            }
            let group = self.slots[ring.head & (self.slots.len() - 1)][cost];
            ring.head = ring.head.wrapping_add(1);
            ring.running = Members { group, bits: std::mem::take(&mut self.groups[group as usize].waiting) };
        }
        Some(&mut ring.running)
    }

    /// The next propagator to run. It is deaf until it is told to listen.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Seat> {
        for cost in [Cost::Constant, Cost::Linear, Cost::High] {
            if let Some(Members { group, bits }) = self.front(cost as usize) {
                let seat = Seat(*group * 64 + bits.trailing_zeros());
                *bits &= *bits - 1;
                return Some(seat);
            }
        }
        None
    }

    #[inline]
    pub fn clear(&mut self) {
        for cost in [Cost::Constant, Cost::Linear, Cost::High] {
            while let Some(members) = self.front(cost as usize).map(std::mem::take) {
                self.listen(members);
            }
        }
    }
}
