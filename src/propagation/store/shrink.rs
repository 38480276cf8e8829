//! Changes to domains. Each returns a conflict, and leaves the domain non-empty, rather than empty it.

use super::{Cell, NARROW, Store};
use crate::domain::{BoolVar, Domain, IntVar, low_bits, ones, shift};
use crate::propagation::{Conflict, Event};
use crate::run::{Atom, Decision};

impl Store {
    /// Removes every value but `value`.
    #[inline]
    pub fn fix(&mut self, variable: IntVar, value: i64) -> Result<(), Conflict> {
        if self.log.is_some() {
            return self.set_bounds(variable, value, value);
        }
        if !self.contains(variable, value) {
            return self.wipe_out(variable.index());
        }
        let cell = *self.cell(variable);
        if cell.min != cell.max {
            let value = value - variable.offset;
            self.cell_trail.push(cell);
            self.replace(Cell { min: value, max: value, bits: 1, wide: NARROW, ..cell }, Event::Fixed);
        }
        Ok(())
    }

    /// Makes a flag true or false.
    #[inline]
    pub fn set(&mut self, flag: BoolVar, truth: bool) -> Result<(), Conflict> {
        self.fix(flag.variable(), (truth != flag.negated).into())
    }

    /// Removes `value`, if it is there.
    #[inline(always)]
    pub fn remove(&mut self, variable: IntVar, value: i64) -> Result<(), Conflict> {
        if self.contains(variable, value) {
            self.remove_present(variable.index(), value - variable.offset)
        } else {
            Ok(())
        }
    }

    /// Removes `value` from each of `variables`.
    #[inline]
    pub(crate) fn remove_from_all(&mut self, variables: &[IntVar], value: i64) -> Result<(), Conflict> {
        for chunk in variables.chunks(64) {
            // Which variables have the value is a coin toss, so it is found out without a branch for each.
            let has_value = |variable: &IntVar| u64::from(self.contains(*variable, value));
            let holders = chunk.iter().rev().fold(0, |holders, variable| holders << 1 | has_value(variable));
            for variable in ones(holders).map(|position| chunk[position]) {
                self.remove(variable, value)?;
            }
        }
        Ok(())
    }

    /// Removes the values below `min`.
    #[inline(always)]
    pub fn set_min(&mut self, variable: IntVar, min: i64) -> Result<(), Conflict> {
        if min <= self.min(variable) {
            return Ok(());
        }
        self.note(variable.index(), i64::MIN, variable.unshift(min) - 1);
        self.raise(variable.index(), variable.unshift(min))
    }

    /// Removes the values above `max`.
    #[inline(always)]
    pub fn set_max(&mut self, variable: IntVar, max: i64) -> Result<(), Conflict> {
        if max >= self.max(variable) {
            return Ok(());
        }
        self.note(variable.index(), variable.unshift(max) + 1, i64::MAX);
        self.lower(variable.index(), variable.unshift(max))
    }

    /// Removes the values below `min` and those above `max`.
    #[inline(always)]
    pub fn set_bounds(&mut self, variable: IntVar, min: i64, max: i64) -> Result<(), Conflict> {
        self.reaches_bounds(variable, min, max).map(drop)
    }

    /// Takes bounds within the present ones. Which of them moves is a coin toss, so a narrow cell is not asked.
    fn clip(&mut self, variable: IntVar, min: i64, max: i64) -> Result<(), Conflict> {
        let cell = self.cell(variable);
        if cell.wide != NARROW || self.log.is_some() || min > max {
            self.set_min(variable, min)?;
            return self.set_max(variable, max);
        }
        let base = cell.min + variable.offset;
        self.narrow(variable.index(), cell.bits & u64::MAX << (min - base) & u64::MAX >> (63 - (max - base)))
    }

    /// Sets the bounds, and tells whether they are now as asked: one that lands on a hole moves further.
    #[inline(always)]
    pub(crate) fn reaches_bounds(&mut self, variable: IntVar, min: i64, max: i64) -> Result<bool, Conflict> {
        let (low, high) = self.bounds(variable);
        if (min <= low) & (max >= high) {
            return Ok(true);
        }
        let (min, max) = (min.max(low), max.min(high));
        self.clip(variable, min, max)?;
        Ok((self.min(variable) == min) & (self.max(variable) == max))
    }

