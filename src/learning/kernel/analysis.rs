//! Turns a conflict into a clause: resolution to the first unique implication point, and then minimisation.
//!
//! Each entry of the trail stands for the weakest bound that the conflict needs of it, and `x ≥ 5` absorbs `x ≥ 3`.

use super::{Kernel, Lit, Reason};

const UNNEEDED: i64 = i64::MIN;
/// Minimisation follows reasons no deeper than this, and does not work out those of longer sums.
const MAX_DEPTH: u32 = 32;
const MAX_SUMMANDS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum Redundancy {
    Unknown,
    Implied,
    Essential,
}

/// What is known of one entry.
#[derive(Clone, Copy)]
struct Mark {
    needed: i64,
    redundancy: Redundancy,
}

const UNMARKED: Mark = Mark { needed: UNNEEDED, redundancy: Redundancy::Unknown };

#[derive(Clone, Default)]
pub(crate) struct Analysis {
    /// The learned clause. Its first literal is the one to assert, and its second is of the level to jump to.
    pub clause: Vec<Lit>,
    /// How many levels it spans.
    pub glue: u32,
    pub jump_level: u32,
    /// Every literal that the resolution met.
    pub involved: Vec<Lit>,
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// The entries of earlier levels that are needed.
    earlier: Vec<u32>,
    /// The latest conflict in whose clause each level was.
    level_stamps: Vec<u64>,
    because: Vec<Lit>,
}

impl Analysis {
    /// Reads the conflict, and gives the highest level that has a part in it.
    pub fn begin(&mut self, kernel: &Kernel) -> u32 {
        self.because.clear();
        _ = kernel.explain_conflict(&mut self.because);
        self.because.iter().map(|&lit| kernel.trail.level_of(lit)).max().unwrap_or(0)
    }

    fn reset(&mut self, kernel: &Kernel) {
        for place in self.marked.drain(..) {
            self.marks[place as usize] = UNMARKED;
        }
        self.marks.resize(self.marks.len().max(kernel.trail.entries.len()), UNMARKED);
        self.earlier.clear();
        self.involved.clear();
        self.clause.clear();
    }

    /// Marks the entries behind `because`, and tells how many new ones are at `start` or later.
    #[inline]
    fn mark_reasons(&mut self, kernel: &mut Kernel, start: usize) -> usize {
        kernel.ticks += 4 + 3 * self.because.len() as u64;
        let mut found = 0;
        for lit in self.because.drain(..) {
            let Some(place) = kernel.trail.cause_of(lit) else { continue };
            let mark = &mut self.marks[place as usize];
            if mark.needed == UNNEEDED {
                self.marked.push(place);
                if place as usize >= start {
                    found += 1;
                } else {
                    self.earlier.push(place);
                }
            }
            mark.needed = mark.needed.max(lit.bound);
        }
        found
    }

    /// A propagator's untrue explanation has been replaced by a sound one, and is only the harness's concern.
    #[inline]
    fn explain(&mut self, kernel: &mut Kernel, lit: Lit, place: u32) {
        let reason = kernel.trail.entries[place as usize].reason;
        kernel.ticks += match reason {
            Reason::Propagator(_) => 64,
            _ => 2 * kernel.summands(reason) as u64,
        };
        _ = kernel.explain(lit, reason, place, &mut self.because);
    }

    fn needed(&self, kernel: &Kernel, place: usize) -> Lit {
        Lit::new(kernel.trail.entries[place].side, self.marks[place].needed)
    }

    /// Learns from the conflict that `begin` has read. Its level must begin with a single decision.
    pub fn resolve(&mut self, kernel: &mut Kernel, level: u32) {
        self.reset(kernel);
        if let Reason::Clause(clause) = kernel.trail.refused.1 {
            kernel.clauses.touch(clause, kernel.conflicts);
        }
        let start = kernel.trail.end_of(level - 1);
        let (mut open, mut place) = (self.mark_reasons(kernel, start), kernel.trail.end_of(level));
        let turning_point = loop {
            place -= 1;
            if self.marks[place].needed == UNNEEDED {
                continue;
            }
            let (lit, reason) = (self.needed(kernel, place), kernel.trail.entries[place].reason);
            self.involved.push(lit);
            if open == 1 {
                break lit;
            }
            if let Reason::Clause(clause) = reason {
                kernel.clauses.touch(clause, kernel.conflicts);
            }
            self.explain(kernel, lit, place as u32);
            open += self.mark_reasons(kernel, start);
            open -= 1;
        };
        self.minimise(kernel, turning_point);
    }

