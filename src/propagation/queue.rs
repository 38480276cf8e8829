//! The propagators that wait to run: cheapest first, and otherwise group by group, round and round.
//!
//! A group is the propagators of one cost among 64 neighbours, so a word says which of them an event wakes. Whether
//! an event finds a propagator awake is a coin toss, so nothing here branches on it.

use super::Cost;

/// There are three costs. The spare one makes the arithmetic shifts, and its groups hold [`Notes`].
const COSTS: usize = 4;
/// One word tells where any propagator waits. It has this many bits for each cost, and each is for a *block* of groups.
const BLOCKS: usize = 21;

/// Bits that tell a propagator which of its variables have become fixed, so that it need not look at the others.
/// Backtracking leaves them set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notes(pub(super) usize);

impl Notes {
    pub(super) fn seat(self, index: usize) -> Seat {
        Seat::at(self.0 * 64 + index, COSTS - 1)
    }
}

/// A propagator's group, and its bit there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat(pub u32);

impl Seat {
    pub fn new(propagator: usize, cost: Cost) -> Self {
        Self::at(propagator, cost as usize)
    }

    fn at(number: usize, kind: usize) -> Self {
        let seat = (number / 64 * COSTS + kind) * 64 + number % 64;
        Self(seat.try_into().expect("memory ends before a billion propagators"))
    }

    #[inline(always)]
    pub fn propagator(self) -> usize {
        self.0 as usize / (64 * COSTS) * 64 + self.0 as usize % 64
    }

    #[inline(always)]
    pub fn alone(self) -> Members {
        Members { group: self.0 / 64, block: 0, bits: 1 << (self.0 % 64) }
    }
}

/// Some propagators of one group.
#[derive(Clone, Copy, Default)]
pub(super) struct Members {
    pub group: u32,
    /// The bit of its block, which only waking needs.
    pub block: u8,
    pub bits: u64,
}

/// A propagator in neither word is about to run, running or entailed.
#[derive(Clone, Copy, Default)]
struct Group {
    listening: u64,
    waiting: u64,
}

/// How far the round through the groups of one cost has come.
#[derive(Clone, Copy, Default)]
struct Round {
    /// The groups of the current block that have not been looked at, by their numbers within the cost.
    next: usize,
    end: usize,
    /// What is left of the group that is having its turn.
    running: Members,
}

#[derive(Clone, Default)]
pub(super) struct Queue {
    groups: Box<[Group]>,
    rounds: [Round; COSTS - 1],
    /// A bit for each block in which a propagator has been woken.
    woken_blocks: u64,
    /// A block has two to this power groups.
    block_shift: u32,
}

impl Queue {
    /// A queue that holds every propagator, and in which all of so many words of notes are set.
    pub fn new(seats: &[Seat], note_words: usize) -> Self {
        let per_cost = seats.len().div_ceil(64);
        let per_block = per_cost.div_ceil(BLOCKS).next_power_of_two();
        let groups = vec![Group::default(); per_cost.next_multiple_of(per_block).max(note_words) * COSTS];
        let mut queue = Self { groups: groups.into(), block_shift: per_block.ilog2(), ..Self::default() };
        for &seat in seats {
            queue.listen(seat.alone());
            queue.wake(&[queue.to_wake(seat)]);
        }
        for notes in queue.groups.iter_mut().skip(COSTS - 1).step_by(COSTS) {
            notes.waiting = u64::MAX;
        }
        queue
    }

    #[inline(always)]
    pub fn to_wake(&self, seat: Seat) -> Members {
        let group = seat.alone().group as usize;
        let block = group % COSTS * BLOCKS + ((group / COSTS) >> self.block_shift);
        Members { block: block.min(63) as u8, ..seat.alone() }
    }

    /// Queues those of `watchers` that listen.
    #[inline(always)]
    pub fn wake(&mut self, watchers: &[Members]) {
        let mut woken_blocks = self.woken_blocks;
        for members in watchers {
            let group = &mut self.groups[members.group as usize];
            let woken = group.listening & members.bits;
            *group = Group { listening: group.listening ^ woken, waiting: group.waiting | woken };
            woken_blocks |= u64::from(woken != 0).wrapping_shl(members.block.into());
        }
        self.woken_blocks = woken_blocks;
    }

    /// Lets events wake `members` again.
    #[inline(always)]
    pub fn listen(&mut self, members: Members) {
        self.groups[members.group as usize].listening |= members.bits;
    }

    /// Clears a word of notes, and gives what it held.
    #[inline(always)]
    pub fn take_notes(&mut self, notes: Notes, word: usize) -> u64 {
        let group = &mut self.groups[(notes.0 + word) * COSTS + COSTS - 1];
        std::mem::replace(group, Group { listening: u64::MAX, waiting: 0 }).waiting
    }

    /// What is left of the next group of a cost.
    #[inline(always)]
    fn front(&mut self, cost: usize) -> Option<&mut Members> {
        let round = &mut self.rounds[cost];
        while round.running.bits == 0 {
            if round.next == round.end {
                let blocks = self.woken_blocks >> (cost * BLOCKS) & ((1 << BLOCKS) - 1);
                if blocks == 0 {
                    return None;
                }
                let later = blocks & u64::MAX.wrapping_shl((round.end >> self.block_shift) as u32);
                let block = if later == 0 { blocks } else { later }.trailing_zeros() as usize;
                self.woken_blocks ^= 1 << (cost * BLOCKS + block);
                (round.next, round.end) = (block << self.block_shift, (block + 1) << self.block_shift);
            }
            let group = round.next * COSTS + cost;
            round.next += 1;
            round.running.group = group as u32;
            round.running.bits = std::mem::take(&mut self.groups[group].waiting);
        }
        Some(&mut round.running)
    }

    /// The next propagator to run. It is deaf until it is told to listen.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Seat> {
        for cost in [Cost::Constant, Cost::Linear, Cost::High] {
            if let Some(Members { group, bits, .. }) = self.front(cost as usize) {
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
