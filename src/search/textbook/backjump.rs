//! Conflict-directed backjumping (Prosser, 1993): which earlier assignments each failure depends on.

use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Culprits {
    /// For each depth, the earlier depths that have ruled out some of its variable's values.
    sets: Vec<BTreeSet<usize>>,
    /// The depths below this one have led to a solution, so each must be tried in turn.
    solved: usize,
    depth_of: Vec<usize>,
    /// For each variable, the depths that have filtered it; and all of these in order, for undoing.
    filtered_by: Vec<Vec<usize>>,
    trail: Vec<usize>,
    marks: Vec<usize>,
}

impl Culprits {
    pub fn new(variables: usize) -> Self {
        Self { depth_of: vec![0; variables], filtered_by: vec![Vec::new(); variables], ..Self::default() }
    }

    /// `variable` is the next to be assigned.
    pub fn push(&mut self, variable: usize) {
        self.depth_of[variable] = self.sets.len();
        self.sets.push(self.filtered_by[variable].iter().copied().collect());
        self.marks.push(self.trail.len());
    }

    /// Forgets what the current variable's last value filtered.
    pub fn retract(&mut self) {
        for variable in self.trail.drain(self.marks.last().copied().unwrap_or(0)..) {
            self.filtered_by[variable].pop();
        }
    }

    /// The assignment of `culprit` has helped to remove values of `variable`.
    pub fn filtered(&mut self, variable: usize, culprit: usize) {
        self.filtered_by[variable].push(self.depth_of[culprit]);
        self.trail.push(variable);
    }

    /// The current assignment fails together with that of `culprit`.
    pub fn blame(&mut self, culprit: usize) {
        let depth = self.depth_of[culprit];
        if let Some(set) = self.sets.last_mut() {
            set.insert(depth);
        }
    }

    pub fn blame_all(&mut self, culprits: &[usize]) {
        for &culprit in culprits {
            self.blame(culprit);
        }
    }

    /// The current assignment fails because `variable` has no value left.
    pub fn blame_wipe_out(&mut self, variable: usize) {
        if let Some(set) = self.sets.last_mut() {
            set.extend(&self.filtered_by[variable]);
        }
    }

    pub fn solved(&mut self) {
        self.solved = self.sets.len();
    }

    /// The current variable has run out of values. Goes back to the latest culprit, and returns how many
    /// variables stay on the stack.
    pub fn jump(&mut self) -> usize {
        let depth = self.sets.len() - 1;
        let mut set = self.sets.pop().unwrap_or_default();
        set.remove(&depth);
        self.solved = self.solved.min(depth);
        let kept = set.last().map_or(0, |culprit| culprit + 1).max(self.solved);
        self.sets.truncate(kept);
        self.marks.truncate(kept);
        if let Some(above) = self.sets.last_mut() {
            above.extend(&set);
        }
        kept
    }
}