    fn minimise(&mut self, kernel: &mut Kernel, turning_point: Lit) {
        let stamp = 2 * kernel.conflicts + 1;
        self.level_stamps.resize(self.level_stamps.len().max(kernel.trail.level() as usize + 1), 0);
        let mut earlier = std::mem::take(&mut self.earlier);
        for &place in &earlier {
            self.involved.push(self.needed(kernel, place as usize));
            self.level_stamps[kernel.trail.entries[place as usize].level as usize] = stamp;
        }
        earlier.sort_unstable();
        earlier.retain(|&place| !self.follows(kernel, self.needed(kernel, place as usize), place, 0));

        let side = |place: u32| kernel.trail.entries[place as usize].side;
        earlier.sort_unstable_by_key(|&place| (side(place), std::cmp::Reverse(place)));
        earlier.dedup_by_key(|place| side(*place));
        earlier.retain(|&place| side(place) != turning_point.side);
        earlier.sort_unstable_by_key(|&place| std::cmp::Reverse(place));
        self.clause.push(!turning_point);
        (self.glue, self.jump_level) = (1, 0);
        for &place in &earlier {
            let level = kernel.trail.entries[place as usize].level;
            self.clause.push(!self.needed(kernel, place as usize));
            self.jump_level = self.jump_level.max(level);
            self.glue +=
                u32::from(std::mem::replace(&mut self.level_stamps[level as usize], stamp + 1) == stamp);
        }
        self.earlier = earlier;
    }

    /// Whether `lit`, which the entry at `place` set, follows from needed entries before it.
    fn follows(&mut self, kernel: &mut Kernel, lit: Lit, place: u32, depth: u32) -> bool {
        let reason = kernel.trail.entries[place as usize].reason;
        let is_opaque = matches!(reason, Reason::Chosen | Reason::Propagator(_));
        if depth > MAX_DEPTH || is_opaque || kernel.summands(reason) > MAX_SUMMANDS {
            return false;
        }
        let start = self.because.len();
        self.explain(kernel, lit, place);
        kernel.ticks += 4 + (self.because.len() - start) as u64;
        let follows = (start..self.because.len()).all(|at| self.is_covered(kernel, self.because[at], depth));
        self.because.truncate(start);
        follows
    }

    #[inline]
    fn is_covered(&mut self, kernel: &mut Kernel, lit: Lit, depth: u32) -> bool {
        let Some(place) = kernel.trail.cause_of(lit) else { return true };
        let (mark, entry) = (self.marks[place as usize], &kernel.trail.entries[place as usize]);
        if mark.needed >= lit.bound || mark.redundancy != Redundancy::Unknown {
            return mark.needed >= lit.bound || mark.redundancy == Redundancy::Implied;
        }
        // The whole rise is tested, so that the verdict serves any later question about this entry.
        let whole = Lit::new(entry.side, entry.new);
        let follows = self.level_stamps[entry.level as usize] == 2 * kernel.conflicts + 1
            && self.follows(kernel, whole, place, depth + 1);
        self.marks[place as usize].redundancy =
            if follows { Redundancy::Implied } else { Redundancy::Essential };
        self.marked.push(place);
        follows
    }

    /// Follows the conflict that `begin` has read back to chosen literals, whose opposites become the clause.
    pub fn trace_to_choices(&mut self, kernel: &mut Kernel) {
        self.reset(kernel);
        self.mark_reasons(kernel, 0);
        for place in (0..kernel.trail.entries.len()).rev() {
            if self.marks[place].needed != UNNEEDED {
                let (lit, reason) = (self.needed(kernel, place), kernel.trail.entries[place].reason);
                if reason == Reason::Chosen {
                    self.clause.push(!lit);
                }
                self.explain(kernel, lit, place as u32);
                self.mark_reasons(kernel, 0);
            }
        }
    }
}
