//! Every variable's current domain, with a trail to undo changes.

mod log;
mod read;
mod shrink;
#[cfg(test)]
mod tests;

use super::Removal;
use super::changes::Changes;
use super::holes::Holes;
use super::queue::{Notes, Queue};
use crate::domain::{Domain, IntVar, low_bits};

/// Marks a cell that holds its whole domain in `bits`.
const NARROW: u32 = u32::MAX;

/// One domain. It is narrow if it spans at most 64 values, and otherwise wide.
#[derive(Clone, Copy)]
struct Cell {
    min: i64,
    max: i64,
    /// Narrow: bit `i` stands for `min + i`. Wide: the number of holes between the bounds.
    bits: u64,
    /// An index into `Store::wide`, or `NARROW`.
    wide: u32,
    variable: u32,
}

#[derive(Clone)]
struct Wide {
    holes: Holes,
    /// The epoch in which the cell was last trailed. A wide cell may change a billion times in one node.
    saved_in: u64,
}

/// A word of a propagator's state that is restored on backtracking.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32);

impl Slot {
    /// The slot `index` places after this one, in a run made by [`Builder::slots`](super::Builder::slots).
    #[inline(always)]
    pub fn plus(self, index: usize) -> Self {
        Self(self.0 + index as u32)
    }
}

/// A state to go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct TrailMark {
    cells: usize,
    holes: usize,
    slots: usize,
    /// Kept by the space: how many propagators were entailed.
    pub(super) entailed: usize,
}

/// The domains, as a propagator sees them. None is ever empty: a change that would empty one returns a
/// [`Conflict`](super::Conflict) instead.
#[derive(Clone, Default)]
pub struct Store {
    cells: Vec<Cell>,
    wide: Vec<Wide>,
    slots: Vec<u64>,
    cell_trail: Vec<Cell>,
    hole_trail: Vec<(u32, i64, i64)>,
    slot_trail: Vec<(Slot, u64)>,
    epoch: u64,
    pub(super) changes: Changes,
    /// It is here for the sake of its notes.
    pub(super) queue: Queue,
    /// The removals that were asked for, if the learning search wants them.
    log: Option<Vec<Removal>>,
    /// The variable that the latest refused change would have emptied. Only an observer reads and resets it.
    pub(crate) emptied: Option<usize>,
}

impl Store {
    /// Adds a variable over `domain`, or gives `None` if that is empty.
    pub(super) fn add_variable(&mut self, domain: &Domain) -> Option<IntVar> {
        let (min, max) = domain.bounds()?;
        let (bits, wide) = if max - min < 64 {
            let range = |&(low, high): &(i64, i64)| low_bits((high - low + 1) as u32) << (low - min);
            (domain.ranges().iter().map(range).sum(), NARROW)
        } else {
            self.wide.push(Wide { holes: Holes::of(domain, min, max), saved_in: 0 });
            (max.abs_diff(min) + 1 - domain.size(), self.wide.len() as u32 - 1)
        };
        self.cells.push(Cell { min, max, bits, wide, variable: self.cells.len() as u32 });
        self.changes.add_variable();
        Some(IntVar::at(self.cells.len() - 1))
    }

    pub(crate) fn add_slots(&mut self, initial: impl IntoIterator<Item = u64>) -> Slot {
        let first = Slot(self.slots.len() as u32);
        self.slots.extend(initial);
        first
    }

    /// Whether a domain has changed since the propagators last ran.
    pub(crate) fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.cells.len()
    }

    /// Shows `visit` the number of each variable that has changed since the last call with this `cursor`, perhaps more
    /// than once. A cursor starts at `u64::MAX`, and its first call answers `false` and shows nothing.
    pub(crate) fn catch_up(&mut self, cursor: Slot, visit: impl FnMut(u32)) -> bool {
        let unseen = usize::try_from(self.load(cursor)).ok().and_then(|seen| self.cell_trail.get(seen..));
        let is_known = unseen.map(|cells| cells.iter().map(|cell| cell.variable).for_each(visit)).is_some();
        self.save(cursor, self.cell_trail.len() as u64);
        // A wide cell is then trailed again at its next change.
        self.epoch += 1;
        is_known
    }

    /// Clears a word of notes, and gives what it held.
    #[inline(always)]
    pub(crate) fn take_notes(&mut self, notes: Notes, word: usize) -> u64 {
        self.queue.take_notes(notes, word)
    }

    /// What a slot holds.
    #[inline(always)]
    pub fn load(&self, slot: Slot) -> u64 {
        self.slots[slot.0 as usize]
    }

    /// Changes a slot, until the search backtracks past this point.
    #[inline(always)]
    pub fn save(&mut self, slot: Slot, value: u64) {
        let old = std::mem::replace(&mut self.slots[slot.0 as usize], value);
        if old != value {
            self.slot_trail.push((slot, old));
        }
    }

    #[inline]
    pub(super) fn mark(&mut self) -> TrailMark {
        self.epoch += 1;
        TrailMark {
            cells: self.cell_trail.len(),
            holes: self.hole_trail.len(),
            slots: self.slot_trail.len(),
            entailed: 0,
        }
    }

    #[inline]
    pub(super) fn restore(&mut self, mark: TrailMark) {
        self.epoch += 1;
        for cell in self.cell_trail.drain(mark.cells..).rev() {
            self.cells[cell.variable as usize] = cell;
        }
        for (wide, low, high) in self.hole_trail.drain(mark.holes..).rev() {
            self.wide[wide as usize].holes.remove(low, high);
        }
        for (slot, value) in self.slot_trail.drain(mark.slots..).rev() {
            self.slots[slot.0 as usize] = value;
        }
        self.changes.clear();
    }

    #[inline(always)]
    fn cell(&self, variable: IntVar) -> &Cell {
        &self.cells[variable.index()]
    }

    #[inline(always)]
    fn holes(&self, cell: &Cell) -> &Holes {
        &self.wide[cell.wide as usize].holes
    }
}
