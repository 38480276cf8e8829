//! Which literal has been in the most recent conflicts (VSIDS: Moskewicz et al., 2001).
//!
//! Each bound of a narrow variable has its own activity. A wide one has one for each stretch of its range, which
//! stands for the bound there that was in a conflict last.

use crate::learning::kernel::{Buckets, Lit, Trail};

const BUCKET_BITS: u32 = 7;
/// A stretch is in more conflicts than any one bound, and would otherwise be walked value by value.
const STRETCH_SHARE: f64 = 0.5;
const DECAY: f64 = 0.9;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Atom {
    lit: Lit,
    /// Its place in the heap.
    place: u32,
    activity: f64,
}

#[derive(Clone, Default)]
pub(super) struct Activity {
    variables: Vec<Buckets>,
    atoms: Vec<Atom>,
    heap: Vec<u32>,
    /// The atoms that left the heap because each level had decided them.
    parked: Vec<Vec<u32>>,
    highest_parked: usize,
    increment: f64,
}

impl Activity {
    pub fn new() -> Self {
        Self { increment: 1.0, ..Self::default() }
    }

    /// Raises the activity of a conflict's literals, which are still true, and lets all others fade.
    pub fn bump(&mut self, lits: &[Lit], trail: &Trail) {
        self.variables.resize(trail.variables(), Buckets::UNUSED);
        for &lit in lits {
            let lit = if lit.side & 1 == 0 { lit } else { !lit };
            let buckets = &mut self.variables[lit.variable()];
            if buckets.is_unused() {
                let count;
                (*buckets, count) = Buckets::new(trail, lit.side, BUCKET_BITS, self.atoms.len());
                self.atoms
                    .resize(self.atoms.len() + count, Atom { lit: Lit::TRUE, place: ABSENT, activity: 0.0 });
            }
            let id = buckets.place(lit.bound);
            let atom = &mut self.atoms[id];
            atom.activity += if buckets.is_exact() { self.increment } else { STRETCH_SHARE * self.increment };
            if std::mem::replace(&mut atom.lit, lit) != lit || atom.place != ABSENT {
                self.lift(id as u32);
            }
        }
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.increment *= 1e-100;
            for atom in &mut self.atoms {
                atom.activity *= 1e-100;
            }
        }
    }

    /// The most active open literal.
    pub fn most_active(&mut self, trail: &Trail, ticks: &mut u64) -> Option<Lit> {
        loop {
            let id = *self.heap.first()?;
            let lit = self.atoms[id as usize].lit;
            if trail.is_open(lit) {
                return Some(lit);
            }
            *ticks += 16;
            self.remove_top();
            let level = trail.level_of(if trail.is_true(lit) { lit } else { !lit }) as usize;
            if level > 0 {
                self.highest_parked = self.highest_parked.max(level);
                self.parked.resize_with(self.parked.len().max(level + 1), Vec::new);
                self.parked[level].push(id);
            }
        }
    }

    pub fn backtrack(&mut self, level: u32) {
        while self.highest_parked > level as usize {
            while let Some(id) = self.parked[self.highest_parked].pop() {
                self.lift(id);
            }
            self.highest_parked -= 1;
        }
    }

    fn put(&mut self, id: u32, place: usize) {
        self.heap[place] = id;
        self.atoms[id as usize].place = place as u32;
    }

    fn activity_at(&self, place: usize) -> f64 {
        self.atoms[self.heap[place] as usize].activity
    }

    /// Moves an atom up the heap, which it first joins if need be.
    fn lift(&mut self, id: u32) {
        let Atom { place, activity, .. } = self.atoms[id as usize];
        let mut place = place as usize;
        if place == ABSENT as usize {
            place = self.heap.len();
            self.heap.push(id);
        }
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(id, place);
    }

    fn remove_top(&mut self) {
        self.atoms[self.heap.swap_remove(0) as usize].place = ABSENT;
        let Some(&id) = self.heap.first() else { return };
        let (mut place, activity) = (0, self.activity_at(0));
        while 2 * place + 1 < self.heap.len() {
            let left = 2 * place + 1;
            let is_right = left + 1 < self.heap.len() && self.activity_at(left + 1) > self.activity_at(left);
            let child = left + usize::from(is_right);
            if self.activity_at(child) <= activity {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(id, place);
    }
}