    /// Removes the values from `low` to `high`, both included.
    pub fn remove_range(&mut self, variable: IntVar, low: i64, high: i64) -> Result<(), Conflict> {
        let (min, max) = self.bounds(variable);
        if low > high || low > max || high < min {
            return Ok(());
        }
        self.note(variable.index(), variable.unshift(low), variable.unshift(high));
        if low <= min {
            self.set_min(variable, high.saturating_add(1))
        } else if high >= max {
            self.set_max(variable, low - 1)
        } else if self.cell(variable).wide == NARROW {
            self.remove_mask(variable, low, low_bits((high - low + 1) as u32))
        } else {
            let mut from = low;
            while let Some((first, last)) = self.next_range(variable, from).filter(|range| range.0 <= high) {
                from = last.min(high) + 1;
                self.punch(variable.index(), first - variable.offset, from - 1 - variable.offset);
            }
            Ok(())
        }
    }

    /// Removes the values that are not in `domain`.
    pub fn intersect(&mut self, variable: IntVar, domain: &Domain) -> Result<(), Conflict> {
        let (min, max) = domain.bounds().ok_or(Conflict)?;
        self.set_bounds(variable, min, max)?;
        domain.gaps().try_for_each(|(low, high)| self.remove_range(variable, low, high))
    }

    /// Removes the values for which `keep` is false. It is asked about each value, so mind wide domains.
    #[inline]
    pub fn retain(
        &mut self,
        variable: IntVar,
        mut keep: impl FnMut(&Self, i64) -> bool,
    ) -> Result<(), Conflict> {
        let mut from = self.min(variable);
        while let Some(base) = self.next_value(variable, from) {
            let rejected = ones(self.mask(variable, base)).filter(|&bit| !keep(self, base + bit as i64));
            self.remove_mask(variable, base, rejected.fold(0, |mask, bit| mask | 1 << bit))?;
            from = base + 64;
        }
        Ok(())
    }

    /// Removes `base + i` for each set bit `i` of `mask`.
    #[inline(always)]
    pub(crate) fn remove_mask(&mut self, variable: IntVar, base: i64, mask: u64) -> Result<(), Conflict> {
        let cell = self.cell(variable);
        if cell.wide != NARROW {
            return ones(mask).try_for_each(|bit| self.remove(variable, base + bit as i64));
        }
        let removed = cell.bits & shift(mask, base - cell.min - variable.offset);
        if removed == 0 { Ok(()) } else { self.drop_bits(variable.index(), removed) }
    }

    /// Keeps only `base + i` for each set bit `i` of `mask`.
    #[inline(always)]
    pub(crate) fn keep_mask(&mut self, variable: IntVar, base: i64, mask: u64) -> Result<(), Conflict> {
        let cell = self.cell(variable);
        if cell.wide != NARROW {
            self.set_bounds(variable, base, base + 63)?;
            return self.remove_mask(variable, base, !mask);
        }
        let kept = cell.bits & shift(mask, base - cell.min - variable.offset);
        if kept == cell.bits { Ok(()) } else { self.drop_bits(variable.index(), cell.bits ^ kept) }
    }

    #[inline(always)]
    fn drop_bits(&mut self, index: usize, bits: u64) -> Result<(), Conflict> {
        self.note_bits(index, bits);
        self.narrow(index, self.cells[index].bits ^ bits)
    }

    #[inline]
    pub(crate) fn decide(&mut self, decision: Decision) -> Result<(), Conflict> {
        let variable = IntVar::at(decision.index());
        match decision.atom {
            Atom::Equal => self.fix(variable, decision.value),
            Atom::NotEqual => self.remove(variable, decision.value),
            Atom::AtMost => self.set_max(variable, decision.value),
            Atom::AtLeast => self.set_min(variable, decision.value),
        }
    }

    #[inline]
    fn remove_present(&mut self, index: usize, value: i64) -> Result<(), Conflict> {
        self.note(index, value, value);
        let cell = &self.cells[index];
        if cell.wide == NARROW {
            self.narrow(index, cell.bits ^ 1 << (value - cell.min))
        } else {
            self.remove_wide(index, value)
        }
    }

