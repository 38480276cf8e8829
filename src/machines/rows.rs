//! A table of allowed or of forbidden rows. Sorted in the order of reading, the rows that agree with the values so far
//! lie together, and the state is the first of them.

use super::{Machine, Read, bits_for};

pub(crate) struct Rows {
    rows: Vec<Vec<i64>>,
    are_allowed: bool,
    steps: usize,
}

impl Rows {
    pub fn new<'a>(rows: impl Iterator<Item = &'a [i64]>, are_allowed: bool, reads: &[Read]) -> Self {
        let possible = rows.filter(|row| reads.iter().all(|read| read.values.contains(row[read.term])));
        let mut rows =
            Vec::from_iter(possible.map(|row| Vec::from_iter(reads.iter().map(|read| row[read.term]))));
        rows.sort_unstable();
        Self { rows, are_allowed, steps: reads.len() }
    }

    fn first_match(&self, from: usize, step: usize, value: i64) -> Option<usize> {
        let prefix = &self.rows.get(from)?[..step];
        let found =
            from + self.rows[from..].partition_point(|row| row[..step] == *prefix && row[step] < value);
        self.rows.get(found).is_some_and(|row| row[..step] == *prefix && row[step] == value).then_some(found)
    }
}

impl Machine for Rows {
    fn bits(&self) -> u32 {
        bits_for(self.rows.len() as u128)
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        match self.first_match(state as usize, step, value) {
            Some(row) => (self.are_allowed || step + 1 < self.steps).then_some(row as u128),
            // The state past the last row has escaped all the forbidden ones.
            None => (!self.are_allowed).then_some(self.rows.len() as u128),
        }
    }
}
