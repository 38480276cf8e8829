//! The *frontier* of a graph that is read step by step: the nodes that one step has touched and a later one will.
//!
//! Each has a *slot* in the state for that long (Kawahara, Inoue, Iwashita and Minato, 2017).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

type Slots = SmallVec<[usize; 4]>;

#[derive(Default)]
pub(super) struct Step {
    /// The slots of the nodes that it touches, in their order.
    pub touched: Slots,
    /// Those of them that it is the first to touch, and the last.
    pub entering: Slots,
    pub leaving: Slots,
    /// How many slots are in use after it.
    pub size: usize,
}

pub(super) struct Frontier {
    pub steps: Vec<Step>,
    pub slots: usize,
}

impl Frontier {
    /// `touches` has the distinct nodes of each step.
    pub fn new(nodes: usize, touches: &[Vec<usize>]) -> Self {
        let mut last = vec![0; nodes];
        for (step, touched) in touches.iter().enumerate() {
            touched.iter().for_each(|&node| last[node] = step);
        }
        let mut slot_of = vec![None; nodes];
        let mut free = BinaryHeap::new();
        let mut frontier = Self { steps: Vec::new(), slots: 0 };
        for (position, touched) in touches.iter().enumerate() {
            let mut step = Step::default();
            for &node in touched {
                let slot = *slot_of[node].get_or_insert_with(|| {
                    let Reverse(slot) = free.pop().unwrap_or(Reverse(frontier.slots));
                    frontier.slots = frontier.slots.max(slot + 1);
                    step.entering.push(slot);
                    slot
                });
                step.touched.push(slot);
                if last[node] == position {
                    step.leaving.push(slot);
                }
            }
            free.extend(step.leaving.iter().copied().map(Reverse));
            step.size = frontier.slots - free.len();
            frontier.steps.push(step);
        }
        frontier
    }
}