    fn remove_wide(&mut self, index: usize, value: i64) -> Result<(), Conflict> {
        let cell = &self.cells[index];
        if value == cell.min {
            self.raise(index, value + 1)
        } else if value == cell.max {
            self.lower(index, value - 1)
        } else {
            self.punch(index, value, value);
            Ok(())
        }
    }

    fn raise(&mut self, index: usize, min: i64) -> Result<(), Conflict> {
        let cell = self.cells[index];
        if min > cell.max {
            return self.wipe_out(index);
        }
        match (cell.wide, cell.bits) {
            (NARROW, bits) => return self.narrow(index, bits & u64::MAX << (min - cell.min)),
            (_, 0) => self.rebound(Cell { min, ..cell }),
            (_, holes) => {
                let min = self.holes(&cell).skip_up(min);
                self.rebound(Cell { min, bits: holes - self.holes(&cell).count(cell.min, min), ..cell });
            }
        }
        Ok(())
    }

    fn lower(&mut self, index: usize, max: i64) -> Result<(), Conflict> {
        let cell = self.cells[index];
        if max < cell.min {
            return self.wipe_out(index);
        }
        match (cell.wide, cell.bits) {
            (NARROW, bits) => return self.narrow(index, bits & low_bits((max - cell.min + 1) as u32)),
            (_, 0) => self.rebound(Cell { max, ..cell }),
            (_, holes) => {
                let max = self.holes(&cell).skip_down(max);
                self.rebound(Cell { max, bits: holes - self.holes(&cell).count(max, cell.max), ..cell });
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn wipe_out(&mut self, index: usize) -> Result<(), Conflict> {
        self.emptied = Some(index);
        Err(Conflict)
    }

    /// Gives a narrow cell fewer values.
    #[inline(always)]
    fn narrow(&mut self, index: usize, bits: u64) -> Result<(), Conflict> {
        if bits == 0 {
            return self.wipe_out(index);
        }
        let old = self.cells[index];
        self.cell_trail.push(old);
        let (first, last) = (bits.trailing_zeros(), 63 - bits.leading_zeros());
        let cell = Cell {
            min: old.min + i64::from(first),
            max: old.min + i64::from(last),
            bits: bits >> first,
            ..old
        };
        let same_bounds = (first == 0) & (cell.max == old.max);
        let event = usize::from(first != last) + usize::from(same_bounds);
        self.replace(cell, [Event::Fixed, Event::Bounds, Event::Domain][event]);
        Ok(())
    }

    /// Gives a wide cell tighter bounds, and makes it narrow once it fits a word.
    #[inline]
    fn rebound(&mut self, mut cell: Cell) {
        self.trail_wide(cell.variable as usize);
        if cell.max - cell.min < 64 {
            let mut bits = low_bits((cell.max - cell.min + 1) as u32);
            if cell.bits != 0 {
                bits &= self.mask(IntVar::at(cell.variable as usize), cell.min);
            }
            cell = Cell { bits, wide: NARROW, ..cell };
        }
        self.replace(cell, if cell.min == cell.max { Event::Fixed } else { Event::Bounds });
    }

    /// Removes values that are all present and strictly inside a wide cell's bounds.
    #[inline]
    fn punch(&mut self, index: usize, low: i64, high: i64) {
        self.trail_wide(index);
        let cell = self.cells[index];
        self.wide[cell.wide as usize].holes.insert(low, high);
        self.hole_trail.push((cell.wide, low, high));
        self.replace(Cell { bits: cell.bits + high.abs_diff(low) + 1, ..cell }, Event::Domain);
    }

    #[inline(always)]
    fn trail_wide(&mut self, index: usize) {
        let cell = self.cells[index];
        if std::mem::replace(&mut self.wide[cell.wide as usize].saved_in, self.epoch) != self.epoch {
            self.cell_trail.push(cell);
        }
    }

    #[inline(always)]
    fn replace(&mut self, cell: Cell, event: Event) {
        self.cells[cell.variable as usize] = cell;
        self.changes.record(cell.variable, event);
    }
}
