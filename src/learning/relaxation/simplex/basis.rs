//! Solves equations with a basis: the factors of an earlier one, and then each pivot since (the product form).
//!
//! Only the tight rows and the basic columns are factorised, as few rows of a model are tight at once. A basic
//! variable's *position* is the number of the variable that was there when that was done.

use super::Matrix;
use super::elimination::Elimination;
use super::factors::Factors;
use super::sparse::{NEGLIGIBLE, Sparse};

const NONE: u32 = u32::MAX;
const MAX_UPDATES: usize = 100;

/// One pivot, with the end of its column among the entries.
#[derive(Clone, Copy)]
struct Update {
    position: u32,
    pivot: f64,
    end: usize,
}

/// What an update's column holds at a position, and the same position's entry before this one.
#[derive(Clone, Copy)]
struct Entry {
    value: f64,
    position: u32,
    update: u32,
    previous: u32,
}

#[derive(Clone, Default)]
pub(super) struct Basis {
    /// The variable at each position, and the position of each basic variable.
    pub owners: Vec<u32>,
    pub positions: Vec<u32>,
    factors: Factors,
    /// The tight row and the basic column of each step of the factors, and the step of each such variable.
    rows: Vec<u32>,
    columns: Vec<u32>,
    steps: Vec<u32>,
    updates: Vec<Update>,
    entries: Vec<Entry>,
    latest: Vec<u32>,
    /// The work that the updates may still cost, before it pays to factorise again.
    credit: usize,
}

impl Basis {
    /// Factorises as much of a basis as is one, and drops the rest from the two lists. It gives the work that it took.
    pub fn factorise(&mut self, matrix: &Matrix, basic: &mut Vec<u32>, tight: &mut Vec<u32>) -> usize {
        let variables = matrix.uses.len() + matrix.rows.len();
        self.rows.drain(..).chain(self.columns.drain(..)).for_each(|own| self.steps[own as usize] = NONE);
        self.entries.drain(..).for_each(|entry| self.latest[entry.position as usize] = NONE);
        for Update { position, .. } in self.updates.drain(..) {
            self.owners[position as usize] = position;
        }
        self.positions.clear();
        self.positions.extend(0..variables as u32);
        self.owners.extend(self.owners.len() as u32..variables as u32);
        self.steps.resize(variables, NONE);
        self.latest.resize(variables, NONE);
        let mut work = variables / 16;
        loop {
            tight.iter().zip(0..).for_each(|(&row, place)| self.steps[row as usize] = place);
            let mut entries = Vec::new();
            for (&column, place) in basic.iter().zip(0..) {
                let uses = matrix.uses[column as usize]
                    .iter()
                    .map(|&(row, value)| (self.steps[row as usize], place, value));
                entries.extend(uses.filter(|entry| entry.0 != NONE));
                work += matrix.uses[column as usize].len();
            }
            tight.iter().for_each(|&row| self.steps[row as usize] = NONE);
            let size = basic.len().max(tight.len());
            let elimination = Elimination::new(size, &entries);
            work += elimination.work + 8 * (elimination.lower.len() + elimination.upper.len()) + 512;
            let pivots = elimination.pivots.iter();
            (*tight, *basic) =
                pivots.map(|&(row, column, _)| (tight[row as usize], basic[column as usize])).unzip();
            if tight.len() == size {
                self.factors = Factors::new(&elimination);
                break;
            }
        }
        for ((&row, &column), step) in tight.iter().zip(basic.iter()).zip(0..) {
            (self.steps[row as usize], self.steps[column as usize]) = (step, step);
        }
        (self.rows, self.columns, self.credit) = (tight.clone(), basic.clone(), work);
        work
    }

    /// Whether it should be factorised again.
    pub fn is_stale(&self, matrix: &Matrix) -> bool {
        self.credit == 0
            || self.updates.len() >= MAX_UPDATES
            || self.steps.len() < matrix.uses.len() + matrix.rows.len()
    }

