//! The domains along a path of the search tree, followed from outside the engine.

use crate::Model;
use crate::domain::Domain;

pub(super) struct Domains {
    pub current: Vec<Domain>,
    trail: Vec<(usize, Domain)>,
    /// The trail's length at the start of each node on the current path, below the root.
    marks: Vec<usize>,
}

impl Domains {
    pub fn of(model: &Model) -> Self {
        Self { current: model.variables.domains().cloned().collect(), trail: Vec::new(), marks: Vec::new() }
    }

    /// Undoes the nodes at `depth` and below, and begins a new one there.
    pub fn enter(&mut self, depth: usize) {
        let Some(above) = depth.checked_sub(1) else { return };
        if let Some(&mark) = self.marks.get(above) {
            for (variable, domain) in self.trail.drain(mark..).rev() {
                self.current[variable] = domain;
            }
        }
        self.marks.truncate(above);
        self.marks.push(self.trail.len());
    }

    /// Narrows a domain, and returns the values that went.
    pub fn narrow(&mut self, variable: usize, allowed: &Domain) -> Domain {
        if self.current[variable].is_within(allowed) {
            return Domain::default();
        }
        let kept = self.current[variable].intersection(allowed);
        let before = std::mem::replace(&mut self.current[variable], kept);
        let removed = before.intersection(&allowed.complement());
        self.trail.push((variable, before));
        removed
    }

    /// Drops the record of the last narrowing, where an earlier one of this node has saved that variable's domain.
    pub fn forget_last(&mut self) {
        self.trail.pop();
    }
}
