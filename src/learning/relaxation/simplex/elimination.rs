//! Gaussian elimination of a sparse matrix, in an order that keeps it sparse.
//!
//! Most of a basis is triangular, and goes a singleton at a time with no arithmetic. In what is left, the pivot is in
//! a shortest column, and there in the shortest row whose entry is large enough (Markowitz, 1957).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::sparse::NEGLIGIBLE;
use crate::domain::Lists;

/// A pivot is at least this share of its column's largest entry, and at least the next number.
const THRESHOLD: f64 = 0.1;
const SINGULAR: f64 = 1e-9;

/// A row, a column, and the number there.
pub(super) type Entry = (u32, u32, f64);

/// A matrix as the product of a lower triangle, the pivots and an upper triangle. What is singular has no pivot.
#[derive(Default)]
pub(super) struct Elimination {
    pub pivots: Vec<Entry>,
    /// The entries of each pivot's column, and of its row, divided by the pivot.
    pub lower: Vec<Entry>,
    pub upper: Vec<Entry>,
    pub work: usize,
}

impl Elimination {
    pub fn new(size: usize, entries: &[Entry]) -> Self {
        let mut done = Self { work: 16 * size + 12 * entries.len(), ..Self::default() };
        let rows = Lists::grouped(size, || {
            entries.iter().map(|&(row, column, value)| (row as usize, (column, value)))
        });
        let columns = Lists::grouped(size, || {
            entries.iter().map(|&(row, column, value)| (column as usize, (row, value)))
        });
        // The entries left in each row and in each column, or zero once it has had its pivot.
        let mut counts =
            [&rows, &columns].map(|lines| Vec::from_iter((0..size).map(|line| lines.of(line).len())));
        for is_column in [true, false] {
            let [of_rows, of_columns] = &mut counts;
            let (lines, own, crossing, other) = if is_column {
                (&columns, of_columns, &rows, of_rows)
            } else {
                (&rows, of_rows, &columns, of_columns)
            };
            let mut singletons = Vec::from_iter((0..size as u32).filter(|&line| own[line as usize] == 1));
            while let Some(line) = singletons.pop() {
                let entry = lines.of(line as usize).iter().find(|entry| other[entry.0 as usize] > 0);
                let Some(&(cross, pivot)) = entry.filter(|entry| entry.1.abs() > SINGULAR) else { continue };
                (own[line as usize], other[cross as usize]) = (0, 0);
                done.pivots.push(if is_column { (cross, line, pivot) } else { (line, cross, pivot) });
                for &(next, value) in crossing.of(cross as usize) {
                    if own[next as usize] > 0 {
                        own[next as usize] -= 1;
                        singletons.extend((own[next as usize] == 1).then_some(next));
                        match is_column {
                            true => done.upper.push((cross, next, value / pivot)),
                            false => done.lower.push((next, cross, value / pivot)),
                        }
                    }
                }
            }
        }
        let is_left = |entry: &&Entry| counts[0][entry.0 as usize] > 0 && counts[1][entry.1 as usize] > 0;
        if done.pivots.len() < size {
            done.finish(size, entries.iter().filter(is_left));
        }
        done
    }

    /// Eliminates the part that has no singletons.
    fn finish<'a>(&mut self, size: usize, entries: impl Iterator<Item = &'a Entry>) {
        let (mut rows, mut columns) = (vec![Vec::new(); size], vec![Vec::<u32>::new(); size]);
        for &(row, column, value) in entries {
            rows[row as usize].push((column, value));
            columns[column as usize].push(row);
        }
        let lengths = columns.iter().zip(0u32..).map(|(rows, column)| Reverse((rows.len(), column)));
        let mut shortest: BinaryHeap<_> = lengths.filter(|own| own.0.0 > 0).collect();
        let (mut scattered, mut met) = (vec![0.0; size], vec![usize::MAX; size]);
        let mut crossed = Vec::new();
        while let Some(Reverse((length, column))) = shortest.pop() {
            self.work += 16;
            if length != columns[column as usize].len() {
                continue;
            }
            crossed.clear();
            for row in std::mem::take(&mut columns[column as usize]) {
                let own: &mut Vec<(u32, f64)> = &mut rows[row as usize];
                let place = own.iter().position(|entry| entry.0 == column).expect("a column lists its rows");
                crossed.push((row, own.swap_remove(place).1));
            }
            let least = crossed.iter().map(|entry| THRESHOLD * entry.1.abs()).fold(SINGULAR, f64::max);
            let sturdy = crossed.iter().filter(|entry| entry.1.abs() >= least);
            let Some(&(pivot_row, pivot)) = sturdy.min_by_key(|entry| rows[entry.0 as usize].len()) else {
                continue;
            };
            self.pivots.push((pivot_row, column, pivot));
            let source = std::mem::take(&mut rows[pivot_row as usize]);
            source.iter().for_each(|&(other, value)| scattered[other as usize] = value);
            for &(row, value) in
                crossed.iter().filter(|entry| entry.0 != pivot_row && entry.1.abs() > NEGLIGIBLE)
            {
                let (multiple, own, stamp) = (value / pivot, &mut rows[row as usize], self.lower.len());
                self.lower.push((row, column, multiple));
                for (other, value) in own.iter_mut() {
                    *value -= multiple * scattered[*other as usize];
                    met[*other as usize] = stamp;
                }
                for &(other, value) in source.iter().filter(|entry| met[entry.0 as usize] != stamp) {
                    own.push((other, -multiple * value));
                    columns[other as usize].push(row);
                }
                self.work += 32 + own.len() + source.len();
            }
            for (other, value) in source {
                scattered[other as usize] = 0.0;
                self.upper.extend((value.abs() > NEGLIGIBLE).then_some((pivot_row, other, value / pivot)));
                let listed = &mut columns[other as usize];
                listed.retain(|&row| row != pivot_row);
                shortest.extend((!listed.is_empty()).then_some(Reverse((listed.len(), other))));
                self.work += 16 + listed.len() / 2;
            }
        }
    }
}
