//! The removals that a propagator asks for, in its own terms, for the learning search to take over.

use super::Store;
use crate::domain::{IntVar, ones};
use crate::propagation::Removal;

impl Store {
    /// Starts an empty log.
    pub(crate) fn keep_log(&mut self) {
        self.log.get_or_insert_default().clear();
    }

    /// It includes the removals that were refused.
    pub(crate) fn log(&self) -> &[Removal] {
        self.log.as_deref().unwrap_or_default()
    }

    pub(crate) fn lacks(&self, Removal { variable, low, high }: Removal) -> bool {
        self.next_value(IntVar::at(variable as usize), low).is_none_or(|value| value > high)
    }

    /// Notes that the variable at `index` is to lose the values from `low` to `high`.
    #[inline(always)]
    pub(super) fn note(&mut self, index: usize, low: i64, high: i64) {
        if self.log.is_some() {
            self.append(index, low, high);
        }
    }

    #[cold]
    fn append(&mut self, index: usize, low: i64, high: i64) {
        self.log.get_or_insert_default().push(Removal { variable: index as u32, low, high });
    }

    /// Notes that a narrow variable is to lose the values of `bits`.
    #[inline(always)]
    pub(super) fn note_bits(&mut self, index: usize, bits: u64) {
        if self.log.is_some() {
            for bit in ones(bits) {
                let value = self.cells[index].min + bit as i64;
                self.append(index, value, value);
            }
        }
    }
}
