//! Solves equations with an eliminated matrix, in time that goes with how much of the solution is not zero.

use super::elimination::{Elimination, Entry};
use super::sparse::NEGLIGIBLE;
use crate::domain::Lists;

/// Rows and columns go by the steps at which they had their pivots.
#[derive(Clone, Default)]
pub(super) struct Factors {
    pivots: Vec<f64>,
    /// What each step passes on to later steps, and then to earlier ones: for the matrix, and for its transpose.
    sweeps: [[Lists<(u32, f64)>; 2]; 2],
    /// The right side, and a bit for each step at which it may not be zero.
    values: Vec<f64>,
    marks: Vec<u64>,
}

impl Factors {
    /// There must be a pivot in every row.
    pub fn new(elimination: &Elimination) -> Self {
        let size = elimination.pivots.len();
        let (mut of_row, mut of_column) = (vec![0; size], vec![0; size]);
        for (&(row, column, _), step) in elimination.pivots.iter().zip(0u32..) {
            (of_row[row as usize], of_column[column as usize]) = (step, step);
        }
        let lists = |entries: &[Entry], is_by_column: bool| {
            let steps = || {
                entries.iter().map(|&(row, column, value)| {
                    match (of_row[row as usize], of_column[column as usize]) {
                        (row, column) if is_by_column => (column as usize, (row, value)),
                        (row, column) => (row as usize, (column, value)),
                    }
                })
            };
            Lists::grouped(size, steps)
        };
        let Elimination { lower, upper, pivots, .. } = elimination;
        Self {
            pivots: pivots.iter().map(|pivot| pivot.2).collect(),
            sweeps: [[lists(lower, true), lists(upper, true)], [lists(upper, false), lists(lower, false)]],
            values: vec![0.0; size],
            marks: vec![0; size.div_ceil(64)],
        }
    }

    /// Adds to the right side.
    #[inline(always)]
    pub fn add(&mut self, step: u32, amount: f64) {
        self.values[step as usize] += amount;
        self.marks[step as usize / 64] |= 1 << (step % 64);
    }

    /// Tells `found` the solution, makes the right side zero, and gives the work that this took.
    #[inline]
    pub fn solve(&mut self, is_transposed: bool, mut found: impl FnMut(usize, f64)) -> usize {
        let Self { pivots, sweeps, values, marks } = self;
        let ([forward, backward], mut work) = (&sweeps[usize::from(is_transposed)], marks.len());
        let mut pass_on = |value: f64, targets: &[(u32, f64)], values: &mut [f64], marks: &mut [u64]| {
            for &(target, multiple) in targets {
                values[target as usize] -= multiple * value;
                marks[target as usize / 64] |= 1 << (target % 64);
            }
            work += 4 + targets.len();
        };
        for word in 0..marks.len() {
            let mut done = 0;
            while marks[word] != done {
                let bit = (marks[word] ^ done).trailing_zeros() as usize;
                let (step, value) = (64 * word + bit, values[64 * word + bit]);
                done |= 1 << bit;
                values[step] = value / pivots[step];
                if value.abs() > NEGLIGIBLE {
                    pass_on(value, forward.of(step), values, marks);
                }
            }
        }
        for word in (0..marks.len()).rev() {
            while marks[word] != 0 {
                let step = 64 * word + marks[word].ilog2() as usize;
                marks[word] ^= 1 << (step % 64);
                let value = std::mem::take(&mut values[step]);
                if value.abs() > NEGLIGIBLE {
                    pass_on(value, backward.of(step), values, marks);
                    found(step, value);
                }
            }
        }
        work
    }
}