    /// Writes how the basic variables change, by position, if the sums of some rows must exceed their terms by so much
    /// more. It gives the work that it took.
    pub fn follow(
        &mut self,
        matrix: &Matrix,
        excesses: impl Iterator<Item = (u32, f64)>,
        changes: &mut Sparse,
    ) -> usize {
        let Self { factors, steps, columns, .. } = self;
        let (mut work, mut start, mut updating) = (0, 0, self.updates.len());
        changes.reset(steps.len());
        for (row, excess) in excesses {
            match steps[row as usize] {
                NONE => changes.add(row, excess),
                step => factors.add(step, -excess),
            }
            work += 2;
        }
        let solving = factors.solve(false, |step, change| {
            let uses = &matrix.uses[columns[step] as usize];
            changes.add(columns[step], change);
            for &(row, coefficient) in uses.iter().filter(|own| steps[own.0 as usize] == NONE) {
                changes.add(row, coefficient * change);
            }
            work += 4 + 2 * uses.len();
        });
        for &Update { position, pivot, end } in &self.updates {
            let (entries, change) =
                (&self.entries[std::mem::replace(&mut start, end)..end], changes.get(position as usize));
            if change.abs() > NEGLIGIBLE {
                let step = -change / pivot;
                entries.iter().for_each(|entry| changes.add(entry.position, step * entry.value));
                changes.add(position, step - change);
                updating += entries.len();
            }
        }
        self.credit = self.credit.saturating_sub(updating);
        work + solving + updating
    }

    /// Turns a sum of basic variables, by position, into the same sum of the rows' excesses. It gives the work that
    /// it took.
    pub fn express(&mut self, matrix: &Matrix, sum: &mut Sparse, multiples: &mut Vec<(u32, f64)>) -> usize {
        let (mut shares, mut work) = ([0.0; MAX_UPDATES], self.updates.len());
        let mut share_out = |position: usize, amount: f64, shares: &mut [f64; MAX_UPDATES]| {
            let mut place = self.latest[position];
            while let Some(entry) = self.entries.get(place as usize) {
                shares[entry.update as usize] += amount * entry.value;
                (place, work) = (entry.previous, work + 2);
            }
        };
        sum.iter().for_each(|(position, weight)| share_out(position, weight, &mut shares));
        for (update, &Update { position, pivot, .. }) in self.updates.iter().enumerate().rev() {
            let weight = sum.get(position as usize);
            let amount = -(weight + shares[update]) / pivot - weight;
            if amount.abs() > NEGLIGIBLE {
                sum.add(position, amount);
                share_out(position as usize, amount, &mut shares);
            }
        }
        multiples.clear();
        for (position, weight) in sum.iter().filter(|own| own.1.abs() > NEGLIGIBLE) {
            let Some(row) = position.checked_sub(matrix.uses.len()).map(|row| &matrix.rows[row]) else {
                self.factors.add(self.steps[position], weight);
                continue;
            };
            multiples.push((position as u32, weight));
            for &(column, coefficient) in row.iter().filter(|own| self.steps[own.0 as usize] != NONE) {
                self.factors.add(self.steps[column as usize], weight * coefficient);
            }
            work += row.len();
        }
        self.credit = self.credit.saturating_sub(work);
        work + self.factors.solve(true, |step, multiple| multiples.push((self.rows[step], -multiple)))
    }

    /// Puts `entering` in the place of `leaving`. `changes` is how the basic variables follow a rise in it by one.
    pub fn exchange(&mut self, leaving: usize, entering: usize, changes: &Sparse) {
        let (position, update) = (self.positions[leaving], self.updates.len() as u32);
        for (at, value) in changes.iter().filter(|own| own.0 != position as usize && own.1.abs() > NEGLIGIBLE)
        {
            let previous = std::mem::replace(&mut self.latest[at], self.entries.len() as u32);
            self.entries.push(Entry { value, position: at as u32, update, previous });
        }
        self.updates.push(Update {
            position,
            pivot: changes.get(position as usize),
            end: self.entries.len(),
        });
        (self.owners[position as usize], self.positions[entering]) = (entering as u32, position);
    }
}
