//! The propagators that wait to run, cheapest first and otherwise in order of arrival.
//!
//! Whether an event finds a propagator awake is a coin toss, so nothing here branches on it.

use super::Cost;

/// A first-in first-out ring with room for all the propagators of one cost, and one more.
#[derive(Clone)]
struct Ring {
    slots: Box<[u32]>,
    head: usize,
    tail: usize,
}

#[derive(Clone)]
pub(super) struct Queue {
    rings: [Ring; 3],
    /// Each propagator's cost, and whether it is deaf to events: queued, running or entailed.
    states: Box<[(Cost, bool)]>,
    /// The first `woken_count` are on their way into the rings.
    woken: Box<[u32]>,
    woken_count: usize,
}

impl Queue {
    /// A queue that holds every propagator.
    pub fn new(costs: &[Cost]) -> Self {
        let ring = |cost| {
            let members = costs.iter().filter(|&&own| own == cost).count();
            Ring { slots: vec![0; (members + 1).next_power_of_two()].into(), head: 0, tail: 0 }
        };
        Self {
            rings: [Cost::Constant, Cost::Linear, Cost::High].map(ring),
            states: costs.iter().map(|&cost| (cost, true)).collect(),
            woken: (0..=costs.len() as u32).collect(),
            woken_count: costs.len(),
        }
    }

    /// Queues those of `propagators` that are not deaf.
    #[inline(always)]
    pub fn wake(&mut self, propagators: &[u32]) {
        let mut count = self.woken_count;
        for &id in propagators {
            self.woken[count] = id;
            count += usize::from(!std::mem::replace(&mut self.states[id as usize].1, true));
        }
        self.woken_count = count;
    }

    /// Ends a propagator's turn. It is queued again, or stays deaf, or listens.
    #[inline(always)]
    pub fn release(&mut self, id: u32, again: bool, deaf: bool) {
        self.states[id as usize].1 = again | deaf;
        self.woken[self.woken_count] = id;
        self.woken_count += usize::from(again);
    }

    /// The next propagator to run. It stays deaf until it is released.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        for &id in &self.woken[..std::mem::take(&mut self.woken_count)] {
            let ring = &mut self.rings[self.states[id as usize].0 as usize];
            ring.slots[ring.tail & (ring.slots.len() - 1)] = id;
            ring.tail = ring.tail.wrapping_add(1);
        }
        let ring = self.rings.iter_mut().find(|ring| ring.head != ring.tail)?;
        let id = ring.slots[ring.head & (ring.slots.len() - 1)];
        ring.head = ring.head.wrapping_add(1);
        Some(id)
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(id) = self.pop() {
            self.states[id as usize].1 = false;
        }
    }
}
