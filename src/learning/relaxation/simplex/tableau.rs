//! The algebra of a basis: the rows and columns of its tableau, and the exchange of two variables.

use super::inverse::add_multiple;
use super::{Coefficients, Simplex};

/// A smaller entry of the tableau is what rounding has left of a zero.
const NEGLIGIBLE: f64 = 1e-11;
/// A basis is rebuilt without any row whose best pivot is smaller.
const SINGULAR: f64 = 1e-8;

impl Simplex {
    /// Writes a sum of columns in terms of the variables outside the basis, into `pivot_row`. What that holds for the
    /// basic ones means nothing.
    fn express_sum(&mut self, sum: &[(u32, f64)]) {
        let size = self.inverse.tight.len();
        self.pivot_row.reset(self.variables.len());
        self.of_tight.clear();
        self.of_tight.resize(size, 0.0);
        for &(column, coefficient) in sum {
            let variable = &self.variables[column as usize];
            if variable.is_basic {
                add_multiple(&mut self.of_tight, coefficient, self.inverse.line(variable.slot as usize));
                self.work += size / 6;
            } else {
                self.pivot_row.add(column, coefficient);
            }
        }
        for (multiple, &tight) in self.of_tight.iter_mut().zip(&self.inverse.tight) {
            if multiple.abs() < NEGLIGIBLE {
                *multiple = 0.0;
                continue;
            }
            let row = &self.rows[tight as usize - self.uses.len()];
            self.pivot_row.add(tight, *multiple);
            row.iter().for_each(|&(column, coefficient)| self.pivot_row.add(column, -*multiple * coefficient));
            self.work += 2 + row.len();
        }
        self.work += size / 2 + sum.len();
    }

    /// The same for a basic variable.
    pub(super) fn express(&mut self, variable: usize) {
        match variable.checked_sub(self.uses.len()) {
            Some(row) => self.express_sum(&Coefficients::clone(&self.rows[row])),
            None => self.express_sum(&[(variable as u32, 1.0)]),
        }
    }

    /// Writes how the basic variables follow some moves of others, into `pivot_column`. What that holds for the
    /// others means nothing.
    pub(super) fn follow(&mut self, moves: &[(usize, f64)]) {
        let Self { variables, uses, inverse, pivot_column, strain, of_basic, work, .. } = self;
        pivot_column.reset(variables.len());
        strain.reset(inverse.tight.len());
        for &(moved, amount) in moves {
            let Some(rows) = uses.get(moved) else {
                strain.add(variables[moved].slot, amount);
                continue;
            };
            for &(row, coefficient) in rows {
                match &variables[row as usize] {
                    variable if variable.is_basic => pivot_column.add(row, coefficient * amount),
                    tight => strain.add(tight.slot, -coefficient * amount),
                }
            }
            *work += 2 * rows.len();
        }
        of_basic.clear();
        let strain = Vec::from_iter(strain.iter());
        for (slot, &column) in inverse.basic.iter().enumerate().take_while(|_| !strain.is_empty()) {
            let line = inverse.line(slot);
            let change: f64 = strain.iter().map(|&(place, amount)| line[place] * amount).sum();
            if change.abs() >= NEGLIGIBLE {
                let rows = &uses[column as usize];
                of_basic.push((slot, change));
                pivot_column.add(column, change);
                rows.iter().for_each(|&(row, coefficient)| pivot_column.add(row, coefficient * change));
                *work += 2 + rows.len();
            }
        }
        *work += inverse.basic.len() * strain.len().min(2 + strain.len() / 2);
    }

    /// Changes the basis, once `leaving` has been expressed and a move of `entering` by one has been followed.
    pub(super) fn exchange(&mut self, leaving: usize, entering: usize) {
        let (pivot, columns) = (self.pivot_row.get(entering), self.uses.len());
        let slots = [leaving, entering].map(|variable| self.variables[variable].slot as usize);
        if entering < columns {
            let slot = self.inverse.add_basic(entering);
            self.of_basic.push((slot, 1.0));
            self.variables[entering].slot = slot as u32;
        }
        if leaving >= columns {
            self.variables[leaving].slot = self.inverse.add_tight(leaving) as u32;
            self.of_tight.push(-1.0);
        }
        self.of_basic.iter_mut().for_each(|(_, change)| *change /= -pivot);
        self.work += self.inverse.update(&self.of_basic, &self.of_tight) + 2 * self.of_tight.len();
        if leaving < columns
            && let Some(moved) = self.inverse.remove_basic(slots[0])
        {
            self.variables[moved as usize].slot = slots[0] as u32;
        }
        if entering >= columns
            && let Some(moved) = self.inverse.remove_tight(slots[1])
        {
            self.variables[moved as usize].slot = slots[1] as u32;
        }
        (self.variables[leaving].is_basic, self.variables[entering].is_basic) = (false, true);
    }

    /// Works everything out afresh for a basis, as far as that is one. Rounding errors then start from nothing.
    pub fn set_basis(&mut self, basic: &[u32], mut tight: Vec<usize>) {
        let columns = self.uses.len();
        self.inverse.clear();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.is_basic = index >= columns;
        }
        let mut is_wanted = vec![false; self.variables.len()];
        basic.iter().for_each(|&column| is_wanted[column as usize] = true);
        tight.sort_by_key(|&row| self.rows[row].len());
        for leaving in tight.into_iter().map(|row| row + columns) {
            self.express(leaving);
            let candidates = self.pivot_row.iter().filter(|own| is_wanted[own.0] && own.1.abs() > SINGULAR);
            if let Some((entering, _)) = candidates.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
                is_wanted[entering] = false;
                self.follow(&[(entering, 1.0)]);
                self.exchange(leaving, entering);
            }
        }
        self.express_sum(&Coefficients::clone(&self.costs));
        self.moves.clear();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.reduced_cost = if variable.is_basic { 0.0 } else { self.pivot_row.get(index) };
            let value = variable.resting_value();
            self.moves.extend((!variable.is_basic).then_some((index, value)));
            variable.value = if variable.is_basic { 0.0 } else { value };
            variable.is_suspect = variable.is_basic;
        }
        self.suspects = (0..self.variables.len() as u32).filter(|&at| self.variables[at as usize].is_basic).collect();
        self.objective = self.moves.iter().map(|&(at, value)| self.variables[at].reduced_cost * value).sum();
        self.moves.retain(|&(_, value)| value != 0.0);
        self.work += 8 * self.variables.len();
        self.age = 0;
        self.pass_on_moves();
    }
}
