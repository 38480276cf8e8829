//! When to start afresh, and the nogoods that keep a refuted subtree from being searched again.
//!
//! The branch on which a run ends is kept whole: each refutation on it follows from the decisions above it
//! (the reduced nld-nogoods of Lecoutre et al., 2007, stored as Lee et al.'s increasing nogoods, 2016).

use std::collections::VecDeque;

use crate::propagation::{Conflict, Slot, Store};
use crate::run::{Decision, Restarts};

/// Every node looks at each kept branch, so only the latest are kept. Runs grow, so the search is still complete.
const MAX_BRANCHES: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub decision: Decision,
    /// Whether it is the opposite of a decision whose subtree is finished.
    pub refutes: bool,
}

#[derive(Default)]
pub(super) struct Restarter {
    policy: Restarts,
    pub count: u64,
    failures_left: u64,
    /// The steps from the root to the current node, while restarts are on.
    pub branch: Vec<Step>,
    /// Earlier branches, each with how many of its steps are known to hold.
    nogoods: VecDeque<(Vec<Step>, Slot)>,
}

/// The `index`th term of Luby's sequence, from 1.
pub(crate) fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

impl Restarter {
    pub fn new(policy: Restarts) -> Self {
        let mut restarter = Self { policy, ..Self::default() };
        restarter.refill();
        restarter
    }

    fn refill(&mut self) {
        self.failures_left = match self.policy {
            Restarts::Luby(scale) => scale.max(1).saturating_mul(luby(self.count + 1)),
            Restarts::Geometric(first, factor) => {
                ((first as f64 * factor.powf(self.count as f64)) as u64).max(first.saturating_add(self.count))
            }
            Restarts::Auto | Restarts::Never => u64::MAX,
        };
    }

    /// Ends the restarts but keeps the nogoods, so that the rest of the tree is walked exactly once.
    pub fn switch_off(&mut self) {
        (self.policy, self.failures_left) = (Restarts::Never, u64::MAX);
    }

    #[inline]
    pub fn record(&mut self, decision: Decision, refutes: bool) {
        if self.failures_left != u64::MAX {
            self.branch.push(Step { decision, refutes });
        }
    }

    /// Counts a failure, and tells whether the run has had its share.
    #[inline]
    pub fn is_due(&mut self) -> bool {
        self.failures_left -= u64::from(self.failures_left != u64::MAX && self.failures_left > 0);
        self.failures_left == 0
    }

    /// Keeps the branch from step `first` on as nogoods, and begins the next run, a longer one if this had its share.
    pub fn restart(&mut self, first: usize, store: &mut Store) {
        self.nogoods.push_back((self.branch.split_off(first), store.add_slots([0])));
        self.branch.clear();
        if self.nogoods.len() > MAX_BRANCHES {
            self.nogoods.pop_front();
        }
        self.count += u64::from(self.failures_left == 0);
        self.refill();
    }

    #[inline]
    pub fn propagate(&self, store: &mut Store) -> Result<(), Conflict> {
        for (steps, slot) in &self.nogoods {
            let mut held = store.load(*slot) as usize;
            while let Some(&Step { decision, refutes }) = steps.get(held) {
                match store.decided(decision) {
                    _ if refutes => store.decide(decision)?,
                    Some(true) => {}
                    Some(false) => held = steps.len(),
                    None => {
                        let mut implied = steps[held + 1..]
                            .iter()
                            .take_while(|step| step.refutes || store.decided(step.decision) == Some(true));
                        if implied.any(|step| store.decided(step.decision) == Some(false)) {
                            store.decide(decision.opposite())?;
                        }
                        break;
                    }
                }
                held += 1;
            }
            store.save(*slot, held as u64);
        }
        Ok(())
    }
}

#[test]
fn lubys_sequence() {
    assert!((1..=15).map(luby).eq([1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]));
}
